// What Python calls on the easel's page: show a snapshot, mark some words, and aim at each strip of their picture.

import { addStyle, build, roots } from "./copy_building.js";
import { ancestorsOf, boxAround, boxOf, centre, floatingIn, isInSight, LAYER_HIDDEN, putAway, restyle, uncover, undoChanges, unfold } from "./copy_clearing.js";
import { rangesOf, wordsOf } from "./copy_words.js";
import { styleOf } from "./dom.js";
/** @import { Part } from "./copy_building.js" */
/** @import { Stretch, Words } from "./copy_words.js" */

/** @typedef {{ ranges: Range[], header: Element | null, isHeaderAlone: boolean }} Strip */

// In the page's pixels. Any wider, and its text could not be read in a picture that is shown 600 wide.
const WIDEST = 780;
const NARROWEST = 520;
const MARGIN = 16;
const CONTEXT = 90;
const NEAR_HEADER = 260;
const MOST_STRIPS = 8;

/** @type {{ frame: HTMLIFrameElement, words: Words, floating: Element[], isStyled: boolean }} */
let copy;
/** @type {Strip[]} */
let strips = [];
/** @type {Set<Element>} */
let holders = new Set();

// Gives the text that it shows.
/** @param {Part[]} parts */
export async function show(parts) {
  undoChanges();
  const frame = await build(parts);
  if (!frame.contentDocument) throw new Error("The copy of the page did not open.");
  copy = { frame, words: wordsOf(frame.contentDocument), floating: floatingIn(roots), isStyled: false };
  return copy.words.nodes.map((node) => node.data).join("");
}

/** @type {(ranges: Range[], colour: string) => void} */
function highlight(ranges, colour) {
  const css = `::highlight(quote) { background: ${colour}; color: black } [${LAYER_HIDDEN}]::before, [${LAYER_HIDDEN}]::after { opacity: 0 !important }`;
  for (const root of roots) {
    if (!copy.isStyled) addStyle(root, css);
    const view = "defaultView" in root ? root.defaultView : null;
    view?.CSS.highlights.set("quote", new view.Highlight(...ranges.filter((range) => range.startContainer.ownerDocument === root)));
  }
  copy.isStyled = true;
}

/** @type {(range: Range) => Element | undefined} */
const rowOf = (range) => ancestorsOf(range.startContainer).find((holder) => holder.matches("tr, [role=row]"));

/** @type {(range: Range) => Element | null} */
function headerOf(range) {
  const row = rowOf(range);
  const table = row?.closest("table, [role=table], [role=grid], [role=treegrid]");
  const header = table?.querySelector("thead, tr:has(> th + th), [role=row]:has([role=columnheader])");
  return row && header && !header.contains(row) && boxOf(header).height > 1 && boxOf(header).top < boxOf(row).top ? header : null;
}

// The row, or else the list or the paragraph.
/** @type {(range: Range) => Element | Range} */
function surroundingsOf(range) {
  const row = rowOf(range);
  if (row && boxOf(row).width <= WIDEST - 2 * MARGIN) return row;
  const block = ancestorsOf(range.startContainer).find((holder) => !/inline|contents/.test(styleOf(holder).display));
  const list = block && styleOf(block).display === "list-item" ? block.parentElement : null;
  return list && boxOf(list).width <= WIDEST ? list : (block ?? range);
}

// Long lines are wrapped anew in a narrower window, unless the page then hides them or they stay as long.
/** @param {Range[]} ranges */
function narrow(ranges) {
  const width = () => boxAround(ranges.map((range) => rowOf(range) ?? surroundingsOf(range))).width;
  const before = width();
  if (before <= WIDEST) return;
  copy.frame.style.width = `${WIDEST}px`;
  if (ranges.some((range) => !boxOf(range).width) || width() >= before) copy.frame.style.width = "100%";
  for (const range of ranges.filter((each) => boxOf(each).width > WIDEST)) {
    const block = surroundingsOf(range);
    if ("localName" in block) restyle(block, { "max-width": `${WIDEST - 2 * MARGIN}px`, "text-wrap-mode": "wrap", "overflow-wrap": "anywhere" });
  }
}

