import { type Position, cell, sitDown, strokes } from "../support/boards.ts";
import { expect, test } from "../support/fixtures.ts";
import { viewer } from "../support/viewer.ts";

const only = (games: string) => ["--games", games, "--top-level", "1"];
const firstLegal = ({ legal_moves }: Position) => legal_moves[0];
const RESULTS = { first: "You win", second: "Engine level 1 wins", none: "Draw" };

/** Every cell on a straight line such as `a1-c3`. */
function cellsOn(line: string): string[] {
  const [from = "", to = ""] = line.split("-");
  const [x, y] = [from.charCodeAt(0), Number(from.slice(1))];
  const [dx, dy] = [to.charCodeAt(0) - x, Number(to.slice(1)) - y];
  return Array.from(
    { length: Math.max(Math.abs(dx), Math.abs(dy)) + 1 },
    (_, n) => `${String.fromCharCode(x + n * Math.sign(dx))}${y + n * Math.sign(dy)}`,
  );
}

const movesOfSecond = ({ moves }: Position) => moves.filter((_, ply) => ply % 2);

test.describe("TicTacToe", () => {
  test.use({ flags: only("tictactoe") });

  test("is played to its end, and a win has its line", async ({ page, arena }) => {
    const seat = await sitDown(page, arena, "tictactoe");
    const end = await seat.click(firstLegal);
    await expect(viewer(page).status).toContainText(RESULTS[end.winner ?? "none"]);
    await expect(viewer(page).scores).toHaveText(end.scores.map(String));
    await expect(cell(page, "a1")).toHaveAccessibleName("a1, x");
    const line = (await strokes(page, "won")).flatMap(cellsOn);
    expect(line).toHaveLength(3 * Math.max(...end.scores));
    expect(end.moves).toEqual(expect.arrayContaining(line));
  });
});

test.describe("Trap Gomoku", () => {
  test.use({ flags: only("trap-gomoku") });

  test("traps swallow stones, and the winning line is drawn", async ({ page, arena }) => {
    const seat = await sitDown(page, arena, "trap-gomoku");
    const intoTrap = ({ options }: Position) => options.traps?.[0] ?? "";
    const end = await seat.click(intoTrap);
    const traps = page.locator(".board .trap");
    const drawn = await traps.evaluateAll((all) => all.map(({ id }) => id.replace("square-", "")));
    expect(drawn.sort()).toEqual(end.options.traps?.sort());
    await expect(cell(page, intoTrap(end))).toHaveAccessibleName(/, trap$/);
    await expect(page.locator(".board .black")).toHaveCount(0);

    await expect(viewer(page).status).toContainText(RESULTS.second);
    await expect(viewer(page).scores).toHaveText(["0", "5"]);
    const line = (await strokes(page, "won")).flatMap(cellsOn);
    expect(line.length).toBeGreaterThanOrEqual(5);
    expect(movesOfSecond(end)).toEqual(expect.arrayContaining(line));
  });

  test("a row of two digits can be typed", async ({ page, arena }) => {
    const seat = await sitDown(page, arena, "trap-gomoku");
    const board = page.getByRole("grid");
    for (const name of ["a1", "o15", "c10", "h12"]) {
      await board.pressSequentially(name);
      await expect(board).toHaveAttribute("aria-activedescendant", `square-${name}`);
    }
    await board.press("Enter");
    expect((await seat.shown(1)).moves[0]).toBe("h12");
  });
});

test.describe("XGame", () => {
  test.use({ flags: only("xgame") });

  test("is played to a full board, with each pattern drawn", async ({ page, arena }) => {
    const seat = await sitDown(page, arena, "xgame");
    await seat.click(firstLegal, 1);
    await seat.skip(firstLegal, ({ moves }) => moves.length === 98);
    const end = await seat.click(firstLegal);
    await expect(viewer(page).status).toContainText(RESULTS[end.winner ?? "none"]);
    await expect(viewer(page).scores).toHaveText(end.scores.map(String));

    const [black, white] = [await strokes(page, "first"), await strokes(page, "second")];
    expect([black.length / 2, white.length / 2]).toEqual(end.scores);
    expect(black.length + white.length).toBeGreaterThan(0);
    expect(movesOfSecond(end)).toEqual(expect.arrayContaining(white.flatMap(cellsOn)));
  });
});

test.describe("Tessella", () => {
  test.use({ flags: only("tessella") });

  test("is played to its end, with the line of a capture", async ({ page, arena }) => {
    const seat = await sitDown(page, arena, "tessella");
    // A piece that only went to and fro might never be caught.
    const wander = ({ legal_moves, moves }: Position) =>
      legal_moves[moves.length % legal_moves.length] ?? "";
    await seat.click(wander, 1);
    const captured = await seat.skip(wander, ({ scores }) => scores[1] === 1);
    const shot = captured.moves.at(-1) ?? "";
    expect(await strokes(page, "shot")).toEqual([shot]);
    expect(await strokes(page, "support")).toEqual([expect.stringContaining(shot.slice(0, 2))]);

    await seat.skip(wander, ({ scores, moves }) => scores.includes(3) || moves.length === 198);
    const end = await seat.click(wander);
    await expect(viewer(page).status).toContainText(RESULTS[end.winner ?? "none"]);
    await expect(viewer(page).scores).toHaveText(end.scores.map(String));
  });

  test("a piece is picked and put back by mouse, and moved by keyboard", async ({
    page,
    arena,
  }) => {
    const seat = await sitDown(page, arena, "tessella");
    const { legal } = viewer(page);
    await cell(page, "e1").click();
    await expect(legal).toHaveCount(0);
    await cell(page, "e9").click();
    await expect(cell(page, "e9")).toHaveAccessibleName("e9, black, selected");
    await expect(legal).toHaveAccessibleName("e8, legal move");
    await cell(page, "e9").click();
    await expect(legal).toHaveCount(0);

    const board = page.getByRole("grid");
    await board.pressSequentially("c7");
    for (const key of ["Enter", "ArrowUp", "Enter"]) await board.press(key);
    expect((await seat.shown(1)).moves[0]).toBe("c7-c6");
    await expect(cell(page, "c7")).toHaveAccessibleName("c7, empty");
  });
});

test.describe("on a phone", () => {
  test.use({
    flags: only("othello,trap-gomoku,tessella"),
    viewport: { width: 360, height: 740 },
    hasTouch: true,
    isMobile: true,
  });

  test("a small cell takes a second tap, and Othello's only one", async ({ page, arena }) => {
    const gomoku = await sitDown(page, arena, "trap-gomoku");
    for (const name of ["g7", "h8"]) {
      await cell(page, name).tap();
      await expect(page.getByText(`Tap ${name} again to play it`)).toBeInViewport({ ratio: 1 });
    }
    await expect(viewer(page).slider).toHaveValue("0");
    await cell(page, "h8").tap();
    expect((await gomoku.shown(1)).moves[0]).toBe("h8");
    await expect(page.getByText("again to play it")).toBeHidden();

    const tessella = await sitDown(page, arena, "tessella");
    for (const name of ["e9", "e8"]) await cell(page, name).tap();
    await expect(page.getByText("Tap e8 again to play it")).toBeVisible();
    await cell(page, "e8").tap();
    expect((await tessella.shown(1)).moves[0]).toBe("e9-e8");

    const othello = await sitDown(page, arena, "othello");
    await cell(page, "d3").tap();
    expect((await othello.shown(1)).moves[0]).toBe("d3");
  });
});
