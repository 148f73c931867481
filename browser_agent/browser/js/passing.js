// Messages that come and go, as a toast does, between two observations.

const GLIMPSE_MS = 300;
const MOST_CANDIDATES = 20;
const MOST_GLIMPSES = 30;
const LARGEST_MESSAGE = { elements: 40, characters: 300 };
const SAYS_NOTHING = /^(loading|please wait)\b|(\.\.\.|…)$|^\P{L}*$/iu;

const candidates = new Set();
let glimpses = [];
let glimpseCount = 0;

const isBrief = (element) => !element.getElementsByTagName("*")[LARGEST_MESSAGE.elements] && !element.contains(pageRoot()) && !/option|menuitem/.test(roleOf(element));
// A clock or a countdown goes on saying the same thing.
const gist = (text) => text.replace(/\d+/g, "0");
const stillSays = ({ element, text }) => element.isConnected && isShown(element) && gist(squash(textOf(element))).includes(gist(text));

// What has been clicked in, such as a menu, was not missed.
const pressed = new WeakSet();
addEventListener("pointerdown", (event) => event.composedPath().forEach((target) => pressed.add(target)), { capture: true, passive: true });

function noteChanges(records) {
  const wasEmpty = !candidates.size;
  for (const record of records.slice(-MOST_CANDIDATES)) {
    for (const node of record.type === "childList" ? [...record.addedNodes].slice(0, 3) : [record.target]) {
      const element = node.nodeType === Node.ELEMENT_NODE ? node : node.parentElement;
      if (element && candidates.size < MOST_CANDIDATES) candidates.add(element);
    }
  }
  // Later, so that it has faded in, and so that what only flickers is left out.
  if (wasEmpty && candidates.size) setTimeout(() => (glimpse(), candidates.clear()), GLIMPSE_MS);
}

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
function briefMessages(textInView) {
  glimpse();
  for (const known of glimpses) known.gone ||= !stillSays(known);
  const wasMissed = ({ gone, element, text }) => gone && !pressed.has(element) && !squash(textInView).includes(text);
  return glimpses.map((known) => [known.number, wasMissed(known) ? known.text : ""]);
}
