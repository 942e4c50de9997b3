import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { barriers } from "../support/access.ts";
import { sitDown } from "../support/boards.ts";
import { expect, test, visit } from "../support/fixtures.ts";

const GAMES = {
  othello: "Othello",
  tictactoe: "TicTacToe",
  "trap-gomoku": "Trap Gomoku",
  xgame: "XGame",
  tessella: "Tessella",
  baseball: "Baseball",
};

test.use({ flags: ["--games", Object.keys(GAMES).join(), "--top-level", "1"] });

const heading = (page: Page, name: string) => page.getByRole("heading", { name, exact: true });
const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });

test("All games leads to a game's rules, example, limits, ladder and starters", async ({ page }) => {
  await visit(page, "/");
  await link(page, "All games").click();
  await expect(page.locator(".tiles h2")).toHaveText(Object.values(GAMES));
  await expect(page.getByRole("img", { name: / board\. / })).toHaveCount(5);

  await link(page, "Rules of Tessella").click();
  const diagrams = page.locator("figure").getByRole("img", { name: "Tessella board" });
  await expect(diagrams.first().locator(".black")).toHaveCount(7);
  await expect(diagrams.last().locator(".shot")).toBeAttached();
  await expect(heading(page, "Score")).toBeVisible();
  await expect(page.getByText("2000 ms of CPU time, 256 MB of memory")).toBeVisible();
  await expect(page.locator(".ladder").getByRole("link", { name: "Random agent" })).toBeVisible();

  const example = page.locator("section", { has: heading(page, "What an agent is sent") });
  expect(JSON.parse(await example.locator("pre").innerText())).toMatchObject({
    game: "tessella",
    turns_list: expect.arrayContaining([await example.locator("code").innerText()]),
  });

  const started = page.waitForEvent("download");
  await page.locator("li", { hasText: "Python" }).getByRole("link", { name: "Function" }).click();
  const starter = await started;
  expect(starter.suggestedFilename()).toMatch(/\.py$/);
  expect(await readFile(await starter.path(), "utf8")).toContain("def choose_move(");

  await link(page, "Play").click();
  await expect(heading(page, "Play Tessella")).toBeVisible();
});

test("the menu opens the guide, which leads to the tutorial", async ({ page }) => {
  await visit(page, "/");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").getByRole("link", { name: "Guide" }).click();
  await expect(heading(page, "Why is my agent not on the ladder yet?")).toBeVisible();
  await link(page, "tutorial").first().click();
  await expect(page).toHaveTitle(/^Tutorial/);
  await expect(page.locator("pre", { hasText: "def choose_move" }).first()).toBeVisible();
});

test("a link to a section of another chapter scrolls to it", async ({ page }) => {
  await visit(page, "/docs/guide");
  await link(page, "numbering").click();
  await expect(heading(page, "Row numbering")).toBeInViewport();
});

test("every link in the manual leads to a page, and to its section", async ({ request }) => {
  const links = new Set(["/docs/guide"]);
  for (const address of links) {
    const [path = "", section] = address.split("#");
    const response = await request.get(path);
    expect.soft(response.status(), address).toBe(200);
    const html = await response.text();
    expect.soft(html, address).toContain(section ? `id="${section}"` : "<h1");
    const article = /<article.*<\/article>/s.exec(html)?.[0] ?? "";
    for (const [, found = ""] of article.matchAll(/href="([/#][^"]*)"/g)) {
      links.add(found.replace(/^#/, `${path}#`));
    }
  }
  const expected = ["/docs/tutorial", ...Object.keys(GAMES).map((game) => `/rules/${game}`)];
  expect([...links]).toEqual(expect.arrayContaining(expected));
});

test.describe("at 360 px", () => {
  test.use({ viewport: { width: 360, height: 800 }, reducedMotion: "reduce" });

  test("the manual and the editor pass axe and do not scroll sideways", async ({ page }) => {
    for (const address of ["/games", "/docs/tutorial"]) {
      await visit(page, address);
      expect.soft(await barriers(page), address).toEqual([]);
    }
    await page.emulateMedia({ colorScheme: "dark" });
    await visit(page, "/rules/tessella");
    await link(page, "Function").first().waitFor();
    expect.soft(await barriers(page), "rules").toEqual([]);
    await link(page, "Add an agent").last().click();
    await page.getByRole("button", { name: /^Program/ }).click();
    await expect(page.locator(".cm-content")).toContainText("choose_move");
    expect.soft(await barriers(page), "editor").toEqual([]);
  });

  test("each board passes axe and does not scroll sideways", async ({ page, arena }) => {
    for (const game of ["tictactoe", "trap-gomoku", "xgame", "tessella"]) {
      const seat = await sitDown(page, arena, game);
      await seat.click(({ legal_moves }) => legal_moves[0], 1);
      expect.soft(await barriers(page), game).toEqual([]);
    }
  });
});
