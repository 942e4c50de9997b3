import { execFileSync } from "node:child_process";
import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

import { Arena, binary, root } from "../support/arena.ts";
import { expect, test, visit } from "../support/fixtures.ts";
import { startGame, viewer } from "../support/viewer.ts";

const NAME = 'Class 7b <"Cup"> & friends of the school';
const SUPPORT = "https://example.org/help?a=1&b=2";

const unpacked = test.extend<{ folder: string }>({
  folder: async ({}, use) => {
    const folder = await mkdtemp(join(tmpdir(), "outflank-"));
    await use(folder);
    await rm(folder, { recursive: true });
  },

  arena: async ({ folder, outage }, use) => {
    const run = (command: string, ...args: string[]) =>
      execFileSync(command, args, { cwd: folder, encoding: "utf8" }).trim();
    const archive = run(join(root, "scripts/release"), binary, ".");
    run("sha256sum", "--check", `${archive}.sha256`);
    run("tar", "-xzf", archive);
    const cwd = join(folder, "empty");
    await mkdir(cwd);
    const arena = new Arena(
      { OUTFLANK_MODEL_SERVER: outage, OUTFLANK_NEAR_RPC: outage, OUTFLANK_NEAR_WALLET: outage },
      ["--top-level=1"],
      { binary: join(folder, basename(archive, ".tar.gz"), "outflank"), cwd },
    );
    try {
      await arena.start();
      await use(arena);
    } finally {
      await arena.kill();
    }
  },
});

unpacked("the archive starts in an empty folder and plays a game", async ({ page, folder }) => {
  const { legal, status } = viewer(page);
  await startGame(page);
  const headline = status.locator("strong");
  await expect(async () => {
    await legal.evaluateAll((cells) => (cells[0] as HTMLElement | undefined)?.click());
    await expect(headline).toHaveText(/win|^Draw$/, { timeout: 50 });
  }).toPass({ intervals: [50] });
  expect(await readdir(join(folder, "empty"))).toEqual(["data"]);
});

test.describe("with a name and a link of the operator's", () => {
  test.use({ flags: [`--site-name=${NAME}`, `--support-link=${SUPPORT}`] });

  test("pages carry both, and still fit a phone", async ({ page }) => {
    await visit(page, "/");
    await expect(page).toHaveTitle(NAME);
    const masthead = page.getByRole("banner");
    await masthead.getByRole("link", { name: "All games" }).click();
    await expect(page).toHaveTitle(`All games · ${NAME}`);
    await expect(masthead.getByRole("link", { name: NAME })).toBeVisible();
    await expect(masthead.getByRole("link", { name: "Support" })).toHaveAttribute("href", SUPPORT);

    await page.setViewportSize({ width: 360, height: 640 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await masthead.getByRole("button", { name: "Search and menu" }).click();
    await expect(page.getByRole("dialog").getByRole("link", { name: "Support" })).toBeVisible();
  });
});
