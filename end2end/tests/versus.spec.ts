import type { Page } from "@playwright/test";

import { expect, test, visit } from "../support/fixtures.ts";
import { RIVALS, rivalry, transcript } from "../support/games.ts";
import { UNDER_WAY, viewer } from "../support/viewer.ts";

const rows = (page: Page) => page.locator(".games li");

test("the last game is on the board, and a click loads another of the last 15", async ({
  page,
  arena,
}) => {
  const games = await rivalry(arena, 18);
  const { history, button, slider } = viewer(page);
  await visit(page, RIVALS);
  await expect(rows(page)).toHaveCount(15);
  await expect(history).toHaveText(transcript(games[0].moves));

  const last = rows(page).last().getByRole("link");
  await last.click();
  await expect(history).toHaveText(transcript(games[14]!.moves));
  await expect(last).toHaveAttribute("aria-current", "true");
  // The list stays as it was, so the next game is one step away.
  await expect(last).toBeFocused();
  await expect(last).toBeInViewport();
  await button("First move").click();
  await button("Autoplay").click();
  await expect(slider).toHaveValue(UNDER_WAY);

  await page.getByRole("link", { name: "Older games" }).click();
  await expect(rows(page)).toHaveCount(3);
  await expect(page.getByRole("link", { name: "Older games" })).toBeHidden();
  await page.getByRole("link", { name: "Latest games" }).click();
  await expect(rows(page)).toHaveCount(15);
  await expect(history).toHaveText(transcript(games[0].moves));
});

test("Log shows a game's text history without loading it", async ({ page, arena }) => {
  const [latest, earlier] = await rivalry(arena);
  await visit(page, RIVALS);
  const row = rows(page).nth(1);
  await row.getByRole("button", { name: "Log" }).click();
  await expect(row.getByRole("paragraph")).toHaveText(transcript(earlier.moves));
  await expect(viewer(page).history).toHaveText(transcript(latest.moves));
  await row.getByRole("button", { name: "Log" }).click();
  await expect(row.getByRole("paragraph")).toBeHidden();
});

test("Play starts a friendly, and both games can be watched from their start", async ({
  page,
  stranger,
  arena,
}) => {
  const { slider, button } = viewer(page);
  await rivalry(arena);
  await visit(stranger, RIVALS);
  await visit(page, RIVALS);
  await expect(page.getByText("The next pair is a friendly")).toBeVisible();
  await button("Play").click();
  await expect(page.getByText("Friendly · game 1 of 2")).toBeVisible();
  await expect(page.locator(".player").first()).toContainText("Engine level 1");
  await expect(slider).toHaveValue(UNDER_WAY);
  await expect(rows(stranger)).toHaveText([/Friendly/, /Friendly/, /Ladder/, /Ladder/]);

  await page.getByRole("link", { name: "Watch the return game" }).click();
  await expect(page.locator(".player").first()).toContainText("Random agent");
  await expect(slider).toHaveValue(UNDER_WAY);
});

test.describe("once the counted pair is old enough", () => {
  test.use({ flags: ["--recount-after", "0"] });

  test("Play starts a pair that counts", async ({ page, arena }) => {
    await rivalry(arena);
    await visit(page, RIVALS);
    await expect(page.getByText("The next pair counts on the ladder.")).toBeVisible();
    await viewer(page).button("Play").click();
    await expect(rows(page)).toHaveText([/Ladder/, /Ladder/, /Ladder/, /Ladder/]);
  });
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("paging stays at the list, and picking a game brings the board into view", async ({
    page,
    arena,
  }) => {
    await rivalry(arena, 18);
    await visit(page, RIVALS);
    await page.getByRole("link", { name: "Older games" }).tap();
    await expect(rows(page)).toHaveCount(3);
    await expect(rows(page).first()).toBeInViewport();
    await rows(page).last().getByRole("link").tap();
    await expect(page.locator(".board")).toBeInViewport({ ratio: 1 });
  });
});
