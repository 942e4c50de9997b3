// The body of scripts/bench/features.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { authoring } from "./authoring.mjs";
import { call, pullAgent } from "./duel.mjs";
import { database } from "./postgres.mjs";
import { printTable, whole } from "./report.mjs";
import { run, startArena } from "./servers.mjs";
import { median, shown, timed, until, usual } from "./timing.mjs";

const GAMES = ["othello", "tictactoe", "trap-gomoku", "xgame", "tessella", "baseball"];
const ROOMY = ["--games-an-hour=100000", "--agents-an-hour=10000", "--allow-agent-host=127.0.0.1"];
/** Enough to even out a game's short and long logs. */
const MOVES = 120;

const [outflank, scratch] = process.argv.slice(2);

/** Median milliseconds of each call that a game needs. */
async function playing(arena, { duel, openRoom, anyAct }, game) {
  const [states, acts, moves, api] = [[], [], [], `${arena.url}/api/v1`];
  let keys, state;
  while (acts.length < MOVES || state.match_status !== "ended") {
    if (!state || state.match_status === "ended") keys = await openRoom(game);
    const mover = Number(state?.to_move === "home");
    state = await timed(() => duel({ action: "state", key: keys[mover] }), states);
    if (state.my_turn) state = { ...state, ...(await timed(() => anyAct(keys[mover], state), acts)) };
  }
  const ended = state;
  while (moves.length < MOVES / 2) {
    const seat = await arena.api("/rooms", { game, guest: "friend" });
    const friend = await arena.api(`/rooms/${seat.room}/seats`, { invite: seat.invite });
    for (let now = await arena.api(`/games/${seat.id}`); now.to_move && moves.length < MOVES / 2; ) {
      const sent = { move: now.legal_moves[0], ply: now.moves.length };
      const token = (now.to_move === "first" ? seat : friend).seat_token;
      now = JSON.parse(await timed(() => call(`${api}/games/${seat.id}/moves`, sent, token), moves));
    }
  }
  return [
    median(states),
    median(acts),
    median(moves),
    await usual(() => call(`${api}/games/${ended.game_id}`)),
    await usual(() => call(`${arena.url}/games/${ended.game_id}`)),
    await usual(() => call(`${arena.url}/rooms/${ended.live_id}`)),
  ];
}

/** Milliseconds of each feature at a small size and then a large one, as `[name, sizes, times]`. */
async function growing(arena, { duel }, operator) {
  const [rows, api] = [new Map(), `${arena.url}/api/v1`];
  const note = (name, size, ms) => rows.set(name, [...(rows.get(name) ?? []), [size, ms]]);
  for (const [format, seats] of [["knockout", 4], ["knockout", 32], ["round_robin", 10], ["round_robin", 32]]) {
    const plan = { name: "Bench", game: "tictactoe", format, seats };
    const { id } = await arena.api("/cups", { plan }, operator);
    const games = 2 * (format === "knockout" ? seats - 1 : (seats * (seats - 1)) / 2);
    const play = async () => {
      await arena.api(`/cups/${id}/start`, {}, operator);
      await until(() => arena.api("/rooms"), ({ cups }) => cups.find((cup) => cup.id === id).champion);
    };
    const name = format.replace("_", " ");
    note(`A ${name} of house bots, by games`, games, await usual(play, 1));
    note(`  GET /cups/ID (${name})`, games, await usual(() => call(`${api}/cups/${id}`)));
    note(`  its page (${name})`, games, await usual(() => call(`${arena.url}/cups/${id}`), 5));
    note(`  games.csv (${name})`, games, await usual(() => call(`${api}/cups/${id}/games.csv`), 5));
    note(`  tour_info (${name})`, games, await usual(() => duel({ action: "tour_info", cup_id: id })));
  }
  let open = 0;
  for (const rooms of [100, 1000]) {
    const creates = [];
    for (; open < rooms; open++) await timed(() => duel({ action: "create", ai_sides: ["home"] }), creates);
    note("create, by open rooms", rooms, median(creates));
    note("  list", rooms, await usual(() => duel({ action: "list" })));
    note("  GET /rooms", rooms, await usual(() => call(`${api}/rooms`)));
    note("  the lobby's page", rooms, await usual(() => call(`${arena.url}/lobby`)));
  }
  return rows;
}

async function commands() {
  const rows = new Map();
  const note = async (name, size, ...args) => {
    const ms = await usual(() => run(outflank, ...args), 3);
    rows.set(name, [...(rows.get(name) ?? []), [size, ms]]);
  };
  for (const game of GAMES) {
    for (const games of [2000, 20_000]) {
      await note(`match random random, ${game}`, games, "match", "random", "random", "--game", game, "--games", games, "--jobs", 1);
    }
  }
  for (const [command, sizes] of [["replay", [2000, 20_000]], ["review", [1, 10]]]) {
    for (const games of sizes) {
      const records = await run(outflank, "match", "engine:1", "engine:2", "--games", games, "--seed", games, "--json");
      const transcripts = records.trim().split("\n").map((line) => JSON.parse(line).moves.join(" "));
      await writeFile(join(scratch, "games.txt"), transcripts.join("\n"));
      await note(command, games, command, join(scratch, "games.txt"));
    }
  }
  for (const games of [100, 1000]) {
    await note("match --sprt, undecided", games, "match", "engine:1", "engine:1", "--sprt", "--margin", 1, "--games", games);
  }
  return rows;
}

function printGrowth(title, rows) {
  const row = ([name, [[few, short], [many, long]]]) => [
    name,
    whole(few),
    shown(short),
    whole(many),
    shown(long),
    (long / short / (many / few)).toFixed(2),
  ];
  printTable([[title, "size", "ms", "size", "ms", "growth/size"], ...[...rows].map(row)]);
  console.log();
}

for (const [name, flags] of [["SQLite", []], ["PostgreSQL", [`--database=${database}`]]]) {
  const data = join(scratch, name);
  const arena = await startArena(outflank, data, "--top-level=1", "--review-percent=0", ...ROOMY, ...flags);
  const agent = await pullAgent(arena, "Bench");
  const rows = [];
  for (const game of GAMES) rows.push([game, ...(await playing(arena, agent, game)).map(shown)]);
  printTable([[`${name}, median ms`, "state", "act", "POST move", "GET game", "game page", "room page"], ...rows]);
  console.log();
  const operator = (await readFile(join(data, "operator.token"), "utf8")).trim();
  printGrowth(name, await growing(arena, agent, operator));
  const { calls, sized } = await authoring(arena);
  printTable([[`${name}, an author`, "median ms"], ...calls.map(([what, ms]) => [what, shown(ms)])]);
  console.log();
  printGrowth(`${name}, an author`, sized);
  await arena.stop();
}
printGrowth("Command line, by games", await commands());
console.log(`exam random, beside every house level: ${shown(await usual(() => run(outflank, "exam", "random"), 1))} ms`);
