// Widgets that a library draws in place of a native field, which it hides and keeps for the form.

import { holds, namedIn, pageRoot, styleOf } from "./dom.js";
import { EDITORS, ownerOf } from "./editors.js";
import { OWN_MENUS } from "./seen_text.js";
import { isShown } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */

// Fomantic calls the whole of such a dropdown a menu.
export const MENU_BUTTONS = "[role=menu][aria-expanded]:has(> select, > input[type=hidden])";
const LEVELS = 4;
const FIELDS = "input:not([type=hidden]), select, textarea, [role=combobox]";
/** @type {Partial<Record<string, string>>} */
const WIDGETS = { select: `[role=combobox], ${MENU_BUTTONS}`, textarea: `${EDITORS}, [contenteditable]:not([contenteditable=false])` };

// One that names what it holds, as Select2 does, is no label.
/** @type {(widget: Element) => Element[]} */
export const labelsNamedBy = (widget) => namedIn(widget, "aria-labelledby").filter((label) => !holds(widget, label));

/** @type {(widget: PageElement) => PageElement | null} */
export function replacedBy(widget) {
  const tag = Object.keys(WIDGETS).find((native) => widget.matches(WIDGETS[native] ?? ""));
  if (!tag || widget.labels?.length || labelsNamedBy(widget).length) return null;
  /** @param {Element | null} other */
  const isIt = (other) => other?.localName === tag && ownerOf(other) === other && !isShown(other);
  /** @type {Element | null} */
  let node = widget;
  for (let level = 0; node && node !== pageRoot() && level < LEVELS; level++, node = node.parentElement) {
    if (level && [...node.querySelectorAll(FIELDS)].some((other) => !holds(widget, other) && isShown(other))) break;
    const native = [node.previousElementSibling, ...node.querySelectorAll(tag)].find(isIt);
    if (native) return native;
  }
  return null;
}

/** @type {(native: Element) => PageElement | null} */
export function replacementFor(native) {
  const selector = WIDGETS[native.localName];
  if (!selector || isShown(native)) return null;
  const near = [native.closest(selector), ...(native.parentElement?.querySelectorAll(selector) ?? [])];
  return near.filter((widget) => widget !== null).map(ownerOf).find((widget) => isShown(widget) && replacedBy(widget) === native) ?? null;
}

// The frame around a dropdown's search field, in which the library draws what has been chosen.
/** @type {(field: Element) => Element | null} */
export function shellOf(field) {
  /** @param {Element} element */
  const isFramed = (element) => styleOf(element).borderBottomWidth !== "0px" || styleOf(element).boxShadow !== "none";
  if (!field.matches("input[role=combobox]") || isFramed(field)) return null;
  for (let node = field.parentElement, level = 0; node && level < LEVELS + 2; node = node.parentElement, level++) {
    if ([...node.querySelectorAll(`${FIELDS}, label`)].some((other) => other !== field && isShown(other) && !other.closest(OWN_MENUS))) break;
    if (isFramed(node)) return node;
  }
  return null;
}
