// What a person would call an element. Looser than https://www.w3.org/TR/accname-1.2/, since many pages label nothing.

import { CONTROLS, isField, isToggle, PICTURES, roleOf } from "./controls.js";
import { childrenOf, hostOf, isElement, isTag, pageRoot, parentOf, rootOf } from "./dom.js";
import { idOf } from "./ids.js";
import { squash, textOf } from "./text.js";
import { isShown } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Id } from "./ids.js" */

/** @typedef {{ id: Id, role: string, name: string }} Description */

// Python shortens these after redacting, so that a secret is never cut in half and missed.
export const NAME_LIMIT = 1000;

/** @type {Partial<Record<string, string>>} */
const DEFAULT_CAPTIONS = { submit: "Submit", reset: "Reset" };

/** @param {Element} field */
function textBeside(field) {
  const step = isToggle(field) ? "nextSibling" : "previousSibling";
  /** @type {Element | null} */
  let node = field;
  for (let depth = 0; node && depth < 3; depth++) {
    for (let sibling = node[step]; sibling; sibling = sibling[step]) {
      if (isElement(sibling) && (sibling.matches(CONTROLS) || sibling.querySelector("input, select, textarea"))) return "";
      const text = squash(textOf(sibling));
      if (text) return text.length <= 80 ? text : "";
    }
    node = node.parentElement;
  }
  return "";
}

// Every name that a person might call the element by, best first.
/** @type {(element: PageElement) => string[]} */
export const namesOf = (element) => gatherNames(element, true);

// Without those guessed from nearby text or from a field's `name`.
/** @type {(element: PageElement) => string[]} */
export const statedNamesOf = (element) => gatherNames(element, false);

/** @type {(element: PageElement, mayGuess: boolean) => string[]} */
function gatherNames(element, mayGuess) {
  /** @param {string} name */
  const attribute = (name) => element.getAttribute(name);
  const labelledBy = (attribute("aria-labelledby") ?? "").split(/\s+/).map((id) => (id ? rootOf(element).getElementById(id) : null));
  const declared = [
    labelledBy.map((label) => label?.textContent ?? "").join(" "),
    attribute("aria-label"),
    ...Array.from(element.labels ?? [], textOf),
  ];
  let names;
  if (isField(element)) {
    const hints = [attribute("placeholder"), attribute("aria-placeholder"), attribute("data-placeholder"), attribute("title")];
    const host = hostOf(rootOf(element));
    names = [...declared, ...hints, host?.getAttribute("label"), host?.getAttribute("aria-label")];
    if (mayGuess && !declared.some(squash)) names.push(textBeside(element));
    if (mayGuess) names.push(attribute("name"));
  } else {
    const face = isTag(element, "input") ? element.value || DEFAULT_CAPTIONS[element.type] : "";
    const text = isTag(element, "option") ? element.label : face || textOf(element);
    const icon = element.querySelector("img[alt], [aria-label], svg > title");
    const iconName = icon && (icon.getAttribute("alt") ?? icon.getAttribute("aria-label") ?? icon.textContent);
    const speaks = /[\p{L}\p{N}]/u.test(text) && roleOf(element) !== "combobox";
    names = [speaks ? text : "", ...declared, attribute("alt"), iconName, attribute("title"), text];
  }
  return [...new Set(names.map(squash).filter(Boolean))];
}

/** @param {Element} element */
export const nameOf = (element) => (namesOf(element)[0] ?? "").slice(0, NAME_LIMIT);

/** @type {(element: Element) => Description} */
export function descriptionOf(element) {
  const role = roleOf(element) || (element.matches(PICTURES) ? "image" : "text");
  return { id: idOf(element), role, name: nameOf(element) };
}

// What tells one of many "Edit" buttons from the others: the words of the row or card that it is in.
/** @param {Element} element */
export function rowOf(element) {
  const own = squash(textOf(element));
  let row = parentOf(element);
  for (let depth = 0; row && row !== pageRoot() && depth < 6; depth++) {
    if (row.childElementCount > 30) break;
    const prose = Array.from(childrenOf(row), (child) => (isElement(child) && child.matches("button, [role=button]") ? " " : textOf(child)));
    const words = squash(squash(prose.join("")).replace(own, ""));
    const isCell = row.matches("td, th, [role=cell], [role=gridcell]");
    if (/\p{L}{2}/u.test(words) && !isCell) return squash(textOf(row).replace(own, "")).slice(0, NAME_LIMIT);
    row = parentOf(row);
  }
  return "";
}

// Of a dialog, a banner or whatever else lies over the page.
/** @param {Element} layer */
export function layerName(layer) {
  const labelled = layer.matches("[aria-label]") ? layer : layer.querySelector("[role*=dialog][aria-label]");
  const heading = [...layer.querySelectorAll("h1, h2, h3")].find(isShown);
  const words = labelled?.getAttribute("aria-label") ?? (squash(textOf(heading ?? layer)) || layer.getAttribute("title"));
  return words ? words.slice(0, NAME_LIMIT) : `<${layer.localName}${layer.id ? ` id=${layer.id}` : ""}>`;
}
