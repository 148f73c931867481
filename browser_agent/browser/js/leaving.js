// What happens to a field, and to the list or calendar that it has opened, when the mouse goes elsewhere.

import { faceOf, roleOf, shownValueOf, takesText } from "./controls.js";
import { closest, focusedElement, holds } from "./dom.js";
import { gap, rectOf } from "./geometry.js";
import { byId } from "./ids.js";
import { floats, layerOf, reachOf } from "./reach.js";
import { nextFrame } from "./scroll.js";
/** @import { Id } from "./ids.js" */

const NEAREST_POPUP = 40;

// Takes the focus from a field, as the click on the target is about to. Gives what it then shows, or null if it keeps the focus.
/** @type {(id: Id, targetId: Id | null) => Promise<string | null>} */
export async function leaveFor(id, targetId) {
  const field = /** @type {HTMLElement} */ (byId(id));
  const target = targetId === null ? null : byId(targetId);
  const isOfItsList = closest(target, (e) => e.matches("[role=option], [role=listbox]") || (floats(e) && !holds(e, field)));
  if (field !== focusedElement() || target === field || isOfItsList) return null;
  pressBeside(field, target?.parentElement ?? null);
  await nextFrame();
  return shownValueOf(byId(id));
}

/** @type {(field: Element, beside: Element | null) => void} */
function pressBeside(field, beside) {
  const ground = closest(beside, (element) => !roleOf(element) && holds(element, field));
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"]) {
    ground?.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true, clientX: 1, clientY: 1 }));
  }
  /** @type {HTMLElement | null} */ (focusedElement())?.blur();
}

// A list for several choices stays open, and some pages save them only when it closes. Gives whether it was open.
/** @type {(id: Id) => boolean} */
export function closeList(id) {
  const box = byId(id);
  const isOpen = box.matches("[aria-expanded=true]") || box.querySelector(":scope > [role=combobox][aria-expanded=true]") !== null;
  const ground = closest(box, (e) => e.matches("form, [role=dialog], body"));
  if (isOpen) pressBeside(box, ground);
  // Some wait for the click. On a <dialog> itself that would pass for one on its backdrop.
  if (isOpen && !box.closest("dialog, [role=dialog]")) ground?.dispatchEvent(new PointerEvent("click", { bubbles: true }));
  return isOpen;
}

// A person clicks beside such a pop-up to close it. This is that press, without the click. Gives whether there was one.
/** @type {(id: Id) => boolean} */
export function closePopupOver(id) {
  const target = faceOf(byId(id));
  const [field, { cover }] = [focusedElement(), reachOf(target)];
  if (!cover || !(field instanceof HTMLElement) || !(takesText(field) || roleOf(field) === "combobox") || field === target) return false;
  const popup = layerOf(cover, target);
  const rect = rectOf(popup);
  const isItsOwn = !holds(popup, field) && !popup.matches(":modal, [aria-modal=true]") && rect.width * rect.height < (innerWidth * innerHeight) / 3;
  if (!isItsOwn || gap(rect, rectOf(field)) > NEAREST_POPUP) return false;
  pressBeside(field, target.parentElement);
  return true;
}
