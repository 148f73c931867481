// The separate things that a card says, each with where it stands and what the page calls it. Python makes columns of them.

import { childrenOf, isElement, isText } from "./dom.js";
import { classesOf, termsIn } from "./table_items.js";
import { contentOf, isSeen, lookOf, tidyLine } from "./table_text.js";
import { WITHOUT_TEXT } from "./text.js";
/** @import { Content, Look } from "./table_text.js" */

/**
 * @typedef {[tag: string, classes: string[], order: number]} Step
 * @typedef {Content & { path: Step[], label?: string, as_labelled?: string[] }} Field
 * `as_labelled` is a label and a value, if its words may be that. Only the other cards can show whether they are.
 * @typedef {{ element: Element, look: Look }} Part
 */

const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]";
const TIMES = "time, [datetime], [date]";
const NEVER_SPLIT = `svg, select, textarea, button, ${TIMES}`;
const NAMING_ATTRIBUTES = ["data-label", "data-title", "data-th", "data-field", "itemprop"];
const LABEL = /^([^:\d][^:]{0,30}?)\s*[:：]$/;
const LABEL_AND_VALUE = /^(\p{L}[\p{L} .]{0,24}):\s+(.+)$/su;
const FEW_WORDS = /^\P{L}*(\p{L}+( \p{L}+){0,2})$/u;
const COUNT = /^\d[\d,.]*\s?[kKmM]?$/;
const WORDS = /[\p{L}\p{N}]/u;

/** @type {(part: Part | string) => boolean} */
const hasWords = (part) => WORDS.test(typeof part === "string" ? part : (part.element.textContent ?? ""));

/** @param {Element} element */
const declaredName = (element) => (element.hasAttribute("itemscope") ? undefined : NAMING_ATTRIBUTES.map((name) => element.getAttribute(name)).find(Boolean));

// Its children that are seen, and the words between them.
/** @type {(outer: Part) => (Part | string)[]} */
function partsOf({ element, look }) {
  /** @type {(Part | string)[]} */
  const parts = [];
  for (const node of childrenOf(element)) {
    const last = parts.at(-1);
    if (isText(node) && look.showsOwnText) parts.push(typeof last === "string" ? parts.pop() + node.data : node.data);
    if (!isElement(node) || (WITHOUT_TEXT.has(node.localName) && !node.matches(NEVER_SPLIT))) continue;
    const inner = lookOf(node, look);
    if (isSeen(node, inner)) parts.push({ element: node, look: inner });
  }
  return parts.map((part) => (typeof part === "string" ? tidyLine(part) : part)).filter((part) => typeof part !== "string" || hasWords(part));
}

// Whether it says one thing, as a sentence with a link in it does.
/** @type {(outer: Part, parts: (Part | string)[], isCard: boolean) => boolean} */
function isOneField({ element, look }, parts, isCard) {
  const children = parts.filter((part) => typeof part !== "string");
  if (!children.length || element.matches(NEVER_SPLIT) || (element.matches(HEADINGS) && children.length < 2)) return true;
  if (element.shadowRoot || element.querySelector("[itemprop], slot")) return false;
  if (!hasWords({ element, look })) return !isCard && !element.querySelector("img, input, select, textarea, :not(:defined), a + a");
  const worded = children.filter(hasWords);
  if (element.matches("a") && !isCard && !look.linesUp && children.every((child) => !child.look.gap && hasWords(child))) return true;
  const hasSeparateParts = worded.some((child) => look.linesUp || child.look.gap === "\n" || (isCard && child.element.className));
  return children.length < parts.length && !hasSeparateParts;
}

// The label that it is for what follows it, or "".
/** @type {(part: Part) => string} */
function labelIn({ element, look }) {
  const written = element.textContent ?? "";
  const isCalledOne = element.parentElement?.childElementCount === 2 && /(^|[-_ ])(label|key|term)($| )/.test(element.className) && !element.nextElementSibling?.matches("[class*=label]");
  const isMarked = element.matches("dt, th") || (isCalledOne && !element.matches(".label, .badge"));
  const text = written.length < 200 && (isMarked || /[:：]/.test(written)) && !element.matches("a, :has(a)") ? contentOf(element, look).text : "";
  return text.match(LABEL)?.[1] ?? (isMarked ? text : "");
}

