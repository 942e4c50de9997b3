// The body of scripts/bench/kills.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { anyOf, anyPair, enter } from "./agents.mjs";
import * as postgres from "./postgres.mjs";
import { printTable, whole } from "./report.mjs";
import { listen, startArena, startWorker } from "./servers.mjs";

const [outflank, data] = process.argv.slice(2);
const GAMES = Number(process.argv[4]);
const AGENTS = Math.min(12, 2 + Math.ceil(GAMES / 20));
const PEOPLE = 3;
const LEASE_SECONDS = 4;
/** Shorter than many a freeze or outage, which would cost games if it were not made up for. */
const [MOVE_SECONDS, PERSON_SECONDS] = [4, 5];
const LONGEST_BLOW_MS = 7000;
/** A run in which nothing ends for this long is stuck. */
const STUCK_MS = 180_000;

const upTo = (ms) => sleep(Math.random() * ms);

/** By game, the longest list of moves that the arena has shown to anyone. */
const shown = new Map();

function note(id, moves) {
  const [shorter, longer] = [moves, shown.get(id) ?? []].sort((a, b) => a.length - b.length);
  assert.deepEqual(longer.slice(0, shorter.length), shorter, `${id} was shown with other moves`);
  shown.set(id, longer);
}

const webhook = await listen(async (request, response) => {
  // A node may be killed in the middle of a request.
  const asked = await json(request).catch(() => undefined);
  if (asked) {
    note(asked.game_id, asked.moves);
    await upTo(20);
    response.end(JSON.stringify(anyOf(asked.turns_list)));
  }
});

class Node {
  constructor(name, start) {
    Object.assign(this, { name, start, blows: { killed: 0, frozen: 0 } });
  }

  async restart() {
    const flags = [
      `--database=${postgres.database}`,
      `--allow-agent-host=${new URL(webhook).host}`,
      `--lease=${LEASE_SECONDS}`,
      `--abandon-after=${PERSON_SECONDS}`,
      `--room-patience=${PERSON_SECONDS}`,
      "--games-an-hour=1000000",
      "--recount-after=0",
      "--games=othello",
      "--top-level=0",
      "--languages=none",
      "--review-percent=0",
      `--log-level=${process.env.OUTFLANK_LOG_LEVEL ?? "error"}`,
    ];
    // It does not start while the database is down, and a supervisor would try again.
    for (let tries = 1; ; tries++) {
      try {
        this.running = await this.start(outflank, data, ...flags);
        return this;
      } catch (error) {
        assert(tries < 60, error);
        await sleep(1000);
      }
    }
  }

  async strike() {
    if (this.blows.killed > 0 && Math.random() < 0.4) {
      this.blows.frozen++;
      this.running.child.kill("SIGSTOP");
      await upTo(LONGEST_BLOW_MS);
      this.running.child.kill("SIGCONT");
    } else {
      this.blows.killed++;
      await this.running.stop("SIGKILL");
      await upTo(LONGEST_BLOW_MS);
      await this.restart();
    }
  }
}

const database = {
  name: "PostgreSQL",
  blows: { killed: 0, frozen: 0 },
  async strike() {
    this.blows.killed++;
    postgres.kill();
    await upTo(LONGEST_BLOW_MS);
    await postgres.restart();
  },
};

const servers = [];
for (const name of ["server 1", "server 2"]) {
  servers.push(await new Node(name, startArena).restart());
}
const workers = ["worker 1", "worker 2"].map((name) => new Node(name, startWorker).restart());
const victims = [...servers, ...(await Promise.all(workers)), database];

/** Tries servers at random, as a load balancer would, until one answers. */
async function atAnyServer(call) {
  const started = performance.now();
  for (;;) {
    try {
      return await call(Object.assign(anyOf(servers).running, { patienceMs: 1500 }));
    } catch (error) {
      if (error.status < 500 || performance.now() - started > STUCK_MS) {
        throw error;
      }
      await sleep(100);
    }
  }
}

