// The document's content, to be read whole: as plain, visible HTML for conversion to Markdown, or as a file.

import { isChecked, isField, isToggle, valueOf } from "./controls.js";
import { addressOf, childrenOf, holds, isElement, isTag, isText, parentOf, queryAll, styleOf, textRoot } from "./dom.js";
import { EDITORS, wholeTexts } from "./editors.js";
import { byId } from "./ids.js";
import { DRAWN_CELLS } from "./rows.js";
import { rules } from "./rules.js";
import { captionOf } from "./seen_text.js";
import { asWritten, flowsInline, squash, textOf, WITHOUT_TEXT } from "./text.js";
import { escapeesOf, isShown, isTuckedAway } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Id } from "./ids.js" */

/** @typedef {{ cell: PageElement, column: number, rows: number }} Span A cell that reaches down into more rows. */

const KEPT_TAGS = new Set(
  "h1 h2 h3 h4 h5 h6 p ul ol li dl dt dd table tr th td caption pre code blockquote figcaption br hr".split(" "),
);
const AROUND_THE_CONTENT = "nav, [role=navigation], [role=banner], [role=contentinfo], [role=search]";

/** @param {string} text */
const escapeHtml = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** @type {WeakMap<Element, Span[]>} */
const spanning = new WeakMap();

// Markdown has no rowspan, so a cell that reaches down from an earlier row is repeated. Rows come here in order.
/** @type {(row: Element) => Element[]} */
export function cellsOf(row) {
  /** @type {PageElement[]} */
  const own = [...childrenOf(row)].filter(isElement);
  const above = (row.previousElementSibling && spanning.get(row.previousElementSibling)) ?? [];
  const cells = [];
  const onward = [];
  for (let column = 0; own.length || above.length; ) {
    const isNext = above.length && (above[0].column <= column || !own.length);
    const { cell, rows } = isNext ? above[0] : { cell: own[0], rows: own[0].rowSpan ?? 1 };
    (isNext ? above : own).shift();
    if (rows > 1) onward.push({ cell, column, rows: rows - 1 });
    cells.push(cell);
    column += cell.colSpan ?? 1;
  }
  spanning.set(row, onward);
  return cells;
}

// Without the origin, if it is this page's. "" for a link that stays on the page.
/** @param {Element} link */
function addressAway(link) {
  const address = addressOf(link);
  if (!/^https?:/.test(address) || address.split("#")[0] === location.href.split("#")[0]) return "";
  return address.startsWith(`${location.origin}/`) ? address.slice(location.origin.length) : address;
}

/** @param {PageElement} element */
function keptAttribute(element) {
  if ((element.colSpan ?? 1) > 1) return ` colspan="${element.colSpan}"`;
  return isTag(element, "ol") ? ` start="${element.start}"` : "";
}

// Null for what is no field. A password comes masked.
/** @type {(element: PageElement) => string | null} */
function whatIsHeld(element) {
  const whole = wholeTexts.get(element);
  if (whole === undefined && !element.matches("input, select, textarea, [role=checkbox], [role=radio], [role=switch]")) return null;
  const standsForLabel = isToggle(element) && [...(element.labels ?? [])].some(isShown);
  if (!isShown(element) && !standsForLabel) return "";
  if (isToggle(element)) return ` [${isChecked(element) ? "x" : " "}] ${escapeHtml(textOf(element))}`;
  if (isTag(element, "select") && element.multiple) {
    const options = Array.from(element.options, (option) => `${option.selected ? "[x] " : ""}${option.label}`);
    return ` [options: ${escapeHtml(options.join("; "))}] `;
  }
  const value = whole ?? (isField(element) ? valueOf(element) : "");
  if (whole !== undefined || value.includes("\n")) return `<pre>${escapeHtml(value)}</pre>`;
  return value ? ` [${escapeHtml(value)}] ` : "";
}

