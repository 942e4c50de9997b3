// The body of scripts/bench/pages.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";

import { printTable, whole } from "./report.mjs";
import { seeded } from "./seeded.mjs";
import { run, start, startArena } from "./servers.mjs";

const SIZES = [1_000_000, 100_000];
const LADDER_PAGE = 50;
const WRK = ["-t1", "-c32", "-d1s", "-s", join(import.meta.dirname, "spread.lua")];

const [outflank, scratch, bareBinary, rounds] = process.argv.slice(2);

/** Each read's paths, and a text that the answer to the first of them must hold. */
function reads({ agents, rivals }) {
  const names = new Map(agents);
  const pages = Array.from({ length: agents.length / LADDER_PAGE }, (_, page) => page + 1);
  const cards = agents.map(([id]) => `/agents/${id}`);
  const meetings = rivals.map(([a, b]) => `/versus/${a}/${b}`);
  // What a visitor has typed on the way to a name: from one letter to all of it.
  const typed = agents.map(([, name], n) =>
    encodeURIComponent(name.slice(0, name.length - (n % name.length))),
  );
  const under = (prefix, rests) => rests.map((rest) => prefix + rest);
  const [name, rival] = [agents[0][1], names.get(rivals[0][1])];
  return [
    ["leaderboard", under("/?page=", pages), '"rank"'],
    ["card", cards, name],
    ["head-to-head", meetings, rival],
    // An address that ends in "fresh=" is never asked for twice, so no kept page can answer it.
    ["leaderboard, rendered", pages.map((page) => `/?page=${page}&fresh=`), '"rank"'],
    ["card, rendered", cards.map((path) => `${path}?fresh=`), name],
    ["head-to-head, rendered", meetings.map((path) => `${path}?fresh=`), rival],
    // Search is a box on the pages, and this is what it calls.
    ["search box", under("/read/search?words=", typed), name],
    ["API leaderboard", under("/api/v1/leaderboard/othello?page=", pages), '"rank"'],
    ["API card", under("/api/v1", cards), name],
    ["API head-to-head", under("/api/v1", meetings), rival],
    ["API search", under("/api/v1/agents?q=", typed), name],
  ];
}

async function prepare(server, [name, paths, expected]) {
  const answer = await (await fetch(server.url + paths[0])).text();
  assert(answer.includes(expected), `${paths[0]} does not show ${expected}`);
  return { server, name, paths, best: { rate: 0 } };
}

async function measure(load) {
  const { server, name, paths } = load;
  const file = join(scratch, "paths");
  await writeFile(file, paths.join("\n"));
  const before = server.cpuSeconds();
  const output = await run("wrk", ...WRK, server.url, "--", file);
  const cpu = server.cpuSeconds() - before;
  const { requests, micros, bytes, p99, errors } = JSON.parse(output.trim().split("\n").at(-1));
  assert(requests > 0 && errors === 0, `${name}: ${errors} errors in ${requests} requests`);
  const rate = (1e6 * requests) / micros;
  if (rate > load.best.rate) {
    load.best = { rate, p99, cpu: cpu / requests, bytes: bytes / requests };
  }
}

const folders = [];
for (const games of SIZES) {
  folders.push(await seeded(outflank, scratch, games));
}
const arenas = [];
for (const folder of folders) {
  const server = await startArena(outflank, folder.data);
  const idle = server.memory().now;
  const loads = await Promise.all(reads(folder).map((read) => prepare(server, read)));
  arenas.push({ server, idle, loads });
}
const bare = await prepare(await start(bareBinary), ["bare Leptos page", ["/"], "A bare page"]);

const [large, small] = arenas.map((arena) => arena.loads);
for (let round = 0; round < Number(rounds); round++) {
  for (const load of [bare, ...large.flatMap((load, n) => [load, small[n]])]) {
    await measure(load);
  }
}

const speed = ({ best }) => [whole(best.rate), (best.p99 / 1000).toFixed(1)];
const cost = ({ best }) => [whole(best.cpu * 1e6), (best.bytes / 1000).toFixed(1)];
const ratio = (a, b) => (a.best.rate / b.best.rate).toFixed(2);
const agents = whole(folders[0].agents.length);
console.log(`${agents} agents; wrk ${WRK.slice(0, 3).join(" ")}, uncompressed, best of ${rounds}`);
printTable([
  ["", "1M games", "", "", "", "", "100k games"],
  ["", "req/s", "p99 ms", "CPU µs", "KB", "of bare", "req/s", "p99 ms", "100k/1M"],
  [bare.name, ...speed(bare), ...cost(bare)],
  ...large.map((load, n) => [
    load.name,
    ...speed(load),
    ...cost(load),
    ratio(load, bare),
    ...speed(small[n]),
    ratio(small[n], load),
  ]),
]);
console.log();
printTable([
  ["games", "start-up s", "MB at start", "MB at peak"],
  ...arenas.map(({ server, idle }, n) => [
    whole(SIZES[n]),
    server.startSeconds.toFixed(2),
    whole(idle),
    whole(server.memory().peak),
  ]),
]);
console.log("The moves and logs tables are empty: none of these reads uses them.");
await Promise.all([bare, ...arenas].map(({ server }) => server.stop()));
