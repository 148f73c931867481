// Code editors, which draw their own text, and of that only the lines in view.

import { closest } from "./dom.js";
import { overlaps } from "./geometry.js";
import { rules } from "./rules.js";

/**
 * @typedef {object} Library Selectors for the parts of its editors.
 * @property {string} name
 * @property {string} root
 * @property {string} sheet What holds the lines.
 * @property {string} line
 * @property {string} input What takes the keys.
 * @property {string} margins Line numbers and the like.
 */

/** @type {Library[]} */
const LIBRARIES = [
  { name: "codemirror6", root: ".cm-editor", sheet: ".cm-content", line: ".cm-line", input: ".cm-content", margins: ".cm-gutters, .cm-announced" },
  {
    name: "codemirror5",
    root: ".CodeMirror",
    sheet: ".CodeMirror-code",
    line: ".CodeMirror-line",
    input: ".CodeMirror > div > textarea[autocorrect], .CodeMirror-code[contenteditable]",
    margins: ".CodeMirror-gutters, .CodeMirror-measure",
  },
  {
    name: "monaco",
    root: ".monaco-editor",
    sheet: ".view-lines",
    line: ".view-line",
    input: ".native-edit-context, textarea.inputarea",
    margins: ".margin, .minimap, .sticky-widget, .decorationsOverviewRuler, .ime-text-area",
  },
  { name: "ace", root: ".ace_editor:not(.ace_autocomplete)", sheet: ".ace_text-layer", line: ".ace_line", input: ".ace_text-input", margins: ".ace_gutter" },
];
/** @type {(...parts: (keyof Library)[]) => string} */
const anyOf = (...parts) => LIBRARIES.flatMap((library) => parts.map((part) => library[part])).join(",");
export const EDITORS = anyOf("root");
const INPUTS = anyOf("input");
const WORKINGS = anyOf("sheet", "input", "margins");

/** @type {(element: Element) => Library | undefined} */
export const libraryOf = (element) => LIBRARIES.find(({ root, sheet }) => element.matches(root) && element.querySelector(sheet));

/** @param {Element} element */
export const isEditor = (element) => rules.reads_what_fields_hold && element.matches(EDITORS) && libraryOf(element) !== undefined;

/** @param {Element} element */
export const editorAround = (element) => closest(element, isEditor);

// The editor, for the element that takes its keys. Any other element stands for itself.
/** @type {(element: Element) => Element} */
export const ownerOf = (element) => (element.matches(INPUTS) && editorAround(element)) || element;

/** @param {Element} element */
export const isEditorsWorkings = (element) => element.matches(WORKINGS) && editorAround(element) !== null;

/** @type {(editor: Element, part: "sheet" | "input") => HTMLElement | null} */
export const partOf = (editor, part) => editor.querySelector(libraryOf(editor)?.[part] ?? ":not(*)");

// From the top. Monaco keeps them in any order.
/** @type {(editor: Element, clip: DOMRect) => { element: Element, text: string }[]} */
export function drawnLines(editor, clip) {
  const lines = [...(partOf(editor, "sheet")?.querySelectorAll(libraryOf(editor)?.line ?? "") ?? [])];
  return lines
    .map((element) => ({ element, rect: element.getBoundingClientRect() }))
    .filter(({ rect }) => overlaps(rect, clip))
    .sort((a, b) => a.rect.top - b.rect.top)
    .map(({ element }) => ({ element, text: (element.textContent ?? "").replaceAll("\u00a0", " ").replaceAll("\u200b", "") }));
}

// Python fetches these just before it reads or searches the page.
/** @type {WeakMap<Element, string>} */
export const wholeTexts = new WeakMap();
