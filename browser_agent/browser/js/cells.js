// The whole document as cells of text, and the rows and items that they stand in, for checking an answer against.

import { isChecked, isToggle, maskedFields, valueOf } from "./controls.js";
import { addressOf, childrenOf, isElement, isTag, isText, styleOf, textRoot } from "./dom.js";
import { isEditor, wholeTexts } from "./editors.js";
import { listsAmong, styleName, TABLE_CELLS, TABLE_ROWS } from "./items.js";
import { isForSearching } from "./purposes.js";
import { cellsOf } from "./read.js";
import { captionOf } from "./seen_text.js";
import { asWritten, flowsInline, squash, textOf, WITHOUT_TEXT } from "./text.js";
import { escapeesOf, isTuckedAway } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Stretch } from "./items.js" */

/** @typedef {[text: string, kind: number, column: string, level: number, isAround: number]} Cell */
/** @typedef {[start: number, end: number, list: number, kind: string, isTable: number]} Item */
/** @typedef {{ cells: Cell[], items: Item[], title: string, isJson: boolean, isCut: boolean }} Layout */
/** @typedef {{ kind: number, column: string, level: number, isAround: number, maker: string, headers: string[], keepsLines: boolean }} Setting */

// CellKind of journal.py.
const [TEXT, LABEL, FIELD, CHANGED, SEARCH, TICK, CAPTION, ADDRESS, UNSEEN, REPEATED] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 10];
const ACROSS_THE_TABLE = 7;
const FIELDS = "input, textarea, select, [role=checkbox], [role=radio], [role=switch]";
const DRAWN_FIELDS = "[role=combobox], [role=textbox], [contenteditable]:not([contenteditable=false])";
const AROUND = "nav, [role=navigation], [role=banner], [role=contentinfo], [role=search], [role=menu], [role=listbox], body > header, body > footer";
const SEEN = { opacityProperty: true, visibilityProperty: true };
const SPECIAL = `${FIELDS}, ${DRAWN_FIELDS}, ${AROUND}, table, [role], a, img, label, dt, legend, caption, pre, [datetime], h1, h2, h3, h4, h5, h6`;

/** @type {WeakMap<Element, string>} What each field held until it was touched. */
const sitesOwn = new WeakMap();
/** @type {WeakSet<EventTarget>} */
const touched = new WeakSet();

/** @param {Event} event */
function noteTouch(event) {
  const path = event.composedPath();
  const label = /** @type {PageElement | undefined} */ (path.find((each) => each instanceof HTMLLabelElement));
  for (const each of label?.control ? [...path, label.control] : path) touched.add(each);
}

/** @type {(field: Element, held: string) => boolean} */
function wasChanged(field, held) {
  if (!touched.has(field)) sitesOwn.set(field, held);
  return sitesOwn.get(field) !== held;
}

/** @param {PageElement} row */
const cellsOfRow = (row) => /** @type {PageElement[]} */ (isTag(row, "tr") ? cellsOf(row) : [...row.querySelectorAll(TABLE_CELLS)]);

/** @param {PageElement[]} cells */
const areHeaders = (cells) =>
  cells.length > 0 && cells.every((cell, index) => cell.matches("thead *, [role=columnheader]") || (cells.length > 1 && (isTag(cell, "th") || (!index && !textOf(cell).trim()))));

// Without a sorted column's arrow, or a button's sign.
/** @param {Element} cell */
const headerOf = (cell) => squash(textOf(cell)).replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N})%]+$/gu, "");

// Null unless it is a table cell with only words in it, and no other attribute.
/** @param {Element} element */
function bareCellClass(element) {
  if (element.localName !== "td" || element.firstElementChild || !element.textContent?.trim()) return null;
  const names = element.getAttributeNames();
  return names.every((name) => name === "class") ? element.className : null;
}

