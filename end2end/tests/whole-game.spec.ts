import type { Page } from "@playwright/test";

import { expect, test, visit } from "../support/fixtures.ts";
import { type Game, transcript } from "../support/games.ts";
import { type Colour, count, moves, steer } from "../support/othello.ts";
import { gameId, readBoard, viewer } from "../support/viewer.ts";

type Replies = Parameters<typeof steer>[2];
type Mover = (page: Page, square: string) => Promise<void>;

const click: Mover = (page, square) => page.locator(`#square-${square}`).click();

const type: Mover = async (page, square) => {
  await page.keyboard.type(square);
  await page.keyboard.press("Enter");
};

async function tabTo(page: Page, name: RegExp): Promise<void> {
  await expect(async () => {
    await page.keyboard.press("Tab");
    await expect(page.locator(":focus")).toHaveAccessibleName(name, { timeout: 50 });
  }).toPass({ intervals: [0], timeout: 20_000 });
}

/** Plays to the end, checking the marks and the counts at every turn. */
async function playOut(page: Page, colour: Colour, replies: Replies, move: Mover): Promise<void> {
  const { status, scores } = viewer(page);
  const headline = status.locator("strong");
  const hurry = async () => {
    await page.clock.fastForward(600);
    return headline.textContent();
  };
  for (;;) {
    await expect.poll(hurry, { intervals: [10] }).toMatch(/^Your move$|win|^Draw$/);
    const { board, marked } = await readBoard(page);
    expect(marked).toEqual([...moves(board, colour).keys()]);
    await expect(scores).toHaveText([`${count(board, "black")}`, `${count(board, "white")}`]);
    if (marked.length === 0) return;
    await move(page, steer(board, colour, replies));
  }
}

/** Everything that the status line says from now on, as it says it. */
async function listen(page: Page): Promise<Set<string>> {
  const said = new Set<string>();
  await page.exposeFunction("hear", (text: string) => said.add(text));
  await page.evaluate(() => {
    const { hear } = window as unknown as { hear: (text: string) => void };
    const report = () =>
      hear(document.querySelector("[role=status] > strong + span")?.textContent ?? "");
    new MutationObserver(report).observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
    });
  });
  return said;
}

// The agents' dice are secret, so no list of moves is sure to bring a pass. The visitor steers for
// one, which works in most games, and plays again until the record has it.
for (const { passer, opponent, replies, parity, notice } of [
  {
    passer: "the agent",
    opponent: "random",
    replies: "fewest",
    parity: 1,
    notice: "White has no legal move and passes.",
  },
  {
    passer: "the visitor",
    opponent: "engine-3",
    replies: "most",
    parity: 0,
    notice: "You have no legal move, so you pass.",
  },
] as const) {
  test(`a whole game in which ${passer} must pass`, async ({ page, arena }) => {
    await page.clock.install();
    let game: Game;
    await visit(page, `/agents/${opponent}`);
    const said = await listen(page);
    do {
      await page.getByRole("button", { name: "Play as Black" }).click();
      await expect(viewer(page).legal).toHaveCount(4);
      await playOut(page, "black", replies, click);
      game = await arena.api<Game>(`/games/${gameId(page)}`);
      expect(game.status).toBe("finished");
      await expect(viewer(page).history).toHaveText(transcript(game.moves));
      await expect(viewer(page).scores).toHaveText(game.scores.map(String));
      const results = { first: /^You win/, second: /^[\w ]+ wins/, draw: /^Draw/ };
      await expect(viewer(page).status).toHaveText(results[game.winner ?? "draw"]);
      await page.locator(".player a[href]").click();
    } while (!game.moves.some((move, ply) => move === "pass" && ply % 2 === parity));
    expect(said).toContain(notice);
  });
}

test("a whole game by keyboard alone", async ({ page, arena }) => {
  const { square, status } = viewer(page);
  await page.clock.install();
  await visit(page, "/");
  await tabTo(page, /^Play level 1/);
  await page.keyboard.press("Enter");
  await expect(status).toContainText("Your move");

  await tabTo(page, /^Othello board/);
  for (const key of ["ArrowLeft", "Space"]) await page.keyboard.press(key);
  await expect(square("c4")).toHaveAccessibleName("c4, black");
  await playOut(page, "black", "fewest", type);
  expect(await arena.api<Game>(`/games/${gameId(page)}`)).toMatchObject({ status: "finished" });

  await tabTo(page, /^Rematch as White/);
  await page.keyboard.press("Enter");
  await expect(status).toContainText("Your move");
});
