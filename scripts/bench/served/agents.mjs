// Webhook agents for a benchmark to play with.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export const anyOf = (items) => items[Math.floor(Math.random() * items.length)];

export async function finished(arena, id) {
  for (;;) {
    const game = await arena.api(`/games/${id}`);
    if (!["queued", "playing"].includes(game.status)) {
      return game;
    }
    await sleep(100);
  }
}

/** Enters a webhook agent with `seconds` for a move, and takes it through its check game. */
export async function enter(arena, url, number, seconds) {
  const { id } = await arena.api("/agents", {
    name: `Webhook ${number}`,
    kind: "webhook",
    url,
    seconds,
    games_at_once: 64,
    calls_a_day: 0,
  });
  const seat = await arena.api("/games", { game: "othello", opponent: id, side: "second" });
  await arena.api(`/games/${seat.id}/autopilot`, {}, seat.seat_token);
  const check = await finished(arena, seat.id);
  assert.equal(check.verdict, "ok", check.message);
  return id;
}

/** Asks for a pair of any two of the agents. Gives its games, or none if one has too many. */
export async function anyPair(arena, agents) {
  const a = anyOf(agents);
  const b = anyOf(agents.filter((agent) => agent !== a));
  try {
    return (await arena.api("/pairs", { game: "othello", a, b })).games;
  } catch (error) {
    if (error.status === 429) {
      return [];
    }
    throw error;
  }
}
