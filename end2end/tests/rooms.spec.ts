import type { Page } from "@playwright/test";

import { barriers } from "../support/access.ts";
import { expect, test, visit } from "../support/fixtures.ts";
import { duel, example, register } from "../support/pull.ts";
import { viewer } from "../support/viewer.ts";

test.use({ flags: ["--games", "othello,baseball", "--top-level", "1"] });

const log = (page: Page) => page.getByRole("log");

async function openRoom(page: Page, choices: Record<string, string>): Promise<string> {
  await visit(page, "/lobby");
  for (const [label, choice] of Object.entries(choices)) {
    await page.getByLabel(label, { exact: true }).selectOption({ label: choice });
  }
  await page.getByLabel("Your name").fill("Ann");
  await page.getByRole("button", { name: "Open the room" }).click();
  await expect(page).toHaveURL(/\/rooms\//);
  return new URL(page.url()).pathname.replace("/rooms/", "");
}

async function say(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.keyboard.press("Enter");
}

test("a person plays baseball and chats with a pull agent", async ({ page, stranger, arena }) => {
  test.slow();
  await visit(stranger, "/agents/new");
  await stranger.getByRole("button", { name: /^Pull client/ }).click();
  await stranger.getByLabel("Name", { exact: true }).fill("Ace");
  await stranger.getByRole("button", { name: "Save" }).click();
  const shown = stranger.getByRole("region", { name: "Credentials" }).getByRole("definition");
  await expect(shown).toHaveCount(3);
  const [, agent_id = "", key = ""] = await shown.allInnerTexts();
  await stranger.getByRole("link", { name: "I have copied it" }).click();
  await expect(stranger.getByText("It is not connected.")).toBeVisible();
  expect(await stranger.evaluate(() => JSON.stringify(localStorage))).not.toContain(key);

  await visit(stranger, "/lobby");
  const room = await openRoom(page, { Game: "Baseball", Innings: "1" });
  const { status, button, slider } = viewer(page);
  await expect(status).toContainText("Waiting for the players");
  await expect(stranger.getByRole("link", { name: "Join" })).toBeVisible();
  expect.soft(await barriers(stranger), "lobby").toEqual([]);
  const played = example(arena, { agent_id, key }, "join", room);
  await stranger.getByRole("link", { name: "Watch" }).click();

  await expect(log(page)).toContainText("Ace Good luck!");
  await expect(page.getByRole("timer")).toHaveText(/Ann [23]:\d\d/);
  await stranger.getByLabel("Let new messages drift").check();
  await say(page, "<b>thanks</b>");
  await expect(log(stranger)).toContainText("Ann <b>thanks</b>");
  await expect(stranger.locator(".drift")).toHaveText("<b>thanks</b>");
  await expect(stranger.getByRole("button", { name: "Roll" })).toBeHidden();

  await page.getByLabel("Your pitching").selectOption("sss");
  await button("Big bat").click();
  await expect(status).toContainText("The big bat is out");
  await expect(button("Big bat")).toBeDisabled();
  await button("Turn pitches on").click();
  await expect(button("Swing")).toBeEnabled();
  expect.soft(await barriers(page), "room").toEqual([]);
  const safeWay = page.locator(".ways .primary");
  await expect(async () => {
    // The agent's half is shown at a pace for reading, which a test has no time for.
    await button("Last move").click();
    if (await safeWay.isVisible()) await safeWay.dispatchEvent("click");
    expect(await status.innerText()).toMatch(/^(You win|Ace wins)/);
  }).toPass({ intervals: [10], timeout: 90_000 });

  const hasWon = (await status.innerText()).startsWith("You win");
  expect(await played).toContain(hasWon ? "Lost" : "Won");
  await expect(log(page)).toContainText(hasWon ? "Ann beats Ace" : "Ace beats Ann");
  await expect(page.getByRole("img", { name: /^Final\. Away \d+, home \d+/ })).toBeVisible();
  await slider.fill("0");
  await expect(page.getByRole("img", { name: /^Top 1\. Away 0, home 0/ })).toBeVisible();
});

test("an agent reads what a person says, and the style that it faces stays hidden", async ({ page, arena }) => {
  const agent = await register(arena, "Ace");
  const room = await openRoom(page, { Game: "Baseball", "Your side": "Home" });
  const { key } = await duel<{ key: string }>(arena, "join", { ...agent, live_id: room });
  await expect(viewer(page).status).toContainText("Ace is thinking");
  const sent = page.waitForResponse(/moves$/);
  await page.getByLabel("Your pitching").selectOption("bbb");
  expect((await sent).ok()).toBe(true);
  await say(page, "你好");
  await expect(log(page)).toContainText("你好");
  const { logs } = await duel<{ logs: { text: string }[] }>(arena, "log", { key, type: "chat" });
  expect(logs.map(({ text }) => text)).toEqual(["Ann： 你好"]);
  expect(JSON.stringify(await duel(arena, "state", { key }))).not.toContain("bbb");
});

test("a friend with the link takes the other seat", async ({ page, stranger }) => {
  const room = await openRoom(page, { Opponent: "A friend with the link" });
  const link = await page.locator(".command p").innerText();
  await visit(stranger, `/rooms/${room}`);
  await expect(stranger.getByRole("button", { name: "Take the seat" })).toBeHidden();
  await visit(stranger, link);
  await stranger.getByLabel("Your name", { exact: true }).fill("Bo");
  await stranger.getByRole("button", { name: "Take the seat" }).click();

  await expect(viewer(page).status).toContainText("Your move");
  await viewer(page).square("d3").click();
  await expect(viewer(stranger).status).toContainText("Your move");
  await viewer(stranger).square("c3").click();
  await expect(viewer(page).history).toHaveText("1. d3 c3");
  await visit(page, "/");
  await page.getByRole("link", { name: "Resume Othello against Bo" }).click();
  await viewer(page).button("Resign").click();
  await viewer(page).button("Yes, resign").click();
  await expect(viewer(stranger).status).toContainText("You win");
});

test("the house bot is played from the front page and in a room", async ({ page }) => {
  await visit(page, "/?game=baseball");
  await page.getByRole("button", { name: "Play level 1" }).click();
  await viewer(page).button("Roll").click();
  await expect(viewer(page).history).toHaveText(/^roll→(OUT|FOUL|1B)/);

  await openRoom(page, { Opponent: "The house bot", "Your side": "White" });
  await expect(viewer(page).status).toContainText("Your move");
});
