// The rest of a form that begins in view, so that it can be filled in and sent without scrolling or unfolding first.

import { CONTROLS, faceOf, isField, isToggle, roleOf } from "./controls.js";
import { closest, queryAll, styleOf } from "./dom.js";
import { editorAround, ownerOf } from "./editors.js";
import { rectOf } from "./geometry.js";
import { replacementFor } from "./replaced.js";
import { rules } from "./rules.js";
import { isShown } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */
/** @import { SeenControl } from "./survey.js" */

const LARGEST_FORM = 400;

/** @param {PageElement} element */
const isFilledIn = (element) => (isField(element) || roleOf(element) === "combobox") && !(isToggle(element) && element.closest("tr"));

/** @param {PageElement} element */
const sends = (element) => element.type === "submit" && element.matches("button, input");

/** @param {Element} element */
const foldOver = (element) => (element.closest("summary") ? null : element.closest("details:not([open])"));

/** @param {Element} element */
function isFoldedAway(element) {
  const fold = foldOver(element);
  return fold !== null && isShown(fold) && !closest(element, (e) => styleOf(e).display === "none");
}

// As a person would, to get at a field that was listed.
/** @param {Element} element */
export function unfold(element) {
  for (let fold = foldOver(element); fold && rules.names_as_seen; fold = foldOver(element)) fold.setAttribute("open", "");
}

/** @type {(inView: SeenControl[]) => SeenControl[]} */
export function restOfForm(inView) {
  const byForm = Map.groupBy(inView.filter(({ element }) => isFilledIn(element)), ({ element }) => element.closest("form"));
  byForm.delete(null);
  const [form] = [...byForm].sort(([, a], [, b]) => b.length - a.length).at(0) ?? [];
  const all = form ? queryAll(CONTROLS, [form]) : [];
  const known = new Set(inView.map(({ element }) => element));
  const rest = new Set(all.length > LARGEST_FORM ? all.filter(sends) : all.map((element) => replacementFor(element) ?? ownerOf(element)));
  return [...rest]
    .filter((element) => !known.has(element) && (isFilledIn(element) || sends(element)) && (editorAround(element) ?? element) === element)
    .map((element) => ({ element, face: faceOf(element), role: roleOf(element), rect: rectOf(faceOf(element)) }))
    .filter(({ face, rect }) => (rect.top >= innerHeight && isShown(face)) || isFoldedAway(face));
}
