// Python's questions about one element.

import { faceOf, isChecked, isDisabled, isDrawnField, isField, isToggle, optionsOf, roleOf, shownValueOf, takesText, valueOf } from "./controls.js";
import { addressOf, closest, elementAt, focusedElement, isTag, styleOf } from "./dom.js";
import { drawnLines, editorAround, EDITORS, isEditor } from "./editors.js";
import { asBox, rectOf } from "./geometry.js";
import { byId } from "./ids.js";
import { descriptionOf, hasLabel, NAME_LIMIT } from "./names.js";
import { replacedBy } from "./replaced.js";
import { ancestorsOf, isRow, twinsOf } from "./rows.js";
import { rules } from "./rules.js";
import { captionOf } from "./seen_text.js";
import { headingOver, rowOf } from "./surroundings.js";
import { squash, textOf } from "./text.js";
import { isShown } from "./visibility.js";
/** @import { Box } from "./geometry.js" */
/** @import { Id } from "./ids.js" */
/** @import { Description } from "./names.js" */

/**
 * @typedef {object} Facts
 * @property {string} tag
 * @property {string | null} type Of an <input>.
 * @property {string} text
 * @property {string | null} href Of the link that it is, or is in.
 * @property {string[]} options
 * @property {boolean} enabled
 * @property {boolean} editable
 * @property {boolean} mayHoldEditor
 * @property {boolean} checked
 * @property {Box} box
 */
/** @typedef {{ box: Box, scale: number }} FramePlace */

const REFLECTED = ["href", "src", "innerText", "textContent", "innerHTML", "outerHTML"];

/** @type {(id: Id) => Description} */
export const describe = (id) => descriptionOf(byId(id));

// In a field of several lines, `row` is the line that is there.
/** @type {(x: number, y: number) => (Description & { row: string }) | null} */
export function describePoint(x, y) {
  const hit = elementAt(x, y);
  const element = closest(hit, roleOf) ?? hit;
  if (!element) return null;
  const inEditor = isEditor(element) ? drawnLines(element, new DOMRect(0, y, innerWidth, 0.1)).at(0)?.text : "";
  const line = takesText(element) && closest(hit, (e) => e.parentElement === element && !isEditor(element));
  return { ...descriptionOf(element), row: squash(line ? textOf(line) : inEditor).slice(0, NAME_LIMIT) };
}

/** @type {(x: number, y: number) => boolean} */
export const isBareAt = (x, y) => elementAt(x, y)?.matches(":is(html, body):read-only") ?? true;

/** @type {(id: Id) => string} */
export const row = (id) => rowOf(byId(id)).slice(0, NAME_LIMIT);

// What is dropped on a heading is meant for the list under it.
/** @type {(id: Id) => Description | null} */
export function listHeadedBy(id) {
  const list = closest(byId(id), (e) => e.matches("h1, h2, h3, h4, h5, h6, [role=heading]"))?.nextElementSibling;
  return list?.matches("div, ul, ol") && isShown(list) ? { ...descriptionOf(list), role: "list under", name: squash(textOf(byId(id))) } : null;
}

/** @type {(id: Id) => string} */
export const heading = (id) => headingOver(byId(id)).slice(0, NAME_LIMIT);

/** @type {() => Description | null} */
export function focusedDropdown() {
  const box = closest(focusedElement(), (e) => roleOf(e) === "combobox");
  return box && descriptionOf(box);
}

// The cell of a data grid that it is in, or with no element, that has the focus.
/** @type {(id: Id | null) => Description | null} */
export function gridCell(id) {
  const cell = closest(id === null ? focusedElement() : byId(id), (e) => e.matches("[role=gridcell]"));
  return cell && { ...descriptionOf(cell), role: "cell" };
}

/** @type {(id: Id) => boolean} */
export function isLoneBareField(id) {
  const element = byId(id);
  /** @param {Element} part */
  const repeats = (part) => isRow(part) && twinsOf(part).some((twin) => twin.querySelector(element.localName));
  return isField(element) && !hasLabel(element) && !ancestorsOf(element).slice(0, 3).some(repeats);
}

/** @type {(id: Id) => boolean} */
export const isStillShown = (id) => isShown(byId(id));

// Null if it is no longer on the page.
/** @type {(id: Id) => boolean | null} */
export function isTicked(id) {
  try {
    return isChecked(byId(id));
  } catch {
    return null;
  }
}

/** @type {(id: Id, name: string) => string | null} */
export function attribute(id, name) {
  const element = byId(id);
  if (name === "value" && isField(element) && !isToggle(element)) return valueOf(element);
  /** @type {unknown} */
  const property = REFLECTED.includes(name) ? Reflect.get(element, name) : null;
  return typeof property === "string" ? property : element.getAttribute(name);
}

/** @type {(id: Id) => Facts} */
export function facts(id) {
  const element = byId(id);
  const link = closest(element, (e) => e.matches("a[href], area[href]"));
  const native = rules.names_as_seen && roleOf(element) === "combobox" ? replacedBy(element) : null;
  return {
    tag: element.localName,
    type: isTag(element, "input") ? element.type : null,
    text: isField(element) || native ? shownValueOf(native ?? element) : element.innerText?.trim() || squash(textOf(element)) || String(element.value || "") || (rules.names_as_seen ? captionOf(element) : ""),
    href: link && addressOf(link),
    options: optionsOf(native ?? element),
    enabled: !isDisabled(element),
    editable: takesText(element) && !element.readOnly && !(isDrawnField(element) && element.ariaReadOnly === "true") && !isDisabled(element),
    mayHoldEditor: element.matches(`textarea, [role=textbox], ${EDITORS}, [contenteditable]`) || editorAround(element) !== null || element.querySelector(`${EDITORS}, [contenteditable]`) !== null || element.shadowRoot !== null,
    checked: isChecked(element),
    box: asBox(rectOf(faceOf(element))),
  };
}

// Where a frame's content sits in this document, or null if the frame is hidden.
/** @type {(id: Id) => FramePlace | null} */
export function frameBox(id) {
  const frame = /** @type {HTMLElement} */ (byId(id));
  if (!isShown(frame)) return null;
  const rect = frame.getBoundingClientRect();
  const style = styleOf(frame);
  const scale = rect.width / frame.offsetWidth;
  const x = rect.x + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale;
  const y = rect.y + (frame.clientTop + parseFloat(style.paddingTop)) * scale;
  return { box: [x, y, frame.clientWidth * scale, frame.clientHeight * scale], scale };
}
