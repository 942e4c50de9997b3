// The body of scripts/bench/workers.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { anyOf, anyPair, enter } from "./agents.mjs";
import * as postgres from "./postgres.mjs";
import { printTable, whole } from "./report.mjs";
import { listen, processInfo, startArena, startWorker } from "./servers.mjs";

const [outflank, data] = process.argv.slice(2);
/** Enough to keep the largest load's games queued, at one pair to two agents. */
const AGENTS = 30;
const LOADS = [
  { workers: 1, atOnce: 16, thinkMs: 100 },
  { workers: 2, atOnce: 16, thinkMs: 100 },
  { workers: 4, atOnce: 16, thinkMs: 100 },
  { workers: 4, atOnce: 32, thinkMs: 100 },
  { workers: 4, atOnce: 64, thinkMs: 100 },
  { workers: 4, atOnce: 64, thinkMs: 50 },
  { workers: 4, atOnce: 64, thinkMs: 10 },
  { workers: 1, atOnce: 256, thinkMs: 10 },
];
const [WARM_UP_MS, MEASURE_MS] = [4000, 10_000];

let thinkMs = 0;
const webhook = await listen(async (request, response) => {
  const { turns_list: moves } = await json(request);
  // Unevenly, so that the games do not move in step.
  await sleep(thinkMs * (0.5 + Math.random()));
  response.end(JSON.stringify(anyOf(moves)));
});

const flags = [
  `--database=${postgres.database}`,
  `--allow-agent-host=${new URL(webhook).host}`,
  "--games-an-hour=1000000",
  "--games=othello",
  "--top-level=0",
  "--languages=none",
  "--review-percent=0",
];
const server = await startArena(outflank, data, "--games-at-once=0", ...flags);

const sum = async (figures) => (await Promise.all(figures)).reduce((a, b) => a + b, 0);

async function reading(workers) {
  const metric = (name) => sum(workers.map((worker) => worker.metric(name)));
  return {
    moves: await metric("move_store_seconds_count"),
    storing: await metric("move_store_seconds_sum"),
    seconds: performance.now() / 1000,
    database: postgres.cpuSeconds(),
    nodes: await sum([server, ...workers].map((node) => node.cpuSeconds())),
    agents: processInfo(process.pid).cpuSeconds,
  };
}

/** Keeps half as many games waiting as are in play, until `done`. */
async function feed(agents, inPlay, done) {
  while (!done.aborted) {
    const lacking = inPlay / 2 + 8 - (await server.metric('games{state="waiting"'));
    const pairs = Math.min(16, Math.ceil(lacking / 2));
    await Promise.all(Array.from({ length: pairs }, () => anyPair(server, agents)));
    await sleep(pairs === 16 ? 0 : 100);
  }
}

async function measure(agents, load) {
  thinkMs = load.thinkMs;
  const start = () => startWorker(outflank, data, `--games-at-once=${load.atOnce}`, ...flags);
  const workers = await Promise.all(Array.from({ length: load.workers }, start));
  const done = new AbortController();
  const feeding = feed(agents, load.workers * load.atOnce, done.signal);
  await sleep(WARM_UP_MS);
  const before = await reading(workers);
  await sleep(MEASURE_MS);
  const after = await reading(workers);
  done.abort();
  await Promise.all([feeding, ...workers.map((worker) => worker.stop())]);
  return Object.fromEntries(Object.keys(after).map((key) => [key, after[key] - before[key]]));
}

const first = await startWorker(outflank, data, ...flags);
const agents = [];
while (agents.length < AGENTS) {
  agents.push(await enter(server, webhook, agents.length, 60));
}
while ((await server.metric("games{")) > 0) {
  await sleep(500);
}
await first.stop();

const results = [];
for (const load of LOADS) {
  results.push({ ...load, ...(await measure(agents, load)) });
}
await server.stop();
assert.deepEqual(
  await postgres.query("SELECT id FROM games WHERE verdict <> 'ok' OR status = 'void'"),
  [],
);
// Counting the games that end in so short a time would count their waves.
const [{ length }] = await postgres.query(
  `SELECT CAST(COUNT(micros) AS FLOAT) / COUNT(DISTINCT id) AS length
   FROM games JOIN moves ON moves.game = id WHERE pair IS NOT NULL AND status = 'finished'`,
);

console.log(
  `A game is ${length.toFixed(1)} answers. CPU is µs for one answer, everything else included.`,
);
printTable([
  [
    "workers",
    "games each",
    "agents' ms",
    "games/s",
    "moves/s",
    "ms to store",
    "PostgreSQL CPU",
    "nodes' CPU",
    "agents' CPU",
    "cores busy",
  ],
  ...results.map((result) => [
    ...[result.workers, result.atOnce, result.thinkMs].map(String),
    (result.moves / length / result.seconds).toFixed(1),
    whole(result.moves / result.seconds),
    ((1000 * result.storing) / result.moves).toFixed(1),
    ...[result.database, result.nodes, result.agents].map((cpu) =>
      whole((1e6 * cpu) / result.moves),
    ),
    ((result.database + result.nodes + result.agents) / result.seconds).toFixed(2),
  ]),
]);