const api = (...request) => atAnyServer((server) => server.api(...request));

/** Plays one game after another against the house, and never dawdles. */
async function person(games) {
  while (!enough()) {
    const { id, seat_token: token } = await api("/games", { opponent: "random", side: "first" });
    games.push(id);
    let game = await api(`/games/${id}`);
    while (game.status === "playing") {
      await upTo(100);
      const move = { move: anyOf(game.legal_moves ?? []), ply: game.moves.length };
      game = await (game.to_move === "first"
        ? api(`/games/${id}/moves`, move, token)
        : api(`/games/${id}`));
      note(id, game.moves);
    }
  }
}

/** A pull agent that plays both sides of one room after another, each by long polls of its own. */
async function pullAgent({ agent_id, key }, games) {
  const duel = (body) => api("/../ai", { agent_id, key, ...body });
  const play = async ({ key }) => {
    for (;;) {
      const state = await duel({ action: "state", key, wait_ms: 1000 });
      assert(state.ok, JSON.stringify(state));
      if (state.match_status === "ended") {
        return;
      }
      if (state.my_turn) {
        const {
          allowed_actions: [op],
          situation,
          version,
        } = state;
        note(situation.game_id, situation.moves);
        await upTo(100);
        // A move that is sent again, since its answer was lost, is refused by its version.
        const move = anyOf(situation.turns_list);
        if ((await duel({ action: "act", key, op, move, expect_version: version })).ok) {
          note(situation.game_id, [...situation.moves, move]);
        }
        games.add(situation.game_id);
      }
    }
  };
  while (!enough()) {
    const room = await duel({ action: "create", game: "othello" });
    await (room.ok ? Promise.all(room.keys.map(play)) : sleep(1000));
  }
}

async function askForPairs(agents) {
  while (!enough()) {
    (await atAnyServer((server) => anyPair(server, agents))).forEach((id) => granted.add(id));
    await sleep(granted.size < GAMES ? 20 : 500);
  }
}

/** Strikes everyone once in each round, in any order, and sometimes several at a time. */
async function strikeAtRandom() {
  while (!enough()) {
    const strikes = victims.map((victim) => upTo(2 * LONGEST_BLOW_MS).then(() => victim.strike()));
    await Promise.all(strikes);
    if (!enough()) {
      // Long enough for leases and clocks to run out, if they are going to.
      await upTo(2 * LONGEST_BLOW_MS);
    }
  }
}

async function untilAllHaveEnded() {
  let [least, since] = [Infinity, performance.now()];
  while (least > 0) {
    await sleep(500);
    const [{ count }] = await postgres.query(
      "SELECT COUNT(*) FROM games WHERE finished_at IS NULL",
    );
    [least, since] = count < least ? [count, performance.now()] : [least, since];
    assert(performance.now() - since < STUCK_MS, `${count} games never end.`);
  }
}

const sides = `(
  SELECT first_agent AS agent, second_agent AS opponent, 'first' AS side, * FROM games
  UNION ALL SELECT second_agent, first_agent, 'second', * FROM games) AS sides`;
const tally = `COUNT(*) FILTER (WHERE winner = side), COUNT(*) FILTER (WHERE winner IS NULL),
  COUNT(*) FILTER (WHERE winner <> side)`;
const differ = (kept, recount) =>
  `(${kept} EXCEPT ${recount}) UNION ALL (${recount} EXCEPT ${kept})`;
