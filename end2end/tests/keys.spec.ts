// What makes a pull agent's key work, and stop working.

import { button, field, logIn, PIN, region } from "../support/agents.ts";
import { expect, test, visit } from "../support/fixtures.ts";
import { type Credentials, duel, register } from "../support/pull.ts";

test("an owner replaces the key, and only the new one works", async ({ page, arena }) => {
  const draft = { kind: "pull", name: "Ace", pin: PIN };
  const { id, agent_id, key } = await arena.api<Credentials & { id: string }>("/agents", draft);
  const call = (key: string) => duel(arena, "list", { agent_id, key });
  await logIn(page, id);
  await button(page, "Replace the key").click();
  await button(page, "Keep the key").click();
  await expect(call(key)).resolves.toMatchObject({ ok: true });

  await button(page, "Replace the key").click();
  await button(page, "Yes, void the old key").click();
  const issued = await region(page, "Credentials").getByRole("definition").last().innerText();
  await expect(call(issued)).resolves.toMatchObject({ ok: true });
  await expect(call(key)).rejects.toThrow("unauthorized");
});

test.describe("where agents need approval", () => {
  test.use({ flags: ["--approve-agents"] });

  test("a key works once the operator approves", async ({ page, stranger: owner, arena }) => {
    const { id, agent_id, key } = await register(arena, "Ace");
    const call = () => duel(arena, "list", { agent_id, key });
    await expect(call()).rejects.toThrow("unauthorized");
    await visit(owner, `/agents/${id}`);
    await expect(owner.getByText("Not approved yet")).toBeVisible();

    await visit(page, "/admin");
    await field(page, "Operator's token").fill(await arena.operatorToken());
    await button(page, "Open").click();
    await button(page, "Choose an agent").click();
    await page.getByRole("option", { name: /^Ace/ }).click();
    await button(page, "Approve").click();
    await expect(button(page, "Approve")).toBeHidden();
    await expect(call()).resolves.toMatchObject({ ok: true });
    await expect(owner.getByText("Not approved yet")).toBeHidden();
  });
});
