// Which of an element's children are the rows of a table, or the items of a list.

import { styleOf } from "./dom.js";
/** @import { PageElement } from "./dom.js" */

/** @typedef {{ element: PageElement, start: number, end: number }} Stretch A child, and which cells it made. */
/** @typedef {{ kind: string, isTable: boolean, stretches: Pick<Stretch, "start" | "end">[] }} List */

export const TABLE_ROWS = "tr, [role=row]";
export const TABLE_CELLS = "td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]";
const ITEMS = "li, article, [role=listitem], [role=article], [role=option], [role=treeitem]";
const CALLED_AN_ITEM = /(^|[-_])(item|card|result|entry)$/;
const SHARE_ALIKE = 0.5;

/** @param {Element} element */
export const styleName = (element) => `${element.localName}.${element.classList[0] ?? ""}`;

/** @type {(a: Set<string>, b: Set<string>) => boolean} */
const areAlike = (a, b) => [...a].filter((name) => b.has(name)).length >= SHARE_ALIKE * Math.max(a.size, b.size);

// `makers` has the style name of what holds each cell's words, or "" for a cell that has none.
/** @type {(twins: Stretch[], makers: string[]) => Stretch[]} */
function builtAlike(twins, makers) {
  const builds = twins.map(({ start, end }) => new Set(makers.slice(start, end).filter(Boolean)));
  const isRich = twins.some(({ start, end }) => makers.slice(start, end).filter(Boolean).length > 1);
  if (twins.length === 1) return isRich && [...twins[0].element.classList].some((name) => CALLED_AN_ITEM.test(name)) ? twins : [];
  if (!isRich && twins.length < 3) return [];
  const alike = twins.filter((_, index) => [index - 1, index + 1].some((other) => builds[other] && areAlike(builds[index], builds[other])));
  return 2 * alike.length > twins.length ? twins : [];
}

// A list with no element around each item: a heading, what follows it, and the next heading.
/** @type {(children: Stretch[]) => List[]} */
function underHeadings(children) {
  const tag = ["h2", "h3", "h4"].find((name) => children.filter(({ element }) => element.localName === name).length > 2);
  const starts = children.filter(({ element }) => element.localName === tag).map(({ start }) => start);
  const end = children[children.length - 1].end;
  return tag ? [{ kind: tag, isTable: false, stretches: starts.map((start, index) => ({ start, end: starts[index + 1] ?? end })) }] : [];
}

// A table with no element for a row: its cells are laid out by a CSS grid.
/** @type {(parent: Element, children: Stretch[]) => List[]} */
function rowsOfGrid(parent, children) {
  const style = children.length >= 9 && children.length === parent.childElementCount ? styleOf(parent) : null;
  const width = style?.display === "grid" ? style.gridTemplateColumns.split(" ").length : 0;
  if (width < 3 || children.length % width || children.length < 3 * width || children.some(({ start, end }) => end - start > 1)) return [];
  const rows = children.filter((_, index) => index % width === 0);
  return [{ kind: "grid", isTable: false, stretches: rows.map(({ start }, index) => ({ start, end: children[(index + 1) * width - 1].end })) }];
}

// Inner lists come first.
/** @type {(parent: Element, children: Stretch[], makers: string[]) => List[]} */
export function listsAmong(parent, children, makers) {
  const rows = rowsOfGrid(parent, children);
  if (rows.length) return rows;
  const byKind = Map.groupBy(children, ({ element }) => {
    if (element.matches(TABLE_ROWS)) return "row";
    if (element.matches(ITEMS)) return "item";
    // Stripes give neighbours different classes.
    return element.matches(`${TABLE_CELLS}, tbody, thead, tfoot, p:not([class]), dt, dd, label, h1, h2, h3, h4, h5, h6`) ? "" : styleName(element).replace(/odd|even/, "");
  });
  const lists = [];
  for (const [kind, twins] of byKind) {
    const stretches = kind === "row" || kind === "item" ? twins : kind ? builtAlike(twins, makers) : [];
    if (stretches.length) lists.push({ kind: `${styleName(parent)} ${kind}`, isTable: kind === "row", stretches });
  }
  return [...lists, ...underHeadings(children)];
}
