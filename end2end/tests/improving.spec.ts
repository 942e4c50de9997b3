import type { Page } from "@playwright/test";

import { type Service, startService } from "../mocks/service.ts";
import { PIN, activate, button, enter, field, openForm, region } from "../support/agents.ts";
import { test as base, expect, visit } from "../support/fixtures.ts";
import { rivalry } from "../support/games.ts";
import { type Board, type Colour, count, moves } from "../support/othello.ts";
import { viewer } from "../support/viewer.ts";

interface Request {
  player: string;
  raw: string[][];
  turns_list: string[];
}

function mostFlips({ player, raw }: Request): string | undefined {
  const colour = (mark: string): Colour => (mark === "X" ? "black" : "white");
  const board: Board = new Map(
    raw.flatMap((row, y) =>
      row.flatMap((mark, x) => (mark === "." ? [] : [[`${"abcdefgh"[x]}${y + 1}`, colour(mark)]])),
    ),
  );
  const me = colour(player);
  // It is sound about corners, so that greed is its worst habit.
  const worth = ([move, after]: [string, Board]) => count(after, me) + 64 * cornerSense(move);
  return [...moves(board, me)].sort((a, b) => worth(b) - worth(a))[0]?.[0];
}

/** 1 for a corner, -1 for the squares around one, and 0 for the rest. */
const cornerSense = (move: string) => (/[ah][18]/.test(move) ? 1 : -Number(/[abgh][1278]/.test(move)));

/** How the webhook plays at each of its addresses. */
const PLAYERS: Record<string, (request: Request) => string | undefined> = {
  "POST /": ({ turns_list }) => turns_list[0],
  // This square is never empty.
  "POST /stubborn": () => "d4",
  "POST /rash": ({ turns_list }) => turns_list.sort((a, b) => cornerSense(a) - cornerSense(b))[0],
  "POST /greedy": mostFlips,
};

const test = base.extend<{ hook: Service }>({
  hook: async ({}, use) => {
    const hook = await startService(({ route, body }) => [
      200,
      { move: PLAYERS[route]?.(JSON.parse(body) as Request) },
    ]);
    await use(hook);
    hook.close();
  },
});

test.use({ flags: ["--allow-agent-host=127.0.0.1", "--top-level=1"] });

async function openImprove(page: Page, agent: string): Promise<void> {
  await visit(page, `/agents/${agent}`);
  await page.getByRole("link", { name: "Improve" }).click();
  await field(page, "PIN").fill(PIN);
  await button(page, "Log in").click();
  await expect(button(page, "Start the test")).toBeVisible();
}

test("an unsaved draft sits the exam beside the form", async ({ page, hook }) => {
  await openForm(page, "Webhook");
  await page.locator("#url").fill(hook.url);
  await button(page, "Exam").click();
  const exam = region(page, "Exam");
  await expect(exam.getByRole("row", { name: /^The draft/ })).toContainText("100%");
  await expect(exam.getByRole("rowheader")).toHaveCount(3);
  await expect(page.locator("#url")).toHaveValue(hook.url);

  const opened = page.waitForEvent("popup");
  await page.getByRole("link", { name: /^Open this exam/ }).click();
  const report = await opened;
  await expect(region(report, "Costliest answers").getByRole("listitem")).toHaveCount(6);
  await expect(region(report, "Exam").getByRole("heading")).toHaveText(/^50 of 50 positions/);
});

test("the exam names the worst habit, and sets a change beside the last try", async ({
  page,
  hook,
}) => {
  const worst = region(page, "Worst habits").getByRole("listitem").first();
  const lost = (name: RegExp) => page.getByRole("row", { name }).locator(".cost");
  await openForm(page, "Webhook");
  await page.locator("#url").fill(`${hook.url}/rash`);
  await button(page, "Exam").click();
  await expect(worst).toContainText("Plays next to an empty corner");
  await expect(lost(/^Your last try/)).toHaveCount(0);
  const before = await lost(/^The draft/).textContent();

  await page.locator("#url").fill(`${hook.url}/greedy`);
  await button(page, "Exam").click();
  await expect(worst).toContainText("Flips too many discs");
  await expect(lost(/^Your last try/)).toHaveText(before ?? "");
  await expect(lost(/^The draft/)).not.toHaveText(before ?? "");
});

