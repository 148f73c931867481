// What Python may ask about tables, through table_calls.js. It is installed in a document when it is first needed.
// The keys of its answers are the fields of the classes in browser/tables/.

import { elementAt, holds, parentOf } from "./dom.js";
import { fieldsOf, fieldsOfTerms } from "./table_fields.js";
import { findSources, isAside, isInDialog, namesOf, prominenceOf, wordsBefore, wordsOf } from "./table_finding.js";
import { kindOf, patternOf } from "./table_items.js";
import { pagerOf } from "./table_pager.js";
import { cellsIn, collapsedColumns, elementsIn, hiddenHeader, rowReader, withShortcut } from "./table_rows.js";
import { scrollerFor } from "./table_scrolling.js";
import { newLook } from "./table_text.js";
import { squash } from "./text.js";
/** @import { Source } from "./table_finding.js" */
/** @import { Pattern } from "./table_items.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Id } from "./ids.js" */
/** @import { Row, RowElement } from "./table_rows.js" */
/** @import { Placed } from "./table_scrolling.js" */

const ROW_NUMBERS = ["aria-rowindex", "aria-posinset", "data-index", "data-item-index"];
const LEVELS_REPLACED = 4;
const WAITING = "[aria-busy=true], [class*=skeleton i], [class*=loading i], [class*=placeholder i]:empty";

/** @type {Source[]} */
let sources = [];
/** @type {Source} */
let source;
/** @type {ReturnType<typeof scrollerFor>} */
let scroller;
let wantsLinks = false;
/** @type {string[]} */
let footnotes = [];
/** @type {WeakSet<Element>} The tables that scrolling has added to. */
const grown = new WeakSet();

// The ids are those of the main scripts.
/** @type {(id: Id) => Element} */
const byId = (id) => Reflect.get(globalThis, "agent").byId(id);

/** @param {string | null} text */
const folded = (text) => squash(text).toLowerCase();

/** @type {(rows: RowElement[], wanted: string) => "whole" | "part" | null} */
function holdsText(rows, wanted) {
  const packed = wanted.replaceAll(" ", "");
  const likely = rows.filter(({ element, cells }) => (cells ?? [element]).some((part) => folded(part.textContent).replaceAll(" ", "").includes(packed))).slice(0, 200);
  const parts = likely.flatMap(({ element, cells }) => (cells ?? [element]).flatMap((part) => [part, ...part.querySelectorAll("*")]));
  const texts = parts.filter((part) => part.checkVisibility()).map((part) => folded(wordsOf(part)));
  return texts.includes(wanted) ? "whole" : texts.some((text) => text.includes(wanted)) ? "part" : null;
}

// A container that the caller has named is read as a list even if its children have little in common.
/** @type {(container: Element) => Source} */
function asNamedList(container) {
  const children = elementsIn(container);
  if (children.length === 1 && elementsIn(children[0]).length > 1) return asNamedList(children[0]);
  return { kind: "cards", roots: [container], rows: () => elementsIn(container).map((element) => ({ element, part: "body", group: 0 })), weight: 0.01 };
}

/** @type {(each: Source, target: Element, rows: RowElement[]) => string | null} */
function relationOf(each, target, rows) {
  if (each.roots.includes(target)) return "is";
  if (holds(target, each.roots[0])) return "holds";
  if (holds(each.heading, target)) return "heads";
  const isInRoot = each.roots.some((root) => holds(root, target));
  return (isInRoot && each.kind !== "cards") || rows.some(({ element }) => holds(element, target)) ? "is in" : null;
}

/** @param {Source} each */
const markupOf = (each) => [each.roots[0], each.rows().at(-1)?.element].map((element) => element && kindOf(element)).join(" ");

// A page may draw the rows in view by replacing their container too. The like of it in the same place is then the table.
/** @type {(first: Source) => Source} */
function following(first) {
  /** @type {Element[]} */
  const around = [];
  for (let outer = parentOf(first.roots[0]); outer && around.length < LEVELS_REPLACED; outer = parentOf(outer)) around.push(outer);
  const markup = markupOf(first);
  let current = first;
  function rows() {
    const place = current.roots[0].isConnected ? null : around.find((outer) => outer.isConnected);
    const heirs = place ? findSources(null).filter((each) => each.kind === first.kind && holds(place, each.roots[0]) && markupOf(each) === markup) : [];
    if (heirs.length === 1) followed.roots = (current = heirs[0]).roots;
    return current.rows();
  }
  const followed = { ...first, rows };
  return followed;
}

function checkStillThere() {
  source.rows();
  if (!source.roots[0].isConnected) throw new Error("element is gone");
}

