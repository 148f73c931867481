// What a routine asks of a match: the whole label, and no rival that would do something else.

import { isField, roleOf } from "./controls.js";
import { addressOf, closest, elementsWithin, isElement, isTag, styleOf } from "./dom.js";
import { idOf } from "./ids.js";
import { bestRank, EXACT, SAME_WORDS } from "./matching.js";
import { namesOf, statedNamesOf } from "./names.js";
import { isRow } from "./rows.js";
import { squash, textOf } from "./text.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Wanted } from "./matching.js" */

/** @param {string} name */
export const withoutColon = (name) => name.replace(/\s*[:*][\s:*]*$/, "") || name;

/** @type {(element: Element) => boolean} */
const looksLikeABadge = (element) =>
  /badge|label|count|pill|tag/i.test(element.getAttribute("class") ?? "") ||
  styleOf(element).backgroundColor !== "rgba(0, 0, 0, 0)" ||
  squash(element.textContent).startsWith("(");

const EMPHASIS = "b, strong, em, i, u, mark, .highlight, .match";

// A search marks the words that it was given, also inside a longer name.
/** @type {(node: ChildNode) => boolean} */
function runsOn(node) {
  /** @type {(other: ChildNode | null, edge: RegExp) => boolean} */
  const continues = (other, edge) => other !== null && (!isElement(other) || other.matches(EMPHASIS)) && edge.test(other.textContent ?? "");
  return continues(node.nextSibling, /^ ?[\p{L}\p{N}]/u) || continues(node.previousSibling, /[\p{L}\p{N}] ?$/u);
}

/** @type {(element: Element, wanted: Wanted) => boolean} */
function isPartOfAName(element, wanted) {
  /** @param {Node} node */
  const isWanted = (node) => (bestRank([squash(textOf(node))], wanted) ?? Infinity) <= SAME_WORDS;
  if (isWanted(element)) return element.matches(EMPHASIS) && runsOn(element);
  return [...element.childNodes].filter(isWanted).every(runsOn);
}

// "Issues", where a badge beside the word counts them.
/** @type {(element: Element) => string | null} */
export function nameWithoutBadge(element) {
  const text = squash(textOf(element));
  if (!/\d/.test(text) || isField(element)) return null;
  const badge = elementsWithin(element).filter(looksLikeABadge).map((inner) => squash(textOf(inner))).find((words) => /^\(?\d[\d,.]*[k+]?\)?$/.test(words));
  const rest = badge && (text.endsWith(badge) ? text.slice(0, -badge.length) : text.startsWith(badge) && text.slice(badge.length));
  return rest && /\p{L}/u.test(rest) ? squash(rest) : null;
}

const TITLE_ONLY = 1.5;

// A link or an option may have a description under its title. On a button, a second line can change what it does.
/** @type {(element: PageElement) => string} */
function titleOf(element) {
  const [first = "", ...rest] = /link|option|menuitem/.test(roleOf(element)) ? (element.innerText ?? "").trim().split("\n") : [];
  const isSetApart = rest.length > 0 && elementsWithin(element).some((inner) => squash(textOf(inner)) === squash(first));
  return isSetApart ? squash(first) : "";
}

// How well a candidate has the whole label, or null. `rank` is what the ordinary search gave it.
/** @type {(element: PageElement, rank: number, wanted: Wanted, isText: boolean) => number | null} */
export function wholeRank(element, rank, wanted, isText) {
  if (isText && element.localName !== "input" && isPartOfAName(element, wanted)) return null;
  const isLabelled = isField(element) && Boolean(element.labels?.length || element.matches("[aria-label], [aria-labelledby]"));
  if (isText || (isField(element) && !isLabelled)) return rank <= SAME_WORDS ? rank : null;
  const names = isField(element) ? statedNamesOf(element) : [...namesOf(element), nameWithoutBadge(element) ?? ""];
  const best = bestRank([...names, ...names.map(withoutColon)].filter(Boolean), wanted);
  if (best === EXACT || best === SAME_WORDS) return best;
  return (bestRank([titleOf(element)], wanted) ?? Infinity) <= SAME_WORDS ? TITLE_ONLY : null;
}

// Equal for controls that do the same, such as two links to one page, or a form's Save at its top and its foot.
/** @type {(element: PageElement) => string} */
export function purposeOf(element) {
  const control = closest(element, roleOf) ?? element;
  const written = control.getAttribute("href") ?? "";
  if (control.localName === "a" && written && !/^(#$|#!$|javascript:)/.test(written)) {
    const scripted = [...control.attributes].filter(({ name }) => /^(data-(url|id|method)|hx-|onclick)/.test(name));
    if (!written.startsWith("#") || !closest(control, isRow)) return [addressOf(control), ...scripted.map(({ value }) => value)].join(" ");
  }
  if ((isTag(control, "button") || isTag(control, "input")) && control.type === "submit" && control.form) {
    const attributes = [...control.attributes].filter(({ name }) => !/^(id|class|style)$/.test(name));
    const isOfARow = closest(control, (e) => e.matches("tr, li, [role=row]") && control.form?.contains(e));
    if (!isOfARow) return JSON.stringify([idOf(control.form), textOf(control).trim(), attributes.map(({ name, value }) => [name, value]).sort()]);
  }
  return String(idOf(element));
}
