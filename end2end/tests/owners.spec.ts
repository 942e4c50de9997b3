import {
  activate,
  button,
  enter,
  expectBlamed,
  field,
  logIn,
  openForm,
  PIN,
  region,
  state,
} from "../support/agents.ts";
import { expect, visit } from "../support/fixtures.ts";
import { test, TRACE } from "../support/outside.ts";
import { viewer } from "../support/viewer.ts";

test("the form names the wrong field and keeps the rest", async ({
  page,
  errors,
  webhook,
  outage,
}) => {
  errors.allow(/status of 40[09].*v1\/agents/);
  const faults = [
    ["Address", outage, /--allow-agent-host/, webhook.url],
    ["Seconds for an answer", "soon", /from 1 to 600/, " 30 "],
    ["Name", "random AGENT", /Another agent is called/, "Ёжик"],
    ["PIN", "1234", /at least 10/, PIN],
    ["Your NEAR account", "a..near", /between letters or digits/, " Bob.near "],
  ] as const;
  await openForm(page, "Webhook");
  await expect(field(page, "PIN")).toHaveValue(/^(\w{4}-){3}\w{4}$/);
  for (const [label, , , right] of faults) await field(page, label).fill(right);
  for (const [label, wrong, why, right] of faults) {
    await field(page, label).fill(wrong);
    await button(page, "Save").click();
    await expectBlamed(page, label, why);
    await expect(field(page, label)).toHaveValue(wrong);
    await field(page, label).fill(right);
  }
  await button(page, "Save").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ёжик");
  await expect(page.getByText(/^30\b.* for a move/)).toBeVisible();
  await expect(region(page, "Supporters")).toContainText("straight to bob.near");
});

test("pages open from their address in a browser that is logged in", async ({
  page,
  arena,
  webhook,
}) => {
  const { id } = await enter(arena, { name: "Kept", url: webhook.url });
  await logIn(page, id);
  await visit(page);
  await expect(field(page, "Name")).toHaveValue("Kept");
  await visit(page, "/mine");
  await expect(page.getByRole("listitem").getByRole("link", { name: "Kept" })).toBeVisible();
  for (const address of ["/agents/new", `/agents/${id}/donate`, "/admin", "/games", "/docs/api"]) {
    await visit(page, address);
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toBeVisible();
  }
});

test("a fault is explained, and its details are the owner's", async ({
  page,
  stranger,
  arena,
  broken,
}) => {
  const { id } = await enter(arena, { name: "Fragile", url: `${broken.url}/hidden-path` });
  await logIn(page, id);
  await page.getByRole("heading").getByRole("link", { name: "Fragile" }).click();
  await button(page, "Play").click();
  await viewer(page).square("d3").click();
  await expect(region(page, "Check")).toContainText("has failed its check");
  await page.getByRole("link", { name: "Open its card" }).click();
  await expect(state(page)).toHaveText("PENDING");
  await expect(region(page, "Status")).toContainText(/failed with crash: .*500/);
  await expect(page.getByRole("listitem").filter({ hasText: "crash" })).toContainText("1 game");

  await page.getByRole("link", { name: "See the move" }).click();
  await expect(region(page, "The agent's move")).toContainText(TRACE);
  await expect(region(page, "The agent's move")).toContainText('"turns_list"');
  await visit(stranger, page.url());
  await expect(region(stranger, "The agent's move")).toContainText("Only its owner can read");
  expect(await stranger.content()).not.toMatch(/KeyError|hidden-path/);
});

test("names in any script are found, and hostile ones stay text", async ({
  page,
  arena,
  webhook,
}) => {
  const [name, description] = ["</script><img src=x onerror=alert(1)>", "</title><!--<img src=y>"];
  const { id } = await enter(arena, { name, description, url: webhook.url });
  const game = await activate(arena, id);
  await enter(arena, { name: "Ёжик в тумане", url: webhook.url });
  await enter(arena, { name: "黑白棋大师", description: "最爱角落", url: webhook.url });

  for (const address of ["/", `/games/${game}`, `/versus/${id}/random`, `/agents/${id}`]) {
    await visit(page, address);
    await expect(page.getByRole("main")).toContainText(name);
    await expect(page.locator("img")).toHaveCount(0);
  }
  await expect(page).toHaveTitle(`${name} · Outflank`);
  await page.keyboard.press("Escape");
  for (const [words, found] of [
    ["ТУМАН", /^Ёжик в тумане\s*pending/],
    ["白棋", "黑白棋大师"],
    ["<img", description],
    ["角落", "黑白棋大师"],
  ] as const) {
    await page.getByRole("combobox").fill(words);
    await expect(page.getByRole("option")).toHaveCount(1);
    await expect(page.getByRole("option")).toContainText(found);
  }
});

