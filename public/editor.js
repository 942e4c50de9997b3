// A code editor that stands in for a textarea. The build adds the modules imported here; if it could
// not, importing this one fails and the textarea stays as it is.

import * as commands from "./codemirror-commands.js";
import * as syntax from "./codemirror-language.js";
import { c, cpp, java } from "./codemirror-legacy-modes-clike.js";
import { javascript } from "./codemirror-legacy-modes-javascript.js";
import { python } from "./codemirror-legacy-modes-python.js";
import { rust } from "./codemirror-legacy-modes-rust.js";
import { Compartment, countColumn } from "./codemirror-state.js";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "./codemirror-view.js";
import { classHighlighter } from "./lezer-highlight.js";

const INDENT = 4;
const LANGUAGES = new Map(
  Object.entries({ python, c, cpp, java, javascript, rust }).map(([name, mode]) => [
    name,
    syntax.StreamLanguage.define(mode),
  ]),
);

/** @type {WeakMap<HTMLTextAreaElement, Editor>} */
const editors = new WeakMap();

/**
 * Shows an editor in place of `textarea`, until that leaves the page. Each edit is written to the
 * textarea, which then fires `input`. Call again after changing its value or the language.
 *
 * @param {HTMLTextAreaElement} textarea
 * @param {"python" | "c" | "cpp" | "java" | "javascript" | "rust"} language
 * @param {string} nonce The page's style nonce.
 * @returns {Promise<void>}
 */
export async function edit(textarea, language, nonce) {
  if (!LANGUAGES.has(language)) throw new Error(`The editor has no language "${language}".`);
  // The reader may have left the page while this module was loading.
  if (!textarea.isConnected) return;
  if (!editors.has(textarea)) editors.set(textarea, new Editor(textarea, nonce));
  editors.get(textarea).takeOver(language);
}

class Editor {
  #textarea;
  #view;
  #box = document.createElement("div");
  #exit = document.createElement("small");
  #language = new Compartment();
  #observer = new MutationObserver((changes) => this.#follow(changes));
  #listeners = new AbortController();

  constructor(textarea, nonce) {
    this.#textarea = textarea;
    const focused = document.activeElement === textarea;
    this.#box.className = "code-editor";
    textarea.after(this.#box);
    this.#view = new EditorView({
      parent: this.#box,
      doc: textarea.value,
      selection: { anchor: focused ? textarea.selectionStart : 0 },
      extensions: [
        EditorView.cspNonce.of(nonce),
        EditorView.contentAttributes.of(() => accessibleAttributes(textarea)),
        EditorView.updateListener.of((update) => update.docChanged && this.#writeBack()),
        this.#language.of([]),
        lineNumbers(),
        highlightSpecialChars(),
        commands.history(),
        syntax.syntaxHighlighting(classHighlighter),
        syntax.bracketMatching(),
        syntax.indentUnit.of(" ".repeat(INDENT)),
        syntax.indentOnInput(),
        keymap.of([
          // A key that is handled has its default prevented, which keeps the site's menu shut.
          { key: "Escape", run: () => this.#leave() },
          { key: "Tab", run: indent, shift: commands.indentLess },
          ...commands.defaultKeymap,
          ...commands.historyKeymap,
        ]),
      ],
    });
    this.#exit.textContent = "Tab indents. Esc leaves the editor.";
    this.#exit.tabIndex = -1;
    this.#exit.addEventListener("blur", () => (this.#view.contentDOM.tabIndex = 0));
    this.#box.append(this.#exit);

    for (const label of textarea.labels) {
      label.addEventListener("click", () => this.#view.focus(), { signal: this.#listeners.signal });
    }
    this.#observer.observe(document.body, { childList: true, subtree: true });
    this.#observer.observe(textarea, { attributeFilter: ["aria-describedby", "aria-invalid"] });
    textarea.hidden = true;
    if (focused) this.#view.focus();
  }

  takeOver(language) {
    const view = this.#view;
    if (view.state.doc.toString() !== this.#textarea.value) {
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert: this.#textarea.value },
        selection: { anchor: 0 },
        scrollIntoView: view.hasFocus,
        // One undo brings back what an upload or a starter replaced.
        annotations: commands.isolateHistory.of("full"),
      });
      view.scrollDOM.scrollTo(0, 0);
    }
    if (this.#box.dataset.language !== language) {
      this.#box.dataset.language = language;
      view.dispatch({ effects: this.#language.reconfigure(LANGUAGES.get(language)) });
    }
  }

  #writeBack() {
    const text = this.#view.state.doc.toString();
    if (text === this.#textarea.value) return;
    this.#textarea.value = text;
    this.#textarea.dispatchEvent(new Event("input", { bubbles: true }));
  }

  #leave() {
    // Shift+Tab must pass over the editor, or nothing before it could be reached.
    this.#view.contentDOM.tabIndex = -1;
    this.#exit.focus();
    return true;
  }

  #follow(changes) {
    if (!this.#textarea.isConnected) this.#destroy();
    // Any update makes the view ask for its attributes again.
    else if (changes.some((change) => change.type === "attributes")) this.#view.dispatch({});
  }

  #destroy() {
    this.#observer.disconnect();
    this.#listeners.abort();
    this.#view.destroy();
    this.#box.remove();
    this.#textarea.hidden = false;
    editors.delete(this.#textarea);
  }
}

function accessibleAttributes(textarea) {
  const attributes = { tabindex: "0" };
  if (textarea.labels.length > 0) attributes["aria-label"] = textarea.labels[0].textContent.trim();
  for (const name of ["aria-label", "aria-labelledby", "aria-describedby", "aria-invalid"]) {
    if (textarea.hasAttribute(name)) attributes[name] = textarea.getAttribute(name);
  }
  return attributes;
}

/** Indents the selected lines, or types spaces up to the next stop. */
function indent(view) {
  const { empty, head } = view.state.selection.main;
  if (!empty) return commands.indentMore(view);
  const line = view.state.doc.lineAt(head);
  const column = countColumn(line.text, view.state.tabSize, head - line.from);
  const spaces = view.state.replaceSelection(" ".repeat(INDENT - (column % INDENT)));
  view.dispatch(spaces, { scrollIntoView: true, userEvent: "input" });
  return true;
}