test("an owner examines a version, and finds the exam again", async ({ page, arena, hook }) => {
  const { id } = await enter(arena, { name: "Mule", url: `${hook.url}/stubborn`, second_tries: 0 });
  await openImprove(page, id);
  await button(page, "Start the exam").click();
  await expect(page.getByRole("rowheader").last()).toHaveText("Mule");
  await expect(page.getByText(/gave no legal move/).first()).toBeVisible();
  await expect(region(page, "Worst habits").getByRole("listitem")).toHaveText([/^Gives no legal.*100%/]);
  await page.getByRole("link", { name: "Mule" }).click();
  await expect(region(page, "Exam").getByRole("listitem")).toHaveText(/^Version 1.*discs lost/);
  await page.getByRole("link", { name: "Edit the agent" }).click();
  await expect(field(page, "Name")).toHaveValue("Mule");
});

test("a version test runs to its verdict and leads to its games", async ({ page, arena, hook }) => {
  const { id, token } = await enter(arena, { name: "Twin", url: hook.url });
  await activate(arena, id);
  const worse = { url: `${hook.url}/stubborn`, second_tries: 0 };
  const headers = { authorization: `Bearer ${token}` };
  await page.request.patch(`/api/v1/agents/${id}`, { data: worse, headers });

  await openImprove(page, id);
  await button(page, "Start the test").click();
  const verdict = region(page, "Verdict");
  await expect(verdict).toContainText("Version 2 is not better than Version 1, and looks worse.");
  await expect(verdict).toContainText(/Version 2 lost \d+ games by a fault/);
  await expect(page.getByText(/^95% interval −\d+ to −\d+$/)).toBeVisible();

  await page.getByRole("link", { name: "As White" }).first().click();
  await expect(page.locator(".player")).toHaveText([/Twin v1/, /Twin v2/]);
  await expect(viewer(page).history.locator(".opening")).toHaveCount(8);
  await viewer(page).button("First move").click();
  await expect(page.getByText("neither agent chose them")).toBeVisible();
});

test("only the owner can stop a test, which others follow live", async ({
  page,
  stranger,
  arena,
  hook,
  errors,
}) => {
  const { id } = await enter(arena, { name: "Patient", url: hook.url });
  await activate(arena, id);
  await openImprove(page, id);
  await button(page, "Find an agent").click();
  await page.getByRole("dialog").getByRole("option", { name: "Engine level 1" }).click();
  errors.allow(/status of 400/);
  await field(page, "Gain to notice, in Elo").fill("0");
  await button(page, "Start the test").click();
  await expect(field(page, "Gain to notice, in Elo")).toHaveAccessibleDescription(/from 1 to 200/);
  await field(page, "Gain to notice, in Elo").fill("1");
  await button(page, "Start the test").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("against Engine level 1");

  await visit(stranger, page.url());
  await expect(stranger.getByText(/^Pair ([3-9]|\d{2,})$/).first()).toBeVisible();
  await expect(button(stranger, "Stop")).toBeHidden();
  await button(page, "Stop").click();
  await expect(region(stranger, "Verdict")).toContainText("These games cannot tell");
});

test.describe("with reviews", () => {
  test.use({ settings: { OUTFLANK_REVIEW_PERCENT: "100" } });

  test("a card shows discs lost, and leads to the worst move", async ({ page, arena }) => {
    await rivalry(arena);
    await visit(page, "/agents/random");
    const lost = region(page, "Discs lost");
    await expect(lost).toContainText("In 2 games reviewed");
    await expect(lost.getByRole("term")).toHaveText(["Opening", "Middle game", "Endgame"]);
    await expect(lost.getByRole("link").first()).toHaveAttribute("href", /review\?ply=\d+$/);
  });
});
