// Telling pop-ups from the rest of what floats over a page.

import { addressOf, closest, elementAt, elementsWithin, holds, isTag, isText, pageRoot, styleOf } from "./dom.js";
import { intersection, overlaps, viewport } from "./geometry.js";
import { byId, idOf } from "./ids.js";
import { fold } from "./matching.js";
import { layerName } from "./names.js";
import { agrees, CONSENT_IN_MARKUP, declinesMore, isAboutConsent, means, PRIVACY_PAGE, SAYS_IT_USES } from "./popup_words.js";
import { reachOf } from "./reach.js";
import { survey } from "./survey.js";
import { squash, textOf } from "./text.js";
import { isShown } from "./visibility.js";
import { pressableWithin, togglesWithin, waysOutOf, wordsOn } from "./ways_out.js";
/** @import { Id } from "./ids.js" */

/** @typedef {{ id: Id, name: string, isConsent: boolean, frames: Id[] }} FoundPopup */
/** @typedef {{ element: Element, isConsent: boolean, frames: Element[] }} Popup */

const LONGEST_NOTICE = 1500;
const LARGEST_ICON = 90;

/** @param {DOMRect} rect */
const area = (rect) => rect.width * rect.height;

/** @param {Element} layer */
function hidesText(layer) {
  const rect = intersection(layer.getBoundingClientRect(), viewport());
  const range = new Range();
  const walker = document.createTreeWalker(pageRoot() ?? document, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (!walker.currentNode.nodeValue?.trim() || layer.contains(walker.currentNode)) continue;
    range.selectNode(walker.currentNode);
    const words = range.getBoundingClientRect();
    if (overlaps(words, rect) && holds(layer, elementAt(words.x + words.width / 2, words.y + words.height / 2))) return true;
  }
  return false;
}

// What an answered wall often leaves behind, to open it again.
/** @param {Element} layer */
function isOnlyAnIcon(layer) {
  const parts = [layer, ...elementsWithin(layer)];
  /** @param {Element} part */
  const isLarge = (part) => area(intersection(part.getBoundingClientRect(), viewport())) > LARGEST_ICON ** 2 && isShown(part);
  if (parts.some(isLarge)) return false;
  const pressable = pressableWithin(layer);
  return pressable.length > 0 && !pressable.some((part) => squash(textOf(part))) && !waysOutOf(layer, false).length;
}

// For one that speaks only of "services" or "personal information". "Accept" and "Decline" alone may be about anything.
/** @param {Element} layer */
function isBuiltForConsent(layer) {
  const parts = [layer, ...elementsWithin(layer)];
  const isMarked = parts.some((part) => CONSENT_IN_MARKUP.test(`${part.id} ${part.getAttribute("class")}`) && textOf(part) === textOf(layer));
  /** @param {Element} link */
  const isInASentence = (link) => [...(link.parentNode?.childNodes ?? [])].some((node) => isText(node) && /\p{L}/u.test(node.data));
  const linksToPolicy = parts.some((part) => part.localName === "a" && PRIVACY_PAGE.test(addressOf(part)) && isInASentence(part));
  // Disabled ones too: "Decline all" is, while nothing is ticked.
  const names = [...pressableWithin(layer), ...parts.filter((part) => isTag(part, "button") && isShown(part))].flatMap(wordsOn);
  const refusals = names.filter((name) => means("reject", name));
  if (!refusals.length) return isMarked && (names.some(agrees) || togglesWithin(layer).length > 1);
  const hasChoices = togglesWithin(layer).length > 1 || (names.some(agrees) && names.some((name) => means("manage", name)));
  return isMarked || refusals.some(isAboutConsent) || (linksToPolicy && hasChoices);
}

