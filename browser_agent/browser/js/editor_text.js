// The whole text of an editor that does not draw it all. Libraries that can be asked for it are in editor_api.js.

import { valueOf } from "./controls.js";
import { allRoots, closest, focusedElement, holds, queryAll, styleOf } from "./dom.js";
import { editableText } from "./editable_text.js";
import { editorAround, EDITORS, isEditor, libraryOf, ownerOf, partOf, wholeTexts } from "./editors.js";
import { byId, idOf } from "./ids.js";
import { replacementFor } from "./replaced.js";
import { nextFrame } from "./scroll.js";
import { isShown } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Id } from "./ids.js" */

/** @typedef {{ id: Id, library: string, drawn: string }} Editor `library` is "" for one that is only known to leave lines out. */

const KEY_CODES = { a: 65, u: 85, PageDown: 34, Home: 36, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };
const LINES_APART = 1.5;

/** @param {Element} editor */
const scrollerOf = (editor) =>
  closest(editor, (e) => /auto|scroll/.test(styleOf(e).overflowY) && e.scrollHeight > e.clientHeight) ?? document.documentElement;

/** @param {Element} editor */
const linesIn = (editor) => [...editor.children].filter((line) => line.textContent || line.querySelector("br"));

// It is taller than the view that scrolls it, and keeps room for lines that it has not drawn.
/** @param {PageElement} element */
function leavesLinesOut(element) {
  if (!element.isContentEditable || element.parentElement?.isContentEditable || editorAround(element)) return false;
  const drawn = linesIn(element).map((line) => line.getBoundingClientRect());
  const unused = element.scrollHeight - (Math.max(...drawn.map(({ bottom }) => bottom)) - Math.min(...drawn.map(({ top }) => top)));
  const { clientHeight } = scrollerOf(element);
  return drawn.length > 1 && element.scrollHeight - unused > clientHeight / 2 && unused > Math.min(clientHeight / 2, 4 * drawn[0].height);
}

// Those whose text is part of the element's, or with no element, of the page's.
/** @type {(id: Id | null) => Editor[]} */
export function editorsIn(id) {
  const given = id === null ? document.documentElement : ownerOf(byId(id));
  const element = given.localName === "textarea" ? (replacementFor(given) ?? given) : given;
  const around = editorAround(element);
  const candidates =
    around && holds(element, partOf(around, "sheet")) ? [around] : [element, ...queryAll(`${EDITORS}, [contenteditable]`, allRoots(element))];
  const editors = candidates.filter((each) => (isEditor(each) || leavesLinesOut(each)) && isShown(each));
  /** @param {PageElement} editor */
  const isAllThere = (editor) => holds(editor, element) || editor.innerText?.trim() === /** @type {PageElement} */ (element).innerText?.trim();
  return editors.map((editor) => ({
    id: idOf(editor),
    library: libraryOf(editor)?.name ?? "",
    drawn: id === null || isAllThere(editor) ? "" : (/** @type {PageElement} */ (editor).innerText ?? "").trim(),
  }));
}

/** @type {(id: Id, text: string | null) => void} */
export function keepWholeText(id, text) {
  wholeTexts.set(byId(id), text ?? `${valueOf(byId(id))}\n(Only these lines of the editor could be read.)`);
}

/** @type {(input: Element, key: keyof typeof KEY_CODES, held?: { command?: boolean, shiftKey?: boolean }) => void} */
function strike(input, key, { command = false, shiftKey = false } = {}) {
  const isMac = navigator.userAgent.includes("Macintosh");
  const init = { key, keyCode: KEY_CODES[key], shiftKey, ctrlKey: command && !isMac, metaKey: command && isMac };
  input.dispatchEvent(new KeyboardEvent("keydown", { ...init, bubbles: true, cancelable: true }));
}

/** @param {Element} input */
function copiedFrom(input) {
  const clipboardData = new DataTransfer();
  input.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true }));
  // With nothing selected Monaco copies the caret's line, which after "select all" means that it is empty.
  return clipboardData.getData("vscode-editor-data").includes('"isFromEmptySelection":true') ? "" : clipboardData.getData("text/plain");
}

