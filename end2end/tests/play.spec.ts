import { execFileSync } from "node:child_process";

import { binary } from "../support/arena.ts";
import { expect, test, visit } from "../support/fixtures.ts";
import type { Game } from "../support/games.ts";
import { gameId, hold, openWithD3, startGame, viewer } from "../support/viewer.ts";

test("discs flip before the server answers, and only for a legal move", async ({ page, arena }) => {
  const { square, scores, history, slider } = viewer(page);
  await startGame(page);
  const release = await hold(page, "**/moves");
  await square("a1").click();
  await square("d3").click();
  await expect(square("d4")).toHaveAccessibleName("d4, black");
  await expect(scores).toHaveText(["4", "1"]);
  await expect(history).toHaveText("1. d3");
  expect(await arena.api<Game>(`/games/${gameId(page)}`)).toMatchObject({ moves: [] });
  release();
  await expect(slider).toHaveValue("2");
});

test("a reload resumes the game, and so does the home page", async ({ page }) => {
  const { history, status, legal, slider } = viewer(page);
  await startGame(page);
  await openWithD3(page);
  const played = await history.innerText();
  await visit(page);
  await expect(status).toContainText("Your move");
  await expect(history).toHaveText(played);

  await visit(page, "/");
  await page.getByRole("link", { name: "Resume Othello against Engine level 1" }).click();
  await expect(history).toHaveText(played);
  await legal.first().click();
  await expect(slider).toHaveValue("4");
});

test("a move made while the server is down arrives after its restart", async ({
  page,
  arena,
  errors,
}) => {
  errors.allow(/net::ERR_/);
  const { legal, slider, status } = viewer(page);
  await startGame(page);
  await openWithD3(page);
  await arena.kill();
  await expect(page.getByText("Offline")).toBeVisible();
  await legal.first().click();
  await expect(page.getByRole("alert")).toContainText("has not reached the arena yet");

  await arena.start();
  await expect(slider).toHaveValue("4");
  await expect(status).toContainText("Your move");
  await expect(page.getByText("Offline")).toBeHidden();
  await expect(page.getByRole("alert")).toBeHidden();
});

test("an unsent move is sent when its game is opened again", async ({ page, arena, errors }) => {
  errors.allow(/net::ERR_/);
  await startGame(page);
  await page.route("**/moves", (route) => route.abort());
  await viewer(page).square("d3").click();
  await expect(page.getByRole("alert")).toContainText("has not reached the arena yet");
  const game = `/games/${gameId(page)}`;
  await visit(page, "/");
  await page.unrouteAll();
  expect(await arena.api<Game>(game)).toMatchObject({ moves: [] });

  await visit(page, game);
  await expect(viewer(page).history).toHaveText(/^1\. d3 \w\d$/);
});

test("a move whose answer is lost leaves no warning behind", async ({ page, errors }) => {
  errors.allow(/net::ERR_/);
  await startGame(page);
  await page.route("**/moves", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await openWithD3(page);
  await expect(page.getByRole("alert")).toBeHidden();
});

test("resigning asks first, counts on the card, and offers a rematch", async ({ page }) => {
  const { button, status } = viewer(page);
  await startGame(page);
  await openWithD3(page);
  await button("Resign").click();
  await button("Keep playing").click();
  await expect(button("Yes, resign")).toBeHidden();
  await button("Resign").click();
  // The result shows even if an earlier move is on the board.
  await button("First move").click();
  await button("Yes, resign").click();
  await expect(status).toHaveText(/Engine level 1 wins\s*You resigned/);

  const resigned = gameId(page);
  await button("Rematch as White").click();
  await expect(status).toHaveText(/Your move\s*Black played/);
  expect(gameId(page)).not.toBe(resigned);
  await page.getByRole("link", { name: "Engine level 1" }).click();
  await expect(page.locator(".figures > div", { hasText: "Against people" })).toContainText(
    "1W 0D 0L",
  );
});

test("after a click on the board the arrows look back, and a button returns", async ({ page }) => {
  const { slider, legal, button, status } = viewer(page);
  await startGame(page);
  await openWithD3(page);
  await page.keyboard.press("ArrowLeft");
  await expect(slider).toHaveValue("1");
  await expect(legal).toHaveCount(0);
  await button("Back to the game").click();
  await expect(status).toContainText("Your move");
});

test("another browser watches live, but cannot move or resign", async ({
  page,
  stranger,
  arena,
}) => {
  const theirs = viewer(stranger);
  await startGame(page);
  await visit(stranger, page.url());
  await expect(theirs.status).toContainText("Visitor is thinking");
  await expect(theirs.legal).toHaveCount(0);
  await expect(theirs.button("Resign")).toBeHidden();
  await theirs.square("f5").click();
  const move = arena.api(`/games/${gameId(page)}/moves`, { move: "f5", ply: 0 }, "a-guess");
  await expect(move).rejects.toThrow("403");

  await openWithD3(page);
  await expect(theirs.history).toHaveText(/^1\. d3 \w\d$/);
});

test("the copied history is one that `outflank replay` reads", async ({ page, context, arena }) => {
  await context.grantPermissions(["clipboard-read"]);
  await startGame(page);
  await openWithD3(page);
  await viewer(page).button("Copy").click();
  await expect(viewer(page).button("Copied")).toBeVisible();

  const input = await page.evaluate(() => navigator.clipboard.readText());
  const read = execFileSync(binary, ["replay", "-", "--json"], { input, encoding: "utf8" });
  const { moves, scores } = await arena.api<Game>(`/games/${gameId(page)}`);
  expect(JSON.parse(read)).toMatchObject({ moves, scores });
});

test.describe("with little patience", () => {
  test.use({ flags: ["--abandon-after", "1"] });

  test("a game that is left expires", async ({ page }) => {
    await visit(page, "/");
    await page.getByRole("button", { name: "Play level 1" }).click();
    await expect(viewer(page).status).toHaveText(/Void game\s*The visitor never moved/);
  });
});
