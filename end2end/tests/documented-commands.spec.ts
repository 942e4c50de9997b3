// The commands in the manuals, run as they are written but for their ports.

import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { env } from "node:process";
import { promisify } from "node:util";

import type { Service } from "../mocks/service.ts";
import { binary, root } from "../support/arena.ts";
import { startExample } from "../support/examples.ts";
import { expect } from "../support/fixtures.ts";
import { test } from "../support/outside.ts";

function blocks(page: string, language: string): string[] {
  const fenced = new RegExp(`^\`\`\`${language}\\n(.*?)\\n\`\`\``, "gms");
  const found = readFileSync(resolve(root, page), "utf8").matchAll(fenced);
  return [...found].map(([, block = ""]) => block);
}

/** Puts the test's own servers in place of the manual's ports. */
function moved(commands: string, servers: Record<string, { url: string }>): string {
  return commands.replace(/127\.0\.0\.1:(\d+)/g, (_, port: string) => {
    const server = servers[port];
    if (!server) throw new Error(`The test has no server for port ${port}.`);
    return new URL(server.url).host;
  });
}

async function run(commands: string, settings = {}): Promise<string> {
  const options = { cwd: root, env: { PATH: `${dirname(binary)}:${env.PATH}`, ...settings } };
  return (await promisify(execFile)("sh", ["-euc", commands], options)).stdout;
}

test("the examples' README puts both on the ladder", async ({ arena }) => {
  const [terminals = "", enter = "", match = ""] = blocks("examples/README.md", "sh");
  const agents: Record<string, Service> = {};
  try {
    for (const [, command = "", port = ""] of terminals.matchAll(/^(\S+ examples\S+) (\d+)$/gm)) {
      agents[port] = await startExample(command);
    }
    await arena.kill();
    await arena.start(moved(terminals.split("scripts/start ")[1] ?? "", agents).split(" "));
    expect(await run(moved(enter, { ...agents, 3000: arena }))).toMatch(/"pin": "\S+"/);

    const rated = async () => {
      type Ladder = { standings: { name: string; rating: number | null }[] };
      const { standings } = await arena.api<Ladder>("/leaderboard/othello");
      return standings.filter(({ rating }) => rating !== null).map(({ name }) => name);
    };
    const examples = ["Python example", "JavaScript example"];
    await expect.poll(rated).toEqual(expect.arrayContaining(examples));
    const records = await run(`${moved(match, agents)} --json`);
    expect(records.match(/"verdict":"ok"/g)).toHaveLength(10);
  } finally {
    for (const agent of Object.values(agents)) agent.close();
  }
});

test("the tour of the API runs from top to bottom", async ({ arena, webhook }) => {
  const tour = blocks("docs/api.md", "sh").join("\n");
  const printed = await run(moved(tour, { 3000: arena, 9001: webhook }));
  const [refusal] = blocks("docs/api.md", "json");
  // A refusal or a renamed field would have jq print null.
  const [, beforeLogout] = /^(.*)\n2\nnull/s.exec(printed) ?? [];
  expect(beforeLogout?.replace(/"(rating|winner)": null/g, "")).not.toContain("null");
  expect(printed).toMatch(/\n"d3"\n"resigned"\n.*event: game:/s);
  expect(printed.slice(printed.indexOf('{"error"'))).toBe(refusal);
});

test("the pull agents of the manual and the examples play", async ({ arena }) => {
  test.slow();
  await arena.kill();
  await arena.start(["--games", "othello,baseball"]);
  const plan = { name: "Cup", seats: 4, filler: "byes", roster: ["random"] };
  const operator = await arena.operatorToken();
  const { id } = await arena.api<{ id: string }>("/cups", { plan }, operator);
  const manual = run(moved(blocks("docs/duel-api.md", "sh").join("\n"), { 3000: arena }));
  const entered = async () => (await arena.api<{ entrants: [] }>(`/cups/${id}`)).entrants.length;
  await expect.poll(entered, { timeout: 60_000 }).toBe(2);
  await arena.api(`/cups/${id}/start`, {}, operator);
  expect(await manual).toMatch(/"winner": "(home|away)".*(Winner: .*){2}"(Ace|Random agent)"\n$/s);
  const examples = blocks("examples/README.md", "sh").at(-1) ?? "";
  const printed = await run(moved(examples, { 3000: arena }).replace("Ace", "Deuce"));
  expect(printed).toMatch(/Winner: (home|away)\..*(\n(Won|Lost|Nobody won) .*){2}/s);
});

test("the manual's cup is held, and its table printed", async ({ arena }) => {
  await arena.kill();
  await arena.start(["--top-level", "2"]);
  const [commands = ""] = blocks("docs/cups.md", "sh");
  const printed = await run(moved(commands, { 3000: arena }), { OUTFLANK_DATA: arena.data });
  expect(printed).toMatch(/place,name,agent.*\n1,.*\n2,.*\n3,.*\n$/);
});
