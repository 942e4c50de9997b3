import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { activate, button, enter, field, logIn, region } from "../support/agents.ts";
import { binary } from "../support/arena.ts";
import { expect, visit } from "../support/fixtures.ts";
import { rivalry } from "../support/games.ts";
import { test } from "../support/outside.ts";
import { viewer } from "../support/viewer.ts";

interface Reviewed {
  played: { move: string };
  best: { move: string };
  lost: number;
  slip: string | null;
}

/** White's e3 loses every disc. */
const WIPE_OUT = "d3c3b3d2e1d6d7e3f4";

const complete = (page: Page) =>
  expect(region(page, "Review")).toContainText("Review complete", { timeout: 60_000 });

test("a game's review is that of the command line, and its download is read back", async ({
  page,
  arena,
}) => {
  test.slow();
  const [game] = await rivalry(arena);
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(request.url()));
  await visit(page, `/games/${game.id}`);
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "PGN" }).click();
  const input = await readFile(await (await download).path());
  expect(loaded.join()).not.toContain("analyst");

  await page.getByRole("link", { name: "Review", exact: true }).click();
  await complete(page);
  const printed = execFileSync(binary, ["review", "--json", "-"], { input, env: {} });
  const { moves } = JSON.parse(printed.toString()) as { moves: Reviewed[] };
  const { history, slider, status } = viewer(page);
  // The first eight moves are the pair's opening.
  const slips = moves.map(({ slip }, ply) => (ply < 8 ? null : slip));
  const marks = history.locator("span");
  expect(await marks.evaluateAll((all) => all.map((it) => it.dataset.mark ?? null))).toEqual(slips);
  await expect(page.locator(".graph .dot")).toHaveCount(slips.filter(Boolean).length);

  // Between these two, some move before the endgame always loses three discs.
  const ply = slips.findIndex(Boolean);
  const { played, best, lost } = moves[ply] as Reviewed;
  await slider.fill(`${ply + 1}`);
  await expect(status).toContainText(/Estimate: \w+ lost/);
  await expect(status).toContainText(`lost ${lost.toFixed(1)} discs`);
  await expect(region(page, "The agent's move")).toContainText(`played ${played.move}`);
  await button(page, `Show ${best.move}`).click();
  await expect(status).toContainText(new RegExp(`Trying .* ${best.move}|passes`));
  await button(page, "Back to the game").click();
  await slider.fill(`${moves.length}`);
  await expect(status).toContainText("Exact:");
});

test("a pasted game can be left for other moves, each with its value", async ({ page }) => {
  const { history, legal, slider, square, status } = viewer(page);
  await visit(page, "/review");
  await field(page, "An Othello game, or many").fill("f5 d6 a1");
  await button(page, "Review").click();
  await expect(page.getByRole("alert")).toContainText("move 3: a1 is not legal for black");
  await field(page, "An Othello game, or many").fill(WIPE_OUT.toUpperCase());
  await button(page, "Review").click();
  await complete(page);

  await slider.fill("8");
  await expect(status).toContainText("4. e3 is a blunder");
  await expect(page.locator(".annotations .better")).toBeVisible();
  await expect(region(page, "Choices").getByRole("button").first()).toHaveText("f4 +64");
  await expect(page.locator(".annotations .value")).toHaveCount(await legal.count());

  await slider.fill("1");
  await square("c5").click();
  await expect(status).toContainText("Trying 1. c5");
  await expect(page).toHaveURL(/try=d3c5/);
  await visit(page);
  await expect(history).toHaveText("1. d3 c5");
  await expect(page.locator(".annotations .value")).toHaveCount(5);
  await button(page, "Back to the game").click();
  await expect(history).toContainText("5. f4");
});

test("an uploaded file lists its games, and a long review can be stopped", async ({
  page,
  arena,
}) => {
  const [game] = await rivalry(arena);
  const tagged = (name: string, moves: string) => `[Black "${name}"]\r\n${moves}\r\n`;
  const text = tagged("Zoë & <b>", game.moves.join(" ")) + tagged("Bad", "f5 f5");
  await visit(page, "/review");
  await field(page, "Upload a file").setInputFiles({
    name: "games.pgn",
    mimeType: "text/plain",
    buffer: Buffer.from(`\ufeff${text}`, "utf16le"),
  });
  await expect(region(page, "Games")).toContainText("game 2, line 4: move 2: f5 is not legal");
  await page.getByRole("link", { name: "1. Zoë & <b> against White" }).click();
  await expect(page.locator(".player").first()).toContainText("Zoë & <b>");

  await complete(page);
  await button(page, "Look deeper").click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await button(page, "Stop").click();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect(page.locator(".graph .black")).toHaveAttribute("d", /^M0 /);
  await page.goBack();
  await expect(region(page, "Games")).toContainText("2 games");
  await expect.poll(() => page.workers().length).toBe(0);
});

test("an owner asks their agent about a position", async ({ page, arena, webhook }) => {
  const { id } = await enter(arena, { name: "Asked", url: webhook.url });
  const game = await activate(arena, id);
  await logIn(page, id);
  await visit(page, `/games/${game}/review?ply=0`);
  await viewer(page).square("f5").click();
  await button(page, "Ask Asked").click();
  await expect(region(page, "Your agent")).toContainText(/Asked plays (d6|f4|f6) here, worth /);
});

test("a review says so if the engine cannot be loaded, and then goes on", async ({
  page,
  errors,
}) => {
  errors.allow(/analyst|Failed to load/);
  await page.route("**/analyst-worker.js", (route) => route.abort());
  await visit(page, `/review?moves=${WIPE_OUT}`);
  await expect(region(page, "Review")).toContainText("The engine failed");
  await page.unrouteAll();
  await button(page, "Go on").click();
  await complete(page);
});
