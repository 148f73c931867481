// One walk over what is in view. It leaves out what is off screen, so its cost does not grow with the page.

import { watchRoot } from "./changes.js";
import { faceOf, maskedFields, PICTURES, roleOf } from "./controls.js";
import { childrenOf, closest, isElement, isTag, isText, pageRoot, styleOf } from "./dom.js";
import { drawnLines, isEditor, isEditorsWorkings } from "./editors.js";
import { areasOf, intersection, overlaps, rectOf } from "./geometry.js";
import { growsUpwards, isScrollable } from "./overflow.js";
import { replacementFor } from "./replaced.js";
import { DRAWN_CELLS } from "./rows.js";
import { rules } from "./rules.js";
import { captionOf, isLegible, isOutOfSight, isOwnMenu } from "./seen_text.js";
import { isIconFont } from "./icons.js";
import { asWritten, flowsInline, WITHOUT_TEXT } from "./text.js";
import { escapeesOf, isShown, isTuckedAway } from "./visibility.js";

/** @typedef {{ element: Element, face: Element, role: string, rect: DOMRect }} SeenControl */
/** @typedef {{ text: string, control?: Element | null, element?: Element, node?: Text }} Piece Text, or a gap between texts. */
/** @typedef {{ element: Element, rect: DOMRect }} Layer */
/**
 * @typedef {object} Survey
 * @property {SeenControl[]} controls
 * @property {Piece[]} pieces
 * @property {Layer[]} layers What may lie over something else.
 * @property {{ element: Element, area: number }[]} panels What scrolls up and down.
 * @property {boolean} drawn Whether there is a canvas or a video, which can change while the DOM does not.
 */

const LONG_CHILD_LIST = 150;
const EDGE_CHILDREN = 30;
const ELEMENTS_PER_END = 2000;
const SEED_TAGS = new Set("button dialog input select nav header iframe".split(" "));
const SMALLEST_PICTURE = 48;
const LARGEST_CELL = 12;
const LIGATURE = /^\s*[a-z_\d]+\s*$/;
const LONGEST_VALUE = 80;

