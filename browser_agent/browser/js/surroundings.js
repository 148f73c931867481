// The words around a control: what labels a bare field, and what tells one of many "Edit" buttons from the others.

import { CONTROLS, isField, isToggle, roleOf } from "./controls.js";
import { childrenOf, closest, holds, isElement, isText, pageRoot, parentOf, queryAll, rootOf } from "./dom.js";
import { editorAround } from "./editors.js";
import { gap, rectOf } from "./geometry.js";
import { labelsNamedBy, shellOf } from "./replaced.js";
import { twinsOf } from "./rows.js";
import { rules } from "./rules.js";
import { mayMislead, seenTextOf } from "./seen_text.js";
import { squash, textOf } from "./text.js";
import { isShown } from "./visibility.js";

const ROWS = "tr, li, [role=row], [role=listitem]";
const CELLS = "td, th, [role=cell], [role=gridcell], [role=rowheader]";
const HEADINGS = "h1, h2, h3, h4, h5, h6, legend, caption, summary, [role=heading]";
const LONGEST_LABEL = 80;
const FARTHEST_LABEL = 300;
const WORDS = /\p{L}{2}|\p{Ideographic}/u;

/** @type {(node: Node) => DOMRect} */
function rectOfNode(node) {
  const range = new Range();
  range.selectNode(node);
  return range.getBoundingClientRect();
}

// On the field's own line, or straight above it.
/** @type {(node: Node, field: Element) => boolean} */
function standsAsLabel(node, field) {
  const [words, box] = [rectOfNode(node), rectOf(field)];
  if (!box.height || (words.top < box.bottom && box.top < words.bottom)) return true;
  return !isToggle(field) && words.left < box.right && box.left < words.right + FARTHEST_LABEL && gap(words, box) < FARTHEST_LABEL;
}

// Not a remark that happens to stand there. A drawn dropdown may well carry its own caption.
/** @type {(node: Node, text: string, field: Element) => boolean} */
function readsAsLabel(node, text, field) {
  if (isToggle(field) || (isElement(node) && node.matches("label, :has(> label)"))) return true;
  const words = text.split(" ").length;
  return !(words > 5 && text.endsWith(".")) && (isField(field) || words <= 3);
}

// By where it stands, which also holds in a grid of boxes and under a heading that spans columns.
/** @type {(field: Element) => string} */
function headingOfColumn(field) {
  const table = closest(field, (e) => e.matches("table, [role=grid], [role=treegrid], [role=table]"));
  const { x, width } = rectOf(closest(field, (e) => e.matches(CELLS)) ?? field);
  const headings = table ? queryAll("thead th, tr:first-child > th:not([scope=row]), [role=columnheader]", [table]) : [];
  const over = headings.filter((each) => rectOf(each).left <= x + width / 2 && x + width / 2 <= rectOf(each).right && !holds(each, field));
  return over.map((each) => squash(seenTextOf(each))).find(Boolean) ?? "";
}

/** @type {(field: Element) => string} */
export function textBeside(field) {
  const step = isToggle(field) ? "nextSibling" : "previousSibling";
  const asSeen = rules.names_as_seen;
  const heading = asSeen && (field.closest("tr, [role=row]")?.querySelectorAll(CELLS).length ?? 0) > 2 ? headingOfColumn(field) : "";
  /** @type {Element | null} */
  let node = (asSeen && shellOf(field)) || field;
  for (let depth = 0; node && depth < (asSeen ? 5 : 3); depth++) {
    if (asSeen && node !== field && node.matches(heading ? CELLS : ROWS)) break;
    for (let sibling = node[step]; sibling; sibling = sibling[step]) {
      const isHiddenField = asSeen && isElement(sibling) && !isShown(sibling);
      if (isHiddenField) continue;
      if (isElement(sibling) && (sibling.matches(CONTROLS) || sibling.querySelector("input, select, textarea"))) return asSeen ? headingOfColumn(field) : "";
      const text = squash(asSeen && !isText(sibling) ? seenTextOf(sibling) : textOf(sibling));
      const areLineNumbers = /^1 2( \d+)*$/.test(text);
      if (!text || (asSeen && areLineNumbers)) continue;
      return text.length <= LONGEST_LABEL && (!asSeen || (standsAsLabel(sibling, field) && readsAsLabel(sibling, text, field))) ? text : "";
    }
    node = node.parentElement;
  }
  return asSeen ? headingOfColumn(field) : "";
}

