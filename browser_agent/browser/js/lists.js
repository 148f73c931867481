// The open list of a dropdown that a page draws. It may show only some of its options at a time.

import { isDisabled, isSelect, takesText } from "./controls.js";
import { closest, elementAt, elementsWithin, focusedElement, holds, queryAll, rootOf, styleOf } from "./dom.js";
import { gap, rectOf } from "./geometry.js";
import { byId } from "./ids.js";
import { asWanted, bestRank, SAME_WORDS } from "./matching.js";
import { descriptionOf, namesOf } from "./names.js";
import { floats } from "./reach.js";
import { replacedBy, shellOf } from "./replaced.js";
import { ancestorsOf } from "./rows.js";
import { nextFrame } from "./scroll.js";
import { isOwnMenu } from "./seen_text.js";
import { squash, textOf } from "./text.js";
import { isShown } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Id } from "./ids.js" */
/** @import { Description } from "./names.js" */

/** @typedef {Description & { isWhole: boolean, isChosen: boolean }} Fit `isChosen` only where a click would take it out again. */
/** @typedef {{ names: string[], fits: Fit[], search: Description | null, scrolls: boolean }} Offer */

const LISTS = "[role=listbox], [role=menu], [role=tree]";
const OPTIONS = ["[role=option], [role^=menuitem], [role=treeitem]", "li", "[class*=option], [class*=item]"];
const NEAREST_LIST = 80;
const TITLE_ONLY = 1.5;

/** @param {Element} list */
function optionsIn(list) {
  for (const selector of OPTIONS) {
    const hasWords = (/** @type {Element} */ element) => squash(textOf(element)) !== "";
    const all = queryAll(selector, [list]).filter(isShown).filter(hasWords);
    const innermost = all.filter((option) => ![...option.querySelectorAll(selector)].some(hasWords));
    if (innermost.length) return innermost;
  }
  return [];
}

/** @type {(part: Element, box: Element) => boolean} */
const isDropped = (part, box) => closest(part, (e) => e !== box && holds(box, e) && floats(e) && (e.matches(LISTS) || e.querySelector(LISTS))) !== null;

// The outermost, since a list that draws only some rows lets those float too.
/** @type {(part: Element | null, box: Element) => Element | null} */
const popupAround = (part, box) => (part && [part, ...ancestorsOf(part)].findLast((e) => floats(e) && !holds(e, box) && e.clientHeight > 0)) ?? null;

/** @type {(box: Element) => Element | null} */
function listOf(box) {
  const focused = focusedElement();
  const parts = [box, ...box.querySelectorAll("[aria-controls], [aria-owns]"), ...(focused && holds(box.parentElement, focused) ? [focused] : [])];
  const ids = parts.flatMap((part) => `${part.getAttribute("aria-controls") ?? ""} ${part.getAttribute("aria-owns") ?? ""}`.split(" "));
  const named = ids.map((id) => (id ? rootOf(box).getElementById(id) : null)).filter((list) => list !== null);
  const expanded = box.getAttribute("aria-expanded");
  const inside = [...box.querySelectorAll(LISTS), ...(box.matches(LISTS) ? [box] : [])].filter(isShown);
  // A dropdown may also call its chosen values a list.
  const dropped = inside.find((list) => isDropped(list, box)) ?? (expanded === "false" ? null : inside.at(0));
  const own = named.filter((list) => !holds(box, list) || list.matches(LISTS)).find(isShown) ?? dropped;
  if (own || expanded === "false") return own ?? null;
  const rect = rectOf(box);
  const beside = [rect.bottom + 30, rect.top - 30].map((y) => popupAround(elementAt(rect.x + Math.min(30, rect.width / 2), y), box));
  const floating = [...queryAll(LISTS).filter((list) => closest(list, floats)), ...beside].filter((list) => list !== null);
  return floating.find((list) => isShown(list) && !holds(list, box) && gap(rectOf(list), rect) <= NEAREST_LIST && optionsIn(list).length) ?? null;
}

/** @type {(list: Element, box: Element) => Element | null} */
function scrollerOf(list, box) {
  /** @param {Element} element */
  const scrolls = (element) => styleOf(element).overflowY !== "visible" && element.scrollHeight > element.clientHeight + 4;
  const scroller = closest(optionsIn(list).at(0)?.parentElement, scrolls);
  return scroller && (holds(list, scroller) || holds(popupAround(list, box), scroller)) ? scroller : null;
}

