// Whether an attempt to send a form was turned down, by Chrome, by the page's script or by the site, and for what.

import { onRoot } from "./changes.js";
import { faceOf, isField, roleOf, valueOf } from "./controls.js";
import { closest, focusedElement, holds, isTag, parentOf, queryAll, rootOf } from "./dom.js";
import { hasGoodNews } from "./glance.js";
import { descriptionOf, nameOf } from "./names.js";
import { replacementFor } from "./replaced.js";
import { squash, textOf } from "./text.js";
import { isShown } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Description } from "./names.js" */

/** @typedef {Description & { reason: string, isHidden: boolean, isFromChrome: boolean }} Complaint */
/**
 * @typedef {object} Attempt
 * @property {Element} form Or the dialog that serves as one.
 * @property {Element | null} button
 * @property {Event | null} submit The form's event, if it came to that.
 * @property {string} values
 * @property {string[]} reasons Those that the form showed already.
 */

const FORMS = "form, dialog, [role=dialog], [role=form]";
const FIELDS = "input:not([type=hidden], [type=submit], [type=button]), select, textarea, [role=combobox], [contenteditable=true]";
const SENDS = /\b(save|submit|send|create|next|continue|confirm|apply|update|ok|finish|publish|register|sign|log ?in|book|order|pay)\b/i;
const WRONG = /(^|[-_ ])(errors?|errorlist|invalid|danger)($|[-_ ])/i;
const LONGEST_REASON = 300;
const LEVELS = 6;

/** @type {Attempt | null} */
let attempt = null;
/** @type {Event | null} The last thing that the keyboard or the mouse did. */
let cause = null;
/** @type {Set<PageElement>} Those that Chrome has found wanting since then. */
const invalid = new Set();
let isReported = false;

/** @param {Element} form */
const fieldsOf = (form) => queryAll(FIELDS, [form]);

/** @param {Element} form */
const valuesOf = (form) => JSON.stringify(fieldsOf(form).filter(isField).map(valueOf));

/** @type {(form: Element, button: Element | null, submit: Event | null) => void} */
function begin(form, button, submit) {
  // A page's own listeners come after ours, so this is the form as it was.
  attempt = { form, button, submit, values: valuesOf(form), reasons: attempt?.reasons ?? marked(form).map(({ reason }) => reason) };
}

/** @param {Event} event */
function noteInput(event) {
  const target = /** @type {PageElement} */ (event.composedPath()[0]);
  const isEnter = event instanceof KeyboardEvent && event.key === "Enter";
  if (!event.isTrusted || (event.type === "keydown" && !isEnter)) return;
  cause = event;
  const button = event.type === "click" ? closest(target, (e) => roleOf(e) === "button") : null;
  const form = (button && (isTag(button, "button") || isTag(button, "input")) && button.form) || closest(target, (e) => e.matches(FORMS));
  const mayBeSubmit = button && (button.type === "submit" || SENDS.test(nameOf(button)) || /primary|submit/i.test(button.getAttribute("class") ?? ""));
  if (form && (mayBeSubmit || (isEnter && isTag(target, "input")))) begin(form, button, null);
}

// A page may also ask for validity on each key, only to grey a button out.
/** @param {Event} event */
function noteInvalid(event) {
  const field = /** @type {PageElement} */ (event.target);
  const isOwnEnter = cause?.type === "keydown" && field === focusedElement();
  const focused = focusedElement();
  invalid.add(field);
  isReported ||= isOwnEnter || (attempt !== null && cause?.type === "click" && !cause.defaultPrevented && !attempt.submit && attempt.button?.matches(":default, [type=submit]") === true);
  // Chrome reports a field by giving it the focus.
  if (field !== focused) field.addEventListener("focus", () => (isReported = true), { once: true, signal: AbortSignal.timeout(0) });
}

/** @param {Event} event */
const noteSubmit = (event) => begin(/** @type {Element} */ (event.target), attempt?.button ?? null, event);

/** @param {EventTarget} root */
function listenOn(root) {
  root.addEventListener("invalid", noteInvalid, { capture: true });
  root.addEventListener("submit", noteSubmit, { capture: true });
}
listenOn(window);
// Neither event leaves a shadow root.
onRoot((root) => root instanceof ShadowRoot && listenOn(root));
for (const type of ["click", "keydown", "input"]) addEventListener(type, noteInput, { capture: true, passive: true });

