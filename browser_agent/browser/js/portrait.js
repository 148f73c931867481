// All that could name an element on another day. Python tries these, and keeps the first that finds it alone.

import { CONTROLS, isChecked, isField, isToggle, roleOf, valueOf } from "./controls.js";
import { closest, elementAt, elementsWithin, focusedElement, holds, isText, queryAll } from "./dom.js";
import { nameWithoutBadge, purposeOf, withoutColon } from "./exact.js";
import { kindsOf } from "./find.js";
import { byId } from "./ids.js";
import { descriptionOf, nameOf, statedNamesOf } from "./names.js";
import { ancestorsOf, columnOf, isRow, twinsOf } from "./rows.js";
import { squash, textOf } from "./text.js";
import { isShown } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Id } from "./ids.js" */
/** @import { Description } from "./names.js" */

/**
 * @typedef {object} Portrait
 * @property {string} role
 * @property {string[]} kinds
 * @property {string[]} names Only those that the page states, best first.
 * @property {string | null} withoutBadge
 * @property {string[]} pieces The separate texts inside it.
 * @property {string[]} rowWords Those of the row that it is in.
 * @property {string[][]} columns The words of each cell of that row, with their heading.
 * @property {string[]} labels Those of the rows and sections around it, nearest first.
 * @property {string[]} peers The names of its counterparts in other rows.
 * @property {string | null} roleSelector If the page states its role.
 * @property {boolean} hasFocus
 * @property {string[]} selectors
 * @property {string[]} selectorsInRow
 * @property {string} path
 * @property {boolean | null} checked
 */

const LONGEST_LABEL = 200;
const LARGEST_ROW = 150;
const HEADINGS = "h1, h2, h3, h4, h5, h6, legend, caption, summary, label, th, [role=heading], .header, .title";
const NAMING_ATTRIBUTES = "data-testid data-test data-cy name id aria-labelledby aria-controls for type".split(" ");
// What frameworks make up anew, and what says only how a thing stands now.
const GENERATED = /\d|^:|^(css|sc|jsx)-|[-_](?=[a-z]*[A-Z])[a-zA-Z]{5,}$/;
const STATE = /active|selected|focus|hover|open|current|visible|highlight|disabled|checked|below|above|odd|even|^tw-/;
const LARGEST_TEXT_TARGET = 200_000;

/** @param {Element} element */
const ownTexts = (element) => [...element.childNodes].filter(isText).map((node) => squash(node.data));

// Leaves out any list inside the root that `own` is not an item of.
/** @type {(root: Element, own?: Element) => string[]} */
function piecesOf(root, own = root) {
  const inside = elementsWithin(root);
  const items = own === root ? [] : inside.filter((inner) => isRow(inner) && !holds(inner, own) && twinsOf(inner).some((twin) => !holds(twin, own)));
  const elements = [root, ...inside].filter((e) => !e.matches("script, style, option, textarea") && !items.some((item) => holds(item, e)));
  const texts = elements.filter((element) => ownTexts(element).some(Boolean) && isShown(element)).flatMap(ownTexts);
  return [...new Set(texts)].filter((text) => /[\p{L}\p{N}]/u.test(text) && text.length <= LONGEST_LABEL);
}

/** @param {Element} element */
const isSmall = (element) => !element.getElementsByTagName("*")[LARGEST_ROW];

/** @param {Element} element */
function labelsAround(element) {
  const labels = ancestorsOf(element).flatMap((scope) => {
    const headings = [...scope.querySelectorAll(HEADINGS)].slice(0, 3).filter(isShown).map((heading) => squash(textOf(heading)));
    return [scope.getAttribute("aria-label") ?? "", ...headings, ...(isRow(scope) && isSmall(scope) ? piecesOf(scope, element).slice(0, 8) : [])];
  });
  // A drawn dropdown may carry its own caption, set off from the value that it holds.
  const captions = roleOf(element) === "combobox" ? [...element.querySelectorAll("strong, b, label")].filter(isShown) : [];
  const own = squash(textOf(element));
  const around = labels.filter((label) => label !== own);
  return [...new Set([...captions.map((caption) => squash(textOf(caption))), ...around].filter((label) => label && label.length <= LONGEST_LABEL).map(withoutColon))].slice(0, 24);
}

/** @param {Element} element */
function selectorsOf(element) {
  const stated = NAMING_ATTRIBUTES.flatMap((name) => {
    const value = element.getAttribute(name);
    if (!value || GENERATED.test(value.replace(/^select2|^h[1-6]/, ""))) return [];
    return [name === "id" ? `#${CSS.escape(value)}` : `${element.localName}[${name}='${value.replace(/['\\]/g, "\\$&")}']`];
  });
  const classes = [...element.classList].filter((name) => !GENERATED.test(name.replace(/^select2/, "")) && !STATE.test(name));
  return [...stated, ...classes.slice(0, 4).map((name) => `${element.localName}.${CSS.escape(name)}`)];
}

