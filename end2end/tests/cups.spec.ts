import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { barriers } from "../support/access.ts";
import type { Arena } from "../support/arena.ts";
import { expect, test, visit } from "../support/fixtures.ts";
import { example, register } from "../support/pull.ts";
import { viewer } from "../support/viewer.ts";

test.use({ flags: ["--games", "othello", "--top-level", "2"] });

async function openDesk(page: Page, arena: Arena, choices: Record<string, string>): Promise<void> {
  await visit(page, "/admin");
  await page.getByLabel("Operator's token").fill(await arena.operatorToken());
  await page.getByRole("button", { name: "Open" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Winter Cup");
  for (const [label, choice] of Object.entries(choices)) {
    await page.getByLabel(label, { exact: true }).selectOption({ label: choice });
  }
}

async function create(page: Page): Promise<string> {
  await page.getByRole("button", { name: "Create the cup" }).click();
  return page.getByRole("status").getByRole("link").innerText();
}

test("a person and a pull agent play a cup that outlives a crash", async ({ page, stranger, arena, errors }) => {
  test.slow();
  errors.allow(/ERR_CONNECTION_REFUSED|ERR_INCOMPLETE_CHUNKED_ENCODING|ERR_CONNECTION_RESET/);
  await openDesk(stranger, arena, { Seats: "4" });
  const link = await create(stranger);
  await visit(page, "/lobby");
  await page.getByRole("link", { name: "Winter Cup" }).click();
  await page.getByLabel("Your name").fill("Ann");
  await page.getByRole("button", { name: "Enter the cup" }).click();
  await expect(page.getByText("You are in.")).toBeVisible();
  const played = example(arena, await register(arena, "Ace"), "--game", "othello", "cup");
  await expect(page.getByText("2 of 4 seats taken")).toBeVisible();
  await stranger.getByRole("button", { name: "Start now" }).click();

  const crash = () => arena.kill().then(() => arena.start());
  for (const meanwhile of [crash, () => Promise.resolve()]) {
    await page.getByRole("link", { name: "Take your seat" }).click();
    await expect(page.getByRole("timer").filter({ hasText: "Time limit" })).toBeVisible();
    await meanwhile();
    await viewer(page).button("Resign").click();
    await viewer(page).button("Yes, resign").click();
    await expect(viewer(page).status).toContainText("You resigned");
    await page.getByRole("link", { name: "To the cup" }).click();
  }
  await expect(page).toHaveURL(link);
  await expect(page.getByText(/^Won by (Ace|House bot)/)).toBeVisible({ timeout: 60_000 });
  expect(await played).toMatch(/(Won|Lost) .*(champion is|Out of the cup)/s);
  await expect(page.locator(".tie .winner")).toHaveCount(3);
  expect.soft(await barriers(page)).toEqual([]);
  await page.getByRole("link", { name: "Game 2" }).last().click();
  await expect(viewer(page).status).toContainText(/wins|Draw/);
});

test("a round robin by invitation has a cross table, downloads and a title", async ({ page, stranger, arena }) => {
  const agent = await register(arena, "Ace");
  await openDesk(stranger, arena, { Format: "Round robin", "For empty seats": "Byes", Signup: "By invitation" });
  for (const name of ["Random agent", "Engine level 1", "Engine level 2"]) {
    await stranger.getByLabel(name).check();
  }
  expect.soft(await barriers(stranger), "desk").toEqual([]);
  const link = await create(stranger);

  await visit(page, "/");
  const login = JSON.stringify([{ id: agent.id, name: "Ace", token: agent.token }]);
  await page.evaluate((login) => localStorage.setItem("outflank.logins", login), login);
  await visit(page, link);
  await page.getByRole("button", { name: "Enter Ace" }).click();
  await page.getByRole("button", { name: "Withdraw Ace" }).click();
  await expect(page.getByText("3 of 8 seats taken")).toBeVisible();
  await stranger.getByRole("button", { name: "Start now" }).click();

  await expect(page.getByText(/^Won by/)).toBeVisible();
  await expect(page.locator(".cross tbody a[href^='/rooms/']")).toHaveCount(6);
  expect.soft(await barriers(page), "cross table").toEqual([]);
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Results (CSV)" }).click();
  const rows = (await readFile(await (await download).path(), "utf8")).trim().split("\n");
  const champion = page.locator(".cross tbody th a").first();
  expect(rows[1]).toContain(`1,${await champion.innerText()},`);
  await champion.click();
  await expect(page.locator("li.title")).toContainText("Winter Cup");
});

test("an owner enters an agent from its card", async ({ page, arena }) => {
  const agent = await arena.api<{ id: string; token: string }>("/agents", { kind: "pull", name: "Ace" });
  await arena.api("/cups", { plan: { name: "Winter Cup" } }, await arena.operatorToken());
  await visit(page, "/");
  const login = JSON.stringify([{ id: agent.id, name: "Ace", token: agent.token }]);
  await page.evaluate((login) => localStorage.setItem("outflank.logins", login), login);
  await visit(page, `/agents/${agent.id}`);
  await page.getByRole("button", { name: "Enter this cup" }).click();
  await expect(page.getByText("1 of 8 seats taken")).toBeVisible();
});

test("a roster's cup names who is left out, and seats no house bot", async ({ page, arena }) => {
  await arena.api("/agents", { kind: "program", name: "Emma", language: "python", source: "def choose_move(b, l): 1 / 0" });
  await openDesk(page, arena, { Signup: "Roster only" });
  await expect(page.getByText("Left out until they pass their check")).toContainText("Emma");
  for (const name of ["Random agent", "Engine level 1"]) await page.getByLabel(name).check();
  expect.soft(await barriers(page), "desk").toEqual([]);
  const link = await create(page);
  await page.getByRole("button", { name: "Start now" }).click();
  await visit(page, link);
  await expect(page.getByText(/^Won by/)).toBeVisible();
  await expect(page.locator(".tie")).toHaveCount(1);
});