/** Each query finds rows that must not exist. */
const FAULTS = {
  "agents' totals that differ from a recount": differ(
    "SELECT agent, wins, draws, losses FROM entries WHERE wins + draws + losses > 0",
    `SELECT agent, ${tally} FROM ${sides} WHERE pair IS NOT NULL GROUP BY agent`,
  ),
  "totals against people that differ from a recount": differ(
    `SELECT agent, people_wins, people_draws, people_losses FROM entries
     WHERE people_wins + people_draws + people_losses > 0`,
    `SELECT agent, ${tally} FROM ${sides}
     WHERE opponent IS NULL AND agent IS NOT NULL AND status = 'finished' GROUP BY agent`,
  ),
  "head-to-head totals that differ from a recount": differ(
    "SELECT agent, opponent, wins, draws, losses FROM rivalries",
    `SELECT agent, opponent, ${tally} FROM ${sides}
     WHERE pair IS NOT NULL GROUP BY agent, opponent`,
  ),
  "counted pairs that are not the latest": differ(
    "SELECT agent, opponent, wins, draws, losses FROM counted",
    `SELECT agent, opponent, ${tally} FROM ${sides} WHERE pair IN (
       SELECT DISTINCT ON (matchup) pair FROM games WHERE purpose = 'ladder'
       ORDER BY matchup, finished_at DESC)
     GROUP BY agent, opponent`,
  ),
  "pairs that were not closed exactly once by each of two games": `
    SELECT id FROM pairs
    WHERE open_games <> 0 OR (SELECT COUNT(*) FROM games WHERE pair = pairs.id) <> 2`,
  "games between agents that were forfeited or void": `
    SELECT id, verdict, message FROM games
    WHERE pair IS NOT NULL AND verdict IS DISTINCT FROM 'ok'`,
  "results whose moves are not the stored ones": `
    SELECT id FROM games WHERE verdict = 'ok' AND NOT EXISTS (
      SELECT 1 FROM moves WHERE moves.game = id
      HAVING COUNT(*) = MAX(seq) + 1 AND string_agg(action, ',' ORDER BY seq) = games.moves)`,
};

const granted = new Set();
const enough = () => granted.size >= GAMES && victims.every((victim) => victim.blows.killed > 0);

const agents = [];
while (agents.length < AGENTS) {
  agents.push(await enter(anyOf(servers).running, webhook, agents.length, MOVE_SECONDS));
}
const puller = await anyOf(servers).running.api("/agents", { kind: "pull", name: "Puller" });
const pulled = new Set();
const started = performance.now();
const progress = setInterval(() => {
  if (process.stderr.isTTY) {
    process.stderr.write(`${granted.size} of ${GAMES} games begun\r`);
  }
}, 1000);
const peoplesGames = [];
const people = Array.from({ length: PEOPLE }, () => person(peoplesGames));
await Promise.all([askForPairs(agents), strikeAtRandom(), pullAgent(puller, pulled), ...people]);
await untilAllHaveEnded();
clearInterval(progress);

const stored = await postgres.query("SELECT id, verdict, moves FROM games");
const games = new Map(stored.map((game) => [game.id, game]));
for (const id of [...granted, ...peoplesGames, ...pulled]) {
  assert.equal(games.get(id)?.verdict, "ok", `${id} was lost, or not played to its end.`);
}
let acknowledged = 0;
for (const [id, moves] of shown) {
  assert.deepEqual(
    games.get(id).moves.split(",").slice(0, moves.length),
    moves,
    `${id} lost a move.`,
  );
  acknowledged += moves.length;
}
for (const [what, rows] of Object.entries(FAULTS)) {
  assert.deepEqual(await postgres.query(rows), [], `There are ${what}.`);
}
for (const node of victims.filter((victim) => victim !== database)) {
  assert.equal(await node.running.metric("database_up"), 1, `${node.name} has not reconnected.`);
  await node.running.stop();
}

printTable([
  ["", "killed", "frozen"],
  ...victims.map(({ name, blows }) => [name, whole(blows.killed), whole(blows.frozen)]),
]);
console.log(
  `In ${whole((performance.now() - started) / 1000)} s, ${whole(granted.size)} games between agents,`,
  `${whole(peoplesGames.length)} with people and ${whole(pulled.size)} of a pull agent`,
  "were each finished once, none by a forfeit.",
  `All ${whole(acknowledged)} acknowledged moves are stored, and the totals equal a recount.`,
);
