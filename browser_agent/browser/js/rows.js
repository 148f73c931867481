// The row, card or section that an element belongs to, known by some words in it.

import { closest, holds, pageRoot, parentOf } from "./dom.js";
import { squash, textOf } from "./text.js";

const ROWS = "tr, li, article, [role=row], [role=listitem]";
const SECTIONS = "section, fieldset, form, table, dialog, nav, aside, header, footer, [role=dialog], [role=region], [role=group]";
export const DRAWN_CELLS = "[role=gridcell], [role=cell], [role=columnheader], [role=rowheader]";
const CELLS = "td, th, dt, dd, [role=cell], [role=gridcell], [role=rowheader]";

/** @type {(a: Element, b: Element) => boolean} */
function areAlike(a, b) {
  if (a.localName !== b.localName || a.matches(CELLS)) return false;
  const shareAClass = a.classList.length && b.classList.length ? a.classList[0] === b.classList[0] : a.className === b.className;
  return a.matches(ROWS) || (shareAClass && a.firstElementChild?.localName === b.firstElementChild?.localName);
}

/** @type {(element: Element) => Element[]} */
export const twinsOf = (element) => [...(element.parentElement?.children ?? [])].filter((other) => other !== element && areAlike(element, other));

// One of a list's items, even if the list is down to one.
/** @type {(element: Element) => boolean} */
export function isRow(element) {
  if (element.matches(ROWS)) return true;
  const isCalledOne = [...element.classList].some((name) => /(^|[-_])(item|row|card|entry)$/.test(name));
  return element.childElementCount > 1 && (isCalledOne || twinsOf(element).length > 0);
}

// The heading of the table column that it is in, or "".
/** @type {(element: Element) => string} */
export function columnOf(element) {
  const cell = /** @type {HTMLTableCellElement | null} */ (element.closest("td, th"));
  const headings = cell?.closest("table")?.rows[0];
  const isPlain = headings && headings !== cell.parentElement && headings.cells.length === cell.parentElement?.childElementCount;
  const heading = isPlain && [...headings.cells].every((each) => each.localName === "th" || each.closest("thead")) && headings.cells[cell.cellIndex];
  // Without a sorted column's arrow or rank.
  return heading ? squash(textOf(heading)).replace(/^\P{L}+|\P{L}+$/gu, "") : "";
}

/** @type {(element: Element) => Element[]} */
export function ancestorsOf(element) {
  const ancestors = [];
  for (let parent = parentOf(element); parent && parent !== pageRoot(); parent = parentOf(parent)) ancestors.push(parent);
  return ancestors;
}

// The smallest part of the page that holds both, unless the label belongs to a neighbour of the element's own row.
/** @type {(element: Element, labels: Element[]) => Element | null} */
function scopeOf(element, labels) {
  if (labels.some((label) => holds(label, element))) return closest(element, (e) => labels.includes(e));
  const ownWords = squash(textOf(element));
  let branch = element;
  for (const scope of ancestorsOf(element)) {
    const inside = labels.filter((label) => holds(scope, label));
    if (inside.length) {
      const isWhole = branch.matches(`${ROWS}, ${SECTIONS}`) || squash(textOf(branch)) !== ownWords;
      const neighbours = isWhole ? twinsOf(branch) : [];
      /** @param {Element} label */
      const isSomeoneElses = (label) =>
        neighbours.some((twin) => holds(twin, label)) || closest(label, (e) => e !== scope && holds(scope, e) && e.matches(ROWS));
      return inside.every(isSomeoneElses) ? null : scope;
    }
    branch = scope;
  }
  return null;
}

// Those of the elements that share a part of the page with one of the labels, and that no other is nearer to.
/** @type {(elements: Element[], labels: Element[]) => Set<Element>} */
export function keepWithin(elements, labels) {
  const scoped = labels.length ? elements.map((element) => ({ element, scope: scopeOf(element, labels) })) : [];
  const scopes = [...new Set(scoped.map(({ scope }) => scope))].filter((scope) => scope !== null);
  const smallest = scopes.filter((scope) => !scopes.some((other) => other !== scope && holds(scope, other)));
  return new Set(scoped.filter(({ scope }) => scope && smallest.includes(scope)).map(({ element }) => element));
}
