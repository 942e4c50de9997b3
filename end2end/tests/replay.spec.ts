import { test as base, expect, visit } from "../support/fixtures.ts";
import { type Game, rivalry } from "../support/games.ts";
import { UNDER_WAY, viewer } from "../support/viewer.ts";

const test = base.extend<{ game: Game }>({
  game: async ({ page, arena }, use) => {
    const [game] = await rivalry(arena);
    await visit(page, `/games/${game.id}`);
    await use(game);
  },
});

test("the mouse steps, scrubs and picks a move from the history", async ({ page, game }) => {
  const { button, slider, scores, history, status } = viewer(page);
  await expect(scores).toHaveText(game.scores.map(String));
  await button("Previous move").click();
  await expect(slider).toHaveValue(`${game.moves.length - 1}`);
  await button("First move").click();
  await expect(scores).toHaveText(["2", "2"]);
  await button("Next move").click();
  await expect(scores).toHaveText(["4", "1"]);
  await history.locator("span").nth(3).click();
  await expect(status).toContainText(`White played ${game.moves[3]}.`);
  await slider.dragTo(slider, {
    sourcePosition: { x: 30, y: 14 },
    targetPosition: { x: 1, y: 14 },
  });
  await expect(scores).toHaveText(["2", "2"]);
  await button("Last move").click();
  await expect(scores).toHaveText(game.scores.map(String));
  await button("Replay").click();
  await expect(slider).toHaveValue(UNDER_WAY);
});

test("the keyboard steps, and Space plays and pauses", async ({ page, game }) => {
  const { slider, button } = viewer(page);
  for (const [key, ply] of [
    ["Home", 0],
    ["ArrowLeft", 0],
    ["ArrowRight", 1],
    ["End", game.moves.length],
    ["ArrowRight", game.moves.length],
    ["ArrowLeft", game.moves.length - 1],
    ["Home", 0],
  ] as const) {
    await page.keyboard.press(key);
    await expect(slider).toHaveValue(`${ply}`);
  }
  await page.keyboard.press("Space");
  await expect(slider).toHaveValue(UNDER_WAY);
  await page.keyboard.press("Space");
  await expect(button("Autoplay")).toBeVisible();
  await expect(page).toHaveURL(`/games/${game.id}?ply=${await slider.inputValue()}`);
});

test("the address links to the move shown", async ({ page, stranger, game }) => {
  await viewer(page).slider.fill("7");
  await expect(page).toHaveURL(`/games/${game.id}?ply=7`);
  await visit(stranger, page.url());
  await expect(viewer(stranger).slider).toHaveValue("7");
  await expect(viewer(stranger).scores).toHaveText(await viewer(page).scores.allInnerTexts());
  await viewer(page).button("Last move").click();
  await expect(page).toHaveURL(`/games/${game.id}`);

  for (const ply of ["999", "-1", "seven"]) {
    await visit(page, `/games/${game.id}?ply=${ply}`);
    await expect(viewer(page).scores).toHaveText(game.scores.map(String));
  }
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("taps step, scrub and autoplay", async ({ page, game }) => {
    const { button, slider } = viewer(page);
    await slider.tap();
    await expect
      .poll(async () => Number(await slider.inputValue()) / game.moves.length)
      .toBeCloseTo(0.5, 0);
    await button("First move").tap();
    await button("Next move").tap();
    await expect(slider).toHaveValue("1");
    await button("Autoplay").tap();
    await expect(slider).toHaveValue(UNDER_WAY);
  });
});
