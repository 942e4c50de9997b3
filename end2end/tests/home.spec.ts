import { expect, test, visit } from "../support/fixtures.ts";
import { startGame, viewer } from "../support/viewer.ts";

test("a new arena has levels to play, a board and a ladder", async ({ page }) => {
  await visit(page, "/");
  await expect(page).toHaveTitle("Outflank");
  await expect(page.getByRole("button", { name: /^Play level/ })).toHaveCount(3);
  await expect(page.getByRole("img", { name: /^Othello board/ })).toBeVisible();
  await expect(page.getByRole("rowheader", { name: "Random agent" })).toBeVisible();
});

test("the ladder fills, and the latest game comes on, without a reload", async ({
  page,
  arena,
  errors,
}) => {
  errors.allow(/net::ERR_/);
  await page.clock.install();
  await visit(page, "/");
  const rows = page.locator(".ladder tbody tr");
  await expect(rows.locator(".rating")).toHaveCount(4);

  // Placement is over in a blink, so new agents show that the page keeps listening.
  await page.evaluate(() => (document.body.dataset.kept = ""));
  await arena.kill();
  await arena.start(["--top-level", "4"]);
  await expect(rows.filter({ hasText: "Engine level 4" }).locator(".rating")).toBeVisible();
  const featured = async () => {
    await page.clock.fastForward(5000);
    return page.locator(".featured .players").innerText();
  };
  await expect.poll(featured, { intervals: [10] }).toContain("Engine level 4");
  await expect(page.locator("body[data-kept]")).toBeAttached();
});

test("one tap starts a game with the chosen colour", async ({ page }) => {
  await startGame(page, "White");
  await expect(page.locator(".player")).toHaveText([/Engine level 1\s*Black/, /You\s*White/]);
});

test.describe("in Trap Gomoku", () => {
  test.use({ flags: ["--games", "trap-gomoku", "--top-level", "1"] });

  test("every house player on the ladder is one tap away", async ({ page }) => {
    for (const style of ["Random", "Offensive", "Defensive"]) {
      await visit(page, "/");
      await expect(page.getByRole("rowheader")).toHaveCount(4);
      await viewer(page).button(`Play ${style}`).click();
      await expect(page.locator(".stage .player").last()).toContainText(`${style} agent`);
    }
  });
});

test.describe("without scripts", () => {
  test.use({ javaScriptEnabled: false });

  test("the board and the ladder are in the page as it is sent", async ({ page }) => {
    await page.goto("/");
    await expect(page.getByRole("img", { name: /^Othello board/ })).toBeVisible();
    await expect(page.getByRole("rowheader", { name: "Random agent" })).toBeVisible();
  });
});
