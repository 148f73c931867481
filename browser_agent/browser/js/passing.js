// Messages that come and go, as a toast does, between two observations.

import { onChange } from "./changes.js";
import { roleOf } from "./controls.js";
import { isElement, pageRoot } from "./dom.js";
import { EDITORS } from "./editors.js";
import { overlaps, rectOf, viewport } from "./geometry.js";
import { squash, textOf } from "./text.js";
import { isShown } from "./visibility.js";

/** @typedef {{ number: number, element: Element, text: string, gone: boolean }} Glimpse */
/** @typedef {[number: number, textIfMissed: string]} Message */

const GLIMPSE_MS = 300;
const MOST_CANDIDATES = 20;
const MOST_GLIMPSES = 30;
const LARGEST_MESSAGE = { elements: 40, characters: 300 };
const SAYS_NOTHING = /^(loading|please wait)\b|(\.\.\.|…)$|^\P{L}*$/iu;

/** @type {Set<Element>} */
const candidates = new Set();
/** @type {Glimpse[]} */
let glimpses = [];
let glimpseCount = 0;

/** @param {Element} element */
const isBrief = (element) =>
  !element.getElementsByTagName("*")[LARGEST_MESSAGE.elements] && !element.contains(pageRoot()) && !/option|menuitem/.test(roleOf(element)) &&
  !element.closest(`${EDITORS}, tr, [role=row], [role=listbox], [role=option]`);

// A clock or a countdown goes on saying the same thing.
/** @param {string} text */
const gist = (text) => text.replace(/\d+/g, "0");

/** @param {Glimpse} known */
const stillSays = ({ element, text }) => element.isConnected && isShown(element) && gist(squash(textOf(element))).includes(gist(text));

// What has been clicked in, such as a menu, was not missed.
/** @type {WeakSet<EventTarget>} */
const pressed = new WeakSet();
addEventListener("pointerdown", (event) => event.composedPath().forEach((target) => pressed.add(target)), { capture: true, passive: true });

onChange((records) => {
  const wasEmpty = !candidates.size;
  for (const record of records.slice(-MOST_CANDIDATES)) {
    for (const node of record.type === "childList" ? [...record.addedNodes].slice(0, 3) : [record.target]) {
      const element = isElement(node) ? node : node.parentElement;
      if (element && candidates.size < MOST_CANDIDATES) candidates.add(element);
    }
  }
  if (!wasEmpty || !candidates.size) return;
  // Later, so that it has faded in, and so that what only flickers is left out.
  setTimeout(() => {
    glimpse();
    candidates.clear();
  }, GLIMPSE_MS);
});

function glimpse() {
  for (const element of candidates) {
    if (!element.isConnected || !isBrief(element) || !isShown(element) || !overlaps(rectOf(element), viewport())) continue;
    const text = squash(textOf(element));
    const isKnown = glimpses.some((known) => !known.gone && gist(known.text).includes(gist(text)));
    if (text.length <= LARGEST_MESSAGE.characters && !SAYS_NOTHING.test(text) && !isKnown) {
      glimpses = [...glimpses, { number: ++glimpseCount, element, text, gone: false }].slice(-MOST_GLIMPSES);
    }
  }
}

// Each with a number, by which the caller knows it again, and with its text if it has gone.
/** @type {(textInView: string) => Message[]} */
export function briefMessages(textInView) {
  glimpse();
  for (const known of glimpses) known.gone ||= !stillSays(known);
  /** @param {Glimpse} known */
  const wasMissed = ({ gone, element, text }) => gone && !pressed.has(element) && !squash(textInView).includes(text);
  return glimpses.map((known) => [known.number, wasMissed(known) ? known.text : ""]);
}