/** @type {(limit: number) => Layout} */
export function layout(limit) {
  for (const type of ["input", "change", "keydown", "pointerdown", "paste", "drop"]) addEventListener(type, noteTouch, { capture: true, passive: true });
  /** @type {Layout} */
  const found = { cells: [], items: [], title: document.title, isJson: /json/.test(document.contentType), isCut: false };
  /** @type {string[]} */
  const makers = [];
  /** @type {Map<Element, string>} */
  const columns = new Map();
  /** @type {Map<string, string>} By class, the style name of the table cells that were plain blocks of shown text. */
  const plainCells = new Map();
  let [pending, room, lists] = ["", limit, 0];

  /** @type {(text: string, kind: number, at: Setting) => void} */
  function add(text, kind, at) {
    if (!text) return;
    found.isCut ||= kind < ADDRESS && text.length > room;
    if (room <= 0) return;
    found.cells.push([kind < ADDRESS ? text.slice(0, room) : text, kind, at.column, at.level, at.isAround]);
    makers.push(kind < CAPTION ? at.maker : "");
    if (kind < ADDRESS) room -= text.length;
  }

  /** @param {Setting} at */
  function flush(at) {
    if (!pending) return;
    const lines = at.keepsLines && !found.isJson ? pending.split("\n").filter((line) => line.trim()) : [pending];
    const list = lists++;
    for (const line of lines) {
      if (lines.length > 1) found.items.push([found.cells.length, found.cells.length + 1, list, "line", 0]);
      add(squash(line), at.kind, at);
    }
    pending = "";
  }

  /** @type {(field: PageElement, at: Setting) => void} */
  function addField(field, at) {
    if (field.type === "password" || maskedFields.has(field) || field.type === "file") return;
    const isTick = isToggle(field);
    const held = isTick ? (isChecked(field) ? "[x]" : "[ ]") : ((touched.has(field) ? undefined : wholeTexts.get(field)) ?? valueOf(field));
    const isButton = field.matches("[type=submit], [type=button], [type=reset]");
    const isSearch = !isTick && !isButton && !field.matches("select, [readonly]") && isForSearching(field);
    const isChanged = wasChanged(field, held);
    add(held.trim(), isChanged ? CHANGED : isSearch ? SEARCH : isTick ? TICK : isButton ? CAPTION : FIELD, at);
    if (isTick) add(squash(textOf(field)), LABEL, at);
  }

  // Notes each cell's header, or the headers themselves. Gives the level of a row that is one wide cell, and otherwise 0.
  /** @type {(row: PageElement, at: Setting) => number} */
  function readRow(row, at) {
    const cells = cellsOfRow(row);
    const isWide = cells.some((cell) => (cell.colSpan ?? 1) > 1) && cells.filter((cell) => cell.textContent?.trim()).length === 1;
    if (isWide && !row.querySelector("table")) return ACROSS_THE_TABLE;
    const isHeader = areHeaders(cells);
    let place = 0;
    for (const cell of cells) {
      place = cell.ariaColIndex ? Number(cell.ariaColIndex) - 1 : place;
      const end = place + (cell.colSpan ?? 1);
      if (!isHeader) columns.set(cell, at.headers[place] ?? "");
      else for (const header = headerOf(cell); place < end; place++) at.headers[place] = header || at.headers[place];
      place = end;
    }
    // A cell that reaches down from an earlier row belongs to this one too.
    for (const cell of isHeader ? [] : cells.filter((each) => isTag(row, "tr") && each.parentElement !== row)) {
      add(squash(textOf(cell)), REPEATED, { ...at, column: columns.get(cell) ?? "" });
    }
    return 0;
  }

  /** @type {(element: PageElement, at: Setting) => Setting} */
  function settingIn(element, at) {
    const inner = { ...at };
    if (element.matches("table, [role=table], [role=grid], [role=treegrid]")) inner.headers = [];
    if (element.matches(AROUND)) inner.isAround = 1;
    if (element.matches("label, dt, legend")) inner.kind = LABEL;
    if (element.matches(DRAWN_FIELDS) && at.kind !== CHANGED) inner.kind = wasChanged(element, textOf(element)) ? CHANGED : FIELD;
    if (element.matches("h1, h2, h3, h4, h5, h6, caption, [role=heading]")) inner.level = Number(element.localName[1]) || Number(element.ariaLevel) || 6;
    if (isTag(element, "pre")) inner.keepsLines = true;
    if (element.matches("a[href]")) add(addressOf(element).replace(/^(javascript|data):.*/s, ""), ADDRESS, at);
    if (isTag(element, "img") && element.src.startsWith("http")) add(element.src, ADDRESS, at);
    add(element.getAttribute("datetime") ?? element.getAttribute("href")?.match(/^(?:mailto|tel):([^?]*)/)?.[1] ?? "", UNSEEN, at);
    return inner;
  }

  // Gives whether it may be an item of a list.
  /** @type {(element: PageElement, at: Setting) => boolean} */
  function visit(element, at) {
    // Reading the style of each cell would be most of the work on a long table.
    const cellClass = bareCellClass(element);
    const maker = cellClass === null ? undefined : plainCells.get(cellClass);
    if (maker && !pending && element.checkVisibility(SEEN)) {
      add(squash(element.textContent ?? ""), at.kind, { ...at, maker, column: columns.get(element) ?? at.column });
      return true;
    }
    const style = styleOf(element);
    const untilFound = element.getAttribute("hidden") === "until-found";
    if (style.display === "none" || element.matches("rt, rp") || (style.contentVisibility === "hidden" && !untilFound)) return false;
    if (!untilFound && isTuckedAway(element, style)) {
      for (const escapee of escapeesOf(element)) visit(escapee, at);
      return false;
    }
    const isVisible = style.visibility === "visible" && style.fontSize !== "0px" && !(parseFloat(style.textIndent) < -500);
    const isSpecial = element.matches(SPECIAL);
    if ((isSpecial && element.matches(FIELDS)) || isEditor(element)) {
      flush(at);
      if (isVisible) addField(element, at);
      return false;
    }
    if (WITHOUT_TEXT.has(element.localName) || element.matches("canvas, video, audio, object")) return false;
    const isBlock = !flowsInline(element, style) || (isSpecial && element.matches(`${DRAWN_FIELDS}, ${TABLE_ROWS}, label`));
    const caption = isVisible && !element.textContent?.trim() && !element.querySelector("img, input") ? captionOf(element) : "";
    if (isBlock || caption) flush(at);
    const gap = !isBlock && (style.marginLeft !== "0px" || style.marginRight !== "0px" || style.paddingLeft !== "0px") ? " " : "";
    pending += gap;
    let inner = isSpecial ? settingIn(element, at) : at;
    if (isBlock) inner = { ...inner, maker: styleName(element), column: columns.get(element) ?? inner.column };
    if (cellClass !== null && isVisible && style.display === "table-cell" && !at.keepsLines) plainCells.set(cellClass, inner.maker);
    if (isTag(element, "th") && !inner.column) inner.kind = LABEL;
    const isRow = isBlock && element.matches(TABLE_ROWS);
    if (isRow) inner.level = readRow(element, inner) || at.level;
    const before = found.cells.length;
    if (caption) add(caption, CAPTION, inner);
    else visitChildren(element, inner, isVisible);
    if (isBlock) flush(inner);
    pending += gap;
    return isBlock ? !(isRow && inner.level === ACROSS_THE_TABLE) : found.cells.length > before + 1;
  }

  /** @type {(element: Element, at: Setting, isVisible: boolean) => void} */
  function visitChildren(element, at, isVisible) {
    /** @type {Stretch[]} */
    const children = [];
    const breaks = [found.cells.length];
    for (const child of childrenOf(element)) {
      if (isText(child) && isVisible) pending += asWritten(child, child.data);
      if (!isElement(child)) continue;
      // The words before a block are not its own.
      const start = found.cells.length + (pending.trim() ? 1 : 0);
      if (visit(child, at) && found.cells.length > start) children.push({ element: child, start, end: found.cells.length });
      if (child.localName === "br") breaks.push(found.cells.length);
    }
    if (breaks.length > 2 && !children.length) {
      flush(at);
      const list = lists++;
      breaks.forEach((start, index) => {
        const end = breaks[index + 1] ?? found.cells.length;
        if (end > start) found.items.push([start, end, list, "line", 0]);
      });
    }
    for (const { kind, isTable, stretches } of children.length ? listsAmong(element, children, makers) : []) {
      const list = lists++;
      for (const { start, end } of stretches) found.items.push([start, end, list, kind, Number(isTable)]);
    }
  }

  const root = textRoot();
  if (root) visit(root, { kind: TEXT, column: "", level: 0, isAround: 0, maker: "", headers: [], keepsLines: false });
  return found;
}
