// The rules again, written apart from the arena's, to check the page and to steer a game.

export type Colour = "black" | "white";
/** The discs on the board, by square. */
export type Board = ReadonlyMap<string, Colour>;

const square = (x: number, y: number) => `${String.fromCharCode(97 + x)}${y + 1}`;
const PLACES = Array.from({ length: 64 }, (_, n) => [n % 8, n >> 3] as const);
const STEPS = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => [dx, dy] as const));

export const other = (colour: Colour): Colour => (colour === "black" ? "white" : "black");

/** Each legal move, in reading order, with the board after it. */
export function moves(board: Board, mover: Colour): Map<string, Board> {
  const found = new Map<string, Board>();
  for (const [x, y] of PLACES.filter((place) => !board.has(square(...place)))) {
    const flipped = STEPS.flatMap(([dx, dy]) => {
      const line: string[] = [];
      const next = () => square(x + dx * (line.length + 1), y + dy * (line.length + 1));
      while (board.get(next()) === other(mover)) line.push(next());
      return board.get(next()) === mover ? line : [];
    });
    if (flipped.length > 0) {
      const changed = [square(x, y), ...flipped].map((at) => [at, mover] as const);
      found.set(square(x, y), new Map([...board, ...changed]));
    }
  }
  return found;
}

export function count(board: Board, colour: Colour): number {
  return [...board.values()].filter((disc) => disc === colour).length;
}

/** The move that leaves the opponent the fewest replies, or else the most. */
export function steer(board: Board, mover: Colour, replies: "fewest" | "most"): string {
  const sign = replies === "fewest" ? 1 : -1;
  const [best] = [...moves(board, mover)]
    .map(([move, after]) => ({ move, cost: sign * moves(after, other(mover)).size }))
    .sort((a, b) => a.cost - b.cost);
  if (!best) throw new Error(`${mover} has no move.`);
  return best.move;
}
