// The page as one tree, through open shadow roots and slots.

import { watchRoot } from "./changes.js";

/**
 * Any element, with the properties that only some kinds have.
 * @typedef {Element & Partial<OfHtml & OfFields & OfOthers>} PageElement
 * @typedef {Pick<HTMLElement, "innerText" | "isContentEditable" | `offset${"Parent" | "Top" | "Width" | "Height"}`>} OfHtml
 * @typedef {Pick<HTMLInputElement, "type" | "labels" | "list" | "files" | FieldState>} OfFields
 * @typedef {"checked" | "indeterminate" | "readOnly" | "required" | "validationMessage"} FieldState
 * @typedef {object} OfOthers
 * @property {string | number} value A number on <li>, <meter> and <progress>.
 * @property {string | SVGAnimatedString} href
 * @property {HTMLElement | null} control
 * @property {HTMLCollectionOf<HTMLOptionElement>} options
 * @property {number} colSpan
 * @property {number} rowSpan
 */
/** @typedef {Document | ShadowRoot | Element} Root */

// These do not use `instanceof`, which fails for a node that the page has moved here from another frame.

/** @param {Node} node @returns {node is Element} */
export const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;

/** @param {Node} node @returns {node is Text} */
export const isText = (node) => node.nodeType === Node.TEXT_NODE;

/**
 * @template {Exclude<keyof HTMLElementTagNameMap, "a">} Tag Not <a>, which SVG has too.
 * @param {Element} element
 * @param {Tag} tag
 * @returns {element is HTMLElementTagNameMap[Tag]}
 */
export const isTag = (element, tag) => element.localName === tag;

/** @param {Element} element */
export const styleOf = (element) => getComputedStyle(element);

/** @type {(node: Node | null) => Element | null} */
export const hostOf = (node) => /** @type {Partial<ShadowRoot> | null} */ (node)?.host ?? null;

/** @type {(node: Node & Partial<Slottable>) => Element | null} */
export const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? hostOf(node.parentNode);

// Of a node that is on the page.
/** @param {Node} node */
export const rootOf = (node) => /** @type {Document | ShadowRoot} */ (node.getRootNode());

// Those that an attribute such as `aria-labelledby` names by their ids.
/** @type {(element: Element, attribute: string) => Element[]} */
export const namedIn = (element, attribute) =>
  (element.getAttribute(attribute) ?? "")
    .split(/\s+/)
    .map((id) => (id ? rootOf(element).getElementById(id) : null))
    .filter((named) => named !== null);

// Null until the parser has begun.
/** @type {() => HTMLElement | null} */
export const pageRoot = () => document.body ?? document.documentElement;

// Not the toolbar of Chrome's PDF viewer, which is no part of what a page says.
export const textRoot = () => (location.protocol === "chrome-extension:" ? null : pageRoot());

/** @type {(element: Element) => NodeListOf<ChildNode> | Node[]} */
export function childrenOf(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length) return assigned;
  // Going through a NodeList is slow, and most elements have one child.
  const first = element.firstChild;
  return first && first === element.lastChild ? [first] : element.childNodes;
}

/** @type {(start: Node | null | undefined, test: (element: PageElement) => unknown) => PageElement | null} */
export function closest(start, test) {
  for (let node = start; node; node = parentOf(node)) if (isElement(node) && test(node)) return node;
  return null;
}

/** @type {(ancestor: Element | null | undefined, node: Node | null | undefined) => boolean} */
export const holds = (ancestor, node) => closest(node, (element) => element === ancestor) !== null;

/** @type {(root?: Root, roots?: Root[]) => Root[]} */
export function allRoots(root = document, roots = []) {
  roots.push(root);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const { shadowRoot } = /** @type {Element} */ (walker.currentNode);
    if (shadowRoot) allRoots(shadowRoot, roots);
  }
  watchRoot(root);
  return roots;
}

/** @type {(selector: string, roots?: Root[]) => PageElement[]} */
export const queryAll = (selector, roots = allRoots()) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);

/** @type {(element: Element, found?: PageElement[]) => PageElement[]} */
export function elementsWithin(element, found = []) {
  for (const child of childrenOf(element)) if (child instanceof Element) elementsWithin(child, found).push(child);
  return found;
}

/** @type {(x: number, y: number) => Element | null} */
export function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

export function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

// Where a link leads, or "". One in an SVG drawing has an object for its `href`, with the address as it was written.
/** @type {(link: PageElement) => string} */
export function addressOf(link) {
  if (typeof link.href !== "object") return link.href ?? "";
  const written = link.href.baseVal;
  return written && URL.canParse(written, link.baseURI) ? new URL(written, link.baseURI).href : written;
}