/** @type {(wanted: string | null, aim: Id | Point | null, earlierList: Pattern | null) => object[]} */
function survey(wanted, aim, earlierList) {
  const target = aim === null ? null : Array.isArray(aim) ? elementAt(...aim) : byId(aim);
  sources = findSources(earlierList).map(following);
  const isContainer = target && !Array.isArray(aim) && target.matches("ul, ol, dl, div, section, [role=list]") && target.childElementCount > 0;
  if (isContainer && !sources.some((each) => relationOf(each, target, each.rows()))) sources.push(asNamedList(target));
  return sources.map((each) => {
    const rows = each.rows();
    const headerRows = each.kind === "table" ? rows.filter(({ part }, index) => part === "head" || index === 0).slice(0, 4) : [];
    return {
      kind: each.kind,
      weight: each.weight,
      prominence: prominenceOf(each, rows),
      markup: markupOf(each),
      goes_on: Boolean(each.goesOn),
      names: namesOf(each),
      heading: each.heading ? wordsOf(each.heading) : "",
      before: wanted ? wordsBefore(each) : "",
      headers: headerRows.flatMap(({ element, cells }) => (cells ?? cellsIn(element)).slice(0, 100).map((cell) => ((cell.textContent ?? "").length < 2000 ? wordsOf(cell) : ""))).filter(Boolean),
      holds_text: wanted ? holdsText(rows, folded(wanted)) : null,
      relation: target && relationOf(each, target, rows),
      is_in_dialog: isInDialog(each.roots[0]),
      is_aside: isAside(each.roots[0]),
      is_nested: sources.some((outer) => outer !== each && outer.weight >= 1 && outer.roots.some((root) => root.contains(each.roots[0]))),
    };
  });
}

// 0 if the page does not say, and -1 if it does not know.
const declaredRows = () => Number(source.roots[0].closest("[aria-rowcount]")?.ariaRowCount ?? (source.kind === "cards" && source.rows().at(0)?.element.ariaSetSize)) || 0;

// What the page says of the whole.
function facts() {
  const rows = source.rows();
  const body = rows.filter(({ part }) => part === "body");
  const [root] = source.roots;
  return {
    drawn: body.length,
    width: Math.max(0, ...rows.slice(0, 5).map(({ element, cells }) => (cells ?? cellsIn(element)).length)),
    declared: declaredRows(),
    collapsed: collapsedColumns(root),
    pattern: source.kind === "cards" && body.length ? patternOf(body[0].element) : null,
    has_grown: grown.has(root),
    is_page: scroller.isPage,
    stops: source.kind === "table" ? scroller.stops() : [],
  };
}

/** @type {(index: number, links: boolean) => object} */
function choose(index, links) {
  [source, wantsLinks, footnotes] = [sources[index], links, []];
  scroller = scrollerFor(source);
  return facts();
}

/** @type {(rows: (RowElement | Placed)[], byPlace: boolean) => object[]} */
function read(rows, byPlace) {
  const looks = newLook(wantsLinks, footnotes);
  const readRow = byPlace ? rowReader(looks, true) : withShortcut(rowReader(looks, false), wantsLinks);
  const result = rows.flatMap((row, order) => {
    const fields = source.kind === "cards" && fieldsOf(row.element, looks);
    /** @type {Row | null} */
    const content = source.kind === "cards" ? (fields ? { part: "body", group: 0, cells: fields } : null) : readRow(row, order);
    // A row with no cells of its own still counts for those that reach down over it.
    if (!content || (!content.cells.length && !content.line && "top" in row)) return [];
    const number = row.element.hasAttributes() ? ROW_NUMBERS.map((name) => row.element.getAttribute(name)).find(Boolean) : null;
    const place = "top" in row && { top: row.top, height: row.height, left: row.left, is_waiting: row.element.matches(WAITING) || row.element.querySelector(WAITING)?.checkVisibility() };
    return [Object.assign(content, place, number && /^\d+$/.test(number) && { number: Number(number) })];
  });
  const isHeaded = result.some(({ part, cells }) => part === "head" && cells.some((cell) => (typeof cell === "string" ? cell : cell.text)));
  return isHeaded ? result : [...rows.filter(({ part }) => part === "head").map(hiddenHeader), ...result.filter(({ part }) => part !== "head")];
}

// All that is drawn. The rows of an HTML table are in order, and only other rows need their places.
function readRows() {
  checkStillThere();
  if (source.kind === "terms") return fieldsOfTerms(source.roots[0], newLook(wantsLinks, footnotes)).map((cells) => ({ part: "body", group: 0, cells }));
  const rows = source.rows();
  const groups = new Map(rows.filter(({ part }) => part === "body").map(({ group, element }) => [group, element]));
  const isOneTable = new Set(Array.from(groups.values(), (row) => row.closest("table"))).size < 2;
  const isInOrder = isOneTable && rows.every(({ element }) => element.localName === "tr" && !/top|transform|order/.test(element.getAttribute("style")?.replace(/border[\w-]*/g, "") ?? ""));
  return read(isInOrder ? rows : scroller.placed(rows), false);
}

// The rows around the view, with the header and what else is pinned.
/** @param {boolean} byPlace */
function readView(byPlace) {
  checkStillThere();
  return read([...scroller.pinned().map((row) => (row.part === "body" ? { ...row, part: /** @type {const} */ ("foot") } : row)), ...scroller.run()], byPlace);
}

// What changes when other columns are drawn.
const columnsDrawn = () => source.rows().slice(0, 6).map(({ element, cells }) => (cells ?? cellsIn(element)).map((cell) => cell.textContent?.slice(0, 50)));

export function install() {
  Reflect.set(globalThis, "tableReader", {
    survey,
    choose,
    declaredRows,
    noteGrowth: () => void grown.add(source.roots[0]),
    readRows,
    readView,
    columnsDrawn,
    footnoteMark: () => footnotes[0],
    pager: () => pagerOf(source.roots[source.roots.length - 1]),
    placeOfFrame: (/** @type {Id} */ id, /** @type {Id | null} */ aim) => [isInDialog(byId(id)), isAside(byId(id)), aim !== null && holds(byId(aim), byId(id))],
    scroll: (/** @type {string} */ name, /** @type {unknown[]} */ ...values) => Reflect.get(scroller, name)(...values),
  });
}
