// What a page says about how an action went: its confirmations, its complaints, and the forms that it still shows.

import { changesSoFar, onChange } from "./changes.js";
import { isChecked, isField, isToggle, roleOf, valueOf } from "./controls.js";
import { addressOf, allRoots, closest, focusedElement, isTag, queryAll } from "./dom.js";
import { byId } from "./ids.js";
import { nameOf } from "./names.js";
import { squash, textOf } from "./text.js";
import { isShown } from "./visibility.js";
/** @import { PageElement, Root } from "./dom.js" */
/** @import { Id } from "./ids.js" */

/**
 * @typedef {object} Message
 * @property {string} text
 * @property {"good" | "bad" | "plain"} tone
 * @property {boolean} isNotice It is set apart, as a banner or a toast is, and not a remark on one field.
 */
/**
 * @typedef {object} Glance
 * @property {Message[]} messages
 * @property {Message[]} passed Those that have come and gone since the last glance.
 * @property {string[]} forms
 * @property {number} stops How often Chrome has stopped a form for what it holds.
 * @property {string} stoppedFor
 * @property {number} changeCount
 */
/** @typedef {{ headings: string[], buttons: string[], links: string[], values: string[], size: number }} Details */
/** @typedef {{ form: string, submits: boolean, values: string }} Submission */

const LONGEST_MESSAGE = 400;
const FADE_IN_MS = 200;
const MOST_LISTED = 600;
const NOTICE = /(^| )(messages?|messagelist|flash|toast|toastify|alert|notice|notification|snackbar|callout|errornote)( |$)/;
const GOOD = /(^| )(success|positive|ok)( |$)/;
const BAD = /(^| )(errors?|errorlist|errornote|invalid)( |$)/;
const ALARMING = /(^| )(danger|negative)( |$)/;
const CLASS_PARTS = "message flash toast alert notice notification snackbar callout success error invalid danger negative".split(" ");
const LIVE = "[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output";
const MESSAGES = [LIVE, "#error, #errors, #flash, #message, #notice", ...CLASS_PARTS.map((part) => `[class*=${part} i]`)].join(",");

let stops = 0;
let stoppedFor = "";
/** @param {Event} event */
function noteStop(event) {
  const field = /** @type {PageElement} */ (event.target);
  stops++;
  stoppedFor = `${nameOf(field)}: ${field.validationMessage}`;
}
addEventListener("invalid", noteStop, { capture: true });

/** @param {Element} element */
const wordsOfClass = (element) =>
  `${element.getAttribute("class") ?? ""} ${element.id}`.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_\s]+/g, " ").toLowerCase();

/** @param {Element} element */
const isNotice = (element) => element.matches(LIVE) || NOTICE.test(wordsOfClass(element));

/** @type {(element: PageElement, all: Set<Element>) => Message | null} */
function asMessage(element, all) {
  /** @param {RegExp} pattern */
  const isMarked = (pattern) => closest(element, (e) => all.has(e) && pattern.test(wordsOfClass(e))) !== null;
  const isSetApart = closest(element, (e) => all.has(e) && isNotice(e)) !== null;
  const isBad = isMarked(BAD) || (isMarked(ALARMING) && (isSetApart || element.closest("form") !== null));
  const tone = isBad ? "bad" : isMarked(GOOD) ? "good" : "plain";
  const text = (element.innerText ?? textOf(element)).trim();
  return isSetApart || tone !== "plain" ? { text, tone, isNotice: isSetApart } : null;
}

/** @param {Root[]} roots */
function messagesOn(roots) {
  /** @param {Element} element */
  const speaks = (element) => {
    const text = squash(element.textContent);
    const isBrief = text.length <= LONGEST_MESSAGE && /\p{L}/u.test(text);
    return isBrief && !closest(element, (e) => /button|link|menuitem/.test(roleOf(e))) && !element.querySelector("form, select, textarea");
  };
  const all = new Set(queryAll(MESSAGES, roots).filter(speaks).filter(isShown));
  const innermost = [...all].filter((element) => ![...element.querySelectorAll(MESSAGES)].some((inner) => all.has(inner)));
  const marked = queryAll("[aria-invalid=true]", roots).filter(isShown);
  /** @type {Message[]} */
  const fields = marked.map((field) => ({ text: `${nameOf(field)} is marked as invalid.`, tone: "bad", isNotice: false }));
  return [...innermost.map((element) => asMessage(element, all)).filter((message) => message !== null), ...fields];
}

