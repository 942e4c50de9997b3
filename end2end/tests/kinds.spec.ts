import type { Page } from "@playwright/test";

import { HUB_AGENT, HUB_TOKEN } from "../mocks/hub.ts";
import { REASONING } from "../mocks/models.ts";
import { button, chooseKind, field, openForm, region, state } from "../support/agents.ts";
import { expect, visit } from "../support/fixtures.ts";
import { test } from "../support/outside.ts";

/** From the filled-in form, through the check, to a rating on the ladder. */
async function saveAndQualify(page: Page, name: string): Promise<void> {
  const row = page.getByRole("row").filter({ hasText: name });
  await field(page, "Name").fill(name);
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
  await expect(state(page)).toHaveText("PENDING");
  await expect(button(page, "Challenge")).toHaveCount(0);
  await page.getByRole("link", { name: "Outflank" }).click();
  await expect(page.getByRole("row", { name: "Random agent" })).toBeVisible();
  await expect(row).toHaveCount(0);
  await page.goBack();

  await button(page, "Play").click();
  await button(page, "Finish with random moves").click();
  await expect(region(page, "Check")).toContainText("has passed its check");
  await page.getByRole("link", { name: "Open its card" }).click();
  await expect(button(page, "Challenge")).toBeEnabled();
  await expect(state(page)).toHaveCount(0);
  await page.getByRole("link", { name: "Outflank" }).click();
  await expect(row.locator(".rating")).toContainText("±");
}

test("a webhook goes from the menu to the ladder", async ({ page, webhook }) => {
  await visit(page, "/");
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Add/disable AI agent" }).click();
  await chooseKind(page, "Webhook");
  await field(page, "Address").fill(` ${webhook.url} `);
  await button(page, "Test").click();
  await expect(region(page, "Test")).toContainText(/Test passed: it plays (d3|c4|f5|e6)/);
  await expect(region(page, "Test").locator("pre")).toHaveText([
    /"turns_list"/,
    /^{"move":"..\S}$/,
  ]);
  await saveAndQualify(page, "Corner grabber");
});

test.describe("with a hub", () => {
  test.use({
    flags: ({ hub }, use) => use(["--hub", `${hub.url}/v1`, "--hub-token", HUB_TOKEN]),
  });

  test("a hub agent is asked as in Othello AI wars, and placed", async ({ page, arena, hub }) => {
    await openForm(page, "NEAR hub");
    await field(page, "Address").fill(`https://app.near.ai/agents/${HUB_AGENT}/run?tab=1`);
    await button(page, "Test").click();
    await expect(region(page, "Test")).toContainText("Test passed");
    const board = "........\n".repeat(3) + "...0X...\n...X0..." + "\n........".repeat(3);
    const raw = board.split("\n").map((row) => [...row]);
    expect(hub.requests).toMatchObject([{ player: "X", raw, board }]);
    expect(hub.requests[0]?.turns_list).toEqual(["e3", "d6", "c5", "f4"]);

    await saveAndQualify(page, "Hubert");
    const { agents } = await arena.api<{ agents: [{ id: string }] }>("/agents?q=Hubert");
    expect(await arena.api(`/agents/${agents[0].id}`)).toMatchObject({
      second_tries: 0,
      faults: [],
      support: { recipient: "carol.near" },
    });
  });
});

test("without a hub or a model, the form says what to do", async ({ page }) => {
  await openForm(page, "Prompt");
  await expect(field(page, "Model")).toHaveAccessibleDescription(/ollama pull llama3.2/);
  await chooseKind(page, "NEAR hub");
  await expect(page.getByText("This arena has no NEAR AI hub.")).toBeVisible();
  await button(page, "Use a prompt on NEAR AI Cloud").click();
  await expect(field(page, "Address")).toHaveValue("https://cloud-api.near.ai/v1");
  await expect(field(page, "Prompt")).toHaveValue(/{turns_list}/);
  await expect(field(page, "API key")).toBeVisible();
});

test("llama comes online without a restart, and can be forked", async ({ page, models }) => {
  await visit(page, "/agents/local-llama");
  await expect(state(page)).toHaveText("OFFLINE");
  await expect(region(page, "Status")).toContainText("ollama pull llama3.2");
  await expect(button(page, "Play as Black")).toBeDisabled();
  models.installed.push("llama3.2:latest");
  await expect(button(page, "Play as Black")).toBeEnabled();
  await expect(region(page, "Status")).toHaveCount(0);

  await page.getByRole("link", { name: "Fork" }).click();
  await expect(field(page, "Prompt")).toHaveValue(/^You are playing Othello as {player}/);
  await expect(page.getByText("a copy of Local llama agent")).toBeVisible();
  await expect(button(page, "Exam")).toBeInViewport();
  await expect(button(page, "Save"), "nobody saves without seeing the PIN").not.toBeInViewport();
  await expect(field(page, "Model")).toHaveValue("llama3.2");
  await expect(region(page, "Preview")).toContainText("You are playing Othello as X");
  await expect(page.getByText(/placement take up to \d+ calls/)).toBeVisible();
  await field(page, "Prompt").fill("Be bold, {player}: {turns_list}");
  await expect(region(page, "Preview")).toContainText("Be bold, X: [");
  await button(page, "Test").click();
  await expect(region(page, "Test")).toContainText("Test passed");
  await expect(region(page, "Test")).toContainText(REASONING);
  await expect(region(page, "Test")).toContainText("100 tokens");
  expect(models.prompts).toContain(await region(page, "Preview").locator("pre").textContent());
  await field(page, "Name").fill("Bold llama");
  await button(page, "Save").click();
  await expect(state(page)).toHaveText("PENDING");
  await expect(page.getByRole("link", { name: "Fork" })).toHaveCount(0);
});
