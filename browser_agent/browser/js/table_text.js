// The words of one cell as a person reads them, fast enough for a million cells.

import { isChecked, isToggle, PICTURES } from "./controls.js";
import { addressOf, childrenOf, closest, isElement, isText, styleOf } from "./dom.js";
import { iconOf, isIconFont } from "./icons.js";
import { CAPTIONED, isOutOfSight, isOwnMenu, tooltipsOf } from "./seen_text.js";
import { asWritten, flowsInline, squash, WITHOUT_TEXT } from "./text.js";
import { hasBox, isTuckedAway } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */

/**
 * What the styles say. It is asked once for all elements with the same markup in the same place, as asking is slow.
 * @typedef {object} Look
 * @property {boolean} wantsLinks Handed down from the caller, as working out addresses is slow too.
 * @property {string[]} footnotes The marks that were left out. All looks share it.
 * @property {true} [isList] The one above all rows.
 * @property {boolean} isWhole A row, or all that is in one.
 * @property {boolean} mayBeTucked
 * @property {boolean} showsOwnText
 * @property {boolean} keepsLines
 * @property {boolean} hasGenerated
 * @property {boolean} linesUp Its children stand side by side, though each is a block.
 * @property {string} gap What parts it from its neighbours.
 * @property {Map<string, Look>[]} inner By place among the children, and then by markup.
 */
/** @typedef {{ text: string, link: string, marks: string[], icons: Element[], toggles: PageElement[] }} Words */

const SMALLEST_FONT = 4;
const WITH_VISIBILITY = { visibilityProperty: true };
const FIELDS = new Set(["input", "select", "textarea"]);
const MORE_THAN_TEXT = new Set([...FIELDS, "a", "svg", "progress", "meter"]);
const SORT_MARKS = /sort[-_]?(priority|order|index|indicator|icon|options)|badge-badge/i;
const FOOTNOTE_LINKS = "[role=doc-noteref], sup:has(> a[href*='#']), a[href*='#']:has(> sup)";
const LONGEST_MARK = 8;
// Private-use characters are the pictures of an icon font, and the others have no width.
const UNREADABLE = /[\u200b\u00ad\u2060\ue000-\uf8ff]/g;
const NEEDS_TIDYING = /^\s|\s$|\s\s|[^\S ]|[\u200b\u00ad\u2060\ud800-\uf8ff]/;
const CELLS_NEED_TIDYING = /^ | $| [ \t]|\t |[^\S \t]|[\u200b\u00ad\u2060\ud800-\uf8ff]/;

/** @type {(wantsLinks: boolean, footnotes: string[]) => Look} */
export const newLook = (wantsLinks, footnotes) => ({ wantsLinks, footnotes, isList: true, isWhole: false, mayBeTucked: false, showsOwnText: true, keepsLines: false, hasGenerated: false, linesUp: false, gap: "", inner: [] });

/** @type {(element: Element, part: string) => string} */
function generated(element, part) {
  const style = getComputedStyle(element, part);
  const words = style.content.match(/^"([^"\\]*)"$/)?.[1];
  const isLabel = words && [...element.attributes].some(({ name, value }) => /^data-(label|title|th)$/.test(name) && words.startsWith(value));
  const isDrawn = words && style.display !== "none" && style.visibility === "visible" && style.opacity !== "0" && style.position !== "absolute";
  return isDrawn && !isLabel && /[\p{L}\p{N}\p{Sc}%✓✔✗✘]/u.test(words) && !isIconFont(style) ? words : "";
}

/** @type {(element: Element, outer: Look, place?: number) => Look} */
export function lookOf(element, outer, place = 0) {
  const markup = element.hasAttributes() ? `${element.localName} ${element.getAttribute("class")} ${element.getAttribute("style")}` : element.localName;
  const known = (outer.inner[place] ??= new Map());
  // Numbers other than 0, as in "row-17" or a bar's width, hide nothing.
  const key = known.has(markup) ? markup : markup.replace(/(?<!^h)[1-9][\d.]*/g, "1");
  let look = known.get(key);
  if (!look) {
    const style = styleOf(element);
    const isBlock = !/^(inline|table-cell)/.test(style.display) && style.float === "none" && !outer.linesUp;
    const isWhole = outer.isList || (outer.isWhole && element.parentElement?.childElementCount === 1);
    // A row waits so to be scrolled to, but a part of one to be hovered over.
    const fadesIn = isWhole && style.opacity === "0" && (style.transitionDuration !== "0s" || style.transform !== "none" || style.animationName !== "none");
    const hasTricks = style.overflow !== "visible" || /absolute|fixed/.test(style.position) || style.opacity === "0" || style.transform !== "none" || style.clipPath !== "none";
    look = {
      wantsLinks: outer.wantsLinks,
      footnotes: outer.footnotes,
      isWhole,
      mayBeTucked: hasTricks && !fadesIn,
      showsOwnText: parseFloat(style.fontSize) >= SMALLEST_FONT && !isIconFont(style) && !(parseFloat(style.textIndent) < -500),
      keepsLines: style.whiteSpaceCollapse !== "collapse",
      hasGenerated: ["::before", "::after"].some((part) => generated(element, part)),
      linesUp: style.display.endsWith("flex") && style.flexDirection.startsWith("row"),
      gap: flowsInline(element, style) ? "" : isBlock || element.localName === "br" ? "\n" : " ",
      inner: [],
    };
    known.set(key, look);
  }
  return look;
}

