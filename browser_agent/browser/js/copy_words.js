// Finding a stretch of a page's text in its copy. Spacing is ignored, since cells and the DOM differ in that.

import { isElement, isText, styleOf } from "./dom.js";
import { WITHOUT_TEXT } from "./text.js";

/** @typedef {{ before: string, pieces: [text: string, isMarked: boolean][], after: string }} Stretch */
/** @typedef {{ text: string, nodes: Text[], starts: number[] }} Words */

// Fewer characters than this are taken for the stretch only if as many around them agree too.
const TELLING_LENGTH = 24;
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻−";
const LOWERED = "0123456789--";

/** @param {string} text */
const bare = (text) => text.replace(/\s+/g, "").replace(/[⁰¹²³⁴-⁹⁻−]/g, (sign) => LOWERED[RAISED.indexOf(sign)]);

// As `childrenOf`, for the nodes of another window.
/** @type {(element: Element) => Iterable<Node>} */
function childrenShown(element) {
  const assigned = /** @type {Partial<HTMLSlotElement>} */ (element).assignedNodes?.() ?? [];
  return element.shadowRoot?.childNodes ?? (assigned.length ? assigned : element.childNodes);
}

/** @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
function isLeftOut(element, style) {
  if (style.display === "none" || WITHOUT_TEXT.has(element.localName)) return true;
  if (style.position !== "absolute" && style.position !== "fixed") return false;
  const { width, height, right } = element.getBoundingClientRect();
  const clips = style.overflow !== "visible" || style.clip !== "auto";
  return (clips && (width <= 1 || height <= 1)) || right < -500 || style.opacity === "0";
}

// In the order of the page's cells: a frame's words come after those of the document that holds it.
/** @type {(page: Document, words?: Words) => Words} */
export function wordsOf(page, words = { text: "", nodes: [], starts: [] }) {
  /** @type {Document[]} */
  const inner = [];
  /** @param {Element} element */
  function visit(element) {
    const style = styleOf(element);
    const framed = /** @type {Partial<HTMLIFrameElement>} */ (element).contentDocument;
    if (framed && element.checkVisibility()) inner.push(framed);
    if (element !== page.body && isLeftOut(element, style)) return;
    for (const child of childrenShown(element)) {
      if (isElement(child)) visit(child);
      const text = isText(child) ? bare(child.data) : "";
      if (!isText(child) || !text || style.visibility !== "visible" || style.fontSize === "0px") continue;
      words.nodes.push(child);
      words.starts.push(words.text.length);
      words.text += text;
    }
  }
  visit(page.body ?? page.documentElement);
  for (const each of inner) wordsOf(each, words);
  return words;
}

// Of the places that have the words, the one whose surroundings agree for longest. -1 for none.
/** @type {(text: string, before: string, wanted: string, after: string) => number} */
function placeOf(text, before, wanted, after) {
  let [best, mostAgreeing] = [-1, Math.min(TELLING_LENGTH - wanted.length, before.length + after.length) - 1];
  for (let place = text.indexOf(wanted); place >= 0; place = text.indexOf(wanted, place + 1)) {
    let [back, on] = [0, 0];
    while (back < before.length && text[place - 1 - back] === before[before.length - 1 - back]) back++;
    while (on < after.length && text[place + wanted.length + on] === after[on]) on++;
    if (back + on > mostAgreeing) [best, mostAgreeing] = [place, back + on];
  }
  return best;
}

// Where a node has the character that is the `count`th without the spaces, from 0.
/** @type {(node: Text, count: number) => number} */
function offsetIn(node, count) {
  let offset = -1;
  for (let seen = -1; seen < count; ) if (/\S/.test(node.data[++offset])) seen++;
  return offset;
}

// One for each node, since a range cannot cross into a shadow root or a frame.
/** @type {(words: Words, start: number, end: number) => Range[]} */
function rangesBetween({ text, nodes, starts }, start, end) {
  const ranges = [];
  for (let index = starts.findLastIndex((each) => each <= start); starts[index] < end; index++) {
    const [node, first, last] = [nodes[index], starts[index], starts[index + 1] ?? text.length];
    const range = node.ownerDocument.createRange();
    range.setStart(node, start < first ? 0 : offsetIn(node, start - first));
    range.setEnd(node, end > last ? node.length : offsetIn(node, end - first - 1) + 1);
    ranges.push(range);
  }
  return ranges;
}

/** @type {(words: Words, stretch: Stretch) => Range[]} */
export function rangesOf(words, { before, pieces, after }) {
  const wanted = pieces.map(([text]) => bare(text)).join("");
  let place = wanted ? placeOf(words.text, bare(before), wanted, bare(after)) : -1;
  if (place < 0) return [];
  return pieces.flatMap(([text, isMarked]) => {
    const start = place;
    place += bare(text).length;
    return isMarked && place > start ? rangesBetween(words, start, place) : [];
  });
}
