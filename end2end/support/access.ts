import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

/** What axe finds wrong with a page, and its width if it scrolls sideways. */
export async function barriers(page: Page): Promise<string[]> {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  return width === page.viewportSize()?.width ? found : [...found, `${width} px wide`];
}
