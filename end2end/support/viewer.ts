// The board and what stands around it, as a visitor finds them.

import type { Page } from "@playwright/test";

import { expect, visit } from "./fixtures.ts";
import type { Board, Colour } from "./othello.ts";

/** The move shown by a replay that has set off by itself, and is not near its end. */
export const UNDER_WAY = /^([2-9]|[1-3]\d)$/;

export function viewer(page: Page) {
  return {
    status: page.locator(".stage").getByRole("status"),
    scores: page.locator(".player .score"),
    history: page.getByRole("region", { name: "Moves" }).getByRole("paragraph"),
    slider: page.getByRole("slider", { name: "Move" }),
    legal: page.getByRole("gridcell", { name: "legal move" }),
    square: (name: string) => page.getByRole("gridcell", { name }),
    button: (name: string) => page.getByRole("button", { name, exact: true }),
  };
}

/** Starts a game from the home page, and waits for the visitor's first turn. */
export async function startGame(page: Page, colour = "Black"): Promise<void> {
  await visit(page, "/");
  await page.getByRole("button", { name: colour }).click();
  await page.getByRole("button", { name: "Play level 1" }).click();
  await expect(viewer(page).status).toContainText("Your move");
}

/** Plays d3 as Black, and waits for the reply. */
export async function openWithD3(page: Page): Promise<void> {
  const { square, slider, status } = viewer(page);
  await square("d3").click();
  await expect(slider).toHaveValue("2");
  await expect(status).toContainText("Your move");
}

export const gameId = (page: Page) => new URL(page.url()).pathname.replace("/games/", "");

/** Reads a playable board as a screen reader does. */
export async function readBoard(page: Page): Promise<{ board: Board; marked: string[] }> {
  const labels = await page
    .locator("[role=gridcell]")
    .evaluateAll((cells) => cells.map((cell) => cell.ariaLabel ?? ""));
  const holding = (what: string) =>
    labels.filter((label) => label.endsWith(what)).map((label) => label.slice(0, 2));
  const discs = (colour: Colour) => holding(colour).map((at) => [at, colour] as const);
  return { board: new Map([...discs("black"), ...discs("white")]), marked: holding("legal move") };
}

/** Keeps the requests to `pattern` from the server until the returned function is called. */
export async function hold(page: Page, pattern: string): Promise<() => void> {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}
