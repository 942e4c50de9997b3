import type { Page } from "@playwright/test";

import { expect, test, visit } from "../support/fixtures.ts";
import { viewer } from "../support/viewer.ts";

test.use({ flags: ["--games", "tictactoe", "--top-level", "1"] });

function form(page: Page) {
  return {
    editor: page.locator(".code-editor .cm-content"),
    source: page.locator("#source"),
    language: page.getByLabel("Language"),
    name: page.getByLabel("Name", { exact: true }),
    upload: page.getByLabel("Upload a file"),
    save: viewer(page).button("Save"),
    notice: page.getByRole("region", { name: "Status" }),
  };
}

async function openEditor(page: Page): Promise<void> {
  await visit(page, "/agents/new");
  await page.getByRole("button", { name: /^Program/ }).click();
  await expect(form(page).editor).toContainText("choose_move");
}

async function write(page: Page, text: string): Promise<void> {
  await form(page).editor.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
  await expect(form(page).source).toHaveValue(text);
}

async function submit(page: Page, name: string): Promise<void> {
  await form(page).name.fill(name);
  await form(page).save.click();
  await expect(page.getByRole("heading", { name, exact: true })).toBeVisible();
}

test("the starter, edited, goes from the editor to the ladder", async ({ page }) => {
  const { editor, notice } = form(page);
  await openEditor(page);
  await editor.press("ControlOrMeta+End");
  // A check game that is over in a blink could not be seen under way.
  await page.keyboard.insertText("\nimport time\ntime.sleep(1.5)\n");
  await submit(page, "Sleeper");
  await expect(notice).toContainText("A check game is under way");
  await expect(notice).toBeHidden();

  await page.getByRole("link", { name: "Outflank" }).click();
  const row = page.getByRole("row", { name: "Sleeper" });
  await expect(row).toContainText("runs here");
  await expect(row.locator(".cost")).toHaveText(/\d ms\s*\d+ [KM]B/);
});

test("a compiler error names its line, and the fix is a new version", async ({ page }) => {
  const { language, source, editor, notice, save } = form(page);
  const bot = (move: string) => `#include "outflank.hpp"
using Texts = std::vector<std::string>;
std::string choose_move(const Texts& board, const Texts& legal_moves) {
    return ${move};
}
`;
  await openEditor(page);
  await language.selectOption("cpp");
  await expect(editor).toContainText("#include");
  await write(page, bot("legal_mvoes[0]"));
  await submit(page, "Typo");
  await expect(notice).toContainText(/bot\.cpp:4:\d+: error: .legal_mvoes/);

  await page.getByRole("link", { name: "Edit the source" }).click();
  await expect(editor).toContainText("legal_mvoes");
  await expect(page.getByText(/bot\.cpp:4:/)).toBeVisible();
  await write(page, bot("legal_moves[0]"));
  await save.click();
  await expect(notice).toContainText("Compiling…");
  await expect(notice).toBeHidden({ timeout: 60_000 });
  await expect(page.locator(".tags")).toContainText("Version 2");

  await page.locator(".tags").getByRole("link", { name: "Manage" }).click();
  await expect(source).toHaveValue(bot("legal_moves[0]"));
  await page.getByRole("link", { name: "Version 1" }).click();
  await expect(source).toHaveValue(bot("legal_mvoes[0]"));
  await expect(editor).toContainText("legal_mvoes");
});

test("a crash opens on the failed move, with its log for the owner alone", async ({
  page,
  stranger,
}) => {
  await openEditor(page);
  await write(
    page,
    `def choose_move(board, legal_moves):
    print("my private plan")
    return legal_moves[0 if len(legal_moves) > 7 else 99]
`,
  );
  await submit(page, "Fragile");
  await expect(form(page).notice).toContainText("The check failed with crash");
  await page.getByRole("link", { name: "See the move" }).click();

  const note = (on: Page) => on.getByRole("region", { name: "The agent's move" });
  await expect(note(page).getByRole("heading")).toHaveText("2. Fragile failed");
  await expect(note(page)).toContainText(/\d ms · \d+ KB/);
  await expect(note(page)).toContainText(/my private plan.*bot\.py", line 3.*IndexError/s);

  await visit(stranger, page.url());
  await expect(note(stranger)).toContainText("Only its owner can read");
  await expect(stranger.locator("body")).not.toContainText(/my private plan|IndexError/);
});

test("a file plays as an editor saved it, and one too large is refused", async ({ page }) => {
  const { upload, source, language, editor } = form(page);
  const file = (text: string) => ({ name: "bot.py", mimeType: "", buffer: Buffer.from(text) });
  const text = "# 总是选最后一步\ndef choose_move(board, legal_moves):\n    return legal_moves[-1]\n";
  await openEditor(page);
  await language.selectOption("c");
  await expect(editor).toContainText("#include");

  await upload.setInputFiles(file("#".repeat(256 * 1024 + 1)));
  await expect(editor).toHaveAccessibleDescription("That file is larger than 256 KB.");
  await expect(editor).toContainText("#include");

  await upload.setInputFiles(file(`\uFEFF${text.replaceAll("\n", "\r\n")}`));
  await expect(source).toHaveValue(text);
  await expect(language).toHaveValue("python");
  await expect(editor).toHaveAttribute("aria-invalid", "false");
  await viewer(page).button("Test").click();
  await expect(page.getByRole("heading", { name: "Test passed: it plays c3" })).toBeVisible();
});

test("a draft survives a reload, and Esc leaves the editor before it opens the menu", async ({
  page,
}) => {
  const { editor, source, language, name } = form(page);
  await openEditor(page);
  await language.selectOption("c");
  await expect(editor).toContainText("#include");
  await page.getByLabel("Starter").selectOption("stays_running");
  await expect(source).toHaveValue(/int main/);
  await write(page, "// half an idea");
  await name.fill("Unfinished");
  await visit(page);
  await expect(editor).toHaveText("// half an idea");
  await expect(language).toHaveValue("c");
  await expect(page.getByLabel("Starter")).toHaveValue("stays_running");
  await expect(name).toHaveValue("Unfinished");
  await expect(viewer(page).button("Replace with the starter")).toBeVisible();
  await expect(source).toHaveValue("// half an idea");

  const menu = page.getByRole("dialog", { name: "Menu" });
  await editor.press("Escape");
  await expect(editor).not.toBeFocused();
  await expect(menu).toBeHidden();
  await page.keyboard.press("Escape");
  await expect(menu).toBeVisible();
});

test("the editor's files load only where it is shown", async ({ page }) => {
  const loaded: string[] = [];
  page.on("request", (request) => {
    if (/editor\.js|codemirror|lezer/.test(request.url())) loaded.push(request.url());
  });
  for (const address of ["/", "/rules/tictactoe", "/agents/random", "/agents/new"]) {
    await visit(page, address);
  }
  expect(loaded).toEqual([]);
  await page.getByRole("button", { name: /^Program/ }).click();
  await expect(form(page).editor).toBeVisible();
  expect(loaded).not.toEqual([]);
});
