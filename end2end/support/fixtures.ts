// Every test gets an arena of its own, and fails on any error in a page that it did not expect.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { type BrowserContext, type Page, test as base, expect } from "@playwright/test";

import { startService } from "../mocks/service.ts";
import { Arena } from "./arena.ts";

export { expect };

class Errors {
  private readonly seen: string[] = [];
  private readonly allowed: RegExp[] = [];

  allow(pattern: RegExp): void {
    this.allowed.push(pattern);
  }

  watch(context: BrowserContext): void {
    context.on("console", (message) => {
      if (message.type() === "error") {
        this.seen.push(`${message.text()} (${message.location().url})`);
      }
    });
    context.on("weberror", (error) => this.seen.push(String(error.error())));
    context.on("request", (request) => {
      if (new URL(request.url()).hostname !== "127.0.0.1") {
        this.seen.push(`A page asked a third party for ${request.url()}`);
      }
    });
  }

  unexpected(): string[] {
    return this.seen.filter((error) => !this.allowed.some((pattern) => pattern.test(error)));
  }
}

interface Fixtures {
  /** More flags for `outflank serve`. */
  flags: string[];
  /** More `OUTFLANK_*` variables for it, such as the address of a mock. */
  settings: Record<string, string>;
  arena: Arena;
  errors: Errors;
  /** A page in another browser, which shares no storage with `page`. */
  stranger: Page;
}

export const test = base.extend<Fixtures, { outage: string }>({
  flags: [[], { option: true }],
  settings: [{}, { option: true }],

  // Stands in for every outside service that a test does not mock.
  outage: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern for dependencies.
    async ({}, use) => {
      const service = await startService(() => [503, {}]);
      await use(service.url);
      service.close();
    },
    { scope: "worker" },
  ],

  arena: async ({ flags, settings, outage }, use) => {
    const data = await mkdtemp(join(tmpdir(), "outflank-"));
    const defaults = {
      OUTFLANK_DATA: data,
      OUTFLANK_GAMES: "othello",
      // The higher levels think for long enough to slow the other tests down.
      OUTFLANK_TOP_LEVEL: "3",
      OUTFLANK_REVIEW_PERCENT: "0",
      OUTFLANK_MODEL_SERVER: outage,
      OUTFLANK_NEAR_RPC: outage,
      OUTFLANK_NEAR_WALLET: outage,
      OUTFLANK_NEAR_WALLET_LIST: outage,
    };
    const arena = new Arena({ ...defaults, ...settings }, flags);
    try {
      await arena.start();
      await use(arena);
    } finally {
      await arena.kill();
      await rm(data, { recursive: true });
    }
  },

  baseURL: ({ arena }, use) => use(arena.url),

  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern for dependencies.
  errors: async ({}, use) => {
    const errors = new Errors();
    await use(errors);
    expect(errors.unexpected(), "errors in the browser").toEqual([]);
  },

  context: async ({ context, errors }, use) => {
    errors.watch(context);
    await use(context);
    await context.close();
  },

  stranger: async ({ browser, baseURL, errors }, use) => {
    const context = await browser.newContext({ baseURL });
    errors.watch(context);
    await use(await context.newPage());
    await context.close();
  },
});

/** Loads a page, or the same one again, and waits until it answers to input. */
export async function visit(page: Page, address?: string) {
  const response = await (address === undefined ? page.reload() : page.goto(address));
  await expect(page.locator("html[data-hydrated]")).toBeAttached();
  return response;
}
