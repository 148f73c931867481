// Ctrl+F, over the document's whole visible text.

import { layout } from "./cells.js";
import { isToggle, maskedFields, valueOf } from "./controls.js";
import { childrenOf, closest, elementAt, holds, isElement, isTag, isText, parentOf, rootOf, styleOf, textRoot } from "./dom.js";
import { wholeTexts } from "./editors.js";
import { viewport } from "./geometry.js";
import { idOf } from "./ids.js";
import { fold } from "./matching.js";
import { layerName } from "./names.js";
import { isScrollable } from "./overflow.js";
import { layerOf } from "./reach.js";
import { asWritten, flowsInline, squash, WITHOUT_TEXT } from "./text.js";
import { escapeesOf, hasBox, isTuckedAway } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */

/** @typedef {{ before: string, after: string, cover: string | null, inEditor: InEditor | null }} ShownMatch `after` starts with the match. */
/** @typedef {{ id: number, line: number, lines: number }} InEditor Lines count from 0. */
/** @typedef {{ text: string, node?: Text | Element }} Segment A text node, a field's value, or a break between blocks. */
/** @typedef {{ index: number, node: Text | Element, start: number, end: number }} Place A character in a segment. */

const CONTEXT_CHARACTERS = 1000;
const highlightStyle = new CSSStyleSheet();
highlightStyle.replaceSync("::highlight(browser-agent) { background: #ff9632; color: #000 }");

/** @param {string} text */
const escapePattern = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

// Text nodes and fields in reading order. Closed <details> count, as in Chrome, and open when they hold the match.
/** @param {boolean} withWholeEditors */
function textSegments(withWholeEditors) {
  /** @type {Segment[]} */
  const segments = [];
  /** @type {(element: PageElement) => void} */
  function visit(element) {
    const style = styleOf(element);
    const untilFound = element.getAttribute("hidden") === "until-found";
    if (style.display === "none" || element.matches("rt, rp") || (style.contentVisibility === "hidden" && !untilFound)) return;
    if (!untilFound && isTuckedAway(element, style)) return escapeesOf(element).forEach(visit);
    const visible = style.visibility === "visible" && style.fontSize !== "0px" && !(parseFloat(style.textIndent) < -500);
    const isBlock = !flowsInline(element, style);
    if (isBlock) segments.push({ text: "\n" });
    const whole = withWholeEditors ? wholeTexts.get(element) : undefined;
    if (whole !== undefined) {
      segments.push({ node: element, text: whole });
    } else if (element.matches("input, textarea, select")) {
      const hasWords = !isToggle(element) && element.type !== "password" && !maskedFields.has(element);
      if (visible && hasWords) segments.push({ node: element, text: valueOf(element) });
    } else if (!WITHOUT_TEXT.has(element.localName) && !element.matches("canvas, video, audio, object")) {
      for (const child of childrenOf(element)) {
        if (isElement(child)) visit(child);
        else if (isText(child) && visible) segments.push({ node: child, text: asWritten(child, child.data) });
      }
    }
    if (isBlock) segments.push({ text: "\n" });
  }
  const root = textRoot();
  if (root) visit(root);
  return segments;
}

// `starts` and `matches` are positions in the folded text: of each segment, and of each match's first and last character.
/** @type {{ segments: Segment[], starts: number[], matches: number[][] }} */
let lastSearch = { segments: [], starts: [], matches: [] };

// The segment and the offset in it that a position in the folded text came from.
/** @type {(position: number) => Place} */
function locate(position) {
  const index = lastSearch.starts.findLastIndex((start) => start <= position);
  // A match neither starts nor ends at a break.
  const { node, text } = /** @type {Required<Segment>} */ (lastSearch.segments[index]);
  let [offset, folded] = [0, lastSearch.starts[index]];
  for (const character of text) {
    folded += fold(character).length;
    if (folded > position) return { index, node, start: offset, end: offset + character.length };
    offset += character.length;
  }
  return { index, node, start: offset, end: offset };
}

// `height` is how far down the view the words should be, from 0 to 1.
/** @type {(range: Range, element: Element, height: number) => void} */
function bringIntoView(range, element, height) {
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  // The element can be far taller or wider than the words.
  for (let /** @type {Element | null} */ scroller = element; scroller; scroller = parentOf(scroller)) {
    const frame = scroller === document.scrollingElement ? viewport() : scroller.getBoundingClientRect();
    const rect = range.getBoundingClientRect();
    const left = rect.left < frame.left || rect.right > frame.right ? rect.left - frame.left - frame.width / 3 : 0;
    if (isScrollable(scroller, "x") || isScrollable(scroller, "y")) {
      scroller.scrollBy({ left, top: rect.top - frame.top - frame.height * height, behavior: "instant" });
    }
  }
}

