// Where an element can be clicked, and what is in the way if it cannot.

import { faceOf, isDisabled, roleOf } from "./controls.js";
import { closest, elementAt, holds, pageRoot, parentOf, queryAll, styleOf } from "./dom.js";
import { asBox, intersection, overlaps, rectOf, viewport } from "./geometry.js";
import { byId } from "./ids.js";
import { layerName } from "./names.js";
import { rules } from "./rules.js";
import { squash, textOf } from "./text.js";
import { isShown } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Box, Point } from "./geometry.js" */
/** @import { Id } from "./ids.js" */

/**
 * @typedef {object} Reach
 * @property {Point[]} points Where a click would land on it.
 * @property {string | null} cover The name of what is in the way.
 * @property {boolean} shown
 * @property {boolean} disabled
 * @property {Box} box
 */

const SAMPLES = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.2], [0.5, 0.8], [0.08, 0.15], [0.92, 0.85], [0.92, 0.15], [0.08, 0.85]];

export const MENUS = "[role=menu], [role=listbox], :popover-open";

/** @param {Element} element */
export const floats = (element) => /fixed|absolute/.test(styleOf(element).position);

// The menu, dialog, calendar or banner that it is part of. `under` is something that this lies over.
/** @type {(element: Element, under?: Element) => Element} */
export function layerOf(element, under) {
  const pinned = (/** @type {Element} */ e) => /fixed|sticky/.test(styleOf(e).position) || e.matches("dialog");
  if (!rules.names_as_seen) return closest(element, pinned) ?? element;
  const isApart = (/** @type {Element} */ e) => !holds(e, under);
  const floating = [];
  for (let layer = closest(element, floats); layer && isApart(layer); layer = closest(parentOf(layer), floats)) floating.push(layer);
  return (
    closest(element, (e) => e.matches(MENUS) && isApart(e) && closest(e, floats)) ??
    closest(element, (e) => pinned(e) && isApart(e)) ??
    floating.at(under ? -1 : 0) ??
    element
  );
}

/** @type {(target: Element, hit: Element) => boolean} */
export function landsOn(target, hit) {
  const control = closest(target, roleOf);
  const hitControl = closest(hit, roleOf);
  if (isPartOfWidget(hit, target) || (rules.names_as_seen && hit.localName === "option" && hit.closest("select") === target)) return true;
  // Inside the target, but not on another control that it contains.
  if (holds(target, hit)) return !hitControl || hitControl === control || !holds(target, hitControl) || fills(hitControl, target);
  if (closest(hit, (element) => element.localName === "label")?.control === target) return true;
  if (!control && passesClicksTo(hit, target)) return true;
  // Text in a slot, or with `pointer-events: none`, is reported as the element around it.
  return holds(hit, target) && (hitControl === control && control !== null ? holds(control, hit) : hit.shadowRoot?.contains(target) === true);
}

// A dropdown draws its value over its own field, and a slider its thumb.
/** @type {(hit: Element, target: Element) => boolean} */
function isPartOfWidget(hit, target) {
  if (!/^(combobox|slider)$/.test(roleOf(target))) return false;
  const other = closest(hit, roleOf);
  if (other && other !== target && roleOf(other) !== "option" && !holds(other, target)) return false;
  const [around, own] = [closest(target, (element) => holds(element, hit)), rectOf(target)];
  /** @param {Element} element */
  const isPainted = (element) => element !== around && holds(around, element) && styleOf(element).backgroundColor !== "rgba(0, 0, 0, 0)";
  const isCover = around !== hit && around !== target && (closest(hit, isPainted) !== null || !squash(textOf(hit)));
  return around !== null && around !== pageRoot() && !isCover && rectOf(around).height <= 2 * own.height;
}

// Words that are meant to be clicked through: a caption over its shape, or a card under its stretched link.
/** @type {(hit: PageElement, words: Element) => boolean} */
function passesClicksTo(hit, words) {
  const isStretched = hit.matches("a[href]") && !overlaps(rectOf(hit), rectOf(words)) && hit.offsetParent !== document.body;
  if (isStretched && holds(hit.offsetParent, words)) return true;
  const owner = hit instanceof SVGElement && hit.parentElement?.localName === "g" ? hit.parentElement : hit;
  return styleOf(words).pointerEvents === "none" && styleOf(hit).cursor === "pointer" && holds(owner, words);
}

// A row's middle can hold an icon that does something else, with nothing to show for it but a listener.
/** @type {(element: Element) => DOMRect[]} */
function firstWordsOf(element) {
  if (!element.childElementCount || !["", "clickable", "option", "menuitem"].includes(roleOf(element))) return [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (!/[\p{L}\p{N}]/u.test(walker.currentNode.nodeValue ?? "")) continue;
    const range = new Range();
    range.selectNodeContents(walker.currentNode);
    return [...range.getClientRects()].slice(0, 1);
  }
  return [];
}

/** @type {(inner: Element, outer: Element) => boolean} */
function fills(inner, outer) {
  const [a, b] = [rectOf(inner), rectOf(outer)];
  return a.width * a.height > 0.6 * b.width * b.height || squash(textOf(inner)) === squash(textOf(outer));
}

/** @type {(element: Element, wanted?: number) => { points: Point[], cover: Element | null }} */
export function reachOf(element, wanted = 1) {
  const own = [...element.getClientRects()].filter((rect) => rect.width && rect.height);
  /** @type {Point[]} */
  const points = [];
  let cover = null;
  const words = styleOf(element).cursor === "pointer" || roleOf(element) || element.localName === "li" ? firstWordsOf(element) : [];
  for (const whole of [...words, ...(own.length ? own.slice(0, 4) : [rectOf(element)])]) {
    const rect = intersection(whole, viewport());
    if (!rect.width || !rect.height) continue;
    for (const [across, down] of SAMPLES) {
      const [x, y] = [rect.x + rect.width * across, rect.y + rect.height * down];
      const hit = elementAt(x, y);
      if (hit && landsOn(element, hit)) points.push([x, y]);
      else if (hit && !holds(hit, element)) cover ??= hit;
      if (points.length === wanted) return { points, cover };
    }
  }
  return { points, cover: cover ?? queryAll(":modal", [document]).findLast((modal) => !holds(modal, element)) ?? null };
}

/** @type {(id: Id, wanted: number) => Reach} */
export function reach(id, wanted) {
  const element = byId(id);
  const face = faceOf(element);
  const { points, cover } = reachOf(face, wanted);
  return {
    points,
    cover: cover && layerName(layerOf(cover, face)),
    shown: isShown(face),
    disabled: isDisabled(element),
    box: asBox(rectOf(face)),
  };
}

// The name of whatever covers this point of a frame, or null if the frame itself is there.
/** @type {(id: Id, x: number, y: number) => string | null} */
export function coverOfFrame(id, x, y) {
  const hit = elementAt(x, y);
  if (hit === byId(id)) return null;
  return hit ? layerName(layerOf(hit)) : "";
}
