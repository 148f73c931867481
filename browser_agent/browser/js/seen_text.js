// Words as a person sees them, where the DOM says otherwise.

import { childrenOf, closest, holds, isElement, isText, parentOf, styleOf } from "./dom.js";
import { isIconFont } from "./icons.js";
import { flowsInline, squash, WITHOUT_TEXT } from "./text.js";
import { isTuckedAway } from "./visibility.js";

const SMALLEST_FONT = 4;
const MOST_PARTS_OF_AN_ICON = 8;
const CLEAR = /^rgba\(.*, 0\)$|\/ 0\)$/;
const TOOLTIPS = ["title", "data-tooltip-content", "data-tooltip", "data-bs-original-title", "data-original-title", "data-bs-title", "data-tippy-content"];
export const CAPTIONED = [...TOOLTIPS.map((name) => `[${name}]`), "[aria-label], svg :has(> title)"].join(",");

/** @param {CSSStyleDeclaration} style */
const isPainted = (style) => !CLEAR.test(style.backgroundColor) || style.backgroundImage !== "none";

/** @type {(element: Element) => Element[]} */
function stackAt(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return document.elementsFromPoint(x + width / 2, y + height / 2);
}

/** @type {Map<Element, Element | null>} For the length of one call from Python. */
const grounds = new Map();

/** @type {(element: Element | null) => Element | null} */
function groundOf(element) {
  if (!element) return null;
  if (!grounds.size) queueMicrotask(() => grounds.clear());
  if (!grounds.has(element)) grounds.set(element, isPainted(styleOf(element)) ? element : groundOf(parentOf(element)));
  return grounds.get(element) ?? null;
}

/** @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
function blendsIn(element, style) {
  const ground = groundOf(element);
  const groundStyle = ground && styleOf(ground);
  const ink = style.webkitTextFillColor;
  if (!CLEAR.test(ink) && ink !== (groundStyle?.backgroundColor ?? "rgb(255, 255, 255)")) return false;
  if (groundStyle?.backgroundClip === "text" || style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px") return false;
  if (CLEAR.test(ink)) return true;
  if (groundStyle ? groundStyle.backgroundImage !== "none" : style.colorScheme.includes("dark")) return false;
  // A picture, a shadow or a ::before may lie between the words and that ground.
  const mayBeLayered = (/** @type {CSSStyleDeclaration} */ each) => each.position !== "static" || each.boxShadow.includes("inset") || each.mixBlendMode !== "normal";
  if (closest(element, (e) => (!ground || holds(ground, e)) && mayBeLayered(styleOf(e)) && (e !== ground || e.childElementCount > 1 || styleOf(e).boxShadow !== "none"))) return false;
  const stack = stackAt(element);
  return stack.length > 0 && stack.every((other) => holds(other, element) && ["::before", "::after"].every((part) => !isPainted(getComputedStyle(other, part))));
}

// Whether the words that are directly in a rendered element can be made out.
/** @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
export function isLegible(element, style) {
  if (element instanceof SVGElement) return parseFloat(style.fontSize) > 0 && (style.fill !== "none" || style.stroke !== "none");
  return parseFloat(style.fontSize) >= SMALLEST_FONT && !(parseFloat(style.textIndent) < -500) && !blendsIn(element, style);
}

// Cut down to nothing, or the far side of a card.
/** @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
export function isOutOfSight(element, style) {
  if (style.filter.includes("opacity(0)")) return true;
  if (/^(inset\((50|100)%\)|circle\(0(px|%)?[ )])/.test(style.clipPath) || (style.clip === "rect(0px, 0px, 0px, 0px)" && style.position === "absolute")) return true;
  if (style.backfaceVisibility !== "hidden" || style.pointerEvents === "none") return false;
  const stack = stackAt(element);
  return !stack.includes(element) && stack.some((other) => other.parentElement === element.parentElement && styleOf(other).backfaceVisibility === "hidden");
}

/** @type {(element: Element, part: string) => string} */
function generated(element, part) {
  const style = getComputedStyle(element, part);
  const words = style.content.match(/^"([^"]*)"/)?.[1] ?? "";
  const isSeen = style.visibility === "visible" && style.display !== "none" && style.opacity !== "0" && style.position !== "absolute";
  return /\p{L}/u.test(words) && isSeen && !isIconFont(style) ? words : "";
}

export const OWN_MENUS = ".menu, .dropdown-menu, [role=menu], [role=listbox]";

// Its text may have the name of an icon in it, or a whole menu.
/** @param {Element} element */
export const mayMislead = (element) => element.matches("[class*=material-]") || element.querySelector(`[class*=material-], [style*=Icons], ${OWN_MENUS}`) !== null;

// The list that a dropdown holds inside itself, and lays over the page.
/** @param {Node} node */
export const isOwnMenu = (node) => isElement(node) && node.matches(OWN_MENUS) && styleOf(node).position === "absolute";

// Without words for screen readers and the names of icons, and with those that a style sheet adds.
/** @type {(node: Node) => string} */
export function seenTextOf(node) {
  if (!isElement(node) || WITHOUT_TEXT.has(node.localName)) return "";
  const style = styleOf(node);
  if (style.display === "none" || style.visibility !== "visible" || isTuckedAway(node, style)) return "";
  const showsOwn = parseFloat(style.fontSize) >= SMALLEST_FONT && !isIconFont(style);
  const inner = Array.from(childrenOf(node), (child) => (isText(child) ? (showsOwn ? child.data : "") : isOwnMenu(child) ? "" : seenTextOf(child)));
  // Asking for these is slow, so only where the markup has no words.
  const written = inner.join("");
  const text = /\p{L}/u.test(written) ? written : generated(node, "::before") + written + generated(node, "::after");
  return flowsInline(node, style) ? text : ` ${text} `;
}

/** @type {(element: Element) => string[]} */
export const tooltipsOf = (element) =>
  [...TOOLTIPS.map((name) => element.getAttribute(name)), element instanceof SVGElement ? element.querySelector(":scope > title")?.textContent : ""].map(squash).filter(Boolean);

// What an element with no words of its own stands for, such as a tick or a coloured dot in a table.
/** @type {(element: Element) => string} */
export function captionOf(element) {
  if (!element.hasAttributes() || element.childElementCount > MOST_PARTS_OF_AN_ICON) return "";
  const caption = squash(element.getAttribute("alt")) || (element.matches(CAPTIONED) && (tooltipsOf(element)[0] ?? squash(element.getAttribute("aria-label"))));
  return caption && !element.matches("iframe, input, textarea, select, :has(a, p)") && !/[\p{L}\p{N}]/u.test(seenTextOf(element)) ? caption : "";
}
