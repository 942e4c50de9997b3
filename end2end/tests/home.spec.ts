import { expect, test, visit } from "../support/fixtures.ts";

test("a new arena has levels to play, a board and a ladder", async ({ page }) => {
  await visit(page, "/");
  await expect(page).toHaveTitle("Outflank");
  await expect(page.getByRole("button", { name: /^Play level/ })).toHaveCount(3);
  await expect(page.getByRole("img", { name: /^Othello board/ })).toBeVisible();
  await expect(page.getByRole("rowheader", { name: "Random agent" })).toBeVisible();
});
