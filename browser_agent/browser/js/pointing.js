// Bringing the target into view, marking it, and seeing that a press goes to it.

import { unfold } from "./beyond.js";
import { faceOf } from "./controls.js";
import { imageOf } from "./geometry.js";
import { byId } from "./ids.js";
import { landsOn } from "./reach.js";
/** @import { Id } from "./ids.js" */

/** @type {(id: Id, block: ScrollLogicalPosition) => void} */
export function reveal(id, block) {
  const element = byId(id);
  unfold(element);
  const face = element.localName === "area" ? imageOf(element) : faceOf(element);
  face?.scrollIntoView({ block, inline: "center", behavior: "instant" });
}

/** @type {Animation | null} */
let drawnOutline = null;

// Drawn as an animation, which leaves the page's DOM and styles as they are.
/** @type {(id: Id | null) => void} */
export function outline(id) {
  drawnOutline?.cancel();
  if (id === null) return;
  const frame = { outline: "3px solid #e5173f", outlineOffset: "2px" };
  drawnOutline = faceOf(byId(id)).animate([frame, frame], { duration: 0, fill: "forwards" });
}

const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "contextmenu"];

/** @typedef {{ missed: boolean | null, watch: AbortController }} Press */
/** @type {Press | null} */
let lastPress = null;

// Something can slide over the target between the last look and the press. It then gets none of the events.
/** @type {(id: Id) => void} */
export function watchPress(id) {
  const target = faceOf(byId(id));
  lastPress?.watch.abort();
  /** @type {Press} */
  const press = { missed: null, watch: new AbortController() };
  lastPress = press;
  /** @param {Event} event */
  const check = (event) => {
    if (!event.isTrusted) return;
    press.missed ??= !landsOn(target, /** @type {Element} */ (event.composedPath()[0]));
    if (!press.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of PRESS_EVENTS) addEventListener(type, check, { capture: true, signal: press.watch.signal });
}

/** @type {(keepBlocking: boolean) => boolean} */
export function pressMissed(keepBlocking) {
  if (!(lastPress?.missed && keepBlocking)) lastPress?.watch.abort();
  return lastPress?.missed === true;
}
