// Repeated cards and list items: what a person reads as the rows of a table, though nothing marks them so.

import { parentOf, styleOf } from "./dom.js";
import { elementsIn, standsOut } from "./table_rows.js";
import { takesRoom } from "./table_text.js";
import { squash, WITHOUT_TEXT } from "./text.js";
/** @import { PageElement } from "./dom.js" */
/** @import { RowElement } from "./table_rows.js" */

/** @typedef {{ kind: string, isInLines: boolean }} Repeat `isInLines`: the items are dealt into wrappers, a few to each. */
/** @typedef {{ container: string, item: string, shape: string[] }} Pattern What a list is known by on another page. */

const SAMPLE = 8;
const ALIKE = 0.6;
const SAME = 0.75;
const LOWEST_CARD = 60;
const LEVELS_TO_A_HEADER = 7;
const LONGEST_HEADER = 1000;
const DEPTH_COMPARED = 4;
const NEVER_ITEMS = new Set([...WITHOUT_TEXT, ..."p br hr h1 h2 h3 h4 h5 h6 td th dt dd pre code b i em strong button label input option svg path g".split(" ")]);
const CALLED_AN_ITEM = /(^|[-_])(item|card|result|entry|product|tile)$/i;
const CALLED_A_LIST = /list|results|items|cards|products|feed|table/i;
const STATES = /^(odd|even|first|last|active|selected|current|is-.*|.*(odd|even))$/i;

/** @param {Element} element */
export const classesOf = (element) => [...element.classList].filter((name) => !STATES.test(name)).map((name) => name.replace(/\d+$/, ""));

/** @param {Element} element */
export function kindOf(element) {
  const role = element.getAttribute("role");
  if (/^(li|article|tr)$/.test(element.localName) || role) return `${element.localName}[${role}]`;
  return `${element.localName}.${classesOf(element)[0] ?? ""}`;
}

/** @param {Element} element */
const hasWords = (element) => Boolean(element.shadowRoot) || /\S/.test(element.textContent ?? "") || element.querySelector("img[alt], slot") !== null;

/** @type {(element: Element, depth?: number, parts?: Set<string>) => Set<string>} */
function shapeOf(element, depth = 0, parts = new Set()) {
  for (const child of depth < DEPTH_COMPARED ? elementsIn(element).slice(0, SAMPLE) : []) shapeOf(child, depth + 1, parts.add(`${depth} ${kindOf(child)}`));
  return parts;
}

/** @type {<Item>(items: Item[]) => Item[]} */
export const sampleOf = (items) => items.filter((_, index) => index % Math.ceil(items.length / SAMPLE) === 0);

// From 0 to 1. A part that only some items have counts for little.
/** @param {Element[]} items */
function likenessOf(items) {
  const shapes = sampleOf(items).map((item) => shapeOf(item));
  const shares = shapes.slice(1).map((shape, index) => shareOf(shape, shapes[index]));
  return shares.reduce((sum, share) => sum + share, 0) / shares.length;
}

/** @type {(a: Set<string>, b: Set<string>) => number} */
const shareOf = (a, b) => ([...a].filter((part) => b.has(part)).length + 1) / (Math.sqrt(a.size * b.size) + 1);

/** @type {(item: Element) => Pattern} */
export const patternOf = (item) => ({ container: kindOf(parentOf(item) ?? item), item: kindOf(item), shape: [...shapeOf(item)] });

// Items of a word or two are too much alike to be told from those of a menu.
/** @type {(pattern: Pattern, container: Element, children: Element[]) => boolean} */
export function isLike(pattern, container, children) {
  const item = pattern.shape.length > 1 && kindOf(container) === pattern.container && children.find((child) => kindOf(child) === pattern.item && takesRoom(child));
  return item ? piecesIn(item) > 1 && shareOf(shapeOf(item), new Set(pattern.shape)) >= SAME : false;
}

// How many separate pieces of text it has, up to a few.
/** @type {(element: Element) => number} */
export function piecesIn(element) {
  if (!element.shadowRoot && [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && /[\p{L}\p{N}]/u.test(node.nodeValue ?? ""))) return 1;
  let pieces = element.matches("img[alt]") ? 1 : 0;
  for (const child of elementsIn(element)) if (pieces < SAMPLE && !WITHOUT_TEXT.has(child.localName) && takesRoom(child)) pieces += piecesIn(child);
  return pieces;
}

// Null if its children do not repeat.
/** @type {(container: Element, children: Element[]) => Repeat | null} */
export function repeatIn(container, children) {
  const possible = children.filter((child) => !NEVER_ITEMS.has(child.localName));
  const [kind, alike] = [...Map.groupBy(possible, kindOf)].reduce((most, each) => (each[1].length > most[1].length ? each : most), ["", []]);
  if (alike.length < 2) return loneItemIn(container, possible);
  const items = alike.filter((item) => takesRoom(item) && hasWords(item));
  if (items.length < 2 || styleOf(items[0]).display === "inline" && piecesIn(items[0]) < 2) return null;
  if (!items[0].matches("li, [role=listitem]") && likenessOf(items) < ALIKE) return null;
  return { kind, isInLines: areLinesOfCards(sampleOf(items)) };
}