/** @type {(node: Node, linksInDrawings: boolean) => string} */
function plainHtml(node, linksInDrawings) {
  /** @type {(nodes: Node[]) => string} */
  const joined = (nodes) => nodes.map((each) => plainHtml(each, linksInDrawings)).join("");
  if (isText(node)) {
    const parent = parentOf(node);
    return parent && styleOf(parent).visibility === "visible" ? escapeHtml(asWritten(node, node.data)) : "";
  }
  if (!isElement(node)) return "";
  const held = rules.reads_what_fields_hold ? whatIsHeld(node) : null;
  if (held !== null) return held;
  if (WITHOUT_TEXT.has(node.localName)) return "";
  const style = styleOf(node);
  if (style.display === "none" || node.matches(AROUND_THE_CONTENT)) return "";
  if (isTuckedAway(node, style)) return joined(escapeesOf(node));
  if (isTag(node, "img")) return node.alt ? ` [image: ${escapeHtml(node.alt)}] ` : "";
  const caption = rules.reads_what_fields_hold && style.visibility === "visible" && !node.querySelector("img, input, a") ? captionOf(node) : "";
  const tag = node.localName;
  const isDrawnRow = rules.reads_what_fields_hold && tag !== "tr" && node.getAttribute("role") === "row";
  if (isDrawnRow) return `<div>${queryAll(DRAWN_CELLS, [node]).map((cell) => joined([...childrenOf(cell)]).replace(/<\/?(div|p)>/g, " ")).join(" | ") || joined([...childrenOf(node)])}</div>`;
  const inner = caption ? ` [${escapeHtml(caption)}] ` : joined(tag === "tr" ? cellsOf(node) : [...childrenOf(node)]);
  const onlySorts = rules.reads_what_fields_hold && node.matches("thead th a[href*='?']");
  const address = tag === "a" && !onlySorts && (linksInDrawings || node instanceof HTMLElement) && addressAway(node);
  if (address) return `<a href="${escapeHtml(address)}">${inner}</a>`;
  if (KEPT_TAGS.has(tag)) return `<${tag}${keptAttribute(node)}>${inner}</${tag}>`;
  if (flowsInline(node, style) || node.matches("thead, tbody, tfoot")) return inner;
  return style.display.startsWith("inline") ? ` ${inner} ` : `<div>${inner}</div>`;
}

/** @type {(limit: number, linksInDrawings: boolean) => string} */
export function mainHtml(limit, linksInDrawings) {
  const root = textRoot();
  if (!root) return "";
  const mains = queryAll("main, [role=main]").filter(isShown);
  const holdsMostText = mains.length === 1 && textOf(mains[0]).length > 0.3 * textOf(root).length;
  const dialogs = holdsMostText ? queryAll("dialog[open], [role=dialog]").filter((d) => isShown(d) && !holds(mains[0], d)) : [];
  return [...dialogs, holdsMostText ? mains[0] : root].map((part) => plainHtml(part, linksInDrawings)).join("").slice(0, limit);
}

// A sheet as tall as all the rows would be, on which only some are placed.
/** @param {PageElement} sheet */
function rowsOfSheet(sheet) {
  const rows = sheet.childElementCount > 2 && !sheet.closest(EDITORS) ? [...sheet.children] : [];
  const heights = rows.every((row) => styleOf(row).position === "absolute") ? rows.map((row) => row.getBoundingClientRect().height) : [];
  const areAlike = heights.length > 0 && Math.min(...heights) > 0 && Math.max(...heights) < 3 * Math.min(...heights);
  const all = areAlike ? Math.round(((sheet.offsetHeight ?? 0) * rows.length) / heights.reduce((sum, height) => sum + height)) : 0;
  const isScrolled = all > 2 * rows.length && (sheet.parentElement?.clientHeight ?? Infinity) < (sheet.offsetHeight ?? 0) / 2;
  return [rows.length, isScrolled ? all : 0];
}

// Of a table or list that has more rows than it draws: both numbers.
/** @type {() => number[] | null} */
export function rowsLeftOut() {
  const grids = queryAll("[aria-rowcount]").filter(isShown).map((grid) => {
    const numbered = new Set(queryAll("[aria-rowindex]", [grid]).map((row) => row.ariaRowIndex));
    return [numbered.size || queryAll("tr, [role=row]", [grid]).length, Number(grid.ariaRowCount)];
  });
  const items = Map.groupBy(queryAll("[aria-setsize]:not([role=tab], [role=radio])").filter(isShown), (item) => Number(item.ariaSetSize));
  const lists = Array.from(items, ([size, drawn]) => [drawn.length, size]);
  return [...grids, ...lists, ...queryAll("[style*=height]").map(rowsOfSheet)].find(([drawn, all]) => drawn + 2 < all) ?? null;
}

// Chrome's PDF viewer keeps the text to itself, so the file is read again, with the page's own cookies.
// Gives Base64, or null for a file over the limit.
/** @type {(limit: number) => Promise<string | null>} */
export async function documentBytes(limit) {
  const blob = await (await fetch(location.href, { cache: "force-cache" })).blob();
  if (!(await blob.slice(0, 1024).text()).includes("%PDF")) {
    throw new Error("The site does not give this PDF a second time, as with one made by a form. Read it from the screenshots.");
  }
  if (blob.size > limit) return null;
  const reader = new FileReader();
  await new Promise((done) => {
    reader.onloadend = done;
    reader.readAsDataURL(blob);
  });
  if (typeof reader.result !== "string") throw new Error("The PDF could not be read. Read it from the screenshots.");
  return reader.result.slice(reader.result.indexOf(",") + 1);
}

/** @type {(id: Id) => string} */
export function pictureSource(id) {
  const element = byId(id);
  const images = isTag(element, "img") ? [element] : squash(textOf(element)) ? [] : [...element.querySelectorAll("img")];
  const source = images.length === 1 ? images[0].currentSrc || images[0].src : "";
  return source.startsWith("http") ? source : "";
}

/** @type {() => string} */
export const contentType = () => document.contentType;
