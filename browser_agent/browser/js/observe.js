// The controls and text in view, as the model is told of them.

import { restOfForm } from "./beyond.js";
import { changesSoFar } from "./changes.js";
import { isField, isSelect, isToggle, optionsOf, shownValueOf, statesOf, takesText } from "./controls.js";
import { addressOf, closest, focusedElement, holds } from "./dom.js";
import { isEditor, ownerOf } from "./editors.js";
import { intersection, overlaps, viewport } from "./geometry.js";
import { iconOf } from "./icons.js";
import { byId } from "./ids.js";
import { descriptionOf, layerName, NAME_LIMIT, nameOf } from "./names.js";
import { scrollState } from "./overflow.js";
import { briefMessages } from "./passing.js";
import { floats, layerOf, MENUS, reachOf } from "./reach.js";
import { shellOf } from "./replaced.js";
import { ancestorsOf, isRow, twinsOf } from "./rows.js";
import { rules } from "./rules.js";
import { groupOf, headingOver, rowOf } from "./surroundings.js";
import { largestPanel, survey } from "./survey.js";
import { squash, textOf } from "./text.js";
import { isRendered } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */
/** @import { Box, Point } from "./geometry.js" */
/** @import { Description } from "./names.js" */
/** @import { ScrollState } from "./overflow.js" */
/** @import { Message } from "./passing.js" */
/** @import { Layer, Piece, SeenControl, Survey } from "./survey.js" */

/**
 * @typedef {object} ControlState
 * @property {string} shownRole
 * @property {string | null} value
 * @property {string[]} options
 * @property {string[]} states
 * @property {string} row Given only where other controls have the same name.
 * @property {string} heading Given only where that is not enough.
 * @property {Point | null} place Given only where nothing else tells it apart.
 * @property {boolean} focused
 * @property {boolean} isBelow It is out of view, in a form that begins in view.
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
 * @property {boolean} isBare
 */
/** @typedef {{ text: string, prose: boolean, element?: Element, first?: Node, last?: Node }} Line */

const SHORTEST_PASSAGE = 50;
const TEXT_LIMIT = 12000;
const TALLEST_FIELD = 60;
const LARGEST_ROW = 80;
const TALLEST_LINE = 36;
const WIDEST_GAP = 30;
const BAREST_TEXT = 20;
const LOADING = /loading|please wait|\.\.\.|…/i;
// LONGEST_ROW of dom/element.py.
const ROW_SHOWN = 32;

