// Scrolling whatever holds the content: the window, a panel or a frame.

import { elementAt, parentOf, styleOf } from "./dom.js";
import { viewport } from "./geometry.js";
import { byId, idOf } from "./ids.js";
import { AXES, isScrollable } from "./overflow.js";
import { largestPanel, survey } from "./survey.js";
/** @import { Point } from "./geometry.js" */
/** @import { Id } from "./ids.js" */
/** @import { Axis } from "./overflow.js" */

/** @typedef {{ id: Id, isFrame: boolean }} Scroller */

const FRAMES = "iframe, frame, embed";

// Once the page has drawn what a scroll brought into view. A tab in the background draws nothing.
export const nextFrame = () =>
  new Promise((done) => {
    requestAnimationFrame(() => requestAnimationFrame(done));
    setTimeout(done, 100);
  });

// What a wheel would move at this element, innermost first.
/** @type {(start: Element | null, axis: Axis) => Element[]} */
function scrollersAround(start, axis) {
  const found = start?.matches(FRAMES) ? [start] : [];
  for (let element = start; element; element = parentOf(element)) {
    if (isScrollable(element, axis)) found.push(element);
    if (styleOf(element).position === "fixed") break;
  }
  return found;
}

// Candidates, best first: what is under the pointer after a hover, else what fills most of the view.
/** @type {(axis: Axis, pointer: Point | null) => Scroller[]} */
export function scrollers(axis, pointer) {
  /** @type {Map<Element, number>} */
  const votes = new Map();
  /** @type {(x: number, y: number, weight: number) => void} */
  const vote = (x, y, weight) =>
    scrollersAround(elementAt(x, y), axis).forEach((scroller, depth) => {
      votes.set(scroller, (votes.get(scroller) ?? 0) + (depth ? 0.01 : weight));
    });
  if (pointer) vote(...pointer, 100);
  for (const across of [0.15, 0.5, 0.85]) {
    for (const down of [0.2, 0.5, 0.8]) vote(innerWidth * across, innerHeight * down, across === 0.5 ? 1.5 : 1);
  }
  const root = document.scrollingElement;
  const ranked = [...votes].sort((a, b) => b[1] - a[1]).map(([scroller]) => scroller);
  const best = ranked.at(0) ?? largestPanel(survey(viewport()))?.element;
  const candidates = best ? [best, ...scrollersAround(parentOf(best), axis)] : [];
  // A window that barely moves is not where the content is.
  const { size, view } = AXES[axis];
  if (best === root && root[size] - root[view] < 100) candidates.unshift(...ranked.slice(1, 2));
  if (!best && root && isScrollable(root, axis)) candidates.push(root);
  return candidates.map((scroller) => ({ id: idOf(scroller), isFrame: scroller.matches(FRAMES) }));
}

// Gives how far it moved.
/** @type {(id: Id, axis: Axis, pixels: number) => number} */
export function scroll(id, axis, pixels) {
  const scroller = byId(id);
  const { position, side } = AXES[axis];
  const before = scroller[position];
  scroller.scrollBy({ [side]: pixels, behavior: "instant" });
  return Math.abs(scroller[position] - before);
}
