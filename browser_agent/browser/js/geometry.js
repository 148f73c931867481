// Where things are, in the frame's own pixels.

import { isTag, rootOf, styleOf } from "./dom.js";

/** @typedef {[x: number, y: number, width: number, height: number]} Box */
/** @typedef {[x: number, y: number]} Point */

export const viewport = () => new DOMRect(0, 0, innerWidth, innerHeight);

/** @type {(rect: DOMRect) => Box} */
export const asBox = (rect) => [rect.x, rect.y, rect.width, rect.height];

/** @type {(a: DOMRect, b: DOMRect) => boolean} */
export const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @type {(a: DOMRect, b: DOMRect) => DOMRect} */
export function intersection(a, b) {
  const left = Math.max(a.left, b.left);
  const top = Math.max(a.top, b.top);
  const width = Math.max(0, Math.min(a.right, b.right) - left);
  return new DOMRect(left, top, width, Math.max(0, Math.min(a.bottom, b.bottom) - top));
}

/** @type {(a: DOMRect, b: DOMRect) => number} */
export function gap(a, b) {
  return Math.hypot(Math.max(0, a.left - b.right, b.left - a.right), Math.max(0, a.top - b.bottom, b.top - a.bottom));
}

// An <area> is a part of the picture that uses its map.
/** @param {Element} area */
export const imageOf = (area) => rootOf(area).querySelector(`img[usemap="#${CSS.escape(area.closest("map")?.name ?? "")}"]`);

/** @param {HTMLImageElement} image */
export const areasOf = (image) => rootOf(image).querySelectorAll(`map[name="${CSS.escape(image.useMap.slice(1))}"] area[href]`);

/** @param {HTMLAreaElement} area */
function rectOfArea(area) {
  const image = imageOf(area)?.getBoundingClientRect() ?? new DOMRect();
  let numbers = area.coords.split(/[\s,]+/).map(Number);
  if (numbers.length < 3) return image;
  if (numbers.length === 3) numbers = [-1, 1].flatMap((side) => [numbers[0] + side * numbers[2], numbers[1] + side * numbers[2]]);
  const [xs, ys] = [0, 1].map((axis) => numbers.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

/** @type {(element: Element) => DOMRect} */
export function rectOf(element) {
  if (isTag(element, "area")) return rectOfArea(element);
  const rect = element.getBoundingClientRect();
  if (rect.width && rect.height) return rect;
  // Floated children and `display: contents` leave an element with no box of its own.
  if (styleOf(element).overflow !== "visible") return rect;
  const range = new Range();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}
