import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

import { type Service, startService } from "../mocks/service.ts";
import { PIN, activate, button, enter, field, openForm, region } from "../support/agents.ts";
import { test as base, expect, visit } from "../support/fixtures.ts";
import { rivalry } from "../support/games.ts";
import { viewer } from "../support/viewer.ts";

/** Plays the first legal move, except at `/stubborn`, where it always says d4, which is never empty. */
const test = base.extend<{ hook: Service }>({
  hook: async ({}, use) => {
    const hook = await startService(({ route, body }) => {
      const { turns_list } = JSON.parse(body) as { turns_list: string[] };
      return [200, { move: route.endsWith("stubborn") ? "d4" : turns_list[0] }];
    });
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

async function expectAccessible(page: Page): Promise<void> {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}

test("an unsaved draft sits the exam beside the form", async ({ page, hook }) => {
  await openForm(page, "Webhook");
  await page.locator("#url").fill(hook.url);
  await button(page, "Exam").click();
  const exam = region(page, "Exam");
  await expect(exam.getByRole("row", { name: /^The draft/ })).toContainText("100%");
  await expect(exam.getByRole("rowheader")).toHaveCount(3);
  await expect(page.locator("#url")).toHaveValue(hook.url);

  await page.getByRole("link", { name: /^Open this exam/ }).click();
  await expect(region(page, "Costliest answers").getByRole("listitem")).toHaveCount(6);
  await visit(page);
  await expect(exam.getByRole("heading")).toHaveText("50 of 50 positions answered");
  await expectAccessible(page);
});

test("an owner examines a version, and finds the exam again", async ({ page, arena, hook }) => {
  const { id } = await enter(arena, { name: "Mule", url: `${hook.url}/stubborn`, second_tries: 0 });
  await openImprove(page, id);
  await button(page, "Start the exam").click();
  await expect(page.getByRole("rowheader").last()).toHaveText("Mule");
  await expect(page.getByText(/gave no legal move/).first()).toBeVisible();
  await page.getByRole("link", { name: "Mule" }).click();
  await expect(region(page, "Exam").getByRole("listitem")).toHaveText(/^Version 1.*discs lost/);
  await expectAccessible(page);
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
  await expectAccessible(page);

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
