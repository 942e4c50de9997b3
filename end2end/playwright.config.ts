import { execFileSync } from "node:child_process";
import { env } from "node:process";

import { defineConfig } from "@playwright/test";

const chromium =
  env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  // Only a failing test waits this long; a busy machine must not make one fail.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromium,
      args: [
        "--disable-background-networking",
        "--no-proxy-server",
        // Neither a page nor the browser itself can reach any other host.
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    },
  },
});
