import { expect, test, visit } from "../support/fixtures.ts";
import { RIVALS, rivalry } from "../support/games.ts";
import { viewer } from "../support/viewer.ts";

test("the ladder leads to a card, whose totals are live and whose rows open a history", async ({
  page,
  arena,
}) => {
  await rivalry(arena);
  await visit(page, "/");
  await expect(page.locator(".ladder .rating")).toHaveCount(4);
  await page.locator(".ladder").getByRole("link", { name: "Engine level 1" }).press("Enter");
  await expect(page.getByText("A beginner that")).toBeVisible();
  await expect(page.getByRole("heading", { name: "Rating over time" })).toBeVisible();
  const totals = page.locator(".figures > div", { hasText: "Against agents" });
  await expect(totals).toContainText("6 games");
  await arena.api("/pairs", { a: "engine-1", b: "random" });
  await expect(totals).toContainText("8 games");

  await page.getByRole("link", { name: "Random agent" }).press("Enter");
  await expect(page).toHaveURL(`${RIVALS}?game=othello`);
});

test("Play seats the visitor with either colour", async ({ page }) => {
  for (const [colour, seats] of [
    ["Black", [/You/, /Random agent/]],
    ["White", [/Random agent/, /You/]],
  ] as const) {
    await visit(page, "/agents/random");
    await page.getByRole("button", { name: `Play as ${colour}` }).click();
    await expect(viewer(page).status).toContainText("Your move");
    await expect(page.locator(".player")).toHaveText(seats);
  }
});

test("Challenge offers every other agent, and shows the two playing", async ({ page }) => {
  await visit(page, "/agents/random");
  await page.getByRole("button", { name: "Challenge" }).click();
  await expect(page.getByRole("option")).toHaveText([/^Engine/, /^Engine/, /^Engine/]);
  await page.getByRole("option", { name: "Engine level 2" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(
    "Random agent against Engine level 2",
  );
  await expect(viewer(page).button("Pause")).toBeVisible();
});
