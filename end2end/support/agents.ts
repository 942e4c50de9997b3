// Entering agents, through the form and through the API.

import type { Page } from "@playwright/test";

import type { Arena } from "./arena.ts";
import { expect, visit } from "./fixtures.ts";

export const PIN = "a long enough PIN";

export interface Login {
  id: string;
  token: string;
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
/** The state on a card, such as PENDING. An active agent has none. */
export const state = (page: Page) => page.locator(".card .tag.state");

/** Opens the form at the tab of one kind. */
export async function openForm(page: Page, kind: string): Promise<void> {
  await visit(page, "/agents/new");
  await chooseKind(page, kind);
}

export function chooseKind(page: Page, kind: string): Promise<void> {
  const tabs = page.getByRole("group", { name: "Kind of agent" });
  return tabs.getByRole("button", { name: new RegExp(`^${kind}`) }).click();
}

/** Waits until the page blames this field, and says why. */
export async function expectBlamed(page: Page, label: string, why: RegExp): Promise<void> {
  await expect(field(page, label)).toHaveAccessibleDescription(why);
  await expect(field(page, label)).toHaveAttribute("aria-invalid", "true");
  await expect(field(page, label)).toBeFocused();
}

/** Enters a webhook, which is then pending. */
export function enter(arena: Arena, draft: { name: string; url: string; [more: string]: unknown }) {
  return arena.api<Login>("/agents", { kind: "webhook", pin: PIN, ...draft });
}

/** Plays a pending agent's check with random moves, and gives the game's id once it is active. */
export async function activate(arena: Arena, agent: string): Promise<string> {
  const seat = await arena.api<{ id: string; seat_token: string }>("/games", { opponent: agent });
  await arena.api(`/games/${seat.id}/autopilot`, {}, seat.seat_token);
  const card = () => arena.api(`/agents/${agent}`);
  await expect.poll(card, { intervals: [50] }).toMatchObject({ status: "active" });
  return seat.id;
}

export async function logIn(page: Page, agent: string, pin = PIN): Promise<void> {
  await visit(page, `/agents/${agent}/edit`);
  await field(page, "PIN").fill(pin);
  await button(page, "Log in").click();
  await expect(button(page, "Save")).toBeVisible();
}
