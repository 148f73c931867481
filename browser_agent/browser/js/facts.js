// Python's questions about one element.

import { faceOf, isChecked, isDisabled, isField, isToggle, optionsOf, roleOf, takesText, valueOf } from "./controls.js";
import { addressOf, closest, elementAt, isTag, styleOf } from "./dom.js";
import { asBox, rectOf } from "./geometry.js";
import { byId } from "./ids.js";
import { descriptionOf, rowOf } from "./names.js";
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
 * @property {boolean} checked
 * @property {Box} box
 */
/** @typedef {{ box: Box, scale: number }} FramePlace */

const REFLECTED = ["href", "src", "innerText", "textContent", "innerHTML", "outerHTML"];

/** @type {(id: Id) => Description} */
export const describe = (id) => descriptionOf(byId(id));

/** @type {(x: number, y: number) => Description | null} */
export function describePoint(x, y) {
  const hit = elementAt(x, y);
  return hit && descriptionOf(closest(hit, roleOf) ?? hit);
}

/** @type {(id: Id) => string} */
export const row = (id) => rowOf(byId(id));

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
  return {
    tag: element.localName,
    type: isTag(element, "input") ? element.type : null,
    text: isField(element) ? valueOf(element) : element.innerText?.trim() || squash(textOf(element)) || String(element.value || ""),
    href: link && addressOf(link),
    options: optionsOf(element),
    enabled: !isDisabled(element),
    editable: takesText(element) && !element.readOnly && !isDisabled(element),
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
