// Every table and list of a document, with what it is called and how likely it is to be the one that is meant.

import { closest, holds, parentOf, namedIn, styleOf, textRoot } from "./dom.js";
import { EDITORS } from "./editors.js";
import { rectOf } from "./geometry.js";
import { seenTextOf } from "./seen_text.js";
import { headerOver, isGridOfCells, isLike, itemsIn, linesOf, piecesIn, piecesOfLine, repeatIn, sampleOf, termsIn } from "./table_items.js";
import { cellsIn, elementsIn, rowsIn, TABLES } from "./table_rows.js";
import { takesRoom } from "./table_text.js";
import { squash, WITHOUT_TEXT } from "./text.js";
import { isShown } from "./visibility.js";
/** @import { Pattern } from "./table_items.js" */
/** @import { RowElement } from "./table_rows.js" */

/**
 * @typedef {object} Source
 * @property {"table" | "cards" | "terms"} kind
 * @property {Element[]} roots Several where header, body and footer are tables of their own.
 * @property {() => RowElement[]} rows Those that are drawn now.
 * @property {number} weight How much it is like a table of data.
 * @property {Element | null} [heading]
 * @property {Element} [header] The line of labels over rows that are only boxes.
 * @property {boolean} [goesOn] It is like the list that was read last, on another page.
 * @property {boolean} [isInPanes] Its roots lie side by side, for pinned columns.
 */

const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading], legend, summary";
const AROUND_THE_CONTENT = "nav, aside, body > header, footer, [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=menu], [role=tablist]";
const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true], .modal";
const PANES = /fixed|pinned|frozen|locked|__(left|right)/i;
const WEIGHTS = { headed: 4, table: 2, cards: 1, terms: 0.5, plain: 0.2, layout: 0.02 };
const LONGEST_NAME = 80;
const MOST_ROWS_OF_A_LAYOUT = 30;
const FEW_ITEMS = 5;
const WORDIEST_CARD = 800;
const ITEMS_SEARCHED = 50;
const TALLEST_CARD = 700;

