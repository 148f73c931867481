// Whether a person can see an element, or could by scrolling.

import { childrenOf, closest, holds, isElement, isTag, parentOf, styleOf } from "./dom.js";
import { imageOf, overlaps, rectOf, viewport } from "./geometry.js";
/** @import { PageElement } from "./dom.js" */

/** @param {Element} element */
export const hasBox = (element) => styleOf(element).display !== "contents";

/** @param {Element} element */
export function isRendered(element) {
  const boxed = closest(element, hasBox);
  return Boolean(boxed?.checkVisibility()) && styleOf(element).visibility === "visible";
}

// Hidden by the tricks that leave an element rendered: no size, off the page's edge, or transparent.
/** @type {(element: PageElement, style?: CSSStyleDeclaration) => boolean} */
export function isTuckedAway(element, style = styleOf(element)) {
  const clips = style.overflow !== "visible" || style.clip !== "auto";
  const placed = style.position === "absolute" || style.position === "fixed";
  if (!clips && !placed && style.opacity !== "0" && style.transform === "none") return false;
  if (element === document.body || element === document.documentElement) return false;
  const rect = element.getBoundingClientRect();
  if (clips && hasBox(element) && (rect.width <= 1 || rect.height <= 1)) return true;
  if (style.position === "fixed" && rect.width && rect.height && !overlaps(rect, viewport())) return true;
  if (placed && style.direction === "ltr" && rect.width && rect.right <= 0 && isLeftOfThePage(element, rect)) return true;
  if (style.position === "absolute" && (element.offsetTop ?? 0) + rect.height < -500) return true;
  // Further down the page, transparent content that is set up to move is waiting to fade in.
  const moves = style.transitionDuration !== "0s" || style.transform !== "none" || style.willChange !== "auto" || style.animationName !== "none";
  const fadesIn = moves && rect.top >= innerHeight && !placed && style.pointerEvents !== "none";
  const isShrunk = style.transform !== "none" && Boolean(element.offsetWidth && element.offsetHeight) && !(rect.width && rect.height);
  return (style.opacity === "0" || isShrunk) && !fadesIn && !element.matches("input, select");
}

// Where no scrolling can bring it, or what overflows from it.
/** @type {(element: Element, rect: DOMRect) => boolean} */
function isLeftOfThePage(element, rect) {
  let right = rect.left + Math.max(rect.width, element.scrollWidth);
  for (let ancestor = parentOf(element); ancestor; ancestor = parentOf(ancestor)) right += ancestor.scrollLeft;
  return right <= 0;
}

// A wrapper with no size cuts off its content, except what is placed against something outside it.
/** @type {(element: PageElement, wrapper: Element) => boolean} */
function escapes(element, wrapper) {
  const style = styleOf(wrapper);
  const onlyOverflowHides = style.clip === "auto" && style.opacity !== "0" && /static|relative/.test(style.position);
  return onlyOverflowHides && element !== wrapper && /fixed|absolute/.test(styleOf(element).position) && !holds(wrapper, element.offsetParent);
}

const ESCAPEES_SOUGHT_AMONG = 200;

/** @type {(wrapper: Element) => Element[]} */
export function escapeesOf(wrapper) {
  const queue = [wrapper];
  const found = [];
  for (let index = 0; index < Math.min(queue.length, ESCAPEES_SOUGHT_AMONG); index++) {
    const element = queue[index];
    if (!isRendered(element)) continue;
    if (escapes(element, wrapper)) found.push(element);
    else for (const child of childrenOf(element)) if (isElement(child)) queue.push(child);
  }
  return found;
}

/** @type {(element: Element) => boolean} */
export function isShown(element) {
  if (isTag(element, "area")) {
    const image = imageOf(element);
    return image !== null && isShown(image);
  }
  if (!isRendered(element)) return false;
  // A lazily loaded picture has no size until it is scrolled to.
  if (isTag(element, "img") && !element.complete) return true;
  const rect = rectOf(element);
  /** @param {Element} ancestor */
  const hides = (ancestor) => isTuckedAway(ancestor) && !closest(element, (inner) => holds(ancestor, inner) && escapes(inner, ancestor));
  return rect.width > 0 && rect.height > 0 && !closest(element, hides);
}
