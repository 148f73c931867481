// When the document last changed, and how often it has.

import { rules } from "./rules.js";

let lastChange = performance.now();
let changeCount = 0;
/** @type {Set<Document | ShadowRoot | Element>} */
const roots = new Set();
/** @type {((records: MutationRecord[]) => void)[]} */
const listeners = [];
/** @type {((root: Document | ShadowRoot | Element) => void)[]} */
const rootListeners = [];

// What code editors draw their carets in. A caret blinks for ever.
export const CARETS = ".cm-cursorLayer, .CodeMirror-cursors, .monaco-editor .cursors-layer, .ace_cursor-layer";

// A caret's blink, or a date such as "3 minutes ago" that is written anew.
/** @param {MutationRecord} record */
function isOnlyTimePassing({ type, target }) {
  const element = target instanceof Element ? target : target.parentElement;
  const host = /** @type {Partial<ShadowRoot>} */ (target.getRootNode()).host;
  return Boolean((host ?? element)?.matches("relative-time") || (type === "attributes" && element?.closest(CARETS)));
}

const mutations = new MutationObserver((records) => {
  if (rules.skips_idle_timers && records.every(isOnlyTimePassing)) return;
  lastChange = performance.now();
  changeCount++;
  for (const listener of listeners) listener(records);
});

export const changesSoFar = () => ({ lastChange, changeCount });

/** @param {(records: MutationRecord[]) => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {(root: Document | ShadowRoot | Element) => void} listener */
export function onRoot(listener) {
  rootListeners.push(listener);
}

/** @param {Document | ShadowRoot | Element} root */
export function watchRoot(root) {
  if (roots.has(root)) return;
  roots.add(root);
  for (const listener of rootListeners) listener(root);
  mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

export function watchedRoots() {
  for (const root of roots) if (!root.isConnected) roots.delete(root);
  return [...roots];
}

// Watching the parser at work would cost a record for every node of the page.
addEventListener("DOMContentLoaded", () => {
  lastChange = performance.now();
  watchRoot(document);
});

// A jump is over by the time that it is reported; only a run of scroll events is the page still moving.
let lastScroll = -Infinity;
function noteScroll() {
  if (performance.now() - lastScroll < 100) lastChange = performance.now();
  lastScroll = performance.now();
}
addEventListener("scroll", noteScroll, { capture: true, passive: true });
