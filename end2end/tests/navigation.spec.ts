import { expect, test, visit } from "../support/fixtures.ts";
import { RIVALS, rivalry, transcript } from "../support/games.ts";
import { hold, startGame, viewer } from "../support/viewer.ts";

test("Back and Forward retrace the pages, and links work after them", async ({ page, arena }) => {
  await rivalry(arena);
  await visit(page, "/");
  await expect(page.locator(".ladder .rating")).toHaveCount(4);
  await page.locator(".ladder").getByRole("link", { name: "Engine level 1" }).press("Enter");
  await expect(page).toHaveTitle("Engine level 1 · Outflank");
  await page.getByRole("link", { name: "Random agent" }).press("Enter");
  await expect(page).toHaveTitle(/against Random agent/);
  await page.goBack();
  await expect(page).toHaveTitle("Engine level 1 · Outflank");
  await page.goForward();
  await expect(page).toHaveTitle(/against Random agent/);
  await page.getByRole("heading").getByRole("link", { name: "Engine level 1" }).click();
  await expect(page).toHaveURL("/agents/engine-1?game=othello");
});

test("Back returns to the game and the move that were left", async ({ page, arena }) => {
  const [latest, earlier] = await rivalry(arena);
  const { slider, history } = viewer(page);
  const link = page.locator(".games li a").nth(1);
  await visit(page, RIVALS);
  await slider.fill("5");
  await expect(page).toHaveURL(/ply=5$/);
  await link.click();
  await expect(history).toHaveText(transcript(earlier.moves));
  await page.goBack();
  await expect(history).toHaveText(transcript(latest.moves));
  await expect(slider).toHaveValue("5");
  await link.click();
  await expect(page).toHaveURL(new RegExp(`show=${earlier.id}$`));
});

test("a step just before leaving does not take the next page's address", async ({
  page,
  arena,
}) => {
  await rivalry(arena, 16);
  await page.clock.install();
  await visit(page, RIVALS);
  await page.clock.pauseAt(Date.now() + 60_000);
  const release = await hold(page, "**/read/versus*");
  await page.keyboard.press("ArrowLeft");
  await page.getByRole("link", { name: "Older games" }).click();
  await page.clock.runFor(1000);
  release();
  await expect(page.locator(".games li")).toHaveCount(1);
  await expect(page).toHaveURL(/before=\w+$/);
});

test("a game can be left with a move and its timers pending", async ({ page }) => {
  await page.clock.install();
  await startGame(page);
  const release = await hold(page, "**/moves");
  await viewer(page).square("d3").click();
  await viewer(page).button("Copy").click();
  await page.getByRole("link", { name: "Outflank" }).click();
  const resume = page.getByRole("link", { name: "Resume" });
  await expect(resume).toBeVisible();
  const answered = page.waitForResponse("**/moves");
  release();
  await answered;
  await page.clock.runFor(30_000);
  await resume.click();
  await expect(viewer(page).history).toHaveText(/^1\. d3 \w\d$/);
});

test("a page that cannot be read says so, and can be tried again", async ({
  page,
  arena,
  errors,
}) => {
  errors.allow(/net::ERR_/);
  await visit(page, "/agents/random");
  await arena.kill();
  await page.getByRole("link", { name: "Outflank" }).click();
  await expect(page.getByText("The arena cannot be reached.")).toBeVisible();
  await arena.start();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("heading", { name: "Ladder" })).toBeVisible();
});

test("unknown addresses and ids give a 404 page with a way home", async ({ page, errors }) => {
  errors.allow(/status of 404/);
  for (const address of [
    "/nowhere",
    "/agents/nobody",
    "/games/none",
    "/versus/random/nobody",
    "/versus/random/random",
    `${RIVALS}?show=none`,
  ]) {
    expect((await visit(page, address))?.status(), address).toBe(404);
    await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
  }
  await page.getByRole("link", { name: "Back to the ladder" }).click();
  await expect(page.getByRole("heading", { name: "Ladder" })).toBeVisible();
});