/** @param {Element} element */
const looksWrong = (element) => WRONG.test(element.getAttribute("class") ?? "") || element.matches("[role=alert]");

// What the page says is wrong with the field, in the part of the form that is this field's alone.
/** @type {(field: PageElement) => string} */
function reasonBeside(field) {
  const face = replacementFor(field) ?? faceOf(field);
  const ids = `${field.getAttribute("aria-errormessage") ?? ""} ${field.getAttribute("aria-describedby") ?? ""}`.split(" ").filter(Boolean);
  const named = ids.map((id) => rootOf(field).getElementById(id)).filter((note) => note !== null);
  let isMarked = field.matches("[aria-invalid=true], .is-invalid, .error");
  /** @type {Element[]} */
  let notes = [];
  for (let part = parentOf(face), level = 0; part && level < LEVELS && !part.matches(FORMS); part = parentOf(part), level++) {
    if (fieldsOf(part).some((other) => other !== field && !holds(face, other) && isShown(other) && other.getAttribute("name") !== field.getAttribute("name"))) break;
    isMarked ||= looksWrong(part);
    notes = queryAll("[class], [role=alert]", [part]).filter((note) => looksWrong(note) && !holds(note, face) && !holds(face, note) && !note.matches("a, button, legend, label:not(.error)"));
  }
  const worded = [...notes, ...(isMarked ? named : [])].filter(isShown).map((note) => squash(textOf(note)));
  const reason = worded.find((text) => /\p{L}{2}/u.test(text) && text.length <= LONGEST_REASON);
  return reason && (isMarked || notes.some((note) => /error|invalid/i.test(note.getAttribute("class") ?? ""))) ? reason : "";
}

/** @type {(field: PageElement, reason: string) => Complaint} */
function complaint(field, reason) {
  const seen = replacementFor(field) ?? field;
  return { ...descriptionOf(seen), reason, isHidden: !isShown(faceOf(seen)), isFromChrome: false };
}

/** @param {PageElement} field */
const chromesComplaint = (field) => ({ ...complaint(field, field.validationMessage ?? ""), isFromChrome: true });

/** @type {(root: Element) => Complaint[]} */
function marked(root) {
  if (!root.querySelector("[aria-invalid=true], [role=alert], [class*=error i], [class*=invalid i]")) return [];
  const fields = fieldsOf(root).filter((field) => isShown(replacementFor(field) ?? faceOf(field)));
  const all = fields.map((field) => ({ field, reason: reasonBeside(field) })).filter(({ reason }) => reason).map(({ field, reason }) => complaint(field, reason));
  return all.filter(({ name, reason }, index) => all.findIndex((other) => other.name === name && other.reason === reason) === index);
}

/** @type {() => boolean} */
export const wasSubmitTried = () => attempt !== null || isReported;

// `answered` is whether a request has carried anything to the site since the action, and `isNewPage` whether this page is its answer.
/** @type {(answered: boolean, isNewPage: boolean) => Complaint[]} */
export function complaints(answered, isNewPage) {
  const [tried, stopped, wasReported] = [attempt, [...invalid].filter((field) => field.isConnected && field.validationMessage), isReported];
  [attempt, cause, isReported] = [null, null, false];
  invalid.clear();
  if (wasReported && stopped.length) return stopped.map(chromesComplaint);
  if (isNewPage) return answered && !hasGoodNews() ? queryAll("form").flatMap(marked) : [];
  const isAsItWas = tried?.form.isConnected && isShown(tried.form) && valuesOf(tried.form) === tried.values && (!tried.button || isShown(tried.button));
  if (!tried || !isAsItWas || (tried.submit && !tried.submit.defaultPrevented)) return [];
  // After a request, or a button that may do something else, only what is new is about this attempt.
  const isCertain = !answered && tried.submit !== null;
  const said = marked(tried.form).filter(({ reason }) => isCertain || !tried.reasons.includes(reason) || (!answered && tried.button && SENDS.test(nameOf(tried.button))));
  const checked = isCertain ? stopped.filter((field) => isShown(faceOf(field))) : [];
  return said.length && !(answered && hasGoodNews()) ? said : checked.map(chromesComplaint);
}