/** @param {Element} element */
export const takesRoom = (element) => element.checkVisibility() || (!hasBox(element) && Boolean(closest(element, hasBox)?.checkVisibility()));

/** @type {(element: Element, look: Look) => boolean} */
export function isSeen(element, look) {
  if (!element.checkVisibility(WITH_VISIBILITY)) return takesRoom(element) && styleOf(element).visibility === "visible";
  if (!look.mayBeTucked) return true;
  const style = styleOf(element);
  return !(style.opacity === "0" || isTuckedAway(element, style) || isOutOfSight(element, style) || isOwnMenu(element));
}

// From the main scripts, whose copy of controls.js knows which fields hold a secret or a password that is being shown.
/** @type {(field: PageElement) => string} */
function heldBy(field) {
  const { attribute, idOf } = Reflect.get(globalThis, "agent");
  if (/^(password|image)$/.test(field.type ?? "")) return "";
  const value = attribute(idOf(field), "value") ?? "";
  return /^•+$/.test(value) ? "" : value;
}

// Its text can then be had without an object for each node.
/** @param {Element} element */
export const holdsOnlyText = (element) => !element.firstElementChild && !element.shadowRoot && element.localName !== "slot" && element.localName !== "sup";

/** @type {(element: PageElement, look: Look, words: Words, isHeader: boolean) => void} */
function gather(element, look, words, isHeader) {
  const before = words.text.length;
  if (look.hasGenerated) words.text += generated(element, "::before");
  const showsOwn = look.showsOwnText && (element.localName !== "details" || element.hasAttribute("open"));
  /** @param {string} text */
  const spaced = (text) => (look.keepsLines ? text : text.replace(/\s+/g, " "));
  let place = 0;
  if (holdsOnlyText(element)) words.text += showsOwn ? spaced(element.textContent ?? "") : "";
  else {
    for (const child of childrenOf(element)) {
      if (isText(child)) words.text += showsOwn ? asWritten(child, spaced(child.data)) : "";
      else if (isElement(child)) gatherChild(child, lookOf(child, look, Math.min(place++, 3)), words, isHeader);
    }
  }
  if (look.hasGenerated) words.text += generated(element, "::after");
  if (words.text.length === before) words.icons.push(element);
}

// It would make 369 into "369[2]", and be the cell's link. A raised figure that leads nowhere may be a power.
/** @param {Element} element */
function isFootnoteMark(element) {
  const text = squash(element.textContent);
  if (element.localName === "sup" && /^\[[^\]]{1,30}\]$/.test(text)) return true;
  return text.length < LONGEST_MARK && element.matches(FOOTNOTE_LINKS) && (element.localName === "sup" || element.role === "doc-noteref" || text === squash(element.firstElementChild?.textContent));
}