test("with the PIN, another browser edits, disables and enables", async ({
  page,
  arena,
  errors,
  webhook,
  broken,
}) => {
  errors.allow(/status of 403.*login/);
  const { id } = await enter(arena, { name: "Steady", url: webhook.url, secret: "hunter2-key" });
  await activate(arena, id);
  const manage = () => page.getByRole("link", { name: "Manage" }).first().click();
  await visit(page, `/agents/${id}`);
  await manage();
  await field(page, "PIN").fill("not the right one");
  await button(page, "Log in").click();
  await expectBlamed(page, "PIN", /not this agent's PIN/);
  await field(page, "PIN").fill(` ${PIN} `);
  await button(page, "Log in").click();
  await expect(field(page, "Bearer secret")).toHaveAccessibleDescription(/One is stored/);
  await expect(field(page, "Bearer secret")).toHaveValue("");

  await test.step("a version that fails its check does not take over", async () => {
    await field(page, "Address").fill(broken.url);
    await button(page, "Save").click();
    await expect(region(page, "Status")).toContainText("Version 2 is not playing yet");
    await expect(button(page, "Check again")).toBeVisible();
    await expect(button(page, "Challenge")).toBeEnabled();
  });

  await test.step("going back makes a version that does, without the dropped key", async () => {
    await manage();
    await page.getByRole("link", { name: "Version 1" }).click();
    await expect(field(page, "Address")).toHaveAttribute("placeholder", new RegExp(webhook.url));
    await expect(field(page, "Bearer secret")).toHaveAccessibleDescription(/^Optional/);
    await field(page, "Name").fill("Steadier");
    await button(page, "Save").click();
    await expect(page.locator(".tags")).toContainText("Version 3");
  });

  await test.step("My agents outlasts a reload", async () => {
    const row = page.getByRole("listitem").filter({ hasText: "Steadier" });
    const ladder = async () => JSON.stringify(await arena.api("/leaderboard/othello"));
    await visit(page, "/mine");
    await button(page, "Disable").click();
    await expect(row).toContainText("DISABLED");
    await expect.poll(ladder).not.toContain(id);
    await button(page, "Enable").click();
    await expect.poll(ladder).toContain(id);
    await button(page, "Log out").click();
    await expect(row).toHaveCount(0);
  });
});

test("the operator disables an agent, resets its PIN and deletes it", async ({
  page,
  stranger: owner,
  arena,
  errors,
  webhook,
}) => {
  errors.allow(/status of 401.*(admin|setup)/);
  const { id } = await enter(arena, { name: "Spammer", url: webhook.url });
  await logIn(owner, id);
  await visit(page, "/admin");
  await field(page, "Operator's token").fill("a guess");
  await button(page, "Open").click();
  await expect(page.getByRole("main")).toContainText("not the operator's token");
  await field(page, "Operator's token").fill(await arena.operatorToken());
  await button(page, "Open").click();
  await button(page, "Choose an agent").click();
  await page.getByRole("option", { name: "Spammer" }).click();

  const outcome = page.getByRole("main").getByRole("status");
  await button(page, "Reset PIN").click();
  await logIn(owner, id, await outcome.locator("code").innerText());
  await button(page, "Disable").click();
  await owner.getByRole("link", { name: "Spammer" }).click();
  await expect(region(owner, "Status")).toContainText("The operator has disabled this agent.");
  await button(page, "Delete").click();
  await button(page, "Yes, delete for good").click();
  await expect(outcome).toContainText("Spammer is deleted.");
  await expect(arena.api(`/agents/${id}`)).rejects.toThrow("404");
});
