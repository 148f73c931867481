// What happens to a field, and to the list or calendar that it has opened, when the mouse goes elsewhere.

import { faceOf, roleOf, shownValueOf, takesText } from "./controls.js";
import { closest, focusedElement, holds } from "./dom.js";
import { gap, rectOf } from "./geometry.js";
import { byId } from "./ids.js";
import { floats, layerOf, reachOf } from "./reach.js";
import { nextFrame } from "./scroll.js";
/** @import { Id } from "./ids.js" */

const NEAREST_POPUP = 40;

// Takes the focus from a dropdown's field, as the click on the target is about to. Gives whether that lost the text.
/** @type {(id: Id, targetId: Id | null, text: string) => Promise<boolean>} */
export async function dropsTextWhenLeft(id, targetId, text) {
  const field = /** @type {HTMLElement} */ (byId(id));
  const target = targetId === null ? null : byId(targetId);
  const isOfItsList = closest(target, (e) => e.matches("[role=option], [role=listbox]") || (floats(e) && !holds(e, field)));
  if (field !== focusedElement() || target === field || isOfItsList || !shownValueOf(field).includes(text)) return false;
  field.blur();
  await nextFrame();
  return field.isConnected && !shownValueOf(field).toLowerCase().includes(text.toLowerCase()) && !shownValueOf(field).match(/^\P{L}+$/u);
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
  const ground = closest(target.parentElement, (element) => !roleOf(element) && holds(element, field));
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"]) {
    ground?.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true, clientX: 1, clientY: 1 }));
  }
  field.blur();
  return true;
}
