// Whether the document is still changing.

import { CARETS, changesSoFar, watchedRoots, watchRoot } from "./changes.js";
import { overlaps, rectOf, viewport } from "./geometry.js";
/** @import { Timers } from "./timers.js" */

/**
 * @typedef {object} Activity
 * @property {false} parsing
 * @property {number} lastChange On the page's `performance` clock.
 * @property {number} quietMs
 * @property {boolean} animating An animation will soon be over.
 * @property {boolean} moving One of those changes more than a colour.
 * @property {boolean} endless One in view will not.
 */

const LONGEST_ANIMATION_MS = 3000;
const COLOURS = /^(.+-)?(color|shadow|fill|stroke)$/;

// The page's timers live in its own world; timers.js answers there.
function pageTimers() {
  /** @type {Timers} */
  let answer = { pending: 0, heartbeats: 0, lastBeat: 0, ofLoading: 0, slowStarts: 0, interval: 0, allTicked: performance.now() };
  /** @param {Event} event */
  const listen = (event) => (answer = JSON.parse(/** @type {CustomEvent<string>} */ (event).detail));
  addEventListener("browser-agent:timers", listen);
  dispatchEvent(new Event("browser-agent:ask-timers"));
  removeEventListener("browser-agent:timers", listen);
  return answer;
}

/** @param {Element | null} element */
const isInView = (element) => element?.checkVisibility({ visibilityProperty: true }) && overlaps(rectOf(element), viewport());

/** @param {Animation} animation */
function remainderOf(animation) {
  // `getAnimations` gives only those that have an effect on an element.
  const effect = /** @type {KeyframeEffect} */ (animation.effect);
  return {
    left: Number(effect.getComputedTiming().endTime) - Number(animation.currentTime),
    target: effect.target,
    isRecolouring: animation instanceof CSSTransition && COLOURS.test(animation.transitionProperty),
  };
}

/** @type {() => { parsing: true } | (Activity & Timers)} */
export function activity() {
  if (document.readyState === "loading") return { parsing: true };
  watchRoot(document);
  const running = watchedRoots()
    .flatMap((root) => root.getAnimations())
    .filter((animation) => animation.playState === "running" && animation.timeline === document.timeline)
    .map(remainderOf)
    .filter(({ target }) => !target?.closest(CARETS));
  const { lastChange } = changesSoFar();
  return {
    parsing: false,
    lastChange,
    quietMs: performance.now() - lastChange,
    animating: running.some(({ left }) => left <= LONGEST_ANIMATION_MS),
    moving: running.some(({ left, isRecolouring }) => left <= LONGEST_ANIMATION_MS && !isRecolouring),
    endless: running.some(({ left, target }) => left > LONGEST_ANIMATION_MS && isInView(target)),
    ...pageTimers(),
  };
}
