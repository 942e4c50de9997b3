// What an author calls, timed for scripts/bench/features.

import { json } from "node:stream/consumers";

import { anyOf, finished } from "./agents.mjs";
import { call } from "./duel.mjs";
import { listen } from "./servers.mjs";
import { until, usual } from "./timing.mjs";

const SOURCES = {
  python: "def choose_move(board, legal): return legal[0] #",
  cpp: "#include <string>\n#include <vector>\nusing namespace std;\nstring choose_move(vector<string>, vector<string> legal) { return legal[0]; } //",
};

const url = await listen(async (request, response) => response.end(anyOf((await json(request)).turns_list)));

/** Gives `[name, ms]` of single calls, and `[size, ms]` twice for work that has a size. */
export async function authoring(arena) {
  const [calls, sized, api] = [[], new Map(), `${arena.url}/api/v1`];
  const time = async (name, work, repeats) => calls.push([name, await usual(work, repeats)]);
  const note = (name, size, ms) => sized.set(name, [...(sized.get(name) ?? []), [size, ms]]);
  const draft = { kind: "webhook", url, pin: "a long enough PIN", calls_a_day: 0 };
  let [agent, count] = [null, 0];

  await time("Enter an agent", async () => (agent = await arena.api("/agents", { ...draft, name: `Author ${count++}` })));
  const [path, { id, token }] = [`/agents/${agent.id}`, agent];
  await time("Log in", () => arena.api(`${path}/login`, { pin: draft.pin }), 3);
  await time("Test a webhook", () => arena.api("/drafts/test", draft));
  for (const [language, source] of Object.entries(SOURCES)) {
    await time(`Test a new source, ${language}`, () => arena.api("/drafts/test", { kind: "program", language, source: source + count++ }), 3);
  }
  const seat = await arena.api("/games", { opponent: id, side: "second" });
  await arena.api(`/games/${seat.id}/autopilot`, {}, seat.seat_token);
  await finished(arena, seat.id);
  await time("Read a move's log", () => call(`${api}/games/${seat.id}/moves/0`, undefined, token));
  await time("Ask about a position", () => call(`${api}${path}/ask`, { moves: ["f5"] }, token));
  const toItsEnd = async (route, started) => {
    const { id } = await started;
    await until(() => arena.api(`${route}/${id}`), ({ state }) => state !== "running");
  };
  await time("An exam, to its end", () => toItsEnd("/exams", arena.api(`${path}/exams`, {}, token)), 3);
  for (const page of ["", "/improve", "/edit"]) {
    await time(`The page /agents/ID${page}`, () => call(`${arena.url}${path}${page}?fresh=${count++}`));
  }

  for (const pairs of [5, 50]) {
    const test = { opponent: "random", margin: 1, max_pairs: pairs };
    note("A version test, by pairs", pairs, await usual(() => toItsEnd("/version-tests", arena.api(`${path}/version-tests`, test, token)), 1));
  }
  let played = 0;
  for (const games of [200, 2000]) {
    for (; played < games; played++) {
      const seat = await arena.api("/games", { opponent: id, side: "first" });
      await arena.api(`/games/${seat.id}/resign`, {}, seat.seat_token);
    }
    note("Exporting an agent's games as PGN", games, await usual(() => call(`${api}${path}/export?format=pgn`), 5));
  }
  return { calls, sized };
}
