// The agent's own clipboard. A page's copy and paste events are stopped, and raised again on this in place of the system's.

import { maskedFields } from "./controls.js";
import { focusedElement } from "./dom.js";
import { paste } from "./typing.js";
/** @import { PageElement } from "./dom.js" */

/** @typedef {Record<string, string>} Contents By their types. */
/** @typedef {{ copied: Contents | null, wasSecret: boolean, wasEmpty: boolean }} ClipboardUse */

/** @type {Contents} */
let held = {};
/** @type {ClipboardUse} */
let use = { copied: null, wasSecret: false, wasEmpty: false };

// Python sets this while a person has the browser.
const isPersonsTurn = () => Reflect.get(globalThis, "isPersonsTurn") === true;

/** @returns {Contents} */
function selected() {
  const selection = getSelection();
  const field = /** @type {HTMLInputElement | null} */ (focusedElement());
  if (field?.matches("input, textarea")) {
    return { "text/plain": field.selectionStart === null ? String(selection) : field.value.slice(field.selectionStart, field.selectionEnd ?? 0) };
  }
  const wrapper = document.createElement("div");
  if (selection?.rangeCount) wrapper.append(selection.getRangeAt(0).cloneContents());
  return { "text/plain": String(selection), "text/html": wrapper.innerHTML };
}

/** @param {Contents} contents */
function keep(contents) {
  if (contents["text/plain"] !== "" && Object.keys(contents).length) use.copied = held = contents;
}

/** @param {string} type */
function copy(type) {
  /** @type {PageElement | null} */
  const field = focusedElement();
  if (field && (field.type === "password" || maskedFields.has(field))) return void (use.wasSecret = true);
  const clipboardData = new DataTransfer();
  const isLeftToUs = (field ?? document).dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }));
  const contents = isLeftToUs ? selected() : Object.fromEntries(clipboardData.types.map((each) => [each, clipboardData.getData(each)]));
  if (isLeftToUs && type === "cut" && contents["text/plain"]) document.execCommand("delete");
  return keep(contents);
}

/** @param {Event} event */
function takeOver(event) {
  if (!event.isTrusted || isPersonsTurn()) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (event.type !== "paste") copy(event.type);
  else if (Object.keys(held).length) paste(held);
  else use.wasEmpty = true;
}
for (const type of ["copy", "cut", "paste"]) addEventListener(type, takeOver, { capture: true });

// From clipboard_api.js: contents to keep, or null to read. As in Chrome, it takes a click or a key.
addEventListener("browser-agent:clipboard", (event) => {
  if (isPersonsTurn()) return;
  event.preventDefault();
  const contents = JSON.parse(/** @type {CustomEvent<string>} */ (event).detail);
  if (!navigator.userActivation.isActive) return;
  if (contents) keep(Object.fromEntries(Object.entries(contents).map(([type, data]) => [type, String(data)])));
  else dispatchEvent(new CustomEvent("browser-agent:clipboard-holds", { detail: JSON.stringify(held) }));
});

/** @type {(contents: Contents) => void} */
export function fillClipboard(contents) {
  held = contents;
}

// Since the last call.
/** @type {() => ClipboardUse} */
export function clipboardUse() {
  const told = use;
  use = { copied: null, wasSecret: false, wasEmpty: false };
  return told;
}
