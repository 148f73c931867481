// The separate things that a card says, each with where it stands and what the page calls it. Python makes columns of them.

import { childrenOf, isText } from "./dom.js";
import { classesOf, termsIn } from "./table_items.js";
import { elementsIn } from "./table_rows.js";
import { contentOf, isSeen, lookOf, tidy } from "./table_text.js";
import { squash, WITHOUT_TEXT } from "./text.js";
/** @import { Content, Look } from "./table_text.js" */

/**
 * @typedef {[tag: string, classes: string[], order: number]} Step
 * @typedef {Content & { path: Step[], label?: string }} Field
 */

const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]";
const NAMING_ATTRIBUTES = ["data-label", "data-title", "data-th", "data-field", "itemprop"];
const LABEL = /^([^:\d][^:]{0,30}?)\s*[:：]$/;
const LABEL_AND_VALUE = /^(\p{L}[\p{L} .]{0,24}):\s+(.+)$/su;
const WORDS = /[\p{L}\p{N}]/u;

/** @param {Element} element */
const ownText = (element) => [...childrenOf(element)].filter(isText).map((node) => node.data).join(" ");

/** @param {Element} element */
const declaredName = (element) => (element.hasAttribute("itemscope") ? null : NAMING_ATTRIBUTES.map((name) => element.getAttribute(name)).find(Boolean));

// The label that an element is for what follows it, or "".
/** @type {(element: Element, look: Look) => string} */
function labelIn(element, look) {
  const text = (element.textContent ?? "").length < 200 && !element.matches("a, :has(a)") ? contentOf(element, look).text : "";
  const isMarked = element.matches("dt, th") || (element.parentElement?.childElementCount === 2 && classesOf(element).some((name) => /(^|[-_])(label|key|term)$/.test(name)) && !element.nextElementSibling?.matches("[class*=label]"));
  return text.match(LABEL)?.[1] ?? (isMarked ? text : "");
}

/** @type {(element: Element, look: Look, path: Step[], fields: Field[]) => void} */
function collect(element, look, path, fields) {
  /** @type {(content: Content, label?: string | null, at?: Step[]) => void} */
  const add = (content, label, at = path) => void ((WORDS.test(content.text) || /[\p{So}]/u.test(content.text) || content.link) && fields.push({ ...content, path: at, label: label ?? undefined }));
  const children = elementsIn(element).map((child) => ({ child, inner: lookOf(child, look) })).filter(({ child, inner }) => isSeen(child, inner) && (child.matches("select, textarea") || !WITHOUT_TEXT.has(child.localName)));
  const own = look.showsOwnText ? tidy(squash(ownText(element))) : "";
  const hasOwnWords = WORDS.test(own);
  const name = path.length ? declaredName(element) : null;
  const hasBlocks = children.some(({ child, inner }) => inner.gap === "\n" && child.localName !== "br" && WORDS.test(child.textContent ?? ""));
  const hasNamedParts = children.some(({ child }) => child.matches("[itemprop], :has([itemprop])"));
  const isSentence = hasOwnWords && !hasBlocks && !hasNamedParts && (path.length > 0 || !children.some(({ child }) => child.className && WORDS.test(child.textContent ?? "")));
  const isOnlyIcons = path.length > 0 && !element.shadowRoot && !WORDS.test(element.textContent ?? "") && !element.querySelector("img, input, select, textarea, slot, :not(:defined), a + a");
  const isLeaf = name || isSentence || isOnlyIcons || !children.length || (element.matches(HEADINGS) && element.childElementCount < 2) || element.matches("svg, select, button, time, relative-time");
  if (isLeaf) {
    const content = contentOf(element, look);
    const [, label, value] = (!name && !element.matches(`${HEADINGS}, a`) && content.text.match(LABEL_AND_VALUE)) || [];
    // Whether such words are a label shows only by their being in other cards too.
    const maybe = label ? { as_labelled: [label, value] } : {};
    return add({ ...content, ...maybe }, name);
  }
  const address = element.matches("a[href]") ? contentOf(element, look).link : "";
  const first = fields.length;
  if (hasOwnWords) add({ text: own }, null, [...path, ["#text", [], 0]]);
  let label = "";
  children.forEach(({ child, inner }, order) => {
    const given = order + 1 < children.length ? labelIn(child, inner) : "";
    if (given) label = given;
    else if (label) add(contentOf(child, inner), label);
    else collect(child, inner, [...path, [child.matches(HEADINGS) ? "h" : child.localName, classesOf(child), order]], fields);
    if (!given && !children[order + 1]?.child.matches("dd")) label = "";
  });
  // A link around several things goes with the heading among them.
  const inside = fields.slice(first);
  const linked = inside.find((field) => field.path.some(([tag]) => tag === "h")) ?? inside.find((field) => field.path.at(-1)?.[0] !== "img") ?? inside.at(0);
  if (address && linked) linked.link ||= address;
  return undefined;
}

// Null for an item that is hidden.
/** @type {(item: Element, looks: Look) => Field[] | null} */
export function fieldsOf(item, looks) {
  const look = lookOf(item, looks);
  if (!isSeen(item, look)) return null;
  /** @type {Field[]} */
  const fields = [];
  collect(item, look, [], fields);
  return fields;
}

/** @type {(list: Element, looks: Look) => Field[][]} */
export const fieldsOfTerms = (list, looks) =>
  termsIn(list).map((parts) => parts.map((part) => ({ ...contentOf(part, lookOf(part, looks)), path: [], label: part.localName === "dt" ? "term" : "description" })));