// Its own, and then by way of what it is in.
/** @type {(element: Element, outermost: Element | null) => string[]} */
function selectorsUpTo(element, outermost) {
  const own = selectorsOf(element);
  const around = ancestorsOf(element).filter((ancestor) => !outermost || (ancestor !== outermost && holds(outermost, ancestor)));
  const outer = around.slice(0, 5).flatMap((ancestor) => selectorsOf(ancestor).slice(0, 2));
  const nested = outer.flatMap((selector) => [...own.slice(0, 1), element.localName].map((inner) => `${selector} ${inner}`));
  return [...own, ...nested].slice(0, 16);
}

/** @type {(element: Element, outermost: Element | null) => string} */
function pathOf(element, outermost) {
  const steps = [];
  for (let node = /** @type {Element | null} */ (element); node && node !== outermost; node = node.parentElement) {
    const { localName, id } = node;
    if (node === document.body || (id && !GENERATED.test(id))) return [id ? `#${CSS.escape(id)}` : "body", ...steps].join(" > ");
    const same = [...(node.parentNode?.children ?? [])].filter((other) => other.localName === localName);
    steps.unshift(same.length > 1 ? `${localName}:nth-of-type(${same.indexOf(node) + 1})` : localName);
  }
  return steps.join(" > ");
}

// Words or an icon inside a link or a button stand for it. Inside a row that takes clicks, they stand for themselves.
/** @type {(element: PageElement) => PageElement} */
function controlOf(element) {
  const control = closest(element, roleOf) ?? element.closest("label")?.control;
  return control && !/clickable|draggable/.test(roleOf(control)) ? control : element;
}

/** @type {(id: Id) => Portrait} */
export function portrait(id) {
  const element = controlOf(byId(id));
  const role = roleOf(element);
  const rows = ancestorsOf(element).filter((ancestor) => isRow(ancestor) && isSmall(ancestor));
  const row = rows.find((ancestor) => ancestor.matches("tr, [role=row]")) ?? rows.at(-1) ?? null;
  // A drawn dropdown is often named after what it holds.
  const held = role === "combobox" ? squash(valueOf(element)) : "";
  const names = statedNamesOf(element).filter((name) => name.length <= LONGEST_LABEL && !(held && held.includes(name)));
  const peers = row ? queryAll(CONTROLS, twinsOf(row).slice(0, 10)).filter((other) => roleOf(other) === role) : [];
  return {
    role,
    kinds: kindsOf(element),
    names: isField(element) ? names.map(withoutColon) : names,
    withoutBadge: nameWithoutBadge(element),
    pieces: isSmall(element) && !held && !isField(element) ? piecesOf(element) : [],
    rowWords: row ? piecesOf(row, element) : [],
    columns: [...(row?.children ?? [])].map((cell) => [squash(textOf(cell)), columnOf(cell)]).filter(([, heading]) => heading),
    labels: labelsAround(element),
    peers: peers.map(nameOf),
    roleSelector: role && element.getAttribute("role") === role ? `[role=${role}]` : null,
    hasFocus: element === focusedElement(),
    selectors: selectorsUpTo(element, null),
    selectorsInRow: row ? [...selectorsUpTo(element, row), pathOf(element, row)] : [],
    path: pathOf(element, null),
    checked: isToggle(element) && !/radio/.test(role) ? isChecked(element) : null,
  };
}

/** @type {(id: Id, otherId: Id) => boolean} */
export function doesTheSame(id, otherId) {
  const [element, other] = [controlOf(byId(id)), byId(otherId)];
  return purposeOf(element) === purposeOf(controlOf(other)) || (holds(element, other) && !holds(element, parentControl(other, element)));
}

// A control between the two would take the click for itself.
/** @type {(inner: Element, outer: Element) => Element | null} */
const parentControl = (inner, outer) => closest(inner, (e) => e !== outer && holds(outer, e) && roleOf(e));

// The element that a point stands for. Null where the place within it matters, as on a canvas or a slider.
/** @type {(x: number, y: number) => Description | null} */
export function meantByPoint(x, y) {
  const hit = elementAt(x, y);
  const element = hit && controlOf(hit);
  if (!element || roleOf(element) === "slider" || element.matches("iframe, html, body")) return null;
  const { width, height } = element.getBoundingClientRect();
  const isIcon = width <= 64 && height <= 64 && !element.matches("canvas");
  const isWords = ownTexts(element).some(Boolean) && width * height <= LARGEST_TEXT_TARGET;
  const isPicture = element.matches("img[alt]:not([usemap], [ismap])") && width * height <= LARGEST_TEXT_TARGET / 4;
  const isControl = Boolean(roleOf(element)) && !element.matches("canvas, svg, img");
  return isControl || isIcon || isWords || isPicture ? descriptionOf(element) : null;
}
