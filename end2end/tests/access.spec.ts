import { readFileSync } from "node:fs";
import { join } from "node:path";

import type { Page } from "@playwright/test";

import { barriers } from "../support/access.ts";
import { activate, button, chooseKind, enter, field, logIn, region } from "../support/agents.ts";
import { type Arena, root } from "../support/arena.ts";
import { expect, visit } from "../support/fixtures.ts";
import { RIVALS, rivalry } from "../support/games.ts";
import { test } from "../support/outside.ts";
import { openWithD3, startGame, viewer } from "../support/viewer.ts";

/** As the router lists them, so that a new page cannot go unchecked. */
const ROUTES = Array.from(
  readFileSync(join(root, "app/src/lib.rs"), "utf8").matchAll(/path!\("(.*?)"\)/g),
  ([, route = ""]) => route,
);

const matches = (route: string, url: string) =>
  new RegExp(`^${route.replace(/:\w+/g, "[^/]+")}$`).test(new URL(url).pathname);

interface Scene {
  arena: Arena;
  /** A pending webhook, with a name and an account as long as they may be. */
  agent: string;
}

/** Every page, with as much on it as a visitor can open. */
const VIEWS: Record<string, (page: Page, scene: Scene) => Promise<unknown>> = {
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
  review: async (page) => {
    await page.getByRole("link", { name: "Review", exact: true }).click();
    await page.locator(".graph .dot").first().waitFor({ state: "attached" });
  },
  record: async (page) => {
    await visit(page, "/review?moves=d3c3b3d2e1d6d7e3f4&ply=8");
    await page.getByText("Review complete").waitFor();
  },
  records: (page) => visit(page, "/review"),
  prompt: async (page) => {
    await visit(page, "/agents/new");
    await page.getByText("Placeholders").click();
    await page.getByText("More settings").click();
    await button(page, "Save").click();
    await region(page, "Preview").waitFor();
  },
  hub: (page) => chooseKind(page, "NEAR hub"),
  edit: async (page, { agent }) => {
    await logIn(page, agent);
    await button(page, "Test").click();
    await region(page, "Test").waitFor();
  },
  mine: async (page) => {
    await visit(page, "/mine");
    await page.getByText("PENDING").waitFor();
  },
  pending: (page, { agent }) => visit(page, `/agents/${agent}`),
  check: async (page) => {
    await button(page, "Play").click();
    await viewer(page).square("d3").click();
    await region(page, "The agent's move").getByText("Request").click();
  },
  donate: (page, { agent }) => visit(page, `/agents/${agent}/donate`),
  pay: async (page) => {
    await field(page, "Your NEAR account").fill("alice.near");
    await button(page, "Continue").click();
    await button(page, "Confirm").waitFor();
  },
  exam: async (page, { arena, agent }) => {
    await activate(arena, agent);
    await visit(page, `/agents/${agent}/improve`);
    await button(page, "Start the exam").click();
    await region(page, "Worst habits").waitFor();
  },
  improve: async (page) => {
    await page.goBack();
    await region(page, "Exam").getByText("discs lost").waitFor();
  },
  test: async (page) => {
    await field(page, "Most pairs").fill("2");
    await button(page, "Start the test").click();
    await page.getByText("These games cannot tell").waitFor();
  },
  games: (page) => visit(page, "/games"),
  rules: (page) => visit(page, "/rules/othello"),
  guide: (page) => visit(page, "/docs/guide"),
  lobby: (page) => visit(page, "/lobby"),
  room: async (page) => {
    await button(page, "Open the room").click();
    await page.getByText("Waiting for the players").waitFor();
  },
  cup: async (page, { arena }) => {
    const plan = { name: "Winter Cup", game: "othello" };
    const { id } = await arena.api<{ id: string }>("/cups", { plan }, await arena.operatorToken());
    await visit(page, `/cups/${id}`);
  },
  admin: async (page, { arena }) => {
    await visit(page, "/admin");
    await field(page, "Operator's token").fill(await arena.operatorToken());
    await button(page, "Open").click();
    await button(page, "Choose an agent").click();
    await page.getByRole("option", { name: "WWW" }).click();
    await button(page, "Reset PIN").click();
    await page.getByText("has a new PIN").waitFor();
    await button(page, "Delete").click();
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

    test("every page passes axe and fits the width", async ({ page, arena, errors, webhook }) => {
      test.slow();
      errors.allow(/status of 404.*nowhere/);
      await rivalry(arena);
      const draft = { name: "W".repeat(40), url: webhook.url, near_account: "f0".repeat(32) };
      const { id: agent } = await enter(arena, draft);
      const unseen = new Set(ROUTES);
      expect(unseen).toContain("/agents/:id");
      for (const [name, open] of Object.entries(VIEWS)) {
        await open(page, { arena, agent });
        expect.soft(await barriers(page), name).toEqual([]);
        unseen.delete(ROUTES.find((route) => matches(route, page.url())) ?? "");
      }
      expect([...unseen], "routes without a view").toEqual([]);
    });
  });
}
