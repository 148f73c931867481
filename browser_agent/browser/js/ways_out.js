// The buttons that dismiss a pop-up without agreeing to anything.

import { faceOf, isChecked, isDisabled, isField, roleOf } from "./controls.js";
import { addressOf, closest, elementsWithin, holds, pageRoot, styleOf } from "./dom.js";
import { byId } from "./ids.js";
import { bare, fold } from "./matching.js";
import { descriptionOf, namesOf } from "./names.js";
import { A_RECORD, ABOUT_CONSENT, AGREES, COSTS_MONEY, CROSS, IS_NEEDED, WAYS_OUT } from "./popup_words.js";
import { squash, textOf } from "./text.js";
import { isShown } from "./visibility.js";
/** @import { Id } from "./ids.js" */
/** @import { Description } from "./names.js" */

/** @typedef {keyof typeof WAYS_OUT | "untick"} Way */
/** @typedef {Description & { way: Way }} WayOut */
/** @typedef {{ way: Way, button: Element | undefined }} Attempt */

/** @type {(popup: Element) => Element[]} */
export function pressableWithin(popup) {
  return elementsWithin(popup).filter((element) => {
    const leadsAway = element.localName === "a" && /^https?:/.test(addressOf(element)) && !element.getAttribute("href")?.startsWith("#");
    const looksPressable = roleOf(element) || styleOf(element).cursor === "pointer" || element.matches("[class*=close i]");
    return looksPressable && !leadsAway && !isField(element) && isShown(element) && !isDisabled(element);
  });
}

/** @param {Element} element */
export const wordsOn = (element) => namesOf(element).map(fold).filter((name) => !CROSS.test(name)).map(bare);

/** @type {(pressable: Element[], popup: Element) => Element | undefined} */
function loneCross(pressable, popup) {
  const icons = pressable.filter((element) => !/\p{L}{2}/u.test(textOf(element)));
  /** @param {Element} icon */
  const looksLikeIt = (icon) => CROSS.test(fold(squash(textOf(icon)))) || icon.matches("[class*=close i], [id*=close i], [class*=dismiss i]");
  /** @param {Element} icon */
  const isOfAnItem = (icon) => closest(icon, (e) => e !== popup && holds(popup, e) && e.matches("li, tr, [class*=remove i], [class*=delete i]"));
  const crosses = icons.filter((icon) => looksLikeIt(icon) && !isOfAnItem(icon));
  // Several crosses belong to several items. Parts come before what holds them, so the last is the whole button.
  return crosses.every((icon) => holds(crosses.at(-1), icon) && !wordsOn(icon).length) ? crosses.at(-1) : undefined;
}

/** @type {(way: keyof typeof WAYS_OUT, pressable: Element[]) => Element | undefined} */
function buttonFor(way, pressable) {
  /** @param {string} name */
  const doesMore = (name) =>
    COSTS_MONEY.test(name) ||
    (way === "close" && (A_RECORD.test(name) || /accept|agree/.test(name))) ||
    (way === "save" && /\ball\b|recommended/.test(name)) ||
    (way === "manage" && (AGREES.test(name) || WAYS_OUT.save.test(name)));
  const fitting = pressable.filter((element) => {
    const names = wordsOn(element);
    return names.some((name) => name.length < 60 && WAYS_OUT[way].test(name)) && !names.some(doesMore);
  });
  return fitting.find((element) => wordsOn(element).includes("close")) ?? fitting[0];
}

// A list of choices is saved only once all that can be turned off are off.
/** @type {(popup: Element, button: Element | undefined) => Attempt[]} */
function waysToSave(popup, button) {
  /** @param {Element} toggle */
  const isNeeded = (toggle) => wordsOn(toggle).some((name) => IS_NEEDED.test(name));
  const toggles = elementsWithin(popup).filter((element) => /checkbox|switch/.test(roleOf(element)) && !isDisabled(element) && !isNeeded(element));
  const on = toggles.filter(isChecked);
  if (!button || !toggles.length || !on.every((toggle) => isShown(faceOf(toggle)))) return [];
  return on.length ? on.map((toggle) => ({ way: "untick", button: toggle })) : [{ way: "save", button }];
}

// On a consent wall "got it" means yes; on any other pop-up "decline" may answer a real question.
/** @type {(popup: Element, isConsent: boolean) => WayOut[]} */
export function waysOutOf(popup, isConsent) {
  const pressable = pressableWithin(popup);
  /** @type {(way: keyof typeof WAYS_OUT) => Attempt} */
  const by = (way) => ({ way, button: buttonFor(way, pressable) });
  const close = by("close");
  close.button ??= loneCross(pressable, popup);
  const attempts = isConsent ? [by("reject"), ...waysToSave(popup, by("save").button), close, by("manage")] : [close, by("acknowledge")];
  return attempts.flatMap(({ way, button }) => (button ? [{ way, ...descriptionOf(button) }] : []));
}

// `id` is null for a frame that is itself the pop-up.
/** @type {(id: Id | null, isConsent: boolean) => WayOut[]} */
export function waysOut(id, isConsent) {
  const popup = id === null ? pageRoot() : byId(id);
  if (!popup) return [];
  return waysOutOf(popup, isConsent || (id === null && ABOUT_CONSENT.test(fold(textOf(popup)))));
}