// Words that do not fit into one view, such as the cells of a wide row, are pictured a part at a time.
/** @type {(ranges: Range[]) => Strip[]} */
function stripsOf(ranges) {
  const ports = [...holders].filter((holder) => /auto|scroll/.test(styleOf(holder).overflowX) && holder.clientWidth > 0);
  const widest = Math.min(WIDEST, ...ports.map((port) => port.clientWidth));
  /** @type {Range[][]} */
  const groups = [];
  for (const range of ranges) {
    const last = groups.at(-1);
    const box = boxAround([...(last ?? []), range]);
    if (last && box.width <= widest && box.height <= innerHeight - 2 * MARGIN) last.push(range);
    else groups.push([range]);
  }
  return groups.flatMap((group) => {
    const header = headerOf(group[0]);
    const isFar = header !== null && boxAround(group).top - boxOf(header).top > NEAR_HEADER;
    const strip = { ranges: group, header: isFar ? null : header, isHeaderAlone: false };
    return isFar ? [{ ranges: group, header, isHeaderAlone: true }, strip] : [strip];
  });
}

// Gives the number of strips, which is 0 if the words cannot be shown.
/** @type {(stretch: Stretch, colour: string) => number} */
export function mark(stretch, colour) {
  undoChanges();
  copy.frame.style.width = "100%";
  const ranges = rangesOf(copy.words, stretch);
  if (!ranges.length) return 0;
  highlight(ranges, colour);
  holders = new Set(ranges.flatMap((range) => ancestorsOf(range.startContainer)));
  putAway(copy.floating, holders);
  narrow(ranges);
  unfold(holders, ranges);
  strips = stripsOf(ranges);
  return strips.length > MOST_STRIPS ? 0 : strips.length;
}

/** @type {(ranges: Range[]) => { x: number, width: number }} */
function across(ranges) {
  const [words, around, room] = [boxAround(ranges), boxAround(ranges.map(surroundingsOf)), copy.frame.clientWidth];
  const wanted = rowOf(ranges[0]) && surroundingsOf(ranges[0]) !== rowOf(ranges[0]) ? WIDEST : around.width + 2 * MARGIN;
  const width = Math.min(room, Math.max(NARROWEST, Math.min(WIDEST, wanted), words.width + MARGIN));
  // From where the row or the paragraph starts, if the words are then still in the picture.
  const start = boxOf(rowOf(ranges[0]) ?? surroundingsOf(ranges[0])).left - MARGIN;
  const x = Math.min(words.left - MARGIN / 2, Math.max(start, Math.min(around.right + MARGIN / 2, words.left + width) - width, words.right + MARGIN / 2 - width));
  return { x: Math.max(0, Math.min(x, room - width)), width };
}

// Null if the words are out of sight.
/** @param {number} number */
export function aim(number) {
  const { ranges, header, isHeaderAlone } = strips[number];
  const shown = header && !isHeaderAlone ? [...ranges, header] : ranges;
  centre(ranges, ranges[0].startContainer, true);
  if (!ranges.every(isInSight)) return null;
  const sides = across(ranges);
  if (header && isHeaderAlone) centre([header], header, false);
  else uncover(ranges, holders);
  const box = boxAround(header && isHeaderAlone ? [header] : shown);
  const top = Math.max(0, box.top - (isHeaderAlone ? 2 : header ? CONTEXT / 2 : CONTEXT));
  const bottom = Math.min(innerHeight, box.bottom + (isHeaderAlone ? 2 : CONTEXT));
  return bottom > top ? { clip: { ...sides, y: top, height: bottom - top }, hasMarks: !isHeaderAlone } : null;
}