/** @param {Element} element */
export const wordsOf = (element) => squash(seenTextOf(element)).replace(/\s*[¶#]$/, "");

/** @param {RowElement} row */
const isHeaderRow = ({ element, part }) => part === "head" || (element.firstElementChild !== null && cellsIn(element).every((cell) => cell.matches("th, [role=columnheader]")));

// A long table's rows are asked for several times in one call from Python.
/** @type {(find: () => RowElement[]) => () => RowElement[]} */
function oncePerCall(find) {
  /** @type {RowElement[] | null} */
  let found = null;
  return () => {
    if (!found) queueMicrotask(() => (found = null));
    return (found ??= find());
  };
}

/** @type {(root: Element) => Source | null} */
function asTable(root) {
  const findRows = oncePerCall(() => rowsIn([root]));
  const rows = findRows();
  if (!rows.length || root.matches("[role=presentation], [role=none]")) return null;
  const isHeaded = rows.slice(0, 3).some(isHeaderRow);
  const isNarrow = rows.length < 2 || sampleOf(rows).every(({ element }) => cellsIn(element).length < 2);
  const onlyHolds = rows.length < MOST_ROWS_OF_A_LAYOUT && [...root.querySelectorAll(TABLES)].some((table) => (table.textContent ?? "").length * 2 > (root.textContent ?? "").length) && root.localName === "table";
  const framesThePage = rows.length <= FEW_ITEMS && root.querySelector(`nav, main, h1, :scope :is(${TABLES}) :is(thead, th + th)`) !== null;
  const weight = isHeaded && !(onlyHolds && isNarrow) ? WEIGHTS.headed : isNarrow || onlyHolds || framesThePage ? WEIGHTS.layout : WEIGHTS.table;
  return { kind: "table", roots: [root], rows: findRows, weight };
}

/** @type {(container: Element, children: Element[]) => Source | null} */
export function asList(container, children) {
  const roots = [container];
  /** @type {(element: Element) => RowElement} */
  const asRow = (element) => ({ element, part: "body", group: 0 });
  if (container.localName === "dl") {
    return termsIn(container).length > 1 ? { kind: "terms", roots, rows: () => termsIn(container).map(([term]) => asRow(term)), weight: WEIGHTS.terms } : null;
  }
  if (isGridOfCells(container, children)) return { kind: "table", roots, rows: () => linesOf(container), weight: WEIGHTS.cards };
  const repeat = repeatIn(container, children);
  const items = repeat ? itemsIn(container, repeat) : [];
  if (!repeat || !items.length) return null;
  const sample = sampleOf(items);
  const areFormRows = sample.filter((item) => item.querySelector("label") && item.querySelector("input:not([type=checkbox], [type=hidden]), select, textarea")).length * 2 > sample.length;
  const header = areFormRows ? null : headerOver(container, items);
  if (header) {
    const lines = () => [header, ...itemsIn(container, repeat).filter((item) => item !== header)];
    const rows = () => lines().map((element) => /** @type {RowElement} */ ({ element, part: element === header ? "head" : "body", group: 0, cells: piecesOfLine(element) }));
    return { kind: "table", roots, rows, weight: WEIGHTS.table, header };
  }
  return { kind: "cards", roots, rows: () => itemsIn(container, repeat).map(asRow), weight: areFormRows ? WEIGHTS.layout : weightOf(items) };
}

// A list's last page may have one item, which alone does not look like a list.
/** @type {(container: Element, children: Element[], earlier: Pattern | null) => Source | null} */
function asListOrItsRest(container, children, earlier) {
  const list = asList(container, children);
  if (!earlier || (list && list.kind !== "cards") || !isLike(earlier, container, children)) return list;
  const rows = () => itemsIn(container, { kind: earlier.item, isInLines: false }).map((element) => /** @type {RowElement} */ ({ element, part: "body", group: 0 }));
  return { kind: "cards", roots: [container], rows, ...list, weight: Math.max(list?.weight ?? 0, WEIGHTS.plain), goesOn: true };
}

// A page's sections repeat too, but they are few, tall or wordy, or hold the tables.
/** @param {Element[]} items */
function weightOf(items) {
  const sample = sampleOf(items);
  /** @type {(test: (item: Element) => unknown) => boolean} */
  const mostly = (test) => sample.filter(test).length * 2 >= sample.length;
  const heights = sample.map((item) => rectOf(item).height);
  const holdTheContent = sample.some((item) => item.matches("ul, ol") || item.querySelector(`${TABLES}, main, h1`)) || Math.max(...heights) > 5 * Math.min(...heights);
  const areSections = mostly((item) => rectOf(item).height > TALLEST_CARD || item.matches(`dl:has(> dd > p), ${AROUND_THE_CONTENT}`));
  if (areSections || (items.length < FEW_ITEMS && holdTheContent)) return WEIGHTS.layout;
  const isMarked = items[0].matches("li, article, [role=listitem], [class*=item], [class*=card]");
  const isProse = mostly((item) => squash(item.textContent).length > WORDIEST_CARD);
  const weight = mostly((item) => piecesIn(item) > 1) && !isProse ? WEIGHTS.cards : WEIGHTS.plain;
  return weight * Math.min(1, (items.length + (isMarked ? 2 : -1)) / FEW_ITEMS);
}

// Whether a table goes on from the one before it, which has only the header, or adds only a footer to it.
/** @type {(earlier: Source, later: Source) => boolean} */
function goesOn(earlier, later) {
  const [above, below] = [earlier.roots[earlier.roots.length - 1], later.roots[0]];
  if (earlier.kind !== "table" || earlier.heading !== later.heading || holds(above, below)) return false;
  const [upper, lower] = [above.getBoundingClientRect(), below.getBoundingClientRect()];
  let [shared, levels] = [parentOf(below), 0];
  for (; shared && !holds(shared, above); levels++) shared = parentOf(shared);
  if (levels > 5 || Math.abs(upper.width - lower.width) > 40 + upper.width / 10 || Math.abs(upper.left - lower.left) > 40) return false;
  const seen = later.rows().slice(0, 5).filter(({ element }) => element.getBoundingClientRect().height > 3);
  return (earlier.rows().every(isHeaderRow) && !seen.slice(0, 1).some(isHeaderRow)) || (seen.length > 0 && seen.every(({ part }) => part === "foot"));
}

/** @type {(source: Source, root: Element) => void} */
function extend(source, root) {
  source.roots.push(root);
  source.rows = oncePerCall(() => rowsIn(source.roots));
}

// Pinned columns may be a table of their own, which lies over the rest or against it.
/** @type {(earlier: Source, later: Source) => boolean} */
function isPaneOf(earlier, later) {
  const [first, second] = [earlier, later].map(({ roots }) => roots[0].getBoundingClientRect());
  const isCalledSo = [earlier, later].some(({ roots: [root] }) => PANES.test(`${root.className} ${parentOf(root)?.className}`));
  const touch = first.left < second.right + 2 && second.left < first.right + 2 && Math.abs(first.top - second.top) < 2;
  return isCalledSo && touch && !holds(earlier.roots[0], later.roots[0]) && earlier.rows().length === later.rows().length;
}

// A heading speaks for what follows it in its own part of the page.
/** @type {(headings: Element[], root: Element) => Element | null} */
function headingFor(headings, root) {
  /** @param {Element} heading */
  function reaches(heading) {
    let scope = parentOf(heading);
    for (let level = 0; scope && level < 3 && !holds(scope, root) && !scope.matches(`li, article, section, details, fieldset, ${AROUND_THE_CONTENT}, ${DIALOGS}`); level++) scope = parentOf(scope);
    return holds(scope, root);
  }
  return headings.slice(-30).findLast(reaches) ?? null;
}

/** @type {(earlierList: Pattern | null) => Source[]} In the order of the page. */
export function findSources(earlierList) {
  /** @type {Source[]} */
  const sources = [];
  /** @type {Element[]} */
  const headings = [];
  const top = textRoot();
  /** @type {Element[]} */
  const stack = top ? [top] : [];
  for (let element; (element = stack.pop()); ) {
    if (WITHOUT_TEXT.has(element.localName) || element.matches(`svg, pre, ${EDITORS}`) || !takesRoom(element)) continue;
    if (element.matches(HEADINGS)) headings.push(element);
    let children = elementsIn(element);
    const isTable = element.matches(TABLES);
    const found = (isTable && asTable(element)) || (children.length && !element.matches("tr") ? asListOrItsRest(element, children, earlierList) : null);
    if (found && (isShown(element) || found.rows().slice(0, 3).some((row) => isShown(row.element)))) {
      found.heading = headingFor(headings, element);
      const earlier = sources.findLast((source) => source.roots[0].matches(TABLES));
      if (isTable && earlier && goesOn(earlier, found)) extend(earlier, element);
      else if (isTable && earlier && isPaneOf(earlier, found)) extend(Object.assign(earlier, { isInPanes: true }), element);
      else if (earlier && holds(found.header, earlier.roots[0])) sources[sources.indexOf(earlier)] = found;
      else sources.push(found);
      // Going through every cell or card for more would take longer than reading them.
      if (isTable && found.weight > WEIGHTS.layout) children = innerTables(element);
      else if (found.weight > WEIGHTS.layout && children.length > ITEMS_SEARCHED) {
        const items = new Set(found.rows().map((row) => row.element));
        children = children.filter((child) => !items.has(child) || child.querySelector(TABLES));
      }
    }
    for (let index = children.length; index--; ) stack.push(children[index]);
  }
  return sources;
}

/** @type {(outer: Element) => Element[]} */
function innerTables(outer) {
  const inCells = [...outer.querySelectorAll(TABLES)].filter((table) => outer.contains(table.parentElement?.closest("tr, [role=row]") ?? null));
  return inCells.filter((table) => !outer.contains(table.parentElement?.closest(TABLES)?.parentElement ?? null)).slice(0, ITEMS_SEARCHED);
}

/** @type {(source: Source) => string[]} */
export function namesOf({ roots }) {
  const own = roots.flatMap((root) => {
    const caption = root.querySelector(":scope > caption") ?? root.closest("figure")?.querySelector("figcaption");
    const labelled = [root, parentOf(root)].flatMap((each) => (each ? [each.ariaLabel, ...namedIn(each, "aria-labelledby").map((label) => label.textContent)] : []));
    return [caption && (wordsOf(caption) || caption.textContent), ...labelled];
  });
  return own.map(squash).filter(Boolean);
}

// Words just before it that are not marked as a heading.
/** @type {(source: Source) => string} */
export function wordsBefore({ roots: [root] }) {
  const before = closest(root, (element) => element.previousElementSibling)?.previousElementSibling;
  return before && (before.textContent ?? "").length < 2 * LONGEST_NAME ? wordsOf(before) : "";
}

/** @param {Element} element */
export const isInDialog = (element) => closest(element, (e) => e.matches(DIALOGS) && closest(e, (outer) => outer.matches(":modal") || styleOf(outer).position === "fixed")) !== null;

/** @param {Element} element */
export const isAside = (element) => closest(element, (e) => e.matches(AROUND_THE_CONTENT) && !(e.matches("aside, [role=complementary]") && rectOf(e).width > innerWidth / 2)) !== null;

// Its size on the page, weighted. Something narrow is likely to be a list of filters.
/** @type {(source: Source, rows: RowElement[]) => number} */
export function prominenceOf({ roots, weight, kind }, rows) {
  const boxes = roots.map(rectOf);
  const width = Math.min(innerWidth, Math.max(...boxes.map((box) => box.width)));
  const whole = boxes.reduce((sum, box) => sum + box.height, 0);
  const sample = sampleOf(rows).map(({ element }) => rectOf(element));
  const ofItems = (sample.reduce((sum, box) => sum + box.width * box.height, 0) / sample.length) * rows.length;
  if (kind === "cards") return weight * Math.min(ofItems, width * Math.max(whole, innerHeight)) * Math.min(1, (2.5 * width) / innerWidth) ** 2;
  return weight * Math.max(width, innerWidth / 2) * whole;
}
