// The body of scripts/bench/webhooks.

import assert from "node:assert/strict";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { anyOf, enter, finished } from "./agents.mjs";
import { printTable, whole } from "./report.mjs";
import { listen, run, startArena } from "./servers.mjs";

/** The fewest that can play 1,000 games at once, at 64 an agent and one pair to two agents. */
const AGENTS = 33;
const QUICK = { games: 400, atOnce: 64 };
/** The limit is tight, so that a stall of the arena shows as a loss on time. */
const SLOW = { games: 1000, thinkMs: 1000, limitSeconds: 2 };
/** This process is the agents too, and asking for all pairs at once would make them late. */
const PAIRS_AT_ONCE = 10;
const KAGGLE_GAMES = 5;
/** An arena that calls no agent for this long has nothing left to play. */
const QUIET_MS = 500;

const [outflank, scratch, python] = process.argv.slice(2);

/** Plays at random for all the agents, and notes when each game is in play. */
class Webhook {
  constructor() {
    this.reset(0);
  }

  reset(thinkMs) {
    Object.assign(this, { thinkMs, calls: 0, spans: new Map() });
  }

  async answer(request, response) {
    const { game_id: game, turns_list: moves } = await json(request);
    const span = this.spans.get(game) ?? { from: performance.now() };
    this.spans.set(game, span);
    this.calls++;
    if (this.thinkMs > 0) {
      await sleep(this.thinkMs);
    }
    span.to = performance.now();
    response.end(JSON.stringify(anyOf(moves)));
  }

  async untilQuiet() {
    for (let seen; seen !== this.calls; ) {
      seen = this.calls;
      await sleep(this.thinkMs + QUIET_MS);
    }
  }

  /** Games between their first call and their last answer: the most, and the mean over time. */
  atOnce() {
    const spans = [...this.spans.values()];
    const inPlay = (at) => spans.filter(({ from, to }) => from <= at && at <= to).length;
    const starts = spans.map((span) => span.from);
    const ms = Math.max(...spans.map((span) => span.to)) - Math.min(...starts);
    const played = spans.reduce((sum, { from, to }) => sum + to - from, 0);
    return { peak: Math.max(...starts.map(inPlay)), mean: played / ms, seconds: ms / 1000 };
  }
}

/** Plays `count` games, spread evenly over the agents. Gives them, and the arena's CPU seconds. */
async function play(arena, agents, count) {
  const before = arena.cpuSeconds();
  const pair = (n) => {
    const [a, b] = [n, n + 1 + Math.floor(n / AGENTS)].map((place) => agents[place % AGENTS]);
    return arena.api("/pairs", { game: "othello", a, b });
  };
  const pairs = [];
  while (pairs.length < count / 2) {
    const some = Array.from({ length: PAIRS_AT_ONCE }, (_, n) => pair(pairs.length + n));
    pairs.push(...(await Promise.all(some)));
  }
  assert(pairs.every((pair) => pair.created), "Placement had not ended.");
  await webhook.untilQuiet();
  const [cpu, calls] = [arena.cpuSeconds() - before, webhook.calls];
  const games = [];
  for (const id of pairs.flatMap((pair) => pair.games)) {
    games.push(await finished(arena, id));
  }
  assert.equal(webhook.calls, calls, `The arena stalled for over ${QUIET_MS} ms.`);
  return { games, cpu };
}

async function kaggleSecondsAMove() {
  let moves = 0;
  const agent = await listen(async (request, response) => {
    const legal = (await json(request)).state.observation.legalActions;
    moves += legal ? 1 : 0;
    // The call that sets a game up wants no move.
    response.end(JSON.stringify({ action: { submission: legal ? anyOf(legal) : -1 } }));
  });
  const script = join(import.meta.dirname, "kaggle_moves.py");
  const output = await run(python, script, agent, KAGGLE_GAMES);
  return Number(output.trim().split("\n").at(-1)) / moves;
}

const webhook = new Webhook();
const url = await listen((request, response) => webhook.answer(request, response));
const serve = (atOnce) =>
  startArena(
    outflank,
    join(scratch, "data"),
    `--allow-agent-host=${new URL(url).host}`,
    `--games-at-once=${atOnce}`,
    // The stronger engines would spend minutes on placement.
    "--top-level=1",
  );

let arena = await serve(QUICK.atOnce);
const agents = [];
while (agents.length < AGENTS) {
  agents.push(await enter(arena, url, agents.length, SLOW.limitSeconds));
}
await webhook.untilQuiet();

webhook.reset(0);
const quick = await play(arena, agents, QUICK.games);
await arena.stop();
assert.deepEqual(quick.games.filter((game) => game.verdict !== "ok"), []);
const { peak, mean, seconds } = webhook.atOnce();
const [ours, theirs] = [quick.cpu / webhook.calls, await kaggleSecondsAMove()];
console.log("CPU time of an Othello move by an HTTP agent on loopback");
printTable([
  ["kaggle-environments", `${whole(theirs * 1e6)} µs`],
  ["Outflank", `${whole(ours * 1e6)} µs`],
  ["ratio", `${(theirs / ours).toFixed(1)}x`],
]);
console.log(
  `Outflank synced ${whole(webhook.calls)} moves, ${whole(webhook.calls / seconds)} a second,`,
  `in ${peak} games at once (mean ${whole(mean)})\n`,
);

// A new process, so that the peak of memory is this load's.
arena = await serve(SLOW.games);
webhook.reset(SLOW.thinkMs);
const stalls = monitorEventLoopDelay();
stalls.enable();
const slow = await play(arena, agents, SLOW.games);
const ended = (verdict) => slow.games.filter((game) => game.verdict === verdict).length;
console.log(
  `${whole(SLOW.games)} games between agents that think for ${SLOW.thinkMs / 1000} s`,
  `of the ${SLOW.limitSeconds} s allowed`,
);
printTable([
  ["played to the end", whole(ended("ok"))],
  ["lost on time", whole(ended("time_limit"))],
  // A loss is the arena's fault only if the agents were not late themselves.
  ["agents' own longest stall, ms", whole(stalls.max / 1e6)],
  ["peak games at once", whole(webhook.atOnce().peak)],
  ["peak resident MB", whole(arena.memory().peak)],
  ["CPU µs a move", whole((1e6 * slow.cpu) / webhook.calls)],
]);
await arena.stop();
