// Whether an attempt to send a form was turned down, by Chrome, by the page's script or by the site, and for what.

import { onRoot } from "./changes.js";
import { faceOf, isField, roleOf, valueOf } from "./controls.js";
import { closest, focusedElement, holds, isTag, namedIn, pageRoot, parentOf, queryAll, styleOf } from "./dom.js";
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
 * @property {string} pageText
 * @property {string[]} reasons Those that the form showed already.
 */

const FORMS = "form, dialog, [role=dialog], [role=form]";
const FIELDS = "input:not([type=hidden], [type=submit], [type=button]), select, textarea, [role=combobox], [contenteditable=true]";
const SENDS = /\b(save|submit|send|create|next|continue|confirm|apply|update|ok|finish|publish|register|sign|log ?in|book|order|pay)\b/i;
const WRONG = /(^|[-_ ])(errors?|errorlist|invalid|danger)($|[-_ ])/i;
const LONGEST_REASON = 300;
const LEVELS = 6;
const LARGEST_FORM = 60;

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
  attempt = { form, button, submit, values: valuesOf(form), pageText: pageRoot()?.textContent ?? "", reasons: attempt?.reasons ?? marked(form, true).map(({ reason }) => reason) };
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
const isCalledWrong = (element) => WRONG.test(element.getAttribute("class") ?? "");

/** @param {Element} element */
function looksAlarming(element) {
  const [red, green, blue] = styleOf(element).color.match(/[\d.]+/g)?.map(Number) ?? [];
  return element.matches("[role=alert]") || (red > 150 && red > 2 * green && red > 2 * blue);
}

// The part of the form that is this field's alone, from the inside out, and what follows that.
/** @type {(field: PageElement, face: Element) => { around: Element[], after: Element[] }} */
function placeOf(field, face) {
  /** @param {Element} part */
  const hasOthers = (part) =>
    [part, ...fieldsOf(part)].some((other) => other.matches(FIELDS) && other !== field && !holds(face, other) && isShown(other) && !(other.getAttribute("name") && other.getAttribute("name") === field.getAttribute("name")));
  const around = [];
  for (let part = parentOf(face); part && around.length < LEVELS && !part.matches(FORMS) && !hasOthers(part); part = parentOf(part)) around.push(part);
  const next = (around.at(-1) ?? face).nextElementSibling;
  return { around, after: next && !hasOthers(next) && !next.matches("label:not(.error)") ? [next] : [] };
}

// What the page says is wrong with the field. Mere looks count only where the words are known to be new.
/** @type {(field: PageElement, byLooksToo: boolean) => string} */
function reasonBeside(field, byLooksToo) {
  const face = replacementFor(field) ?? faceOf(field);
  const { around, after } = placeOf(field, face);
  const isMarked = field.matches("[aria-invalid=true], .is-invalid, .error") || around.some(isCalledWrong);
  const named = [...namedIn(field, "aria-errormessage"), ...namedIn(field, "aria-describedby")];
  const near = [...named, ...queryAll("*", around.slice(-1)), ...after].filter(
    (note) => !holds(note, face) && !holds(face, note) && !note.closest("a, button, legend") && !note.matches("label:not(.error)"),
  );
  /** @param {Element} note */
  const isReason = (note) =>
    (isCalledWrong(note) && (isMarked || /error|invalid/i.test(note.getAttribute("class") ?? ""))) || ((isMarked || byLooksToo) && looksAlarming(note));
  const notes = [...near.filter(isReason), ...(isMarked && byLooksToo ? named : [])];
  return notes.filter(isShown).map((note) => squash(textOf(note))).find((text) => /\p{L}{2}/u.test(text) && text.length <= LONGEST_REASON) ?? "";
}

/** @type {(field: PageElement, reason: string) => Complaint} */
function complaint(field, reason) {
  const seen = replacementFor(field) ?? field;
  return { ...descriptionOf(seen), reason, isHidden: !isShown(faceOf(seen)), isFromChrome: Boolean(field.validationMessage) };
}

/** @param {PageElement} field */
const chromesComplaint = (field) => complaint(field, field.validationMessage ?? "");

/** @type {(form: Element, byLooksToo: boolean) => Complaint[]} */
function marked(form, byLooksToo) {
  const fields = fieldsOf(form).filter((field) => isShown(replacementFor(field) ?? faceOf(field)));
  // Each field is compared with its neighbours, which takes too long on a form that is a whole table.
  const suspects = fields.length <= LARGEST_FORM ? fields : fields.filter((field) => field.closest("[aria-invalid=true], [class*=error i], [class*=invalid i]"));
  const all = suspects.map((field) => ({ field, reason: reasonBeside(field, byLooksToo) })).filter(({ reason }) => reason).map(({ field, reason }) => complaint(field, reason));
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
  if (isNewPage) return answered && !hasGoodNews() ? queryAll("form").flatMap((form) => marked(form, false)).map((each) => ({ ...each, isFromChrome: false })) : [];
  const isAsItWas = tried?.form.isConnected && isShown(tried.form) && valuesOf(tried.form) === tried.values && (!tried.button || isShown(tried.button));
  if (!tried || !isAsItWas || (tried.submit && !tried.submit.defaultPrevented)) return [];
  const isCertain = !answered && tried.submit !== null;
  // An old complaint is about this attempt too if that was one to send the form, and nothing at all came of it.
  const isInVain = (isCertain || (!answered && tried.button !== null && SENDS.test(nameOf(tried.button)))) && pageRoot()?.textContent === tried.pageText;
  const standing = isInVain ? marked(tried.form, false).map(({ reason }) => reason) : [];
  const said = marked(tried.form, true).filter(({ reason }) => !tried.reasons.includes(reason) || standing.includes(reason));
  const checked = isCertain ? stopped.filter((field) => isShown(faceOf(field))) : [];
  return said.length && !(answered && hasGoodNews()) ? said : checked.map(chromesComplaint);
}
