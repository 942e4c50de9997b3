import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

import { expect, test, visit } from "../support/fixtures.ts";
import { RIVALS, rivalry } from "../support/games.ts";
import { openWithD3, startGame, viewer } from "../support/viewer.ts";

/** Every page, with as much on it as a visitor can open. */
const VIEWS: Record<string, (page: Page) => Promise<unknown>> = {
  playing: async (page) => {
    await startGame(page);
    await openWithD3(page);
    await viewer(page).button("Resign").click();
  },
  home: async (page) => {
    await visit(page, "/");
    await page.getByRole("link", { name: "Resume" }).waitFor();
  },
  search: async (page) => {
    await page.keyboard.press("Escape");
    await page.getByRole("option").first().waitFor();
  },
  card: (page) => visit(page, "/agents/engine-1"),
  history: async (page) => {
    await visit(page, RIVALS);
    await viewer(page).button("Play").click();
    await viewer(page).button("Pause").click();
    await viewer(page).button("Log").last().click();
  },
  replay: async (page) => {
    await visit(page, "/");
    await page.getByRole("link", { name: "Open this game" }).click();
    await viewer(page).slider.fill("9");
  },
  missing: (page) => visit(page, "/nowhere"),
};

// Each theme meets axe at one width, and each width is checked for overflow.
for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 360],
] as const) {
  test.describe(`${colorScheme}, ${width} px`, () => {
    // A colour that is still fading in would be measured half way.
    test.use({ colorScheme, viewport: { width, height: 800 }, reducedMotion: "reduce" });

    test("every page passes axe and does not scroll sideways", async ({ page, arena, errors }) => {
      errors.allow(/status of 404.*nowhere/);
      await rivalry(arena);
      for (const [name, open] of Object.entries(VIEWS)) {
        await open(page);
        const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
        const found = violations.flatMap(({ id, nodes }) =>
          nodes.map(({ html }) => `${id}: ${html}`),
        );
        expect.soft(found, name).toEqual([]);
        expect
          .soft(await page.evaluate(() => document.documentElement.scrollWidth), name)
          .toBe(width);
      }
    });
  });
}