// Of thousands of rows, those around the viewport, and both ends, where pop-ups are usually attached.
/** @type {(element: Element, style: CSSStyleDeclaration, clip: DOMRect) => Iterable<Node>} */
function childrenNear(element, style, clip) {
  const inOrder = childrenOf(element);
  const children = inOrder.length > 1 && growsUpwards(style) ? [...inOrder].reverse() : inOrder;
  if (children.length <= LONG_CHILD_LIST) return children;
  /** @param {number} index */
  const rectNear = (index) => {
    for (let i = index; i < Math.min(index + 10, children.length); i++) {
      const child = children[i];
      const rect = isElement(child) ? child.getBoundingClientRect() : null;
      if (rect?.height) return rect;
    }
    return null;
  };
  /** @param {(rect: DOMRect) => boolean} test */
  const firstWhere = (test) => {
    let [low, high] = [0, children.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const rect = rectNear(middle);
      if (!rect) return null;
      if (test(rect)) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const first = firstWhere((rect) => rect.bottom > clip.top);
  const last = firstWhere((rect) => rect.top >= clip.bottom);
  if (first === null || last === null || style.columnCount !== "auto") return children;
  const near = [];
  let next = 0;
  for (const [from, to] of [[0, 0], [first, last], [children.length, children.length]]) {
    const end = Math.min(children.length, to + EDGE_CHILDREN);
    for (next = Math.max(next, from - EDGE_CHILDREN); next < end; next++) near.push(children[next]);
  }
  return near;
}

// A text node that is taller than the view, such as a plain text file, is cut to the lines in view.
/** @type {(node: Text, clip: DOMRect) => string} */
function textWithin(node, clip) {
  const range = new Range();
  range.selectNodeContents(node);
  const whole = range.getBoundingClientRect();
  if (!overlaps(whole, clip)) return "";
  if (whole.top >= clip.top - 100 && whole.bottom <= clip.bottom + 100) return node.data;
  /** @param {number} y */
  const offsetAt = (y) => {
    let [low, high] = [0, node.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      range.setEnd(node, Math.min(node.length, middle + 2));
      range.setStart(node, middle);
      if (range.getBoundingClientRect().bottom > y) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  return node.data.slice(offsetAt(clip.top), offsetAt(clip.bottom + 20));
}

/** @param {Element} root */
function seedsAtBothEnds(root) {
  /** @type {Set<Element>} */
  const seeds = new Set();
  for (const step of /** @type {const} */ (["nextNode", "previousNode"])) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    if (step === "previousNode") while (walker.lastChild());
    for (let count = 0; count < ELEMENTS_PER_END; count++) {
      const element = /** @type {Element} */ (walker.currentNode);
      if (SEED_TAGS.has(element.localName) || element.role === "dialog" || element.role === "button") seeds.add(element);
      if (!walker[step]()) break;
    }
  }
  return seeds;
}

/** @type {(element: Element, style: CSSStyleDeclaration) => string} */
function separatorAround(element, style) {
  if (flowsInline(element, style)) return "";
  return style.display === "table-cell" || style.display.startsWith("inline") ? " " : "\n";
}

const DRAGGING = /^(grab|move|all-scroll|[a-z]+-resize)$/;
const SHAPES = "g, rect, circle, ellipse, path, polygon, polyline, line, use";
const SMALLEST_SHAPE = 8;

/** @type {(element: Element, rect: DOMRect) => boolean} */
function isShape(element, rect) {
  if (!(element instanceof SVGElement) || !element.matches(SHAPES) || Math.max(rect.width, rect.height) < SMALLEST_SHAPE) return false;
  const drawing = element.ownerSVGElement?.getBoundingClientRect();
  if (!drawing || Math.max(drawing.width, drawing.height) < 2 * SMALLEST_PICTURE || rect.width * rect.height > 0.8 * drawing.width * drawing.height) return false;
  if (element.localName === "g") return element.matches(":has(> title), :has(> text):has(> rect, > circle, > ellipse, > polygon, > path):not(:has(g))");
  const isLabelled = element.matches("[aria-label], [tabindex], [id], :has(> title)") || Object.keys(element.dataset).length > 0;
  return isLabelled || styleOf(element).cursor === "pointer";
}

// The role of what has none, where its looks or its markup invite the mouse.
/** @type {(element: Element, rect: DOMRect, style: CSSStyleDeclaration, parentCursor: string) => string} */
function apparentRole(element, rect, style, parentCursor) {
  const cursor = style.cursor === parentCursor ? "" : style.cursor;
  if (cursor === "pointer" && element.localName !== "label" && !(rules.names_as_seen && isOwnMenu(element))) return "clickable";
  if (!rules.names_as_seen || (!cursor && style.display === "inline" && element instanceof HTMLElement && !element.matches("[tabindex], [onmousedown], [ondblclick]"))) return "";
  const isSorted = /(^| )(ui-)?(sortable|draggable)( |$)/.test(element.parentElement?.getAttribute("class") ?? "") && !element.closest("thead");
  if (DRAGGING.test(cursor) || isSorted || element.matches(".draggable, .ui-draggable, [draggable=false]:not(img, a)")) return "draggable";
  if (isShape(element, rect)) return "shape";
  const takesFocus = element.matches("[tabindex='0']:not(main, pre, [role])") && element.childElementCount < 4 && !element.querySelector("a, button, input") && !isScrollable(element, "y");
  return takesFocus || element.matches("[ondblclick], [onmousedown]") ? "clickable" : "";
}

// The hidden field for which it is the thing to click.
/** @type {(element: Element) => Element | null} */
function fieldBehind(element) {
  const before = element.previousElementSibling;
  if (before?.localName === "input" && faceOf(before) === element) return before;
  const field = isTag(element, "label") ? element.control : null;
  if (!field || isShown(field)) return null;
  return rules.names_as_seen && (replacementFor(field) || faceOf(field).localName !== "label") ? null : field;
}

// A field that is out of sight is still how a slider or a switch is worked, unless it is there only for the form.
/** @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
const isLeftOut = (element, style) =>
  element.matches("input, select") ? element.matches("[aria-hidden=true][tabindex='-1']") && style.opacity === "0" : isOutOfSight(element, style);

// A field with more text than its line in the list of controls gives.
/** @param {Element} element */
function holdsProse(element) {
  if (!rules.names_as_seen || roleOf(element) !== "textbox" || maskedFields.has(element)) return false;
  const text = isTag(element, "textarea") ? element.value : (element.textContent ?? "");
  return text.length > LONGEST_VALUE || text.includes("\n") || element.childElementCount > 1;
}

// Roughly, since its lines cannot be measured.
/** @param {HTMLTextAreaElement} area */
function linesInView(area) {
  const lines = area.value.split("\n");
  const [first, last] = [area.scrollTop, area.scrollTop + area.clientHeight].map((y) => (lines.length * y) / area.scrollHeight);
  return lines.slice(Math.floor(first), Math.ceil(last)).join("\n");
}

/** @type {(view: DOMRect) => Survey} */
export function survey(view) {
  /** @type {Survey} */
  const seen = { controls: [], pieces: [], layers: [], panels: [], drawn: false };
  /** @type {Set<Element>} */
  const visited = new Set();
  const root = pageRoot();
  // The boxes in a row's cells make one line.
  let cellDepth = 0;
  let editorDepth = 0;

  /** @type {(element: Element, clip: DOMRect, control: Element | null, parentCursor: string) => void} */
  function visit(element, clip, control, parentCursor) {
    let rect = element.getBoundingClientRect();
    const sized = rect.width > 0 && rect.height > 0;
    const overflowsIntoView = () => rect.top + element.scrollHeight > clip.top && rect.top < clip.bottom && rect.bottom <= clip.top;
    if (sized && !overlaps(rect, view) && !overflowsIntoView() && element !== root) return;
    const style = styleOf(element);
    const { display } = style;
    if (display === "none" || (display !== "contents" && !element.checkVisibility())) return;
    if (isTuckedAway(element, style)) return escapeesOf(element).forEach((inner) => visit(inner, view, control, style.cursor));
    if ((editorDepth && isEditorsWorkings(element)) || (rules.names_as_seen && (visited.has(element) || isLeftOut(element, style)))) return;
    if (!sized) rect = rectOf(element);
    visited.add(element);
    if (element.shadowRoot) watchRoot(element.shadowRoot);
    const { position } = style;
    if (position === "fixed" || position === "absolute") clip = view;
    const visible = style.visibility === "visible";
    const inView = visible && overlaps(rect, clip);
    if (inView && (/fixed|sticky|absolute/.test(position) || style.zIndex !== "auto")) seen.layers.push({ element, rect });
    if (inView && element.matches("canvas, video")) seen.drawn = true;

    const standsFor = fieldBehind(element) ?? element;
    const picture = element.matches(PICTURES) && Math.min(rect.width, rect.height) >= SMALLEST_PICTURE;
    // A list that a dropdown holds inside itself has entries of its own.
    const isMenu = rules.names_as_seen && position === "absolute" && isOwnMenu(element);
    if (isMenu) control = null;
    const role = roleOf(standsFor) || (control ? "" : apparentRole(element, rect, style, parentCursor)) || (picture ? "image" : "");
    const decoratesControl = role === "image" && ((control && !element.getAttribute("alt")) || (rules.names_as_seen && element.matches("svg[aria-hidden=true]")));
    if (role && inView && !decoratesControl) {
      seen.controls.push({ element: standsFor, face: element, role, rect: intersection(rect, clip) });
      if (!/image|clickable|draggable/.test(role) && !holdsProse(element)) control = element;
    }
    if (inView && !role && !control && rules.names_as_seen && captionOf(element)) seen.pieces.push({ text: ` [${captionOf(element)}] `, element });
    const isAnEditor = role === "textbox" && isEditor(element);
    if (inView && isAnEditor) {
      for (const line of drawnLines(element, intersection(rect, clip))) seen.pieces.push({ text: `\n${line.text}\n`, element: line.element });
    }
    if (inView && isTag(element, "textarea") && holdsProse(element)) seen.pieces.push({ text: `\n${linesInView(element)}\n`, element });
    for (const area of inView && isTag(element, "img") && element.useMap ? areasOf(element) : []) {
      if (overlaps(rectOf(area), clip)) seen.controls.push({ element: area, face: area, role: "link", rect: intersection(rectOf(area), clip) });
    }
    if (WITHOUT_TEXT.has(element.localName)) return;

    if (display !== "inline" && display !== "contents" && style.overflow !== "visible" && element !== document.body) {
      clip = intersection(clip, rect);
    }
    if (inView && display !== "inline" && (style.overflowY !== "visible" || element === document.scrollingElement) && isScrollable(element, "y")) seen.panels.push({ element, area: clip.width * clip.height });
    const isOneLineCell = display === "table-cell" ? !element.getElementsByTagName("*")[LARGEST_CELL] && !element.querySelector("p, li, br, table") : element.matches(DRAWN_CELLS);
    const separator = separatorAround(element, style).replace("\n", isOneLineCell || cellDepth ? " " : "\n");
    seen.pieces.push({ text: (isOneLineCell || display === "table-cell") && element.previousElementSibling ? " | " : separator });
    cellDepth += Number(isOneLineCell);
    editorDepth += Number(isAnEditor);
    const folded = isTag(element, "details") && !element.open;
    /** @type {boolean | undefined} */
    let legible;
    const isWhollyInView = display === "inline" && sized && rect.top >= clip.top && rect.bottom <= clip.bottom && rect.left >= clip.left && rect.right <= clip.right;
    const cursor = isMenu ? "auto" : style.cursor;
    for (const child of childrenNear(element, style, clip)) {
      if (isElement(child)) visit(child, clip, control, cursor);
      else if (isText(child) && visible && !folded) {
        const text = child.data.trim() ? asWritten(child, isWhollyInView ? child.data : textWithin(child, clip)) : child.data;
        if (text.trim() && (!(legible ??= isLegible(element, style)) || (LIGATURE.test(text) && isIconFont(style)))) continue;
        seen.pieces.push({ text: style.whiteSpace.startsWith("pre") ? text : text.replace(/\s+/g, " "), control, element, node: child });
      }
    }
    cellDepth -= Number(isOneLineCell);
    editorDepth -= Number(isAnEditor);
    seen.pieces.push({ text: separator });
  }

  if (!root) return seen;
  visit(root, view, null, "auto");
  // A fixed banner can belong to a part of the page that is itself off screen.
  for (const seed of seedsAtBothEnds(root)) {
    if (visited.has(seed) || !overlaps(seed.getBoundingClientRect(), view)) continue;
    const layer = closest(seed, (element) => /fixed|absolute/.test(styleOf(element).position));
    if (layer && !visited.has(layer) && isShown(layer) && !closest(layer, isEditorsWorkings)) visit(layer, view, null, "auto");
  }
  return seen;
}

/** @param {Survey} seen */
export const largestPanel = (seen) => seen.panels.toSorted((a, b) => b.area - a.area).at(0);
