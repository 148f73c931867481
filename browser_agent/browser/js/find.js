// Finding elements by kind, label and position, best first.

import { CONTROLS, faceOf, isDisabled, isSelect, roleOf, takesText, valueOf } from "./controls.js";
import { allRoots, closest, focusedElement, isText, queryAll, styleOf } from "./dom.js";
import { editorAround, ownerOf } from "./editors.js";
import { purposeOf, wholeRank } from "./exact.js";
import { asBox, gap, overlaps, rectOf, viewport } from "./geometry.js";
import { asWanted, bestRank, EXACT, FIRST_WORDS, fold, foldLabel, SAME_WORDS } from "./matching.js";
import { descriptionOf, hasLabel, nameOf, namesOf, statedNamesOf } from "./names.js";
import { reachOf } from "./reach.js";
import { MENU_BUTTONS, replacementFor } from "./replaced.js";
import { columnOf, keepWithin } from "./rows.js";
import { rules } from "./rules.js";
import { CAPTIONED, captionOf } from "./seen_text.js";
import { squash, textOf, WITHOUT_TEXT } from "./text.js";
import { isShown } from "./visibility.js";
/** @import { PageElement, Root } from "./dom.js" */
/** @import { Box } from "./geometry.js" */
/** @import { Wanted } from "./matching.js" */
/** @import { Description } from "./names.js" */

/**
 * @typedef {object} Query
 * @property {string[]} kinds Names from KINDS, or "text" or "selector".
 * @property {string | null} text
 * @property {Record<string, Box[]>} anchors For names from PLACED, the boxes to be placed against.
 * @property {string | null} within Some words of the row or section that it is in.
 * @property {string | null} column The heading under which they stand.
 * @property {boolean} exactly Only whole labels count.
 * @property {Box | null} near The box last acted on.
 * @property {number} limit
 * @property {boolean} ranked False keeps page order.
 */
/** @typedef {Description & { box: Box, order: number[], purpose: string, inDialog: boolean }} Found A lower order is better, in any frame. */
/** @typedef {[name: string, isShown: boolean]} Label */
/** @typedef {{ element: Element, rank: number }} Candidate */
/** @typedef {Candidate & { rect: DOMRect, order: number[] }} Match */
/**
 * @typedef {object} Kind
 * @property {string} selector
 * @property {(element: Element) => boolean} [test]
 * @property {"before" | "after"} [labelSide]
 * @property {boolean} [evenHidden]
 */

const LABEL_DISTANCE = 150;

/** @type {(pattern: RegExp) => (element: Element) => boolean} */
const hasRole = (pattern) => (element) => pattern.test(roleOf(element));

/** @type {Record<string, Kind>} */
const KINDS = {
  control: { selector: `${CONTROLS}, option` },
  button: { selector: CONTROLS, test: hasRole(/^(button|tab|menuitem|clickable)$/) },
  link: { selector: "a, area[href], [role=link]" },
  image: { selector: "img, svg, canvas, video, [role=img], input[type=image]" },
  item: { selector: "li, [role=listitem]" },
  option: { selector: "[role=option], [role=menuitem], [role=menuitemradio], li" },
  choice: { selector: "[role=option], [role=menuitem], [role=menuitemradio]" },
  field: { selector: CONTROLS, test: takesText, labelSide: "before" },
  combo: { selector: "select, input[list], [role=combobox], [aria-haspopup=listbox], [role=listbox]", labelSide: "before" },
  picker: { selector: "input[readonly], [role=menu][aria-expanded]", test: (element) => rules.searches_long_lists && styleOf(element).cursor === "pointer" },
  checkbox: { selector: CONTROLS, test: hasRole(/checkbox|switch/), labelSide: "after" },
  radio: { selector: CONTROLS, test: hasRole(/radio/), labelSide: "after" },
  file: { selector: "input[type=file]", labelSide: "before", evenHidden: true },
};

/** @type {(element: Element) => string[]} */
export const kindsOf = (element) =>
  Object.keys(KINDS).filter((name) => name !== "picker" && element.matches(KINDS[name].selector) && (KINDS[name].test?.(element) ?? true));

/** @type {(element: Element, wanted: Wanted) => boolean} */
const mentions = (element, wanted) => foldLabel(element.textContent).replace(/\s+/g, "").includes(wanted.unspaced);

