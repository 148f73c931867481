// What a person would call an element. Looser than https://www.w3.org/TR/accname-1.2/, since many pages label nothing.

import { isField, PICTURES, roleOf } from "./controls.js";
import { hostOf, isTag, namedIn, rootOf, styleOf } from "./dom.js";
import { isEditor, libraryOf, ownerOf, partOf } from "./editors.js";
import { iconOf, isIconFont } from "./icons.js";
import { idOf } from "./ids.js";
import { labelsNamedBy, replacedBy } from "./replaced.js";
import { ancestorsOf } from "./rows.js";
import { rules } from "./rules.js";
import { CAPTIONED, mayMislead, seenTextOf, tooltipsOf } from "./seen_text.js";
import { textBeside } from "./surroundings.js";
import { squash, textOf } from "./text.js";
import { isRendered, isShown } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Id } from "./ids.js" */

/** @typedef {{ id: Id, role: string, name: string, icon: string }} Description The icon is given only where it has no name. */

// Python shortens these after redacting, so that a secret is never cut in half and missed.
export const NAME_LIMIT = 1000;

/** @type {Partial<Record<string, string>>} */
const DEFAULT_CAPTIONS = { submit: "Submit", reset: "Reset" };

const LARGEST_ICON = 47;
const HAS_WORDS = /[\p{L}\p{N}]/u;
// As in the tooltips "Add a note [n]" and "Bold (Ctrl+B)".
const SHORTCUT = /\s*(\[[^\]]{1,20}\]|\((.|[^)]*(ctrl|alt|shift|cmd|strg|[⌘⌥⇧])[^)]*)\))$/iu;

// Every name that a person might call the element by, best first.
/** @type {(element: PageElement) => string[]} */
export const namesOf = (element) => gatherNames(element, true);

// Without those guessed from nearby text or from a field's `name`.
/** @type {(element: PageElement) => string[]} */
export const statedNamesOf = (element) => gatherNames(element, false);

/** @type {(element: PageElement, mayGuess: boolean) => string[]} */
function gatherNames(element, mayGuess) {
  const holdsValue = isField(element) || (rules.names_as_seen && roleOf(element) === "combobox");
  const names = holdsValue ? namesOfField(element, mayGuess) : namesOfFace(element);
  return [...new Set(names.map(squash).filter(Boolean))];
}

/** @param {Element} label */
function wordsOfLabel(label) {
  if (!rules.names_as_seen) return [textOf(label)];
  return [squash(textOf(label)) || label.querySelector("img[alt]")?.getAttribute("alt"), seenTextOf(label)];
}

/** @param {Element[]} labels */
const joined = (labels) => labels.map((label) => label.textContent).join(" ");

/** @param {Element} element */
const wholeLabelledBy = (element) => joined(namedIn(element, "aria-labelledby"));

/** @type {(element: PageElement) => (string | null | undefined)[]} */
function declaredNames(element) {
  const labelledBy = rules.names_as_seen && roleOf(element) === "combobox" ? joined(labelsNamedBy(element)) : wholeLabelledBy(element);
  return [labelledBy, element.getAttribute("aria-label"), ...[...(element.labels ?? [])].flatMap(wordsOfLabel)];
}

/** @type {(field: PageElement, mayGuess: boolean) => (string | null | undefined)[]} */
function namesOfField(field, mayGuess) {
  const native = rules.names_as_seen ? replacedBy(field) : null;
  // Ace's says where the caret is.
  const input = isEditor(field) && libraryOf(field)?.name !== "ace" ? partOf(field, "input") : null;
  const declared = [native, field].filter((each) => each !== null).flatMap(declaredNames);
  const hints = ["placeholder", "aria-placeholder", "data-placeholder", "title"].map((name) => field.getAttribute(name));
  const host = hostOf(rootOf(field));
  const names = [...declared, ...(input ? declaredNames(input) : []), ...hints, host?.getAttribute("label"), host?.getAttribute("aria-label")];
  if (!isField(field)) {
    // A drawn dropdown is also called by what it shows.
    const shown = [...namesOfFace(field), wholeLabelledBy(field)];
    if (tooltipsOf(field).includes(squash(field.ariaLabel))) return [seenTextOf(field), ...names, ...shown];
    return mayGuess && !names.some(squash) ? [textBeside(field), ...shown] : [...names, ...shown];
  }
  if (mayGuess && !declared.some(squash)) {
    const beside = textBeside(field);
    // A <label> that is tied to nothing still says more than a placeholder's example.
    const labels = rules.names_as_seen ? ancestorsOf(field).slice(0, 3).flatMap((part) => [...part.querySelectorAll(":scope > label")]) : [];
    names.splice(labels.some((label) => squash(seenTextOf(label)) === beside) ? 0 : names.length, 0, beside);
  }
  if (rules.names_as_seen) names.push(...tooltipsOf(field), mayGuess && isEditor(field) ? "Editor" : "");
  return mayGuess ? [...names, (native ?? field).getAttribute("name")] : names;
}