// A highlight does not reach into a text area, which scrolls to its caret when it gets the focus.
/** @type {(area: HTMLTextAreaElement, start: number, end: number) => void} */
function selectWithin(area, start, end) {
  area.blur();
  area.setSelectionRange(start, start);
  area.focus();
  area.setSelectionRange(start, end);
}

/** @type {(limit: number) => number[]} */
export function matchTops(limit) {
  let index = 0;
  return lastSearch.matches.slice(0, limit).map(([start]) => {
    while (lastSearch.starts[index + 1] <= start) index++;
    const range = new Range();
    range.selectNode(/** @type {Node} */ (lastSearch.segments[index].node));
    return range.getBoundingClientRect().top;
  });
}

/** @type {(text: string, anySpacing: boolean) => number} */
export function countMatches(text, anySpacing) {
  const segments = textSegments(true);
  const starts = [];
  let whole = "";
  for (const segment of segments) {
    starts.push(whole.length);
    whole += /^[ -~\n]*$/.test(segment.text) ? segment.text.toLowerCase() : fold(segment.text);
  }
  const wanted = squash(fold(text));
  const parts = anySpacing ? [...wanted.replaceAll(" ", "")] : wanted.split(" ");
  const pattern = new RegExp(parts.map(escapePattern).join(anySpacing ? "\\s*" : "\\s+"), "g");
  const matches = wanted ? Array.from(whole.matchAll(pattern), (match) => [match.index, match.index + match[0].length - 1]) : [];
  lastSearch = { segments, starts, matches };
  CSS.highlights.delete("browser-agent");
  return matches.length;
}

/** @param {Element} element */
function unfoldAround(element) {
  for (let /** @type {Element | null} */ ancestor = element; ancestor; ancestor = parentOf(ancestor)) {
    if (isTag(ancestor, "details") && !closest(element, (e) => e.localName === "summary" && e.parentNode === ancestor)) ancestor.open = true;
    if (ancestor.getAttribute("hidden") === "until-found") ancestor.removeAttribute("hidden");
  }
}

/** @type {(first: Place, last: Place) => Range[]} */
function highlight(first, last) {
  const ranges = [];
  for (let index = first.index; index <= last.index; index++) {
    const { node } = lastSearch.segments[index];
    if (!node) continue;
    const range = new Range();
    range.selectNode(node);
    if (isText(node)) {
      range.setStart(node, index === first.index ? first.start : 0);
      range.setEnd(node, index === last.index ? last.end : node.length);
    }
    ranges.push(range);
    const root = rootOf(node);
    if (!root.adoptedStyleSheets.includes(highlightStyle)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, highlightStyle];
  }
  CSS.highlights.set("browser-agent", new Highlight(...ranges));
  if (isElement(first.node) && isTag(first.node, "textarea")) selectWithin(first.node, first.start, last.end);
  return ranges;
}

/** @type {(number: number) => ShownMatch} */
export function showMatch(number) {
  const [first, last] = lastSearch.matches[number].map(locate);
  const element = closest(first.node, hasBox);
  // The page may have redrawn the words since they were counted.
  if (!element?.isConnected) throw new Error("element is gone");
  unfoldAround(element);
  const [range] = highlight(first, last);
  const whole = wholeTexts.get(element);
  const inEditor = whole === undefined ? null : { id: idOf(element), line: whole.slice(0, first.start).split("\n").length - 1, lines: whole.split("\n").length };
  if (inEditor) CSS.highlights.delete("browser-agent");
  let cover = null;
  for (const height of [0.5, 0.2, 0.8, 0.5]) {
    bringIntoView(range, element, height);
    const rect = range.getClientRects()[0] ?? range.getBoundingClientRect();
    const hit = elementAt(rect.x + rect.width / 2, rect.y + rect.height / 2);
    cover = hit && !holds(element, hit) && !holds(hit, element) ? layerName(layerOf(hit)) : null;
    if (!cover) break;
  }

  const texts = lastSearch.segments.map((segment) => segment.text);
  const before = texts.slice(Math.max(0, first.index - 200), first.index).join("") + texts[first.index].slice(0, first.start);
  const after = texts[first.index].slice(first.start) + texts.slice(first.index + 1, last.index + 200).join("");
  return {
    before: before.replace(/\s+/g, " ").slice(-CONTEXT_CHARACTERS),
    after: after.replace(/\s+/g, " ").slice(0, 2 * CONTEXT_CHARACTERS),
    cover,
    inEditor,
  };
}

// As one text, it leaves out what fields hold: the agent may have typed it. As cells, each says whose it is.
/** @type {(limit: number, asCells?: boolean) => string} */
export function wholeText(limit, asCells = false) {
  if (asCells) return JSON.stringify(layout(limit));
  const published = textSegments(false).filter(({ node }) => !node || (isText(node) && !node.parentElement?.isContentEditable));
  return published.map(({ text }) => text).join("").replace(/\s*\n\s*/g, "\n").slice(0, limit);
}