// The innermost elements whose text starts with the wanted words.
/** @type {(wanted: Wanted | null, roots: Root[]) => Candidate[]} */
function findTexts(wanted, roots) {
  /** @type {Candidate[]} */
  const found = [];
  /** @type {(parent: Root) => boolean} */
  function descend(parent) {
    let any = false;
    for (const element of parent.children) {
      if (WITHOUT_TEXT.has(element.localName) || (wanted && !mentions(element, wanted))) continue;
      const inner = descend(element);
      const own = [...element.childNodes].filter(isText).map((node) => squash(node.data));
      let rank = own.some(Boolean) ? EXACT : null;
      if (wanted) rank = inner ? null : bestRank([squash(textOf(element)), ...own], wanted);
      if (rank !== null && isShown(element)) {
        found.push({ element, rank });
        any = true;
      }
      any ||= inner;
    }
    return any;
  }
  for (const root of roots) descend(root);
  const buttons = queryAll("input[type=button], input[type=submit], input[type=reset]", roots).filter(isShown);
  return [...found, ...(wanted ? [...withRanks(buttons, wanted), ...findCaptions(wanted, roots)] : [])];
}

// Words that are given only as a tooltip. Those that are written out come first.
/** @type {(wanted: Wanted, roots: Root[]) => Candidate[]} */
function findCaptions(wanted, roots) {
  if (!rules.names_as_seen) return [];
  /** @param {Element} element */
  const mayFit = (element) => [...element.attributes].some(({ value }) => bestRank([value], wanted) !== null) || element instanceof SVGElement;
  return queryAll(CAPTIONED, roots).filter(mayFit).flatMap((element) => {
    const rank = bestRank(styleOf(element).cursor === "pointer" && !roleOf(element) ? namesOf(element) : [captionOf(element)], wanted);
    return rank !== null && isShown(element) ? [{ element, rank: Math.max(rank, SAME_WORDS) }] : [];
  });
}

// Some words of a sentence, as in "Click on <b>Save</b> to go on".
/** @param {Element} element */
const isMention = (element) =>
  styleOf(element).display === "inline" && [element.previousSibling, element.nextSibling].some((other) => other && isText(other) && /\p{L}+\s+\p{L}/u.test(other.data));

// An editor stands for its hidden input, and a widget for the native field that it has replaced.
/** @type {(elements: PageElement[]) => PageElement[]} */
function asTheyAreSeen(elements) {
  if (!rules.names_as_seen) return elements;
  return [...new Set(elements.map((element) => replacementFor(element) ?? ownerOf(element)))];
}

/** @type {(elements: Element[], wanted: Wanted | null) => Candidate[]} */
function withRanks(elements, wanted) {
  return elements.flatMap((element) => {
    if (!wanted) return [{ element, rank: EXACT }];
    const byValue = isSelect(element) ? (bestRank([valueOf(element)], wanted) ?? Infinity) : Infinity;
    const rank = Math.min(bestRank(namesOf(element), wanted) ?? Infinity, Math.max(byValue, rules.names_as_seen ? SAME_WORDS : EXACT));
    return rank === Infinity ? [] : [{ element, rank }];
  });
}

// As in Helium: it starts further along one axis, and overlaps on the other.
/** @type {Record<string, (rect: DOMRect, anchor: DOMRect) => boolean>} */
const PLACED = {
  below: (rect, anchor) => rect.top > anchor.top && rect.left < anchor.right && anchor.left < rect.right,
  above: (rect, anchor) => PLACED.below(anchor, rect),
  to_right_of: (rect, anchor) => rect.left > anchor.left && rect.top < anchor.bottom && anchor.top < rect.bottom,
  to_left_of: (rect, anchor) => PLACED.to_right_of(anchor, rect),
};

/** @param {Element} words */
function labelsAnother(words) {
  const field = words.closest("label")?.control;
  return field ? isShown(replacementFor(field) ?? field) : words.closest("[aria-hidden=true] legend") !== null;
}

