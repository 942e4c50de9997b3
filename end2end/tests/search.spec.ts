import { expect, test, visit } from "../support/fixtures.ts";
import { hold } from "../support/viewer.ts";

test.beforeEach(({ page }) => visit(page, "/"));

test("Esc opens the search, and arrows and Enter choose", async ({ page }) => {
  await page.keyboard.press("Escape");
  await expect(page.getByRole("combobox")).toBeFocused();
  await expect(page.getByRole("option", { name: "Random agent" })).toBeVisible();
  await page.keyboard.insertText("ENGINE lev");
  await expect(page.getByRole("option")).toHaveCount(3);
  const second = await page.getByRole("option").nth(1).locator("bdi").innerText();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
  await expect(page.getByRole("option", { selected: true })).toContainText(second);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(second);
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("the button opens it, descriptions match, and Esc gives the focus back", async ({ page }) => {
  const button = page.getByRole("button", { name: "Search and menu" });
  await button.click();
  await expect(page.getByRole("combobox")).toBeFocused();
  await page.keyboard.type("beginner hardly");
  await expect(page.getByRole("option")).toHaveText([/^Engine level 1/]);
  await page.getByRole("combobox").fill("黑白棋");
  await expect(page.getByText("No agent matches “黑白棋”.")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(button).toBeFocused();
});

test("an Enter that comes before the results waits for them", async ({ page }) => {
  await page.keyboard.press("Escape");
  await expect(page.getByRole("option", { name: "Random agent" })).toBeVisible();
  const release = await hold(page, "**/read/search*");
  await page.keyboard.type("random");
  await page.keyboard.press("Enter");
  release();
  await expect(page).toHaveURL("/agents/random");
});

test("the menu switches the theme, and a reload keeps it", async ({ page }) => {
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Light or dark" }).click();
  await visit(page);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
