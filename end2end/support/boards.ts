// A person's seat at any of the games, used on the board or through the API.

import type { Page } from "@playwright/test";

import type { Arena } from "./arena.ts";
import { expect, visit } from "./fixtures.ts";
import type { Game } from "./games.ts";
import { viewer } from "./viewer.ts";

export interface Position extends Game {
  to_move?: "first" | "second";
  legal_moves: [string, ...string[]];
  options: { traps?: [string, ...string[]] };
}

export const cell = (page: Page, name: string) => page.locator(`#square-${name}`);

/** The lines over the board, each by the cells at its ends, such as `a1-c3`. */
export async function strokes(page: Page, kind: string): Promise<string[]> {
  const paths = page.locator(`.board .overlay .${kind}`);
  const drawn = await paths.evaluateAll((all) => all.map((path) => path.getAttribute("d") ?? ""));
  const name = (_: string, x: string, y: string) =>
    `${String.fromCharCode(97 + (Number(x) - 1) / 2)}${(Number(y) + 1) / 2}`;
  return drawn.map((path) => path.slice(1).replace(/(\d+) (\d+)/g, name).replace("L", "-"));
}

/** Starts a game against level 1 from the game's home page, moving first. */
export async function sitDown(page: Page, arena: Arena, game: string) {
  const { status, slider, button } = viewer(page);
  await visit(page, `/?game=${game}`);
  const granted = page.waitForResponse("**/api/v1/games");
  await button("Play level 1").click();
  const seat = (await (await granted).json()) as { id: string; seat_token: string };
  await expect(status).toContainText("Your move");

  /** The game once it is over, or the person's turn after at least `plies` moves. */
  async function turn(plies = 0): Promise<Position> {
    const read = () => arena.api<Position>(`/games/${seat.id}`);
    const isReady = ({ status, to_move, moves }: Position) =>
      status !== "playing" || (to_move === "first" && moves.length >= plies);
    await expect.poll(async () => isReady(await read()), { intervals: [10] }).toBe(true);
    return read();
  }

  /** The same, shown on the board without the pause before each move. */
  async function shown(plies = 0): Promise<Position> {
    const position = await turn(plies);
    await expect(slider).toHaveAttribute("max", String(position.moves.length));
    await page.keyboard.press("End");
    await expect(slider).toHaveValue(String(position.moves.length));
    return position;
  }

  return {
    shown,

    /** Clicks the chosen moves until the game is over, or for `moves` of them. */
    async click(choose: (position: Position) => string, moves = Infinity): Promise<Position> {
      let position = await shown();
      for (let made = 0; made < moves && position.status === "playing"; made++) {
        for (const name of choose(position).split("-")) await cell(page, name).click();
        position = await shown(position.moves.length + 1);
      }
      return position;
    },

    /** Sends the chosen moves past the page, which takes far less time. */
    async skip(choose: (position: Position) => string, until: (position: Position) => boolean) {
      let position = await turn();
      while (position.status === "playing" && !until(position)) {
        const ply = position.moves.length;
        const move = { move: choose(position), ply };
        await arena.api(`/games/${seat.id}/moves`, move, seat.seat_token);
        position = await turn(ply + 1);
      }
      return shown();
    },
  };
}
