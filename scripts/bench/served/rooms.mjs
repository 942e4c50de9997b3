// The body of scripts/bench/rooms.

import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

import { pullAgent } from "./duel.mjs";
import { printTable, whole } from "./report.mjs";
import { startArena } from "./servers.mjs";

const TURNS = 2000;
const SPECTATORS = 5000;
const WATCHED_MOVES = 30;
/** An agent takes about this long over a move, in which its opponent goes back to waiting. */
const THINK_MS = 20;

const [outflank, scratch] = process.argv.slice(2);
const arena = await startArena(outflank, scratch, "--games=othello,baseball", "--top-level=1", "--review-percent=0");
const { duel, openRoom, anyAct } = await pullAgent(arena, "Bench");

/** Plays one game, and notes how long after each move that changed the turn the other side knew. */
async function playTimed(game, delays) {
  let sentAt;
  const side = async (key) => {
    for (let mine = false; ; ) {
      const state = await duel({ action: "state", key, wait_ms: 30_000 });
      if (state.match_status === "ended") return;
      if (!mine && sentAt) delays.push(performance.now() - sentAt);
      await sleep(THINK_MS * (0.5 + Math.random()));
      sentAt = performance.now();
      mine = (await anyAct(key, state)).my_turn;
    }
  };
  await Promise.all((await openRoom(game)).map(side));
}

async function turns(game, atOnce, count) {
  const delays = [];
  const table = async () => {
    while (delays.length < count) await playTimed(game, delays);
  };
  await Promise.all(Array.from({ length: atOnce }, table));
  return delays;
}

async function spectators(game) {
  const keys = await openRoom(game);
  const { game_id } = await duel({ action: "state", key: keys[0] });
  const [{ port }, sockets, delays, buffer] = [new URL(arena.url), [], [], Buffer.alloc(1 << 16)];
  let sentAt, unseen, allSaw;
  // An event ends in an empty line, and its chunk in a line break of its own.
  const callback = (length) => {
    if (buffer.toString("latin1", length - 4, length) !== "\n\n\r\n" || length < 100) return;
    if (sentAt) delays.push(performance.now() - sentAt);
    if (--unseen === 0) allSaw();
  };
  const seenBy = (count) => new Promise((resolve) => ([unseen, allSaw] = [count, resolve]));
  while (sockets.length < SPECTATORS) {
    const seen = seenBy(100);
    for (let more = 0; more < 100; more++) {
      const socket = connect({ host: "127.0.0.1", port, onread: { buffer, callback } });
      socket.write(`GET /api/v1/events?topics=game:${game_id} HTTP/1.1\r\nHost: bench\r\n\r\n`);
      sockets.push(socket);
    }
    await seen;
  }
  for (let moves = 0; moves < WATCHED_MOVES; moves++) {
    const states = await Promise.all(keys.map((key) => duel({ action: "state", key })));
    const mover = states.findIndex((state) => state.my_turn);
    if (mover < 0) break;
    const seen = seenBy(SPECTATORS);
    sentAt = performance.now();
    await Promise.all([anyAct(keys[mover], states[mover]), seen]);
    await sleep(100);
  }
  sockets.forEach((socket) => socket.destroy());
  return delays;
}

function row(name, delays) {
  const sorted = Float64Array.from(delays).sort();
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1].toFixed(1);
  return [name, whole(sorted.length), at(0.5), at(0.99), at(1)];
}

await turns("othello", 8, 500);
printTable([
  ["Milliseconds from sending a move until", "Samples", "Median", "p99", "Most"],
  row("a pull agent knows, one game of Othello", await turns("othello", 1, TURNS / 4)),
  row("the same, 32 games at once", await turns("othello", 32, 4 * TURNS)),
  row("the same, 32 games of baseball", await turns("baseball", 32, TURNS / 4)),
  row(`each of ${whole(SPECTATORS)} spectators has it, Othello`, await spectators("othello")),
  row("the same, baseball", await spectators("baseball")),
]);
console.log(`The arena's memory at its peak: ${whole(arena.memory().peak)} MB`);
await arena.stop();