/** @type {(element: PageElement) => (string | null | undefined)[]} */
function namesOfFace(element) {
  const face = isTag(element, "input") ? element.value || DEFAULT_CAPTIONS[element.type] : "";
  const text = isTag(element, "option") ? element.label : face || textOf(element);
  const icons = [...element.querySelectorAll("img[alt], [aria-label], svg > title")];
  const icon = rules.names_as_seen ? icons.find((each) => isRendered(each.localName === "title" ? (each.parentElement ?? each) : each)) : icons[0];
  const iconName = icon && (icon.getAttribute("alt") ?? icon.getAttribute("aria-label") ?? icon.textContent);
  const stated = [...declaredNames(element), element.getAttribute("alt"), iconName, element.getAttribute("title")];
  /** @param {string} words */
  const ifSpoken = (words) => (HAS_WORDS.test(words) && roleOf(element) !== "combobox" ? words : "");
  if (!rules.names_as_seen) return [ifSpoken(text), ...stated, text];
  const isPlain = HAS_WORDS.test(text) && !element.childElementCount && !element.shadowRoot && !isIconFont(styleOf(element));
  const seen = face || isPlain || isTag(element, "option") ? squash(text) : squash(seenTextOf(element));
  const captioned = seen ? null : [...element.querySelectorAll(CAPTIONED)].find(isRendered);
  const hints = [...stated, ...tooltipsOf(element), ...(captioned ? tooltipsOf(captioned) : [])].map(squash);
  // A bare number is better known as the date that it stands for, or with what it counts.
  const ofNumber = /^\d+$/.test(seen) ? hints.find(Boolean) : "";
  const fullNumber = ofNumber && !ofNumber.includes(seen) ? `${seen} ${ofNumber}` : ofNumber;
  // Words for screen readers can add to what is seen. The names of icons only get in its way.
  const isFuller = squash(text).length > seen.length && !mayMislead(element);
  return [fullNumber, ifSpoken(isFuller ? text : seen), ...hints, seen, text, ...hints.map((hint) => hint.replace(SHORTCUT, ""))];
}

/** @param {PageElement} field */
export const hasLabel = (field) => declaredNames(field).some(squash);

// Most controls are called by their words, and need none of their other names worked out.
/** @type {(element: Element) => string} */
export function nameOf(element) {
  const words = rules.names_as_seen && element.matches("a, button") && roleOf(element) !== "combobox" && !mayMislead(element) ? squash(textOf(element)) : "";
  return (/\p{L}/u.test(words) ? words : (namesOf(element)[0] ?? "")).slice(0, NAME_LIMIT);
}

/** @type {(given: Element) => Description} */
export function descriptionOf(given) {
  const element = ownerOf(given);
  const name = nameOf(element);
  const isNameless = rules.names_as_seen && !HAS_WORDS.test(name) && !isField(element);
  const role = roleOf(element) || (element.matches(PICTURES) ? "image" : isNameless && !name ? "element" : "text");
  return { id: idOf(element), role, name, icon: isNameless && !(role === "image" && element.clientWidth > LARGEST_ICON) ? iconOf(element) : "" };
}

// Of a dialog, a banner or whatever else lies over the page.
/** @param {Element} layer */
export function layerName(layer) {
  const labelled = layer.matches("[aria-label]") ? layer : layer.querySelector("[role*=dialog][aria-label]");
  const heading = [...layer.querySelectorAll("h1, h2, h3")].find(isShown);
  const words = labelled?.getAttribute("aria-label") ?? (squash(textOf(heading ?? layer)) || layer.getAttribute("title"));
  if (rules.names_as_seen && !words && layer.matches("[class*=backdrop i]")) return "the backdrop of a menu or dialog";
  return words ? words.slice(0, NAME_LIMIT) : `<${layer.localName}${layer.id ? ` id=${layer.id}` : ""}>`;
}