/** @type {(box: PageElement, list: Element | null) => Element | null} */
function searchFieldOf(box, list) {
  const places = [box, list && closest(list, floats)].filter((place) => place !== null);
  const fields = [box, ...places.flatMap((place) => queryAll("input, textarea", [place]))];
  const usable = fields.filter((field) => takesText(field) && !field.readOnly && !isDisabled(field));
  return usable.find((field) => field === focusedElement()) ?? usable.find((field) => field === box) ?? null;
}

/** @type {(option: Element, box: Element) => boolean} */
function isChosen(option, box) {
  const tick = /** @type {HTMLInputElement | null} */ (option.querySelector("[type=checkbox]"));
  const isMarkedMultiple = (/** @type {Element} */ part) => part.matches("[aria-multiselectable=true], [class*=-multiple]");
  const takesSeveral = closest(option, isMarkedMultiple) !== null || [box, ...ancestorsOf(box).slice(0, 6)].some(isMarkedMultiple);
  const isSelected = [option, option.parentElement].some((part) => part?.matches("[aria-selected=true], [class*=option-selected]"));
  return tick?.checked ?? (option.matches("[aria-checked=true][role$=checkbox]") || (takesSeveral && isSelected));
}

// Null while it has no list open.
/** @type {(id: Id, text: string) => Offer | null} */
export function offerOf(id, text) {
  const box = byId(id);
  const list = listOf(box);
  const search = searchFieldOf(box, list);
  if (!list && !(search && holds(box, focusedElement()))) return null;
  const wanted = asWanted(text);
  const options = list ? optionsIn(list) : [];
  const ranked = options.flatMap((option) => {
    // The first line, where a description stands under it.
    const [title] = (option.innerText ?? "").trim().split("\n");
    const isTitle = (bestRank([squash(title)], wanted) ?? Infinity) <= SAME_WORDS && elementsWithin(option).some((inner) => squash(textOf(inner)) === squash(title));
    const rank = Math.min(bestRank(namesOf(option), wanted) ?? Infinity, isTitle ? TITLE_ONLY : Infinity);
    return rank === Infinity ? [] : [{ option, rank }];
  });
  const best = Math.min(...ranked.map(({ rank }) => rank));
  return {
    names: options.map((option) => squash(textOf(option))),
    fits: ranked
      .filter(({ rank }) => rank === best)
      .map(({ option }) => ({ ...descriptionOf(option), role: "option", isWhole: best <= TITLE_ONLY, isChosen: isChosen(option, box) })),
    search: search && descriptionOf(search),
    scrolls: list !== null && scrollerOf(list, box) !== null,
  };
}

// Whether the native list that it stands for lacks the choice. False if there is none.
/** @type {(id: Id, name: string) => boolean} */
export function lacksChoice(id, name) {
  const native = replacedBy(byId(id));
  const option = native && isSelect(native) ? [...native.options].find(({ label }) => squash(label) === name) : null;
  return option ? !option.selected : false;
}

// A list for several choices may leave out those that it has.
/** @type {(id: Id, text: string) => boolean} */
export function showsAsChosen(id, text) {
  const chips = elementsWithin(shellOf(byId(id)) ?? byId(id)).filter((chip) => isShown(chip) && !closest(chip, isOwnMenu) && !isDropped(chip, byId(id)) && !chip.matches("[class*=placeholder], [aria-hidden=true], .default"));
  return (bestRank(chips.map((chip) => squash(textOf(chip))), asWanted(text)) ?? Infinity) <= SAME_WORDS;
}

// To its top, or on by as much as it has drawn. Gives whether it moved.
/** @type {(id: Id, toTop: boolean) => Promise<boolean>} */
export async function turnList(id, toTop) {
  const list = listOf(byId(id));
  const scroller = list && scrollerOf(list, byId(id));
  if (!list || !scroller) return false;
  const [before, frame] = [scroller.scrollTop, scroller.getBoundingClientRect()];
  const lastDrawn = Math.max(...optionsIn(list).map((option) => option.getBoundingClientRect().top));
  scroller.scrollTo({ top: toTop ? 0 : before + Math.max(lastDrawn - frame.top, frame.height / 2), behavior: "instant" });
  await nextFrame();
  return scroller.scrollTop !== before;
}
