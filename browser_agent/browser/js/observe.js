// The controls and text in view, as the model is told of them.

import { changesSoFar } from "./changes.js";
import { isField, isSelect, isToggle, optionsOf, statesOf, takesText, valueOf } from "./controls.js";
import { closest, focusedElement, holds } from "./dom.js";
import { intersection, overlaps, viewport } from "./geometry.js";
import { byId } from "./ids.js";
import { descriptionOf, layerName, NAME_LIMIT, rowOf } from "./names.js";
import { scrollState } from "./overflow.js";
import { briefMessages } from "./passing.js";
import { layerOf, reachOf } from "./reach.js";
import { largestPanel, survey } from "./survey.js";
import { squash } from "./text.js";
import { isRendered } from "./visibility.js";
/** @import { Box } from "./geometry.js" */
/** @import { Description } from "./names.js" */
/** @import { ScrollState } from "./overflow.js" */
/** @import { Message } from "./passing.js" */
/** @import { Layer, Piece, SeenControl } from "./survey.js" */

/**
 * @typedef {object} ControlState
 * @property {string} shownRole
 * @property {string | null} value
 * @property {string[]} options
 * @property {string[]} states
 * @property {string} row Given only where other controls have the same name.
 * @property {boolean} focused
 */
/**
 * @typedef {object} Observation
 * @property {string} title
 * @property {string} contentType
 * @property {(Description & ControlState)[]} controls
 * @property {{ name: string, count: number }[]} covers What lies over controls, and over how many.
 * @property {string} text
 * @property {Message[]} messages
 * @property {ScrollState | null} scroll
 * @property {ScrollState | null} panel
 * @property {number} changeCount
 * @property {boolean} drawn
 */
/** @typedef {{ text: string, prose: boolean, element?: Element }} Line */

const SHORTEST_PASSAGE = 50;
const TEXT_LIMIT = 12000;

// Hit tests are slow on large pages, so only a control that lies under some layer gets one.
/** @type {(control: SeenControl, layers: Layer[]) => Element | null} */
function coverOf({ face, rect }, layers) {
  const modal = layers.findLast(({ element }) => element.matches(":modal"))?.element;
  if (modal) return holds(modal, face) ? null : modal;
  if (!layers.some((layer) => overlaps(layer.rect, rect) && !holds(layer.element, face))) return null;
  const { points, cover } = reachOf(face);
  return points.length ? null : cover;
}

// Lines made only of controls are left to the list of controls, unless they head some text, as a search result does.
/** @type {(pieces: Piece[]) => Line[]} */
function linesOf(pieces) {
  /** @type {Line[]} */
  const all = [{ text: "", prose: false }];
  for (const { text, control, element } of pieces) {
    text.split("\n").forEach((part, index) => {
      if (index) all.push({ text: "", prose: false });
      const line = all[all.length - 1];
      line.text += part;
      line.prose ||= !control && /[^\s|·»]/.test(part);
      if (part.trim()) line.element ??= element;
    });
  }
  const lines = all.filter((line) => line.element);
  /** @param {Line | undefined} line */
  const isPassage = (line) => line?.prose && squash(line.text).length >= SHORTEST_PASSAGE;
  return lines.filter((line, index) => line.prose || isPassage(lines[index + 1]));
}

/** @type {(pieces: Piece[], covers: Map<Element, number>) => string} */
function textInView(pieces, covers) {
  const lines = linesOf(pieces);
  /** @param {Line} line */
  const isInFront = ({ element }) => closest(element, (e) => covers.has(e) || e.matches("dialog, [role*=dialog], [aria-modal=true]"));
  const front = lines.filter(isInFront);
  const behind = lines.filter((line) => !front.includes(line));
  const divider = front.length && behind.length ? [{ text: "(On the page behind that:)" }] : [];
  return [...front, ...divider, ...behind].map((line) => squash(line.text)).join("\n").slice(0, TEXT_LIMIT);
}

/** @type {(control: SeenControl) => Description & ControlState} */
function reportOn({ element, role }) {
  // A text area that an editor has replaced is brought up to date only when its form is sent.
  const isOutOfDate = element.localName === "textarea" && !isRendered(element);
  const holdsValue = (isField(element) && !isToggle(element) && !isOutOfDate) || /combobox|slider|spinbutton/.test(role);
  return {
    ...descriptionOf(element),
    shownRole: role,
    value: holdsValue ? valueOf(element).slice(0, NAME_LIMIT) : null,
    options: isSelect(element) ? optionsOf(element) : [],
    states: statesOf(element),
    row: "",
    focused: takesText(element) && element === focusedElement(),
  };
}

/** @type {(box: Box | null) => Observation} */
export function observe(box) {
  const seen = survey(box ? intersection(new DOMRect(...box), viewport()) : viewport());
  const controls = [];
  /** @type {Map<Element, number>} */
  const covers = new Map();
  for (const control of seen.controls) {
    const cover = coverOf(control, seen.layers);
    const layer = cover && layerOf(cover);
    if (layer) covers.set(layer, (covers.get(layer) ?? 0) + 1);
    else controls.push(reportOn(control));
  }
  const namesakes = Map.groupBy(controls, ({ role, name }) => `${role} ${name}`);
  for (const group of namesakes.values()) {
    const leadToOnePlace = new Set(group.map(({ id }) => byId(id).href ?? id)).size === 1;
    if (!leadToOnePlace) for (const control of group) control.row = rowOf(byId(control.id));
  }
  const text = textInView(seen.pieces, covers);
  const panel = largestPanel(seen);
  return {
    title: document.title,
    contentType: document.contentType,
    controls,
    covers: Array.from(covers, ([layer, count]) => ({ name: layerName(layer), count })),
    text,
    messages: briefMessages(text),
    scroll: document.scrollingElement && scrollState(document.scrollingElement),
    panel: panel && panel.area > (innerWidth * innerHeight) / 8 ? scrollState(panel.element) : null,
    changeCount: changesSoFar().changeCount,
    drawn: seen.drawn,
  };
}
