import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

/** The choices that are too long for the closed list that shows them. Runs in the page. */
function clippedChoices(): string[] {
  return [...document.querySelectorAll("select")].flatMap((select) => {
    const fitted = select.cloneNode() as HTMLSelectElement;
    fitted.append(new Option(select.selectedOptions[0]?.text));
    fitted.style.cssText = "position: absolute; width: auto; max-width: none";
    select.after(fitted);
    const isClipped = fitted.offsetWidth > select.offsetWidth + 1;
    fitted.remove();
    return isClipped ? [`clipped: ${fitted.textContent}`] : [];
  });
}

/** What axe finds wrong with a page, its clipped choices, and its width if it scrolls sideways. */
export async function barriers(page: Page): Promise<string[]> {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  found.push(...(await page.evaluate(clippedChoices)));
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  return width === page.viewportSize()?.width ? found : [...found, `${width} px wide`];
}