/** @type {(element: Element) => Popup | null} */
function asPopup(element) {
  const isDialog = element.matches("dialog, [role*=dialog], [aria-modal=true], :popover-open");
  const { position } = styleOf(element);
  if (!isDialog && element.querySelector("main, [role=main]")) return null;
  if (declinesMore() && isOnlyAnIcon(element)) return null;
  const frames = [element, ...elementsWithin(element)].filter((inner) => isTag(inner, "iframe"));
  const text = textOf(element);
  const words = fold([text.slice(0, 2000), layerName(element), ...frames.map((frame) => `${frame.title} ${frame.src}`)].join(" "));
  /** @param {Element} button */
  const answers = (button) => SAYS_IT_USES.test(words) || wordsOn(button).some(agrees);
  const asks = () => isDialog || frames.length > 0 || waysOutOf(element, true).length > 0 || pressableWithin(element).some(answers);
  const isConsent = (isAboutConsent(words) && asks()) || (declinesMore() && isBuiltForConsent(element));
  const fillsView = () => area(intersection(element.getBoundingClientRect(), viewport())) >= 0.4 * area(viewport());
  const closable = () => !element.querySelector("nav") && waysOutOf(element, false).some(({ name }) => !/^(cancel|skip|no)\b|^hide$/i.test(name));
  const isBrief = squash(text).length < LONGEST_NOTICE;
  const floats = /fixed|sticky/.test(position)
    ? (isConsent && (isBrief || !element.querySelector("nav"))) || closable()
    : position === "absolute" && isBrief && (isConsent || (closable() && hidesText(element)));
  return isDialog || floats || (fillsView() && hidesText(element)) ? { element, isConsent, frames } : null;
}

// What can be reached comes first, then what has words.
/** @param {Popup} popup */
function priorityOf({ element, isConsent }) {
  const isOnTop = reachOf(element).points.length > 0 || waysOutOf(element, isConsent).some(({ id }) => reachOf(byId(id)).points.length);
  return (isOnTop ? 2 : 0) + (squash(textOf(element)) ? 1 : 0);
}

// The topmost first.
/** @type {() => FoundPopup[]} */
export function popups() {
  /** @type {Popup[]} */
  const found = [];
  const layers = survey(viewport()).layers.map(({ element }) => element);
  /** @param {Element} element */
  const isNew = (element) => !found.some((popup) => holds(popup.element, element));
  for (const element of layers) {
    const popup = isNew(element) && asPopup(element);
    if (popup) found.push(popup);
  }
  // A box in the middle of a bare backdrop belongs to it.
  const middle = closest(elementAt(innerWidth / 2, innerHeight / 2), (element) => layers.includes(element) && styleOf(element).position === "fixed");
  const hasBackdrop = found.some(({ element, frames }) => !frames.length && !squash(textOf(element)));
  if (middle && hasBackdrop && isNew(middle)) found.push({ element: middle, isConsent: false, frames: [] });
  return found
    .map((popup) => ({ ...popup, priority: priorityOf(popup) }))
    .reverse()
    .sort((a, b) => b.priority - a.priority)
    .map(({ element, isConsent, frames }) => ({ id: idOf(element), name: layerName(element), isConsent, frames: frames.map(idOf) }));
}

/** @type {(id: Id) => void} */
export function hidePopup(id) {
  const popup = /** @type {HTMLElement} */ (byId(id));
  if (isTag(popup, "dialog")) popup.close();
  popup.style.setProperty("display", "none", "important");
  // A shadow root's own `!important` outranks that.
  if (declinesMore() && isShown(popup)) popup.style.setProperty("visibility", "hidden", "important");
  // A pop-up usually locks the page behind it too.
  for (const root of [document.documentElement, document.body]) {
    if (styleOf(root).overflowY === "hidden" && root.scrollHeight > innerHeight) root.style.setProperty("overflow", "visible", "important");
  }
  const isPinned = styleOf(document.body).position === "fixed" && document.body.scrollHeight > innerHeight;
  if (isPinned) document.body.style.setProperty("position", "static", "important");
  for (const locked of document.querySelectorAll("body > [inert]")) locked.removeAttribute("inert");
}