/** @param {PageElement} link */
const placeLedTo = (link) => (rules.names_as_seen && /^(#?|javascript:.*)$/.test(link.getAttribute("href") ?? "") ? null : link.href);

// Hit tests are slow on large pages, so only a control that lies under some layer gets one.
/** @type {(control: SeenControl, layers: Layer[]) => Element | null} */
function coverOf({ face, rect }, layers) {
  const modal = layers.findLast(({ element }) => element.matches(":modal"))?.element;
  if (modal) return holds(modal, face) ? null : modal;
  if (!layers.some((layer) => overlaps(layer.rect, rect) && !holds(layer.element, face))) return null;
  const { points, cover } = reachOf(face);
  return points.length ? null : cover;
}

// Boxes that a page sets side by side, as flex items are, read as one line.
/** @type {(lines: Line[]) => Line[]} */
function joinedByRow(lines) {
  const boxes = lines.map(({ first, last }) => {
    const range = new Range();
    if (!first || !last) return new DOMRect();
    range.setStartBefore(first);
    range.setEndAfter(last);
    return range.getBoundingClientRect();
  });
  /** @type {Line[]} */
  const rows = [];
  lines.forEach((line, index) => {
    const [left, box, row] = [boxes[index - 1], boxes[index], rows.at(-1)];
    const isLevel = left?.height && Math.max(left.height, box.height) < TALLEST_LINE && Math.abs(left.top + left.bottom - box.top - box.bottom) < left.height;
    if (row && isLevel && box.left >= left.right - 1 && box.left - left.right < WIDEST_GAP) {
      Object.assign(row, { text: `${row.text} ${line.text}`, prose: row.prose || line.prose });
    } else rows.push(line);
  });
  return rows;
}

// Lines made only of controls are left to the list of controls, unless they head some text, as a search result does.
/** @type {(pieces: Piece[]) => Line[]} */
function linesOf(pieces) {
  /** @type {Line[]} */
  const all = [{ text: "", prose: false }];
  for (const { text, control, element, node } of pieces) {
    text.split("\n").forEach((part, index) => {
      if (index) all.push({ text: "", prose: false });
      const line = all[all.length - 1];
      line.text += part;
      line.prose ||= !control && /[^\s|·»]/.test(part);
      if (part.trim()) Object.assign(line, { element: line.element ?? element, first: line.first ?? node, last: node });
    });
  }
  const lines = joinedByRow(all.filter((line) => line.element));
  /** @param {Line | undefined} line */
  const isPassage = (line) => line?.prose && squash(line.text).length >= SHORTEST_PASSAGE;
  /** @type {(title: Line, line: Line | undefined) => boolean} */
  function headsItsRow(title, line) {
    const row = line?.prose ? closest(title.element, (e) => holds(e, line.element)) : null;
    return row !== null && ancestorsOf(row).slice(0, 2).concat(row).some((part) => isRow(part) && !part.getElementsByTagName("*")[LARGEST_ROW] && twinsOf(part).length > 1);
  }
  return lines.filter((line, index) => line.prose || isPassage(lines[index + 1]) || headsItsRow(line, lines[index + 1]));
}

/** @type {(pieces: Piece[], covers: Map<Element, number>) => string} */
function textInView(pieces, covers) {
  const lines = linesOf(pieces);
  /** @param {Line} line */
  const isInFront = ({ element }) =>
    closest(element, (e) => covers.has(e) || e.matches("dialog, [role*=dialog], [aria-modal=true]") || (e.matches(MENUS) && e.ariaExpanded !== "false" && [e, ...ancestorsOf(e).slice(0, 2)].some(floats)));
  const front = lines.filter(isInFront);
  const behind = lines.filter((line) => !front.includes(line));
  const divider = front.length && behind.length ? [{ text: "(On the page behind that:)" }] : [];
  return [...front, ...divider, ...behind].map((line) => squash(line.text)).join("\n").slice(0, TEXT_LIMIT);
}

/** @type {(control: SeenControl) => Description & ControlState} */
function reportOn({ element, role }) {
  // A text area that an editor has replaced is brought up to date only when its form is sent.
  const isOutOfDate = element.localName === "textarea" && !isRendered(element) && !(rules.names_as_seen && element.nextElementSibling?.querySelector("iframe"));
  const holdsValue = (isField(element) && !isToggle(element) && !isOutOfDate) || /combobox|slider|spinbutton/.test(role);
  return {
    ...descriptionOf(element),
    shownRole: isEditor(element) ? "code editor" : role,
    value: holdsValue && !isEditor(element) ? shownValueOf(element).slice(0, NAME_LIMIT) : null,
    options: isSelect(element) ? optionsOf(element) : [],
    states: statesOf(element),
    row: rules.names_as_seen && role === "radio" ? groupOf(element) : "",
    heading: "",
    isBelow: false,
    place: null,
    focused: takesText(element) && element === ownerOf(focusedElement() ?? document.documentElement),
  };
}

// A button in a link, a wrapper that only adds a pointer, a field's second label and the same link again are one control each.
/** @type {(controls: SeenControl[]) => SeenControl[]} */
function withoutDoubles(controls) {
  const once = Array.from(Map.groupBy(controls, ({ element }) => element).values(), ([first]) => first);
  /** @type {(outer: SeenControl, inner: SeenControl | undefined) => boolean} */
  function isSame(outer, inner) {
    if (!inner || !holds(outer.face, inner.face) || isField(outer.element)) return false;
    const fills = inner.rect.width * inner.rect.height > 0.6 * outer.rect.width * outer.rect.height;
    const name = nameOf(outer.element);
    return name ? name === nameOf(inner.element) : fills && outer.role !== "image";
  }
  /** @param {SeenControl} control */
  const isVague = ({ role }) => /^(clickable|image|shape|draggable)$/.test(role);
  const doubles = once.flatMap((outer, index) => {
    const inner = once[index + 1];
    return isSame(outer, inner) ? [isVague(inner) || (inner.role === "button" && !isVague(outer)) ? inner : outer] : [];
  });
  const fields = once.map(({ element }) => element).filter(isField);
  const shells = fields.map(shellOf).filter((shell) => shell !== null);
  /** @param {SeenControl} control */
  const isPartOfAField = ({ role, element, rect }) =>
    role === "clickable" && rect.height < TALLEST_FIELD &&
    (shells.some((shell) => holds(shell, element) && !iconOf(element)) || fields.some((field) => holds(element, field) && (!isToggle(field) || !nameOf(element))));
  /** @param {SeenControl} outer */
  function onlyGroups(outer) {
    const inside = outer.role === "clickable" ? once.filter((other) => other !== outer && holds(outer.face, other.face)) : [];
    return inside.length > 1 && squash(textOf(outer.face)) === squash(inside.map(({ face }) => textOf(face)).join(" "));
  }
  const links = once.filter(({ role, element }) => role === "link" && placeLedTo(element) && !element.matches("[onclick], [href^='#']") && !Object.keys(/** @type {HTMLElement} */ (element).dataset).length);
  const byPlace = Map.groupBy(links, ({ element }) => `${addressOf(element)} ${squash(element.textContent) || nameOf(element)}`);
  doubles.push(...[...byPlace.values()].flatMap((same) => same.filter(({ element }) => !closest(element, floats)).slice(1)));
  return once.filter((control) => !doubles.includes(control) && !isPartOfAField(control) && !onlyGroups(control));
}

/** @type {(controls: (Description & ControlState)[]) => (Description & ControlState)[][]} */
function lookAlikes(controls) {
  const groups = Map.groupBy(controls, ({ role, name, icon, row, heading }) => [role, name, icon, row.slice(0, ROW_SHOWN), heading].join("\n"));
  return [...groups.values()].filter((group) => new Set(group.map(({ id }) => placeLedTo(byId(id)) ?? id)).size > 1);
}

// Each gets only as much as it takes: its row, then its heading, then where it is.
/** @type {(controls: (Description & ControlState)[], seen: SeenControl[]) => void} */
function tellApart(controls, seen) {
  for (const control of lookAlikes(controls).flat()) control.row = rowOf(byId(control.id)).slice(0, NAME_LIMIT);
  if (!rules.names_as_seen) return;
  for (const group of lookAlikes(controls)) {
    const headings = group.map(({ id }) => headingOver(byId(id)).slice(0, NAME_LIMIT));
    if (new Set(headings).size > 1) group.forEach((control, index) => (control.heading = headings[index]));
  }
  for (const control of [...lookAlikes(controls).flat(), ...controls.filter(({ name, icon }) => !name && !icon)]) {
    if (control.isBelow) continue;
    const { x, y, width, height } = seen.find(({ element }) => element === byId(control.id))?.rect ?? new DOMRect();
    control.place = [x + width / 2, y + height / 2];
  }
}

// Whether it shows nothing yet, or only that it is loading.
/** @type {(seen?: Survey) => boolean} */
export function isBare({ controls, pieces, drawn } = survey(viewport())) {
  const isContent = (/** @type {Element | undefined} */ element) => !element?.closest("nav, header, footer, aside");
  const text = squash(pieces.filter(({ element }) => isContent(element)).map((piece) => piece.text).join(""));
  const isBrief = text.length < BAREST_TEXT || (text.length < 4 * BAREST_TEXT && LOADING.test(text));
  return isBrief && !drawn && !controls.some(({ role, element }) => role !== "image" && isContent(element));
}

/** @type {(box: Box | null) => Observation} */
export function observe(box) {
  const seen = survey(box ? intersection(new DOMRect(...box), viewport()) : viewport());
  const controls = [];
  /** @type {Map<Element, number>} */
  const covers = new Map();
  for (const control of rules.names_as_seen ? withoutDoubles(seen.controls) : seen.controls) {
    const cover = coverOf(control, seen.layers);
    const layer = cover && layerOf(cover, control.face);
    // A caption over a picture is no pop-up.
    if (layer && control.role === "image" && rules.names_as_seen && holds(control.face.parentElement, layer)) controls.push(reportOn(control));
    else if (layer) covers.set(layer, (covers.get(layer) ?? 0) + 1);
    else controls.push(reportOn(control));
  }
  const below = rules.names_as_seen && !covers.size ? restOfForm(seen.controls) : [];
  controls.push(...below.map((control) => ({ ...reportOn(control), isBelow: true })));
  tellApart(controls, seen.controls);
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
    isBare: isBare(seen),
  };
}
