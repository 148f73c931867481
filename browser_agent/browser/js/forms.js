// Filling in fields so that the page's own scripts notice.

import { unfold } from "./beyond.js";
import { faceOf, isDrawnField, isField, isSelect, maskedFields, PASSWORD_MASK, takesText, valueOf } from "./controls.js";
import { allRoots, closest, focusedElement, holds, queryAll, rootOf, styleOf } from "./dom.js";
import { editorAround, ownerOf } from "./editors.js";
import { byId, idOf } from "./ids.js";
import { descriptionOf, NAME_LIMIT, nameOf } from "./names.js";
import { replacementFor } from "./replaced.js";
import { rules } from "./rules.js";
import { isRendered, isShown } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Id } from "./ids.js" */
/** @import { Description } from "./names.js" */

/** @typedef {Description & { editor: Description | null, isDrawn: boolean }} FoundField `editor` is what to click to type into it instead. */
/**
 * @typedef {object} Comparison
 * @property {boolean} exact
 * @property {boolean} reformatted
 * @property {boolean} isCompleted It holds the words and more, or the same number.
 * @property {boolean} isCutShort The field takes less than was written.
 * @property {boolean} focusMoved
 * @property {string} shown Masked, for a secret.
 * @property {number} maxLength -1 for none.
 * @property {string | null} range What a slider takes, in words.
 */
/**
 * An <input>, a <textarea> or an editable element.
 * @typedef {HTMLElement & Partial<Pick<HTMLInputElement, "type" | "value" | "select" | "maxLength" | "min" | "max" | "step">>} Field
 */

// Python passes on the ids that `fieldWithin` and `focused` gave it.
/** @param {Id} id */
const fieldById = (id) => /** @type {Field} */ (byId(id));