// The notices that say that something went well or badly.
/** @type {() => string[]} */
export const verdicts = () => messagesOn(allRoots()).filter((message) => message.isNotice && message.tone !== "plain").map(({ text }) => text);

export const hasGoodNews = () => messagesOn(allRoots()).some((message) => message.tone === "good" && message.isNotice);

/** @param {Root} root */
const fieldsOf = (root) => queryAll("input:not([type=hidden]), select, textarea, [contenteditable]", [root]).filter(isField);

// The same for a form that has come back with complaints, and not for the next one of a series.
/** @param {Element} form */
function signatureOf(form) {
  const address = new URL(form.getAttribute("action") || location.href, URL.canParse(form.baseURI) ? form.baseURI : undefined);
  return [address.pathname, ...new Set(fieldsOf(form).map((field) => field.getAttribute("name") ?? field.id).sort())].join(" ");
}

/** @param {Element} form */
const hasAnAddress = (form) => URL.canParse(form.getAttribute("action") || location.href, form.baseURI);

/** @type {Map<string, Message> | null} */
let sinceLastGlance = null;
let standing = new Set([""]);
let isLookDue = false;

function noteMessages() {
  for (const message of messagesOn(allRoots())) if (!standing.has(message.text)) sinceLastGlance?.set(message.text, message);
}

// Only once a glance has been taken, so that a page that no routine uses pays nothing.
onChange(() => {
  if (!sinceLastGlance || isLookDue) return;
  isLookDue = true;
  setTimeout(() => {
    isLookDue = false;
    noteMessages();
  }, FADE_IN_MS);
});

/** @type {() => Glance} */
export function glance() {
  const roots = allRoots();
  const messages = messagesOn(roots);
  standing = new Set(messages.map(({ text }) => text));
  const passed = [...(sinceLastGlance?.values() ?? [])].filter(({ text }) => !standing.has(text));
  sinceLastGlance = new Map();
  const forms = queryAll("form", roots).filter((form) => hasAnAddress(form) && form.checkVisibility());
  return { messages, passed, forms: forms.map(signatureOf), stops, stoppedFor, changeCount: changesSoFar().changeCount };
}

// Only learning and the checking of a saved answer need these.
/** @type {() => Details} */
export function details() {
  const roots = allRoots();
  /** @param {string} selector */
  const named = (selector) => queryAll(selector, roots).filter(isShown).slice(0, MOST_LISTED / 4).map(nameOf);
  return {
    headings: named("h1, h2, h3, [role=heading]"),
    buttons: named("button, input[type=submit], [role=button]"),
    links: queryAll("a[href]", roots).slice(0, MOST_LISTED).map(addressOf),
    values: [document.title, ...roots.flatMap(fieldsOf).filter((field) => !isToggle(field) && isShown(field)).map(valueOf)],
    size: document.getElementsByTagName("*").length,
  };
}

/** @type {() => string[][]} */
export const tableRows = () =>
  queryAll("tr, [role=row]")
    .filter((row) => row.checkVisibility())
    .slice(0, MOST_LISTED)
    .map((row) => Array.from(row.children, (cell) => squash(textOf(cell))));

// What a click on the element would send, or with no element, the Enter key.
/** @type {(id: Id | null) => Submission | null} */
export function submission(id) {
  const element = id === null ? focusedElement() : (closest(byId(id), roleOf) ?? byId(id));
  if (!element || (id === null && element === document.body)) return null;
  const isInput = isTag(element, "input");
  const form = isInput || isTag(element, "button") ? element.form : element.closest("form");
  const isSubmit = (isInput || isTag(element, "button")) && /submit|image/.test(element.type);
  const values = fieldsOf(form ?? document).map((field) => (isToggle(field) ? isChecked(field) : valueOf(field)));
  return {
    form: form && hasAnAddress(form) ? signatureOf(form) : "",
    submits: form !== null && (isSubmit || (id === null && isInput)),
    values: JSON.stringify(values),
  };
}