// Fields whose label is only some text that stands near them.
/** @type {(fields: PageElement[], side: "before" | "after", wanted: Wanted, roots: Root[]) => Candidate[]} */
function findByNearbyText(fields, side, wanted, roots) {
  /** @type {Record<string, number>} */
  const weights = side === "before" ? { to_right_of: 1, below: 1.5 } : { to_left_of: 1, to_right_of: 1.5 };
  const unlabelled = fields.filter((field) => !field.labels?.length && isShown(field));
  return findTexts(wanted, roots).flatMap(({ element: label, rank }) => {
    if (editorAround(label) || (rules.names_as_seen && labelsAnother(label))) return [];
    const anchor = rectOf(label);
    const near = unlabelled.flatMap((element) =>
      Object.entries(weights)
        .filter(([place]) => PLACED[place](rectOf(element), anchor) && gap(rectOf(element), anchor) <= LABEL_DISTANCE)
        .map(([, weight]) => ({ element, rank: rules.names_as_seen && hasLabel(element) ? Math.max(rank, FIRST_WORDS) : rank, distance: gap(rectOf(element), anchor) * weight })),
    );
    return near.sort((a, b) => a.distance - b.distance).slice(0, 1);
  });
}

// Naming a control is slow, and a page can have thousands of plain links.
/** @param {Element} element */
const isPlainLink = (element) =>
  element.matches("a:not([aria-label], [aria-labelledby], [title], :has(img, svg, slot, [aria-label]))") && (!rules.names_as_seen || /\p{L}/u.test(element.textContent));

/** @type {(name: string, wanted: Wanted | null, roots: Root[]) => Candidate[]} */
function findKind(name, wanted, roots) {
  if (name === "text") return findTexts(wanted, roots);
  const kind = KINDS[name];
  const all = asTheyAreSeen(queryAll(rules.names_as_seen && /^(combo|control)$/.test(name) ? `${kind.selector}, ${MENU_BUTTONS}` : kind.selector, roots)).filter((element) => kind.test?.(element) ?? true);
  const named = withRanks(wanted ? all.filter((element) => !isPlainLink(element) || mentions(element, wanted)) : all, wanted);
  const shown = named.filter(({ element }) => kind.evenHidden || isShown(faceOf(element)));
  if (!wanted || !kind.labelSide || shown.some(({ rank }) => rank <= SAME_WORDS)) return shown;
  return [...shown, ...findByNearbyText(all, kind.labelSide, wanted, roots)];
}

