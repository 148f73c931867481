// The rows and cells of an HTML table or an ARIA grid, as they are written. Python lays them out.

import { childrenOf, isElement, styleOf } from "./dom.js";
import { contentOfSeen, holdsOnlyText, isSeen, linkOf, lookOf, takesRoom, tidyCells, tidyLine } from "./table_text.js";
import { squash, textOf } from "./text.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Content, Look } from "./table_text.js" */

/**
 * @typedef {"head" | "body" | "foot"} Part
 * @typedef {{ element: PageElement, part: Part, group: number, cells?: PageElement[], root?: Element }} RowElement
 * @typedef {Content & { column?: number, across?: number, down?: number, is_header?: boolean }} Cell
 * @typedef {{ part: Part, group: number, cells: (string | Cell)[], stands_out?: boolean, line?: string, links?: string }} Row
 */

export const TABLES = "table, [role=table], [role=grid], [role=treegrid]";
const CELL_ROLES = /^(cell|gridcell|columnheader|rowheader)$/;
const PLACED = "[colspan], [rowspan], [aria-colspan], [aria-rowspan], [aria-colindex]";
const FOOTERS = /floating-bottom|pinned-?rows?-+bottom|summary-?row|calcs-bottom|row-footer|(table|tabulator)[-_]+footer/i;
// The most that HTML allows, which is also what 0 means. https://html.spec.whatwg.org/multipage/tables.html#attr-tdth-rowspan
const TO_THE_END = 65534;
const ROWS_THAT_MAY_HEAD = 4;
const SHORT_TABLE = 200;
const MOST_MARKUPS = 500;
// What may differ between rows of the same markup. The groups are kept.
const WORDS_AND_VALUES = /(span="\d+)|(>)\s*[^<\s][^<]*|( (?:href|src|id|title|alt)=")[^"]+|[1-9][\d.]*/g;
const NOT_IN_INNER_TEXT = "input, select, textarea, progress, meter, sup, slot, svg, [aria-checked]";
const BOLD = 600;

/** @type {(element: Element) => PageElement[]} */
export function elementsIn(element) {
  if (element.shadowRoot || element.localName === "slot") return [...childrenOf(element)].filter(isElement);
  const found = [];
  for (let child = element.firstElementChild; child; child = child.nextElementSibling) found.push(child);
  return found;
}

/** @type {(row: Element, found?: PageElement[]) => PageElement[]} */
export function cellsIn(row, found = []) {
  for (const child of elementsIn(row)) {
    const tag = child.localName;
    if (tag === "td" || tag === "th" || CELL_ROLES.test(child.getAttribute("role") ?? "")) found.push(child);
    else if (!child.matches(`${TABLES}, [role=row]`)) cellsIn(child, found);
  }
  return found;
}

// Not those of a table inside a cell. A grid may be made of several tables.
/** @type {(roots: Element[]) => RowElement[]} */
export function rowsIn(roots) {
  /** @type {RowElement[]} */
  const rows = [];
  let groups = 0;
  /** @type {(parent: Element, outerPart: Part, root: Element) => void} */
  function descend(parent, outerPart, root) {
    const group = groups++;
    for (const element of elementsIn(parent)) {
      const tag = element.localName;
      const part = tag === "thead" ? "head" : tag === "tfoot" || (element.className && FOOTERS.test(element.className)) ? "foot" : outerPart;
      const isRow = tag === "tr" || element.getAttribute("role") === "row";
      if (!takesRoom(element) && part !== "head") continue;
      if (!isRow) descend(element, part, root);
      else rows.push({ element, group, root, part: tag !== "tr" && part === "body" && namesColumns(element) ? "head" : part });
    }
  }
  for (const root of roots) descend(root, "body", root);
  return rows;
}

/** @param {Element} row */
function namesColumns(row) {
  if (/header-row/.test(row.getAttribute("class") ?? "")) return true;
  const roles = cellsIn(row).map((cell) => cell.getAttribute("role"));
  return roles.filter((role) => role === "columnheader").length * 2 > roles.length;
}

/** @type {(cell: Element, name: string) => number} */
const numberIn = (cell, name) => parseInt(cell.getAttribute(name) ?? "", 10);

// Null for a cell that takes no room.
/** @type {(cell: PageElement, look: Look, isInHead: boolean) => string | Cell | null} */
function readCell(cell, look, isInHead) {
  const isShown = isSeen(cell, look);
  if (!isShown && !takesRoom(cell)) return null;
  const hasAttributes = cell.hasAttributes();
  const isHeader = cell.localName === "th" || (hasAttributes && /header/.test(cell.getAttribute("role") ?? ""));
  const isPlain = look.showsOwnText && !look.hasGenerated && !look.keepsLines && cell.localName === "td" && holdsOnlyText(cell);
  /** @type {Cell} */
  let read = { text: "" };
  if (isShown && isPlain) read.text = tidyLine(cell.textContent ?? "");
  else if (isShown) read = contentOfSeen(cell, look, isInHead || (isHeader && !cell.parentElement?.querySelector(":scope > td")));
  if (hasAttributes && (cell.localName !== "td" || cell.matches(PLACED))) {
    const across = numberIn(cell, "aria-colspan") || (cell.colSpan ?? 1);
    const down = cell.hasAttribute("aria-rowspan") ? numberIn(cell, "aria-rowspan") : (cell.rowSpan ?? 1);
    if (across > 1) read.across = across;
    if (down > 1 || down === 0) read.down = down || TO_THE_END;
    if (numberIn(cell, "aria-colindex") > 0) read.column = numberIn(cell, "aria-colindex") - 1;
  }
  if (isHeader) read.is_header = true;
  return isHeader || read.link || read.box || read.across || read.down || read.column !== undefined ? read : read.text;
}

// Whether a row of ordinary cells is dressed as a heading.
/** @type {(row: Element, cells: Element[]) => boolean} */
export function standsOut(row, cells) {
  /** @param {Element} cell */
  function isBold(cell) {
    let inner = cell;
    while (inner.firstElementChild && squash(inner.firstElementChild.textContent) === squash(cell.textContent)) inner = inner.firstElementChild;
    return Number(styleOf(inner).fontWeight) >= BOLD;
  }
  const filled = cells.filter((cell) => squash(cell.textContent));
  return filled.length > 0 && (/head|hdr/i.test(`${row.className} ${filled[0].className}`) || filled.every(isBold));
}

// Where a grid draws only some columns, a cell's place in its row is all that tells its column. A pinned one moves along.
/** @type {(cell: Element, row: Element, order: number, count: number) => number} */
function placeOf(cell, row, order, count) {
  const FAR = 1e7;
  if (styleOf(cell).position === "sticky" && styleOf(cell).top === "auto") return styleOf(cell).left === "auto" ? 2 * FAR + order - count : order;
  const [inner, outer] = [cell.getBoundingClientRect(), row.getBoundingClientRect()];
  return FAR + Math.round(styleOf(row).direction === "rtl" ? outer.right - inner.right : inner.left - outer.left);
}

/** @type {(cells: PageElement[], row: Element) => PageElement[]} */
function inSeenOrder(cells, row) {
  const boxes = new Map(cells.map((cell) => [cell, cell.getBoundingClientRect()]));
  const [first] = boxes.values();
  if ([...boxes.values()].some((box) => box.top >= first.bottom || box.bottom <= first.top) || cells.some((cell) => styleOf(cell).position === "sticky")) return cells;
  const sign = styleOf(row).direction === "rtl" ? -1 : 1;
  return cells.toSorted((a, b) => sign * ((boxes.get(a)?.x ?? 0) - (boxes.get(b)?.x ?? 0)));
}

// Null for a row that is hidden.
/** @type {(looks: Look, byPlace: boolean) => (row: RowElement, order: number) => Row | null} */
export function rowReader(looks, byPlace) {
  return ({ element, part, group, cells: given }, order) => {
    const look = lookOf(element, looks);
    if (!isSeen(element, look)) return null;
    let cells = given ?? cellsIn(element);
    const isPlainHtml = element.localName === "tr" && !byPlace;
    const isNumbered = !isPlainHtml && cells.some((cell) => cell.hasAttribute("aria-colindex"));
    if (!isPlainHtml) cells = cells.filter(takesRoom);
    if (element.localName !== "tr" && !isNumbered && cells.length > 1) cells = inSeenOrder(cells, element);
    /** @type {Row} */
    const row = { part, group, cells: cells.map((cell, place) => readCell(cell, lookOf(cell, look, place), part === "head")).filter((cell) => cell !== null) };
    if (byPlace && !isNumbered) {
      row.cells = row.cells.map((cell, place) => ({ ...(typeof cell === "string" ? { text: cell } : cell), across: 1, column: placeOf(cells[place], (element === cells[0] && element.parentElement) || element, place, cells.length) }));
    }
    if ((order < ROWS_THAT_MAY_HEAD || row.cells.length === 1) && standsOut(element, cells)) row.stands_out = true;
    return row;
  };
}

// A long table's rows have the same markup around other words. Once such a row has been read part by part, and
// Chrome's `innerText` has given the same, that is trusted for the rest, at a tenth of the cost.
/** @type {(readRow: ReturnType<typeof rowReader>, wantsLinks: boolean) => ReturnType<typeof rowReader>} */
export function withShortcut(readRow, wantsLinks) {
  /** @type {Map<string, number>} For each markup, its number of cells, or 0 if it is not to be trusted. */
  const widths = new Map();
  return (given, order) => {
    const { element, part, group } = given;
    if (order < SHORT_TABLE || element.localName !== "tr") return readRow(given, order);
    const markup = element.outerHTML.replace(WORDS_AND_VALUES, "$1$2$3_");
    const width = widths.get(markup);
    const line = width === 0 ? "" : tidyCells(element.innerText ?? "");
    const count = cellCountOf(line);
    const links = wantsLinks && width !== 0 ? linksIn(element, count) : null;
    // As one string, since keeping so many makes Chrome go through all of its memory.
    if (width && count === width) return { part, group, cells: [], line, links: links?.join("\t") };
    const row = readRow(given, order);
    if (width === undefined && row && widths.size < MOST_MARKUPS) {
      const texts = line.split("\t");
      const mayDiffer = [...element.querySelectorAll("*")].some((inner) => inner.matches(NOT_IN_INNER_TEXT) || inner.shadowRoot || styleOf(inner).textTransform !== "none");
      const agrees = row.cells.length > 1 && row.cells.length === texts.length && row.cells.every((cell, place) => isOnly(cell, texts[place], links?.[place] ?? ""));
      widths.set(markup, agrees && !mayDiffer ? texts.length : 0);
    }
    return row;
  };
}

/** @param {string} line */
function cellCountOf(line) {
  let count = 1;
  for (let tab = line.indexOf("\t"); tab >= 0; tab = line.indexOf("\t", tab + 1)) count++;
  return count;
}

/** @type {(row: Element, width: number) => string[]} The first in each cell. */
function linksIn(row, width) {
  const links = Array(width).fill("");
  for (const anchor of row.querySelectorAll("a")) links[anchor.closest("td")?.cellIndex ?? width] ||= linkOf(anchor).replaceAll("\t", "");
  return links.slice(0, width);
}

/** @type {(cell: string | Cell, text: string, link: string) => boolean} */
const isOnly = (cell, text, link) => JSON.stringify(cell) === JSON.stringify(link ? { text, link } : text);

// A header that is kept for screen readers, or hidden on a narrow screen, still names the columns.
/** @type {(row: RowElement) => Row} */
export const hiddenHeader = ({ element, group }) => ({
  part: "head",
  group,
  cells: cellsIn(element).filter((cell) => styleOf(cell).display !== "none").map((cell) => ({ text: squash(textOf(cell)) || squash(cell.textContent), across: cell.colSpan, down: cell.rowSpan || 1 })),
});

// The columns that a <col> collapses. Their cells do not know of it.
/** @type {(table: Element) => number[]} */
export function collapsedColumns(table) {
  const columns = [...table.querySelectorAll(":scope > colgroup > col, :scope > colgroup:not(:has(col))")];
  const states = columns.flatMap((column) => Array(Math.min(numberIn(column, "span") || 1, 1000)).fill(styleOf(column).visibility));
  return states.flatMap((state, index) => (state === "collapse" ? [index] : []));
}