// A bundled Monaco leaves no handle on its editors, so it is made to copy. Its "undo cursor" puts the caret back.
/** @type {(id: Id) => string | null} */
export function copyAll(id) {
  const [input, focused] = [partOf(byId(id), "input"), focusedElement()];
  if (!input) return null;
  // What has the focus is not told of its absence, or a menu would close.
  const hush = new AbortController();
  /** @param {Event} event */
  const keepQuiet = (event) => void (focused !== input && event.composedPath()[0] === focused && event.stopImmediatePropagation());
  for (const type of ["blur", "focusout", "focus", "focusin"]) addEventListener(type, keepQuiet, { capture: true, signal: hush.signal });
  input.focus({ preventScroll: true });
  const hasFocus = focusedElement() === input;
  const selected = copiedFrom(input);
  strike(input, "a", { command: true });
  const text = copiedFrom(input);
  if (text !== selected) strike(input, "u", { command: true });
  if (focused instanceof HTMLElement && focused !== input) focused.focus({ preventScroll: true });
  hush.abort();
  return hasFocus ? text.replaceAll("\r\n", "\n") : null;
}

// Monaco's caret goes down by drawn lines, of which a wrapped one has several.
/** @type {(id: Id, line: number) => void} */
export function walkToLine(id, line) {
  const input = partOf(byId(id), "input");
  if (!input) return;
  input.focus({ preventScroll: true });
  const drawnAtOnce = partOf(byId(id), "sheet")?.childElementCount || Infinity;
  // The first is for Windows and Linux, the second for a Mac.
  strike(input, "Home", { command: true });
  strike(input, "ArrowUp", { command: true });
  for (let left = line, before = -1, passed = ""; left > 0 && passed.length > before; left = line - (passed.split("\n").length - 1)) {
    const pages = Math.floor(left / drawnAtOnce);
    for (let step = 0; step < (pages || left); step++) strike(input, pages ? "PageDown" : "ArrowDown", { shiftKey: true });
    [before, passed] = [passed.length, copiedFrom(input)];
  }
  if (line) strike(input, "ArrowRight");
}

// Scrolls from top to bottom and back. Null if the lines that came by do not join up.
/** @type {(id: Id) => Promise<string | null>} */
export async function readByScrolling(id) {
  const editor = byId(id);
  const scroller = scrollerOf(editor);
  const start = scroller.scrollTop;
  /** @type {Map<number, { text: string, height: number }>} */
  const lines = new Map();
  for (let top = 0, reached = -1; ; top = reached + Math.max(1, scroller.clientHeight * 0.8)) {
    scroller.scrollTo({ top, behavior: "instant" });
    await nextFrame();
    const origin = editor.getBoundingClientRect().top - editor.scrollTop;
    for (const line of linesIn(editor)) {
      const rect = line.getBoundingClientRect();
      lines.set(Math.round(rect.top - origin), { text: editableText(line), height: rect.height });
    }
    if (scroller.scrollTop === reached) break;
    reached = scroller.scrollTop;
  }
  scroller.scrollTo({ top: start, behavior: "instant" });
  await nextFrame();
  const ordered = [...lines].sort(([a], [b]) => a - b);
  const joinsUp = ordered.slice(1).every(([top], index) => {
    const [previous, { height }] = ordered[index];
    return top - previous >= height - 2 && top - previous <= height * (1 + LINES_APART);
  });
  return joinsUp ? ordered.map(([, { text }]) => text).join("\n") : null;
}

/** @type {(id: Id, share: number) => void} */
export function scrollToShare(id, share) {
  const editor = byId(id);
  const scroller = scrollerOf(editor);
  const top = editor.getBoundingClientRect().top - editor.scrollTop + editor.scrollHeight * share;
  const frame = scroller === document.documentElement ? 0 : scroller.getBoundingClientRect().top;
  scroller.scrollBy({ top: top - frame - scroller.clientHeight / 2, behavior: "instant" });
}

/** @type {(id: Id) => boolean} */
export function focusEditor(id) {
  (partOf(byId(id), "input") ?? /** @type {HTMLElement} */ (byId(id))).focus({ preventScroll: true });
  return holds(byId(id), focusedElement());
}