/** @param {PageElement} anchor */
export const linkOf = (anchor) => (/^#?$|^javascript:/i.test(anchor.getAttribute("href") ?? "") ? "" : addressOf(anchor));

/** @type {(child: PageElement, look: Look, words: Words, isHeader: boolean) => void} */
function gatherChild(child, look, words, isHeader) {
  const tag = child.localName;
  if ((tag === "input" || child.hasAttribute("aria-checked")) && isToggle(child)) {
    // Libraries hide the field itself, and draw a box beside it.
    if (child.checkVisibility() || child.parentElement?.matches("label")) words.toggles.push(child);
    if (tag === "input") return;
  }
  if ((WITHOUT_TEXT.has(tag) && !FIELDS.has(tag)) || !isSeen(child, look)) return;
  if (isHeader && (FIELDS.has(tag) || SORT_MARKS.test(child.getAttribute("class") ?? ""))) return;
  if ((tag === "sup" || tag === "a") && /\S/.test(words.text) && isFootnoteMark(child)) return void words.marks.push(squash(child.textContent));
  if (tag === "a" && look.wantsLinks && !words.link) words.link = linkOf(child);
  words.text += look.gap;
  if (FIELDS.has(tag)) words.text += ` ${heldBy(child)} `;
  else if (tag === "svg" && !child.querySelector("text")) words.icons.push(child);
  else if (tag === "progress" || tag === "meter") words.text += child.value;
  else gather(child, look, words, isHeader);
  words.text += look.gap;
}

/** @param {string} text */
export function tidy(text) {
  if (!NEEDS_TIDYING.test(text)) return text;
  return text.toWellFormed().replace(UNREADABLE, "").split("\n").map(squash).filter(Boolean).join("\n");
}

/** @param {string} text */
export const tidyLine = (text) => (NEEDS_TIDYING.test(text) ? squash(text.toWellFormed().replace(UNREADABLE, "")) : text);

/** @param {string} line Cells with tabs between them. */
export const tidyCells = (line) => (CELLS_NEED_TIDYING.test(line) ? line.split("\t").map(tidy).join("\t") : line);

// What a tick, a flag or a button with no words stands for.
/** @type {(icon: Element, cell: Element, isHeader: boolean) => string} */
function meaningOf(icon, cell, isHeader) {
  const isInCell = (/** @type {Element | null} */ element) => element !== null && cell.contains(element);
  const captioned = icon.closest(`${CAPTIONED}, svg:has(> title)`);
  const caption = captioned && isInCell(captioned) && (tooltipsOf(captioned)[0] ?? squash(captioned.getAttribute("aria-label")));
  const isControl = isInCell(icon.closest("a, button, [role=button]"));
  if (isHeader && isControl) return "";
  const showsState = !isHeader && !isControl && icon.matches(`${PICTURES}, i, [class*=icon]`) && icon.localName !== "img";
  return squash(icon.getAttribute("alt")) || caption || (showsState ? iconOf(icon) : "");
}

/**
 * @typedef {object} Content
 * @property {string} text
 * @property {string} [link]
 * @property {"selects" | "ticks"} [box] Set if it holds only a checkbox.
 */
/** @type {(cell: Element, look: Look, isHeader?: boolean) => Content} */
export function contentOf(cell, look, isHeader = false) {
  return isSeen(cell, look) ? contentOfSeen(cell, look, isHeader) : { text: "" };
}

/** @type {(cell: Element, look: Look, isHeader: boolean) => Content} */
export function contentOfSeen(cell, look, isHeader) {
  /** @type {Words} */
  const words = { text: "", link: "", marks: [], icons: [], toggles: [] };
  if (MORE_THAN_TEXT.has(cell.localName)) gatherChild(cell, look, words, isHeader);
  else gather(cell, look, words, isHeader);
  const { link, icons, toggles } = words;
  const text = tidy(words.text);
  look.footnotes.push(...words.marks);
  if (toggles.length === 1 && !text) {
    const [toggle] = toggles;
    const selects = /select/i.test(`${toggle.ariaLabel} ${toggle.className} ${toggle.getAttribute("name")} ${cell.className}`);
    return { text: isHeader ? "" : isChecked(toggle) ? "checked" : "unchecked", box: selects ? "selects" : "ticks" };
  }
  if (toggles.length && !isHeader) return { text: tickedAmong(toggles, text), link };
  if (text || (cell.localName === "td" && !cell.firstElementChild)) return { text, link };
  return { text: [...new Set(icons.map((icon) => meaningOf(icon, cell, isHeader)))].filter(Boolean).join(", "), link };
}

// Of several choices, those that are made. A lone box beside words mostly selects its row, so only a tick is told.
/** @type {(toggles: PageElement[], text: string) => string} */
function tickedAmong(toggles, text) {
  const labels = toggles.map((toggle) => squash(toggle.labels?.[0]?.innerText ?? toggle.ariaLabel));
  if (toggles.length > 1 && labels.every(Boolean)) return labels.filter((_, index) => isChecked(toggles[index])).join(", ");
  if (toggles.length > 1) return `${toggles.map((toggle) => (isChecked(toggle) ? "[x]" : "[ ]")).join(" ")} ${text}`.trim();
  return isChecked(toggles[0]) ? `[x] ${text}` : text;
}
