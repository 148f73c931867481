// Where typed text goes, since a page may move the focus between two keys.

import { maskedFields, takesText } from "./controls.js";
import { focusedElement } from "./dom.js";
import { byId } from "./ids.js";
import { descriptionOf } from "./names.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Id } from "./ids.js" */
/** @import { Description } from "./names.js" */

/** @typedef {{ others: Description[], isMeant: boolean }} Spread `isMeant`: the page shares the text out, or hands it on whole. */
/** @typedef {{ key: string, code: string, windowsVirtualKeyCode: number, modifiers: number }} Key */

const SHIFT_BIT = 8;
const WIDEST_BOX = 120;

let typing = { receivers: /** @type {Set<PageElement>} */ (new Set()), watch: new AbortController() };

// `mask` is what to show for a secret, in whichever fields it lands.
/** @type {(id: Id, mask: string | null) => void} */
export function watchTyping(id, mask) {
  const field = byId(id);
  typing.watch.abort();
  const { receivers, watch } = (typing = { receivers: new Set([field]), watch: new AbortController() });
  /** @param {Event} event */
  const note = (event) => {
    const receiver = /** @type {PageElement} */ (event.composedPath()[0]);
    if (mask !== null && field.type === "password" && receiver.type !== "password") return event.preventDefault();
    if (mask !== null && receiver.type !== "password") maskedFields.set(receiver, mask);
    return void receivers.add(receiver);
  };
  addEventListener("beforeinput", note, { capture: true, signal: watch.signal });
}

/** @param {string} text */
const lettersOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** @type {(text: string) => Spread} */
export function typingSpread(text) {
  typing.watch.abort();
  const [first, ...others] = /** @type {(PageElement & { maxLength?: number })[]} */ ([...typing.receivers]);
  const filled = [first, ...others].map((field) => ({ field, held: String(field?.value ?? field?.innerText ?? "") })).filter(({ held }) => held);
  /** @param {(typeof filled)[number]} box */
  const isBox = ({ field, held }) => field.maxLength === held.length || (field.offsetWidth ?? 0) <= WIDEST_BOX;
  const isShared = filled.slice(0, -1).every(isBox) && lettersOf(filled.map(({ held }) => held).join("")) === lettersOf(text);
  return { others: others.filter((other) => other.isConnected).map(descriptionOf), isMeant: isShared || filled.at(-1)?.held === text };
}

// Chrome's own key events go to whichever frame has the focus by then. These cannot leave this document.
// `inOnePiece` holds the text back until the last key.
/** @type {(keys: Key[], pauseMs: number, inOnePiece: boolean) => Promise<void>} */
export async function typeWithinDocument(keys, pauseMs, inOnePiece) {
  let data = "";
  for (const [index, { key, code, windowsVirtualKeyCode: keyCode, modifiers }] of keys.entries()) {
    const common = { bubbles: true, cancelable: true, composed: true };
    /** @type {(type: string, numbers?: KeyboardEventInit) => boolean | undefined} */
    const send = (type, numbers = { keyCode }) =>
      focusedElement()?.dispatchEvent(new KeyboardEvent(type, { ...common, key, code, shiftKey: modifiers === SHIFT_BIT, ...numbers }));
    const character = key.codePointAt(0);
    if (send("keydown") && send("keypress", { keyCode: character, charCode: character })) data += key;
    if (data && (!inOnePiece || index === keys.length - 1)) {
      const receiver = focusedElement();
      const input = new InputEvent("beforeinput", { ...common, inputType: "insertText", data });
      if (receiver && takesText(receiver) && receiver.dispatchEvent(input)) document.execCommand("insertText", false, data);
      data = "";
    }
    send("keyup");
    await new Promise((done) => setTimeout(done, pauseMs));
  }
}

// As the paste of a clipboard that holds these, by their types. An editor takes that without indenting or closing anything.
/** @type {(contents: Record<string, string>) => void} */
export function paste(contents) {
  const clipboardData = new DataTransfer();
  for (const [type, data] of Object.entries(contents)) clipboardData.setData(type, data);
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  const text = clipboardData.getData("text/plain");
  if ((focusedElement() ?? document).dispatchEvent(event) && text) document.execCommand("insertText", false, text);
}
