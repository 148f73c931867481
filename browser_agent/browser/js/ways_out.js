// The buttons that dismiss a pop-up without agreeing to anything.

import { faceOf, isChecked, isDisabled, isField, roleOf } from "./controls.js";
import { addressOf, closest, elementsWithin, holds, pageRoot, styleOf } from "./dom.js";
import { byId } from "./ids.js";
import { bare, fold } from "./matching.js";
import { descriptionOf, namesOf } from "./names.js";
import { agrees, CROSS, declinesMore, doesMoreThan, IS_NEEDED, isAboutConsent, means } from "./popup_words.js";
import { squash, textOf } from "./text.js";
import { isShown } from "./visibility.js";
/** @import { Id } from "./ids.js" */
/** @import { Description } from "./names.js" */
/** @import { WAYS_OUT } from "./popup_words.js" */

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
  const fitting = pressable.filter((element) => {
    const names = wordsOn(element);
    return names.some((name) => name.length < 60 && means(way, name)) && !names.some((name) => doesMoreThan(way, name));
  });
  return fitting.find((element) => wordsOn(element).includes("close")) ?? fitting[0];
}

/** @param {Element} popup */
export const togglesWithin = (popup) => elementsWithin(popup).filter((element) => /checkbox|switch/.test(roleOf(element)) && !isDisabled(element));

// A list of choices is saved only once all that can be turned off are off.
/** @type {(popup: Element, button: Element | undefined) => Attempt[]} */
function waysToSave(popup, button) {
  /** @param {Element} toggle */
  const isNeeded = (toggle) => wordsOn(toggle).some((name) => IS_NEEDED.test(name));
  const toggles = togglesWithin(popup).filter((toggle) => !isNeeded(toggle));
  const on = toggles.filter(isChecked);
  // One that is folded away often follows the switch of its group.
  const shown = on.filter((toggle) => isShown(faceOf(toggle)));
  if (!button || !toggles.length || (shown.length < on.length && !declinesMore())) return [];
  return on.length ? shown.map((toggle) => ({ way: "untick", button: toggle })) : [{ way: "save", button }];
}

// On a consent wall "got it" means yes; on any other pop-up "decline" may answer a real question.
/** @type {(popup: Element, isConsent: boolean) => WayOut[]} */
export function waysOutOf(popup, isConsent) {
  const pressable = pressableWithin(popup);
  /** @type {(way: keyof typeof WAYS_OUT) => Attempt} */
  const by = (way) => ({ way, button: buttonFor(way, pressable) });
  // Its "Got it" can have a second name, such as "dismiss cookie message".
  const saysYes = (/** @type {Element} */ element) => isConsent && declinesMore() && wordsOn(element).some(agrees);
  /** @type {Attempt} */
  const close = { way: "close", button: buttonFor("close", pressable.filter((element) => !saysYes(element))) };
  close.button ??= loneCross(pressable, popup);
  const attempts = isConsent ? [by("reject"), ...waysToSave(popup, by("save").button), close, by("manage")] : [close, by("acknowledge")];
  return attempts.flatMap(({ way, button }) => (button ? [{ way, ...descriptionOf(button) }] : []));
}

// `id` is null for a frame that is itself the pop-up.
/** @type {(id: Id | null, isConsent: boolean) => WayOut[]} */
export function waysOut(id, isConsent) {
  const popup = id === null ? pageRoot() : byId(id);
  if (!popup) return [];
  return waysOutOf(popup, isConsent || (id === null && isAboutConsent(fold(textOf(popup)))));
}