// A list may be down to one.
/** @type {(container: Element, children: Element[]) => Repeat | null} */
function loneItemIn(container, children) {
  if (!CALLED_A_LIST.test(`${container.id} ${container.className} ${container.role}`)) return null;
  const item = children.find((child) => child.matches("li, article, [role=listitem]") || [...child.classList].some((name) => CALLED_AN_ITEM.test(name)));
  return item && piecesIn(item) > 1 ? { kind: kindOf(item), isInLines: false } : null;
}

/** @param {Element[]} lines */
function areLinesOfCards(lines) {
  const cards = lines.flatMap(elementsIn).filter(hasWords);
  if (lines[0].childElementCount < 2 || cards.length < 2 || !cards.every((card) => kindOf(card) === kindOf(cards[0]) && piecesIn(card) > 1)) return false;
  const [first, second] = cards.slice(0, 2).map((card) => card.getBoundingClientRect());
  return (Math.abs(first.top - second.top) < 1 || cards.every((card) => card.querySelector("h2, h3, h4, h5"))) && first.height > LOWEST_CARD && likenessOf(cards) >= ALIKE;
}

/** @type {(container: Element, repeat: Repeat) => PageElement[]} */
export function itemsIn(container, { kind, isInLines }) {
  const children = elementsIn(container);
  const usual = children.filter((child) => kindOf(child) === kind);
  const items = usual.length && usual.length < children.length ? withOddOnes(usual, children) : usual;
  return (isInLines ? items.flatMap(elementsIn) : items).filter(takesRoom);
}

// An item that is featured, striped or sold out has another class or tag, but the same parts. So has a line of labels.
/** @type {(usual: PageElement[], children: PageElement[]) => PageElement[]} */
function withOddOnes(usual, children) {
  const shapes = sampleOf(usual).map((item) => shapeOf(item));
  const items = new Set(usual);
  /** @param {Element} child */
  function hasTheirParts(child) {
    const shape = NEVER_ITEMS.has(child.localName) || !takesRoom(child) ? null : shapeOf(child);
    return shape && piecesIn(child) > 1 && shapes.some((each) => shareOf(shape, each) >= SAME);
  }
  const all = children.filter((child) => items.has(child) || hasTheirParts(child));
  const mayHead = !all.some((item, index) => index && kindOf(item) === kindOf(all[0])) && !items.has(all[0]) && lineUp(all[0], usual[0]);
  return mayHead ? all.slice(1) : all;
}

// Past wrappers that hold only one thing.
/** @type {(line: Element) => PageElement[]} */
export function piecesOfLine(line) {
  const children = elementsIn(line).filter((child) => takesRoom(child) && child.localName !== "colgroup");
  return children.length === 1 ? piecesOfLine(children[0]) : children;
}

/** @type {(a: Element, b: Element) => boolean} */
function lineUp(a, b) {
  const [ours, theirs] = [a, b].map((line) => piecesOfLine(line).map((piece) => piece.getBoundingClientRect()));
  const areSideBySide = ours.length > 1 && ours.every((box, index) => !index || Math.abs(box.left - ours[index - 1].left) > 1);
  const isOneLine = ours.every((box) => box.top < ours[0].bottom + 1 && box.bottom > ours[0].top - 1);
  return areSideBySide && isOneLine && ours.length === theirs.length && ours.every((box, index) => Math.abs(box.left - theirs[index].left) < 24);
}

// A line of labels over the items' columns makes them a table that is drawn with boxes.
/** @type {(container: Element, items: Element[]) => Element | null} */
export function headerOver(container, items) {
  const last = items[items.length - 1];
  if (!lineUp(items[0], last)) return null;
  if (items.length > 1 && standsOut(items[0], piecesOfLine(items[0])) && !standsOut(last, piecesOfLine(last))) return items[0];
  /** @type {Element | null} */
  let node = items[0];
  for (let level = 0; node && level < LEVELS_TO_A_HEADER; level++, node = level === 1 ? container : parentOf(node)) {
    const before = node.previousElementSibling;
    if (before && squash(before.textContent).length < LONGEST_HEADER && lineUp(before, last)) return before;
  }
  return null;
}

// Cells that lie in a grid with no element for their row.
/** @type {(container: Element) => RowElement[]} */
export function linesOf(container) {
  const cells = elementsIn(container).filter(takesRoom);
  const lines = Map.groupBy(cells, (cell) => Math.round(cell.getBoundingClientRect().top));
  return Array.from(lines.values(), (line) => ({ element: line[0], part: "body", group: 0, cells: line }));
}

/** @type {(container: Element, children: Element[]) => boolean} */
export function isGridOfCells(container, children) {
  if (children.length < 6 || sampleOf(children).some((child) => piecesIn(child) > 1 || child.matches("li, a, button, label, img"))) return false;
  if (!styleOf(container).display.endsWith("grid") && styleOf(children[0]).position !== "absolute") return false;
  const widths = linesOf(container).map((line) => line.cells?.length ?? 0);
  return widths.length > 2 && widths[0] > 1 && widths.every((width) => width === widths[0]);
}

// A description list's terms, each with what is said of it.
/** @type {(list: Element) => Element[][]} */
export function termsIn(list) {
  /** @type {Element[][]} */
  const entries = [];
  const parts = elementsIn(list).flatMap((child) => (child.localName === "div" ? elementsIn(child) : [child])).filter((part) => part.matches("dt, dd") && takesRoom(part));
  parts.forEach((part, index) => {
    if (!index || (part.localName === "dt" && parts[index - 1].localName === "dd")) entries.push([]);
    entries[entries.length - 1].push(part);
  });
  return entries;
}