/** @type {(selector: string, roots: Root[]) => Candidate[]} */
function findSelector(selector, roots) {
  /** @type {(Node | null)[]} */
  let nodes;
  if (/^\(*\.?\//.test(selector)) {
    const found = document.evaluate(selector, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
  } else {
    nodes = queryAll(selector.startsWith("@") ? `[name="${CSS.escape(selector.slice(1))}"]` : selector, roots);
  }
  /** @param {PageElement} element */
  const usable = (element) => element.type === "file" || isShown(faceOf(element));
  return nodes.filter((node) => node instanceof Element).filter(usable).map((element) => ({ element, rank: EXACT }));
}

/** @type {(kind: string, wanted: Wanted | null, roots: Root[]) => Candidate[]} */
function findWhole(kind, wanted, roots) {
  if (!wanted) return findKind(kind, wanted, roots);
  const found = findKind(kind, wanted, roots);
  // A badge may stand before the words, where the ordinary search does not look past it.
  const counted = /control|link|button/.test(kind) && !found.length ? findKind(kind, asWanted(`\ufdd1 ${wanted.text}`), roots) : [];
  return [...found, ...counted].flatMap(({ element, rank }) => {
    const whole = wholeRank(element, rank, wanted, kind === "text");
    return whole === null ? [] : [{ element, rank: whole }];
  });
}

/** @type {(words: string, roots: Root[]) => Element[]} */
function findRowLabels(words, roots) {
  const wanted = asWanted(words);
  /** @param {string | null} name */
  const says = (name) => (bestRank([squash(name)], wanted) ?? Infinity) <= SAME_WORDS;
  const named = queryAll("[aria-label]:not(a, button, input)", roots).filter((element) => says(element.getAttribute("aria-label")));
  const filled = queryAll("tr input, li input", roots).filter((field) => takesText(field) && says(valueOf(field)));
  return [...findWhole("text", wanted, roots).map(({ element }) => element), ...[...named, ...filled].filter(isShown)];
}

// Infinity if it is not placed as asked.
/** @type {(rect: DOMRect, anchors: Query["anchors"]) => number} */
function gapToAnchors(rect, anchors) {
  let total = 0;
  for (const [place, boxes] of Object.entries(anchors)) {
    const fitting = boxes.map((box) => new DOMRect(...box)).filter((anchor) => PLACED[place](rect, anchor));
    total += Math.min(...fitting.map((anchor) => gap(rect, anchor)));
  }
  return total;
}

/** @type {(a: Match, b: Match) => number} */
const byOrder = (a, b) => a.order.map((value, index) => value - b.order[index]).find(Boolean) ?? 0;
const HIT_TESTED = 12;
const [IN_REACH, OUT_OF_VIEW, COVERED] = [0, 1, 2];

/** @type {(query: Query) => Found[]} */
export function find({ kinds, text, anchors, within, column, exactly, near, limit, ranked }) {
  const roots = allRoots();
  const words = asWanted(text);
  const wanted = words.folded ? words : null;
  /** @type {Map<Element, Match>} */
  const found = new Map();
  kinds.forEach((kind, kindOrder) => {
    const candidates = kind === "selector" ? findSelector(text ?? "", roots) : (exactly ? findWhole : findKind)(kind, wanted, roots);
    for (const { element, rank } of candidates) {
      const control = kinds.includes("control") && (closest(element, roleOf) ?? element.closest("label")?.control);
      const sameControl = control && found.get(control);
      if (found.has(element) || (sameControl && sameControl.rank <= rank)) continue;
      const rect = rectOf(faceOf(element));
      const anchorGap = gapToAnchors(rect, anchors);
      if (anchorGap === Infinity) continue;
      // An option competes with the page's buttons only once its list has been clicked.
      const closedOption = element.localName === "option" && faceOf(element) !== focusedElement();
      const inert = kinds.includes("control") && !control && styleOf(element).cursor !== "pointer";
      const isSetAside = closest(control || element, (e) => e.matches("[aria-hidden=true], [inert]")) !== null;
      const isOnlyNearby = rules.names_as_seen && !exactly && kinds.includes("control") && wanted !== null && takesText(element) && bestRank(statedNamesOf(element), wanted) === null;
      const usefulness = (inert ? 3 : closedOption ? 2 : Number(isDisabled(element) || isOnlyNearby)) + (isSetAside ? 0.5 : 0);
      const nearness = near ? gap(rect, new DOMRect(...near)) : 0;
      const isOnlyMentioned = rules.names_as_seen && !exactly && inert && isMention(element);
      const order = [Math.max(rank, isOnlyMentioned ? FIRST_WORDS : SAME_WORDS), usefulness, OUT_OF_VIEW, Math.round(anchorGap), rank, kindOrder, nearness];
      found.set(element, { element, rank, rect, order });
    }
  });
  const rowLabels = within === null ? null : findRowLabels(within, roots).filter((label) => !column || fold(columnOf(label)) === fold(column));
  const inRow = rowLabels && keepWithin([...found.keys()], rowLabels);
  const matches = [...found.values()].filter(({ element }) => inRow?.has(element) ?? true);
  if (ranked) {
    const inView = matches.sort(byOrder).filter(({ rect }) => overlaps(rect, viewport()));
    let isOneInReach = false;
    for (const [index, match] of inView.entries()) {
      if (index >= HIT_TESTED && (isOneInReach || !rules.names_as_seen)) break;
      const { points, cover } = reachOf(faceOf(match.element));
      isOneInReach ||= points.length > 0;
      // Next to an anchor, the nearest one is meant, whether or not it is in view.
      if (points.length) match.order[2] = Object.keys(anchors).length ? OUT_OF_VIEW : IN_REACH;
      else if (cover) match.order[2] = COVERED;
    }
    matches.sort(byOrder);
  }
  return matches.slice(0, limit).map(({ element, rect, order }) => ({
    ...descriptionOf(element),
    box: asBox(rect),
    order,
    purpose: exactly ? purposeOf(element) : "",
    inDialog: exactly && closest(element, (e) => e.matches(":modal, [aria-modal=true], .modal")) !== null,
  }));
}

// The labels that a missed one may have been meant for.
/** @type {(kinds: string[]) => Label[]} */
export function labels(kinds) {
  const roots = allRoots();
  const selector = kinds.map((kind) => KINDS[kind]?.selector ?? "h1, h2, h3, h4, th, dt, label, a, button").join(",");
  /** @param {Element} element */
  const fits = (element) => kinds.some((kind) => KINDS[kind]?.test?.(element) ?? true);
  const elements = asTheyAreSeen(queryAll(selector, roots)).filter(fits);
  return elements.map((element) => [nameOf(element), isShown(faceOf(element))]);
}
