// The real binary, serving a data folder of its own.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { env } from "node:process";
import { createInterface } from "node:readline";

export const root = resolve(import.meta.dirname, "../..");
const built = resolve(root, env.CARGO_TARGET_DIR ?? "target", "debug/outflank");
export const binary = resolve(root, env.OUTFLANK_BIN ?? built);

export class Arena {
  /** Known once it has started, and the same after a restart. */
  url = "http://127.0.0.1:0";
  private process?: ChildProcess;

  /** `settings` are `OUTFLANK_*` variables, which `flags` override. */
  constructor(
    private readonly settings: Record<string, string>,
    private readonly flags: string[],
    private readonly installed: { binary: string; cwd?: string } = { binary },
  ) {}

  async start(flags = this.flags): Promise<void> {
    const { binary, cwd } = this.installed;
    const server = spawn(binary, ["serve", "--listen", new URL(this.url).host, ...flags], {
      // A developer's own OUTFLANK_DATABASE must not reach a test.
      env: { PATH: env.PATH, ...this.settings },
      cwd,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.process = server;
    await once(server, "spawn");
    for await (const line of createInterface(server.stdout)) {
      const url = /running at (http:\S+)/.exec(line)?.[1];
      if (url) {
        this.url = url;
        return;
      }
    }
    throw new Error("The arena stopped before it was listening.");
  }

  /** As `kill -9` does. */
  async kill(): Promise<void> {
    if (this.process?.kill("SIGKILL")) {
      await once(this.process, "exit");
    }
  }

  get data(): string {
    return this.settings.OUTFLANK_DATA ?? "";
  }

  async operatorToken(): Promise<string> {
    return (await readFile(resolve(this.data, "operator.token"), "utf8")).trim();
  }

  /** Calls `/api/v1`: a POST if there is a body, else a GET. */
  async api<T>(path: string, body?: object, bearer?: string): Promise<T> {
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method: body ? "POST" : "GET",
      headers: {
        "content-type": "application/json",
        ...(bearer && { authorization: `Bearer ${bearer}` }),
      },
      body: JSON.stringify(body),
    });
    if (!response.ok) {
      throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    }
    return (await response.json()) as T;
  }
}
