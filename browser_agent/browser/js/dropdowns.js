// Choosing from a list: a native <select>, or one that the page draws.

import { isDisabled, isSelect, roleOf } from "./controls.js";
import { closest, focusedElement, holds, rootOf } from "./dom.js";
import { announce } from "./forms.js";
import { gap, rectOf } from "./geometry.js";
import { byId } from "./ids.js";
import { asWanted, bestRank, FIRST_WORDS, SAME_WORDS } from "./matching.js";
import { descriptionOf } from "./names.js";
import { replacementFor } from "./replaced.js";
import { rules } from "./rules.js";
import { squash } from "./text.js";
import { isShown } from "./visibility.js";
/** @import { Id } from "./ids.js" */
/** @import { Description } from "./names.js" */

/** @typedef {{ chosen?: string, problem: string | null }} Choice `problem` completes "The option is …". */

const OPTION_DISTANCE = 400;

/** @param {Id} id */
const selectById = (id) => /** @type {HTMLSelectElement} */ (byId(id));

// Some lists fetch their options when pressed. A real press would open the system's pop-up.
/** @type {(id: Id) => void} */
export function prod(id) {
  const select = selectById(id);
  select.focus({ preventScroll: true });
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    select.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true }));
  }
}

/** @type {(option: HTMLOptionElement) => Choice} */
function pick(option) {
  const select = option.closest("select");
  if (isDisabled(option)) return { problem: "disabled" };
  if (!select) return { problem: "not in a list" };
  select.focus({ preventScroll: true });
  option.selected = true;
  announce(select, "input", "change");
  return { chosen: option.label, problem: option.selected || !option.isConnected ? null : "refused by the page" };
}

/** @type {(id: Id) => Choice} */
export const chooseOption = (id) => pick(/** @type {HTMLOptionElement} */ (byId(id)));

/** @type {(id: Id, text: string, exactly: boolean) => Choice} */
export function choose(id, text, exactly) {
  const options = [...selectById(id).options].filter((option) => !option.hidden);
  const wanted = asWanted(text);
  const ranked = options.map((option) => {
    const rank = option.value === text ? SAME_WORDS + 0.5 : Infinity;
    return { option, rank: Math.min(rank, bestRank([squash(option.label)], wanted) ?? Infinity) };
  });
  const best = Math.min(...ranked.map(({ rank }) => rank));
  const fitting = ranked.filter(({ rank }) => rank === best);
  if (best === Infinity || (exactly && best >= FIRST_WORDS)) return { problem: "not an option" };
  if (exactly && new Set(fitting.map(({ option }) => option.value)).size > 1) return { problem: "the name of several options" };
  return fitting.length > 1 && best >= FIRST_WORDS ? { problem: "the start of several options" } : pick(fitting[0].option);
}

// A dropdown that a page draws around a native list keeps a state of its own, so it has to be clicked.
/** @type {(id: Id) => Description | null} */
export function drawnDropdown(id) {
  const around = closest(byId(id), (element) => !isSelect(element) && element.matches("[role=combobox], [role=listbox]"));
  const widget = around ?? (rules.names_as_seen && isSelect(byId(id)) ? replacementFor(byId(id)) : null);
  return widget && isShown(widget) ? descriptionOf(widget) : null;
}

// Whether an element that is already on show is one of this dropdown's options, and not the same words elsewhere.
/** @type {(id: Id, boxId: Id) => boolean} */
export function isOptionOf(id, boxId) {
  const [element, box] = [byId(id), byId(boxId)];
  const expanded = box.getAttribute("aria-expanded");
  if (box.matches("[role=listbox]") && !expanded) return holds(box, element);
  const named = rootOf(box).getElementById(box.getAttribute("aria-controls") ?? box.getAttribute("aria-owns") ?? "");
  if (named && isShown(named)) return holds(named, element);
  const isInList = closest(element, (e) => e.matches("[role=option], [role^=menuitem], [role=listbox], [role=menu]"));
  const isOtherControl = !isInList && /link|button|tab/.test(roleOf(closest(element, roleOf) ?? element));
  const looksOpen = expanded ? expanded === "true" : holds(box, focusedElement()) && (isInList || element.closest("li"));
  return Boolean(looksOpen) && !isOtherControl && gap(rectOf(element), rectOf(box)) <= OPTION_DISTANCE;
}
