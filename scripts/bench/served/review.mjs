// The body of scripts/bench/review.
/* global document, MutationObserver, window */

import { createRequire } from "node:module";
import { join } from "node:path";

import { printTable, whole } from "./report.mjs";
import { run, startArena } from "./servers.mjs";

const fromEnd2end = createRequire(new URL("../../../end2end/", import.meta.url));
const { chromium } = fromEnd2end("@playwright/test");

/** Close games, lopsided ones and wild ones cost differently. Each pair plays two. */
const PLAYERS = [
  ["engine:5", "engine:5"],
  ["engine:3", "engine:2"],
  ["random", "random"],
];

const [outflank, scratch, executablePath] = process.argv.slice(2);

/** Runs in the page before its own scripts. Times count from the request for the page. */
function watchReview() {
  const times = { blocked: 0 };
  new PerformanceObserver((tasks) => {
    // What comes before is the site's own start, the same on every page.
    const during = tasks.getEntries().filter((task) => task.startTime > times.live);
    times.blocked = Math.max(times.blocked, ...during.map((task) => task.duration));
  }).observe({ type: "longtask" });
  window.reviewed = new Promise((resolve) => {
    new MutationObserver(() => {
      const now = performance.now();
      if (document.querySelector("[data-hydrated]")) times.live ??= now;
      if (document.querySelector(".graph .black[d^='M0 ']")) times.graph ??= now;
      if (document.querySelector("[aria-label=Review]")?.textContent.includes("Review complete")) {
        resolve({ ...times, final: now });
      }
    }).observe(document, { subtree: true, attributes: true, characterData: true, childList: true });
  });
}

const arena = await startArena(outflank, join(scratch, "data"), "--games=othello", "--top-level=0");
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
const rows = [["ms from the request", "moves", "page live", "graph", "final", "longest task"]];
for (const players of PLAYERS) {
  const games = await run(outflank, "match", ...players, "--seed=1", "--json");
  for (const { first, second, moves } of games.trim().split("\n").map(JSON.parse)) {
    const page = await browser.newPage();
    await page.addInitScript(watchReview);
    await page.goto(`${arena.url}/review?moves=${moves.join("")}`);
    const { live, graph, final, blocked } = await page.evaluate(() => window.reviewed);
    const figures = [moves.length, live, graph, final].map(whole);
    rows.push([`${first} v ${second}`, ...figures, blocked ? whole(blocked) : "under 50"]);
    await page.close();
  }
}
printTable(rows);
await browser.close();
await arena.stop();