/** @type {(element: Element, ...types: string[]) => void} */
export function announce(element, ...types) {
  for (const type of types) element.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

// A code editor draws its own text, and takes the keys in a text area that cannot be seen.
/** @param {Element} element */
const isKeyCatcher = (element) =>
  element.localName === "textarea" && styleOf(element).position === "absolute" && isRendered(element) && !isShown(element);

/** @type {(id: Id) => boolean} */
export const catchesKeys = (id) => isKeyCatcher(byId(id));

/** @type {(field: Element) => Element | null} */
function editorFor(field) {
  if (isKeyCatcher(field)) return closest(field, isShown);
  // An editor that replaces a text area puts itself right after it.
  /** @type {PageElement | null} */
  const next = field.localName === "textarea" && !isRendered(field) ? field.nextElementSibling : null;
  const isEditor = next && (next.isContentEditable || next.querySelector("[contenteditable], textarea, iframe"));
  return isEditor && isShown(next) ? next : null;
}

// The field that a label, a wrapper or a web component stands for.
/** @type {(id: Id) => FoundField | null} */
export function fieldWithin(id) {
  const given = ownerOf(byId(id));
  unfold(given);
  const element = /** @type {PageElement} */ (isField(given) ? given : (editorAround(given) ?? given));
  const inner = queryAll("input, textarea, select, [contenteditable], [role=textbox]", allRoots(element.shadowRoot ?? element));
  /** @param {PageElement} e */
  const usable = (e) => isShown(faceOf(e)) || e.type === "file" || isKeyCatcher(e);
  /** @type {(e: PageElement) => PageElement} */
  const asSeen = (e) => (rules.reads_what_fields_hold && e.localName === "textarea" && replacementFor(e)) || ownerOf(e);
  const field = [element, element.control, ...inner].map((e) => e && asSeen(e)).find((e) => e && isField(e) && usable(e));
  if (!field) return null;
  const editor = editorFor(field);
  return { ...descriptionOf(field), editor: editor && { id: idOf(editor), role: "editor", name: nameOf(field), icon: "" }, isDrawn: isDrawnField(field) };
}

// The value that a replay makes up for a secret is no PIN, and fits no pattern.
/** @type {(id: Id) => void} */
export function dropConstraints(id) {
  const field = fieldById(id);
  for (const name of ["maxlength", "minlength", "pattern"]) field.removeAttribute(name);
  if (field.matches("[type=number], [type=email], [type=url]")) field.type = "text";
}

/** @type {() => Description | null} */
export function focused() {
  const element = focusedElement();
  return element && document.hasFocus() && (takesText(ownerOf(element)) || isSelect(element)) ? descriptionOf(element) : null;
}

// Gives whether it took the focus.
/** @type {(id: Id, selectAll: boolean) => boolean} */
export function focus(id, selectAll) {
  const field = fieldById(id);
  field.focus({ preventScroll: true });
  if (selectAll && field.select) field.select();
  else if (selectAll && field.isContentEditable) getSelection()?.selectAllChildren(field);
  return holds(field, focusedElement()) || (field.isContentEditable && holds(focusedElement(), field));
}

// From this world the setter is the native one, which a framework's own value tracking cannot swallow.
/** @type {(id: Id, value: string) => void} */
export function setValue(id, value) {
  const field = fieldById(id);
  field.value = value;
  announce(field, "input");
}

/** @type {(id: Id, value: string) => void} */
export function replaceSelection(id, value) {
  if (holds(byId(id), focusedElement())) document.execCommand(value ? "insertText" : "delete", false, value);
}

// Typed into this very element, so that a page cannot catch a secret by moving the focus to another frame.
/** @type {(id: Id, value: string, mask: string) => void} */
export function insertSecret(id, value, mask) {
  const field = fieldById(id);
  if (field.type !== "password") maskedFields.set(field, mask);
  replaceSelection(id, value);
}

/** @type {(id: Id) => void} */
export function unmask(id) {
  if (maskedFields.get(byId(id)) !== PASSWORD_MASK) maskedFields.delete(byId(id));
}

// Whether a mask has only dressed the value up. 1,250 is another amount than 12.50, though it has the same digits.
/** @type {(actual: string, wanted: string) => boolean} */
function meansTheSame(actual, wanted) {
  /** @param {string} text */
  const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const hasSameLetters = letters(wanted) !== "" && letters(actual) === letters(wanted);
  if (/^-?\d+([.,]\d{1,2}|\.\d+)?$/.test(wanted)) {
    const amount = Number(wanted.replace(",", "."));
    const digits = actual.replace("−", "-").replace(/[^\d.,-]/g, "");
    const readings = [digits.replaceAll(",", ""), digits.replaceAll(".", "").replace(",", ".")];
    const isAmbiguous = /^-?\d+[.,]\d{1,2}$/.test(digits);
    if (digits && (isAmbiguous ? [digits.replace(",", ".")] : readings).some((reading) => Number(reading) === amount)) return true;
    if (isAmbiguous || !/^\d+$/.test(wanted)) return false;
  }
  const gotCountryCode = actual.startsWith("+") && letters(wanted).length > 6 && letters(actual).endsWith(letters(wanted));
  const doubled = /([^\p{L}\p{N}\s_])\1/u;
  return gotCountryCode || (hasSameLetters && (doubled.test(wanted) || !doubled.test(actual)));
}

// The comparison is made here because a password's value never leaves the page.
/** @type {(id: Id, expected: string, whole: boolean) => Comparison} */
export function compareValue(id, expected, whole) {
  const field = fieldById(id);
  /** @param {string} text */
  const spaced = (text) => (field.isContentEditable ? text.replace(/\u00a0/g, " ").replace(/\n+/g, "\n").trim() : text);
  // An element that the page has just made read-only has no `value` either.
  const actual = spaced(field.isContentEditable ? field.innerText : (field.value ?? field.innerText));
  const wanted = spaced(expected);
  const numeric = field.type === "range" && wanted !== "" && Number(actual) === Number(wanted);
  const active = focusedElement();
  return {
    exact: numeric || (whole ? actual === wanted : actual.includes(wanted)),
    reformatted: (field.type !== "number" && meansTheSame(actual, wanted)) || (rules.checks_fields_again && !wanted && actual.includes("__")),
    isCompleted: /\p{L}/u.test(wanted) ? actual.toLowerCase().includes(wanted.toLowerCase()) : Number(actual) === Number(wanted),
    isCutShort: (field.maxLength ?? -1) >= 0 && (field.maxLength ?? 0) < expected.length,
    focusMoved: active !== null && !holds(field, active) && takesText(active),
    shown: valueOf(field).slice(0, NAME_LIMIT),
    maxLength: field.maxLength ?? -1,
    range: field.type === "range" ? `${field.min || 0} to ${field.max || 100} in steps of ${field.step || 1}` : null,
  };
}

// The focus stays, for suggestions and for Enter. Chrome will then report the same change again, which is held back.
/** @type {(id: Id) => void} */
export function commit(id) {
  const field = fieldById(id);
  const committed = field.value;
  const watch = new AbortController();
  /** @param {Event} event */
  const holdBack = (event) => {
    if (!event.isTrusted || event.composedPath()[0] !== field) return;
    if (event.type === "change" && field.value === committed) event.stopImmediatePropagation();
    watch.abort();
  };
  const root = rootOf(field) === document ? window : rootOf(field);
  for (const type of ["change", "input"]) root.addEventListener(type, holdBack, { capture: true, signal: watch.signal });
  announce(field, "change");
}

// Chrome makes a paragraph of each line, and a page that reads them back finds a blank one twice.
/** @type {(id: Id, value: string) => void} */
export function mendBlankLines(id, value) {
  const field = fieldById(id);
  const isBare = field.isContentEditable && !field.querySelector(":not(div, br), [class]");
  if (!isBare || field.innerText === value) return;
  getSelection()?.selectAllChildren(field);
  document.execCommand("delete");
  value.split("\n").forEach((line, index) => {
    if (index) document.execCommand("insertLineBreak");
    if (line) document.execCommand("insertText", false, line);
  });
}

// Tried on a copy, so that a value in the wrong form does not wipe the real field.
/** @type {(id: Id, value: string) => boolean} */
export function accepts(id, value) {
  const copy = /** @type {Field} */ (byId(id).cloneNode());
  copy.value = value;
  return copy.value === value || (copy.type === "range" && value !== "" && Number(copy.value) === Number(value));
}
