// What can scroll, and how far it has.

import { styleOf } from "./dom.js";

/** @typedef {keyof typeof AXES} Axis */
/** @typedef {{ top: number, below: number, right: number }} ScrollState Pixels out of view on each side. */

export const AXES = /** @type {const} */ ({
  x: { overflow: "overflowX", size: "scrollWidth", view: "clientWidth", position: "scrollLeft", side: "left" },
  y: { overflow: "overflowY", size: "scrollHeight", view: "clientHeight", position: "scrollTop", side: "top" },
});

/** @type {(element: Element, axis: Axis) => boolean} */
export function isScrollable(element, axis) {
  const { overflow, size, view } = AXES[axis];
  const root = styleOf(document.documentElement)[overflow];
  if (element === document.scrollingElement) {
    const effective = root === "visible" && document.body ? styleOf(document.body)[overflow] : root;
    return !/hidden|clip/.test(effective) && element[size] > element[view] + 1;
  }
  // The body's overflow belongs to the window unless the root has one of its own.
  // https://www.w3.org/TR/css-overflow-3/#overflow-propagation
  if (element === document.documentElement || (element === document.body && root === "visible")) return false;
  return /auto|scroll/.test(styleOf(element)[overflow]) && element[size] > element[view] + 1;
}

/** @param {CSSStyleDeclaration} style */
export const growsUpwards = (style) => style.flexDirection === "column-reverse" && style.display.endsWith("flex");

/** @type {(element: Element) => ScrollState} */
export function scrollState(element) {
  const range = element.scrollHeight - element.clientHeight;
  // A panel that starts at its bottom counts from there, in negative numbers.
  const top = element.scrollTop + (element !== document.scrollingElement && growsUpwards(styleOf(element)) ? range : 0);
  return {
    top: Math.round(top),
    below: Math.max(0, Math.round(range - top)),
    right: Math.max(0, Math.round(element.scrollWidth - element.clientWidth - Math.abs(element.scrollLeft))),
  };
}
