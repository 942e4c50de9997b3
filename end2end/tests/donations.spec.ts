import type { Page } from "@playwright/test";

import { button, expectBlamed, field, region } from "../support/agents.ts";
import { expect, visit } from "../support/fixtures.ts";
import { test } from "../support/outside.ts";

const CARD = "/agents/random";
const HALF = { signer: "alice.near", receiver: "bob.near", yocto: `5${"0".repeat(23)}` };
const SIGNING = `alice.near sends ${HALF.yocto} yoctoNEAR to bob.near`;

test.use({ flags: ["--near-account", "bob.near"] });

async function announce(page: Page): Promise<void> {
  await field(page, "Your NEAR account").fill(" Alice.near ");
  await field(page, "Amount in NEAR").fill("0,5");
  await button(page, "Continue").click();
  const summary = ["0.5 NEAR", "bob.near", "alice.near", "mainnet"];
  await expect(page.getByRole("definition")).toHaveText(summary);
}

async function sendHash(page: Page, hash: string): Promise<void> {
  await field(page, "Transaction hash or explorer link").fill(hash);
  await button(page, "Confirm").click();
}

async function expectOnCard(page: Page, hash?: string): Promise<void> {
  await expect(page.getByRole("heading", { name: "Thank you!" })).toBeVisible();
  await page.getByRole("link", { name: "Back to the agent" }).click();
  await expect(region(page, "Supporters")).toContainText("0.5 NEAR from 1 donation");
  const link = page.getByRole("link", { name: "alice.near" });
  await expect(link).toHaveAttribute("href", `https://nearblocks.io/txns/${hash}`);
}

test("the web wallet returns refused, failed and then paid", async ({ page, near }) => {
  await visit(page, CARD);
  await page.getByRole("link", { name: "Donate NEAR" }).click();
  await announce(page);
  const sign = async (choice: string) => {
    await page.getByRole("link", { name: "Pay in the web wallet" }).click();
    await expect(page.getByText(SIGNING)).toBeVisible();
    await button(page, choice).click();
  };
  await sign("Refuse");
  await expect(page.getByRole("alert")).toContainText("You refused in the wallet");
  await sign("Fail");
  await expect(page.getByRole("alert")).toContainText("The balance is too low");
  await sign("Approve");
  await expectOnCard(page, near.transfers[0]?.hash);
});

test("NEAR Connect loads on the click, and takes a no and then a yes", async ({ page, near }) => {
  const loaded: string[] = [];
  page.on("request", (request) => loaded.push(request.url()));
  await visit(page, CARD);
  await page.getByRole("link", { name: "Donate", exact: true }).click();
  await announce(page);
  expect(loaded.join()).not.toMatch(/near-connect|wallet\.js|manifest/);

  const wallet = page.frameLocator("iframe").last();
  const sign = async (choice: string) => {
    await button(page, "Pay with NEAR Connect").click();
    await page.getByText("Mock Wallet").click();
    await wallet.getByLabel("Account").fill("alice.near");
    await wallet.getByRole("button", { name: "Connect" }).press("Enter");
    await expect(wallet.getByText(SIGNING)).toBeVisible();
    await wallet.getByRole("button", { name: choice }).press("Enter");
  };
  await sign("Refuse");
  await expect(page.getByRole("alert")).toContainText("You refused in the wallet");
  expect(loaded.join()).toContain("near-connect.js");
  await sign("Approve");
  await expect.poll(() => near.transfers).toMatchObject([HALF]);
  await expectOnCard(page, near.transfers[0]?.hash);
});

test("any wallet's link counts once a slow chain shows it", async ({ page, near }) => {
  await visit(page, `${CARD}/donate`);
  await announce(page);
  const command = "near tokens alice.near send-near bob.near '0.5 NEAR' network-config mainnet";
  await expect(page.getByText(command)).toBeVisible();
  const [release, hash] = [near.hold("alice.near", "slow"), near.record(HALF)];
  await sendHash(page, ` https://nearblocks.io/txns/${hash} `);
  await expect(page.getByRole("heading", { name: "Confirming…" })).toBeVisible();
  release();
  await expectOnCard(page, hash);
});

test("a forged return, another's transfer or a failed one counts for nothing", async ({
  page,
  arena,
  near,
  errors,
  outage,
}) => {
  errors.allow(/status of 422.*donations/);
  const early = near.record({ ...HALF, time: Date.now() - 60_000 });
  await visit(page, `${CARD}/donate`);
  await announce(page);
  const donation = new URL(page.url()).searchParams.get("donation");
  const theirs = near.record({ ...HALF, signer: "carol.near" });
  const query = `transactionHashes=${theirs}&callbackUrl=${outage}`;
  await visit(page, `/donations/${donation}/return?${query}`);
  expect(new URL(page.url()).origin).toBe(arena.url);
  await expect(page.getByRole("alert")).toContainText("signed by carol.near, not by alice.near");

  for (const [hash, why] of [
    [near.record({ ...HALF, failed: true }), "failed on the chain"],
    [near.record({ ...HALF, receiver: "dave.near" }), "went to dave.near"],
    [early, "was announced"],
  ] as const) {
    await sendHash(page, hash);
    await expect(page.getByRole("main")).toContainText(why);
  }
  expect(await arena.api(`${CARD}/donations`)).toMatchObject({ total_yocto: "0", recent: [] });
});

test("bad input names its field, and the donor is remembered", async ({ page, errors }) => {
  errors.allow(/status of 400.*donations/);
  await visit(page, `${CARD}/donate`);
  await field(page, "Your NEAR account").fill("bob.near");
  await button(page, "Continue").click();
  await expectBlamed(page, "Your NEAR account", /account that receives/);
  await field(page, "Your NEAR account").fill("alice.near");
  for (const [amount, why] of [
    ["0", /more than zero/],
    ["1,000", /ambiguous/],
    ["-1", /more than zero/],
    ["9".repeat(20), /too large/],
    [`.${"0".repeat(24)}1`, /too precise/],
  ] as const) {
    await field(page, "Amount in NEAR").fill(amount);
    await button(page, "Continue").click();
    await expectBlamed(page, "Amount in NEAR", why);
  }
  await visit(page);
  await expect(field(page, "Your NEAR account")).toHaveValue("alice.near");
  await button(page, "5").click();
  await button(page, "Continue").click();
  await expect(page.getByRole("definition").first()).toHaveText("5 NEAR");
  await sendHash(page, "paid, honest");
  await expectBlamed(page, "Transaction hash or explorer link", /Enter the transaction's hash/);
});