/** @param {Element} element */
function wordsOfRowAround(element) {
  const own = squash(textOf(element));
  let row = parentOf(element);
  for (let depth = 0; row && row !== pageRoot() && depth < 6; depth++) {
    if (row.childElementCount > 30) break;
    const prose = Array.from(childrenOf(row), (child) => (isElement(child) && child.matches("button, [role=button]") ? " " : textOf(child)));
    const words = squash(squash(prose.join("")).replace(own, ""));
    const isCell = row.matches("td, th, [role=cell], [role=gridcell]");
    if (/\p{L}{2}/u.test(words) && !isCell) return squash(textOf(row).replace(own, ""));
    row = parentOf(row);
  }
  return "";
}

/** @type {(node: Node, element: Element) => string} */
function textApartFrom(node, element) {
  if (!isElement(node)) return textOf(node);
  if (node === element || /** @type {HTMLLabelElement} */ (node).control === element || node.matches("button, [role=button], select")) return " ";
  if (!holds(node, element) && !node.querySelector("button, [role=button]")) return ` ${mayMislead(node) ? seenTextOf(node) : textOf(node)} `;
  return isShown(node) ? Array.from(childrenOf(node), (child) => textApartFrom(child, element)).join("") : " ";
}

/** @type {(row: Element, element: Element) => string} */
function wordsOfCells(row, element) {
  const ownHeading = closest(element, (e) => e.matches("thead th, [role=columnheader]"));
  if (ownHeading && squash(textApartFrom(ownHeading, element))) return squash(textApartFrom(ownHeading, element));
  const neighbour = row.nextElementSibling ?? row.previousElementSibling;
  const cells = [...row.children].map((cell, index) => {
    const text = squash(textApartFrom(cell, element));
    const isInEveryRow = cell.querySelector("a") && !cell.matches("th") && text === squash(textOf(neighbour?.children[index] ?? row));
    return isInEveryRow ? "" : text;
  });
  return cells.filter(Boolean).join(" | ");
}

// The question that a radio button or a checkbox answers.
/** @type {(element: Element) => string} */
export function groupOf(element) {
  const group = closest(element, (e) => e.matches("fieldset, [role=radiogroup], [role=group]"));
  const labels = group ? [...labelsNamedBy(group), ...group.querySelectorAll(":scope > legend")] : [];
  return squash(group?.getAttribute("aria-label") ?? labels.map(textOf).join(" "));
}

// The last one before it.
/** @type {(element: Element) => string} */
export function headingOver(element) {
  const before = queryAll(HEADINGS, [rootOf(element)]).filter((heading) => heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING);
  const heading = before.findLast((each) => !holds(each, element) && isShown(each));
  return heading ? squash(textApartFrom(heading, element)) : "";
}

/** @type {(part: Element, element: Element) => boolean} */
function holdsNamesakes(part, element) {
  const face = squash(textOf(element)) || element.innerHTML;
  /** @param {Element} other */
  const isNamesake = (other) => other !== element && roleOf(other) === roleOf(element) && (squash(textOf(other)) || other.innerHTML) === face;
  return face !== "" && [...part.getElementsByTagName(element.localName)].some(isNamesake);
}

// The words of the row, card or section that it is in.
/** @type {(element: Element) => string} */
export function rowOf(element) {
  if (!rules.names_as_seen) return wordsOfRowAround(element);
  if (roleOf(element) === "radio" && groupOf(element)) return groupOf(element);
  let branch = element;
  // Links alone may be only the row's other actions, so they serve only if it has nothing more.
  let ofLinks = "";
  for (let row = parentOf(element), depth = 0; row && depth < 8; branch = row, row = parentOf(row), depth++) {
    if (row.matches("tr, [role=row]")) return wordsOfCells(row, element);
    if (row.matches(CELLS) || closest(row, (e) => e.matches(CELLS))?.childElementCount === 1) continue;
    if (row === pageRoot() || row.childElementCount > 30 || row.getElementsByTagName("*")[300] || holdsNamesakes(row, element)) {
      // Side by side with no box around each, they are known by what stands before them.
      const before = branch.previousElementSibling;
      return ofLinks || headingOver(element) || (before && WORDS.test(textOf(before)) ? squash(textApartFrom(before, element)) : "");
    }
    const areOtherChoices = branch.matches("li") && twinsOf(branch).length > 0;
    const words = areOtherChoices ? "" : squash(textApartFrom(row, element));
    if (!WORDS.test(words) || editorAround(row)) continue;
    const inLinks = [...row.querySelectorAll("a")].filter((link) => !holds(link, element)).map(textOf);
    if (words.replaceAll(" ", "").length > inLinks.join("").replace(/\s/g, "").length) return words;
    ofLinks = words;
  }
  return ofLinks;
}
