// Games that a test needs to be there, played through the API.

import { expect } from "@playwright/test";

import type { Arena } from "./arena.ts";

export interface Game {
  id: string;
  status: string;
  moves: string[];
  scores: [number, number];
  winner: "first" | "second" | null;
}

interface Versus {
  games: Game[];
  live: string[];
}

/** Two agents whose games take no time. */
export const RIVALS = "/versus/engine-1/random";

/** Has the rivals play until they have finished `games`, and gives the last 15, latest first. */
export async function rivalry(arena: Arena, games = 2): Promise<[Game, Game, ...Game[]]> {
  const read = () => arena.api<Versus>(RIVALS);
  const rested = async () => {
    const { games, live } = await read();
    return games.length >= 2 && live.length === 0;
  };
  // The first pair is their placement.
  for (let played = 2; ; played += 2) {
    await expect.poll(rested, { intervals: [30] }).toBe(true);
    if (played >= games) return (await read()).games as [Game, Game, ...Game[]];
    await arena.api("/pairs", { a: "engine-1", b: "random" });
  }
}

/** The text history that the pages give for these moves. */
export function transcript(moves: string[]): string {
  return moves.map((move, ply) => (ply % 2 ? move : `${ply / 2 + 1}. ${move}`)).join(" ");
}