/** @type {(outer: Part, path: Step[]) => Field} */
function asField({ element, look }, path) {
  const content = contentOf(element, look);
  const label = path.length ? declaredName(element) : undefined;
  const halves = label || element.matches(`${HEADINGS}, a`) ? null : content.text.match(LABEL_AND_VALUE);
  const isIcon = path.length > 0 && element.localName !== "img" && !hasWords({ element, look }) && element.matches("svg, i, :has(svg, i)");
  return { ...content, path: isIcon ? [...path, ["svg", [], 0]] : path, label: label ?? undefined, as_labelled: halves?.slice(1) };
}

// A number after an icon, as in a count of stars, is named by the icon.
/** @type {(outer: Part, path: Step[]) => Field | null} */
function asCount(outer, path) {
  const icon = outer.element.firstElementChild;
  if (!icon || !COUNT.test(tidyLine(outer.element.textContent ?? "")) || /\S/.test(icon.textContent ?? "")) return null;
  const field = asField(outer, path);
  const name = contentOf(icon, lookOf(icon, outer.look)).text;
  return name && !icon.matches("img") && COUNT.test(field.text) ? { ...field, as_labelled: [name, field.text] } : null;
}

/** @type {(outer: Part, path: Step[]) => Field[]} */
function fieldsIn(outer, path) {
  const parts = partsOf(outer);
  const count = asCount(outer, path);
  if (count || (path.length && declaredName(outer.element)) || isOneField(outer, parts, !path.length)) return [count ?? asField(outer, path)];
  /** @type {Field[]} */
  const fields = [];
  let label = "";
  let order = 0;
  parts.forEach((part, index) => {
    const [previous, next] = [parts[index - 1], parts[index + 1]];
    if (typeof part === "string") {
      const halves = label ? undefined : part.match(LABEL_AND_VALUE)?.slice(1);
      if (!leadsInto(part, next) && !LABEL.test(part)) fields.push({ text: part, path: [...path, ["#text", [], index]], label: label || undefined, as_labelled: halves });
      label = "";
      return;
    }
    /** @type {Step[]} */
    const inner = [...path, [part.element.matches(HEADINGS) ? "h" : part.element.localName, classesOf(part.element), order++]];
    const given = next ? labelIn(part) : "";
    if (typeof previous === "string") label = previous.match(LABEL)?.[1] ?? "";
    if (given) label = "";
    if (label) fields.push({ ...asField(part, inner), label });
    else if (declaredName(part.element)) fields.push(asField(part, inner));
    else if (typeof previous === "string" && leadsInto(previous, part)) {
      const field = asField(part, inner);
      fields.push({ ...field, text: `${previous} ${field.text}`, as_labelled: [previous.match(FEW_WORDS)?.[1] ?? "", field.text] });
    } else if (!given) for (const field of fieldsIn(part, inner)) fields.push(field);
    label = given || (typeof next === "object" && next.element.localName === part.element.localName && next.element.className === part.element.className && next.element.matches("dd, a, span") ? label : "");
  });
  // A link around several things goes with the heading among them.
  const linked = fields.find((field) => field.path.some(([tag]) => tag === "h")) ?? fields.find((field) => field.text && field.path.at(-1)?.[0] !== "img") ?? fields.at(0);
  if (linked && outer.look.wantsLinks && outer.element.matches("a[href]")) linked.link ||= contentOf(outer.element, outer.look).link;
  return fields;
}

// As "by" does into a name.
/** @type {(words: string, next: Part | string | undefined) => boolean} */
const leadsInto = (words, next) => typeof next === "object" && FEW_WORDS.test(words) && hasWords(next) && next.element.matches(`a, [itemprop], ${TIMES}`);

// Null for an item that is hidden.
/** @type {(item: Element, looks: Look) => Field[] | null} */
export function fieldsOf(item, looks) {
  const look = lookOf(item, looks);
  return isSeen(item, look) ? fieldsIn({ element: item, look }, []).filter(({ text, link }) => /[\p{L}\p{N}\p{So}]/u.test(text) || link) : null;
}

/** @type {(list: Element, looks: Look) => Field[][]} */
export const fieldsOfTerms = (list, looks) =>
  termsIn(list).map((parts) => parts.map((part) => ({ ...contentOf(part, lookOf(part, looks)), path: [], label: part.localName === "dt" ? "term" : "description" })));
