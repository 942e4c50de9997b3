// The body of scripts/bench/first-visit.
/* global document, requestAnimationFrame */

import assert from "node:assert/strict";
import { once } from "node:events";
import { cp } from "node:fs/promises";
import { get } from "node:http";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { printTable, whole } from "./report.mjs";
import { seeded } from "./seeded.mjs";
import { startArena } from "./servers.mjs";

const fromEnd2end = createRequire(new URL("../../../end2end/", import.meta.url));
const { chromium } = fromEnd2end("@playwright/test");

const CLICKS = 5;
/** A page has loaded what it will after this long, and an event stream is weighed for as long. */
const SETTLE_MS = 2000;

const [outflank, scratch, executablePath] = process.argv.slice(2);

/** The body as it crosses the wire to a client that accepts brotli. */
async function weigh(url) {
  const [response] = await once(get(url, { headers: { "accept-encoding": "br" } }), "response");
  assert.equal(response.statusCode, 200, url);
  let bytes = 0;
  const ended = once(response.on("data", (chunk) => (bytes += chunk.length)), "end");
  const isStream = response.headers["content-type"].startsWith("text/event-stream");
  await (isStream ? Promise.race([ended, sleep(SETTLE_MS)]) : ended);
  response.destroy();
  const name = basename(new URL(url).pathname) || "the page";
  return { name, bytes, encoding: response.headers["content-encoding"] ?? "none" };
}

/** Opens the home page, and gives the address of everything that it asks for. */
async function visit(page, home) {
  const urls = [];
  page.context().on("request", (request) => urls.push(request.url()));
  await page.goto(home);
  await page.locator("[data-hydrated]").waitFor();
  await sleep(SETTLE_MS);
  // Playwright reports no request for an icon.
  const icon = await page.locator("link[rel=icon]").evaluate((link) => link.href);
  assert(urls.every((url) => url.startsWith(home)), `The page asks another host: ${urls}`);
  return [...urls.filter((url) => url !== icon), icon];
}

async function discsWithoutScripts(browser, home) {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(home);
  const discs = await page.locator(".felt :is(.black, .white):visible").count();
  await page.close();
  return discs;
}

/** Runs in the page. The first frame after the click is frame 1. */
function watchForFlip() {
  const white = [...document.querySelectorAll(".felt .white")];
  const flip = new Promise((resolve, reject) => {
    const look = (click, frames) =>
      requestAnimationFrame(() => {
        const ms = performance.now() - click.timeStamp;
        if (white.some((square) => square.matches(".black"))) {
          resolve({ frames, ms });
        } else if (ms > 5000) {
          reject(new Error("No disc flipped without the server's answer."));
        } else {
          look(click, frames + 1);
        }
      });
    document.addEventListener("click", (click) => look(click, 1), { capture: true, once: true });
  });
  return { flip };
}

async function clickToFlip(page) {
  const square = page.getByRole("gridcell", { name: "legal move" }).first();
  await square.waitFor();
  const held = new Promise((resolve) => void page.route("**/moves", resolve, { times: 1 }));
  const watch = await page.evaluateHandle(watchForFlip);
  await square.click();
  const flip = await watch.evaluate(({ flip }) => flip);
  await (await held).continue();
  return flip;
}

// A full ladder makes the largest home page. It is copied because a game is played on it.
const data = join(scratch, "data");
await cp((await seeded(outflank, scratch, 100_000)).data, data, { recursive: true });
const arena = await startArena(outflank, data);
const browser = await chromium.launch({
  executablePath,
  args: [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});

const page = await browser.newPage();
const files = await Promise.all((await visit(page, arena.url)).map(weigh));
const kilobytes = (bytes) => (bytes / 1000).toFixed(1);
printTable([
  ["First visit", "KB", "encoding"],
  ...files.map(({ name, bytes, encoding }) => [name, kilobytes(bytes), encoding]),
  ["total", kilobytes(files.reduce((sum, file) => sum + file.bytes, 0))],
]);

const discs = await discsWithoutScripts(browser, arena.url);
console.log(`Board in the HTML: ${discs > 0 ? "yes" : "no"}, ${discs} discs show with scripts off`);

await page.getByRole("button", { name: "Play level 1", exact: true }).click();
const flips = [];
while (flips.length < CLICKS) {
  flips.push(await clickToFlip(page));
}
const listed = (figure) => flips.map((flip) => whole(flip[figure])).join(", ");
console.log(`Click to flip, the answer held back: frame ${listed("frames")} (${listed("ms")} ms)`);

await browser.close();
await arena.stop();
