// What a control is, and what state it is in.

import { closest, elementsWithin, isTag, isText, styleOf } from "./dom.js";
import { editableText } from "./editable_text.js";
import { drawnLines, isEditor, ownerOf } from "./editors.js";
import { MENU_BUTTONS, shellOf } from "./replaced.js";
import { rules } from "./rules.js";
import { isOwnMenu, seenTextOf } from "./seen_text.js";
import { squash } from "./text.js";
import { isShown } from "./visibility.js";
/** @import { PageElement } from "./dom.js" */

// The widget roles of https://www.w3.org/TR/wai-aria-1.2/#widget_roles that a person acts on.
const ARIA_ROLES = (
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option combobox " +
  "textbox searchbox slider spinbutton treeitem"
).split(" ");
export const CONTROLS = [
  "a[href], area[href], button, input, select, textarea, summary, [onclick], [contenteditable], [draggable=true]",
  ...ARIA_ROLES.map((role) => `[role=${role}]`),
].join(",");
export const PICTURES = "img, canvas, svg, video, [role=img]";

/** @type {Partial<Record<string, string>>} */
const INPUT_ROLES = {
  ...Object.fromEntries(["button", "submit", "reset", "image"].map((type) => [type, "button"])),
  checkbox: "checkbox",
  radio: "radio",
  file: "file",
  range: "slider",
};
/** @type {Partial<Record<string, string>>} */
const TAG_ROLES = { button: "button", summary: "button", select: "select", textarea: "textbox", option: "option" };

export const PASSWORD_MASK = "••••";

// A password stays masked after a "show password" button has changed the field's type.
/** @type {WeakMap<Element, string>} */
export const maskedFields = new WeakMap();

/** @param {PageElement} element */
const showsValueOfDropdown = (element) =>
  element.getAttribute("role") === "textbox" && !isEditable(element) && element.closest("[role=combobox]") !== null;

// "" for what is not a control.
/** @type {(element: PageElement) => string} */
export function roleOf(element) {
  const declared = element.getAttribute("role") ?? "";
  if (isEditor(element)) return "textbox";
  if (declared === "menu" && rules.names_as_seen && element.matches(MENU_BUTTONS)) return "combobox";
  if (rules.names_as_seen && (ownerOf(element) !== element || showsValueOfDropdown(element))) return "";
  if (element.localName !== "select" && ARIA_ROLES.includes(declared)) return declared;
  if (isTag(element, "input")) return INPUT_ROLES[element.type] ?? "textbox";
  if (/^(a|area)$/.test(element.localName) && element.hasAttribute("href")) return "link";
  if (element.isContentEditable && !element.parentElement?.isContentEditable) return "textbox";
  if (element.matches("[onclick]:not(body, button, select, textarea, summary)")) return "clickable";
  return TAG_ROLES[element.localName] ?? (element.matches("[draggable=true]") ? "draggable" : "");
}

/** @param {Element} element */
export const isToggle = (element) => /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/.test(roleOf(element));

/** @param {Element} element */
export const isSelect = (element) => isTag(element, "select");

/** @param {Element} element */
export const isDisabled = (element) => closest(element, (e) => e.matches(":disabled:not(fieldset), [aria-disabled=true]")) !== null;

/** @param {PageElement} element */
export const isChecked = (element) => element.checked ?? element.getAttribute("aria-checked") === "true";

/** @param {PageElement} element */
function isEditable(element) {
  if (isTag(element, "input")) return !INPUT_ROLES[element.type] || element.type === "range";
  return element.localName === "textarea" || Boolean(element.isContentEditable);
}

// A box that is a field by its role alone. It turns into one when clicked, or listens for keys itself.
/** @param {PageElement} element */
export const isDrawnField = (element) =>
  rules.names_as_seen && element.matches("[role=textbox], [role=searchbox]") && !isEditable(element) && roleOf(element) !== "" && !isEditor(element);

/** @param {PageElement} element */
export const takesText = (element) => isEditable(element) || isEditor(element) || (isDrawnField(element) && !element.querySelector("input, textarea, [contenteditable]"));

/** @param {Element} element */
export const isField = (element) => takesText(element) || isSelect(element) || element.matches("[type=checkbox], [type=radio], [type=file]");

// A switch that is drawn right after its hidden field. A click on its label, which is elsewhere, may work it twice.
/** @param {PageElement} field */
function drawnToggleOf(field) {
  const next = field.nextElementSibling;
  const isDrawn = rules.names_as_seen && field.matches("input[type=checkbox]") && next && next.localName !== "label" && !field.closest("label");
  return isDrawn && isShown(next) && !squash(seenTextOf(next)) && styleOf(next).cursor === "pointer" ? next : null;
}

// What to point at: pages often hide a field and style its label instead.
/** @type {(element: PageElement) => Element} */
export function faceOf(element) {
  const select = element.localName === "option" && element.closest("select");
  if (select) return faceOf(select);
  if (isShown(element)) return element;
  return drawnToggleOf(element) ?? ([...(element.labels ?? [])].find(isShown) ?? element);
}

// Of an editor, only the lines in view. Python asks for the whole where the whole is meant.
/** @param {PageElement} element */
function textHeldBy(element) {
  if (isEditor(element)) return drawnLines(element, element.getBoundingClientRect()).map(({ text }) => text).join("\n");
  if (rules.names_as_seen && roleOf(element) === "combobox" && !element.isContentEditable) return squash(seenTextOf(element));
  return rules.reads_what_fields_hold && element.isContentEditable ? editableText(element) : element.innerText?.replace(/\n$/, "");
}

// Such an editor brings the text area that it has replaced up to date only when the form is sent.
/** @param {Element} area */
function framedEditorOf(area) {
  const body = isShown(area) ? null : area.nextElementSibling?.querySelector("iframe")?.contentDocument?.body;
  return body?.isContentEditable ? body : null;
}

/** @type {(element: PageElement) => string} */
export function valueOf(element) {
  if (element.type === "password" && !maskedFields.has(element)) maskedFields.set(element, PASSWORD_MASK);
  if (isSelect(element)) return Array.from(element.selectedOptions, (option) => option.label).join(", ");
  if (element.type === "file") return Array.from(element.files ?? [], (file) => file.name).join(", ");
  const framed = rules.reads_what_fields_hold && element.localName === "textarea" ? framedEditorOf(element) : null;
  if (framed) return editableText(framed);
  const declared = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  const value = isTag(element, "input") || isTag(element, "textarea") ? element.value : (declared ?? textHeldBy(element));
  return value ? (maskedFields.get(element) ?? value) : "";
}

// A dropdown's field is empty while its choice is drawn beside it.
/** @type {(field: PageElement) => string} */
export function shownValueOf(field) {
  const shell = rules.names_as_seen ? shellOf(field) : null;
  const chips = shell ? [shell, ...elementsWithin(shell)].filter((part) => isShown(part) && !closest(part, isOwnMenu)).flatMap((part) => [...part.childNodes].filter(isText)) : [];
  return valueOf(field) || chips.map((chip) => squash(chip.data)).filter((words) => /[\p{L}\p{N}]/u.test(words)).join(", ");
}

/** @param {PageElement} element */
export const optionsOf = (element) => Array.from(element.options ?? element.list?.options ?? [], (option) => option.label || option.value);

/** @param {PageElement} toggle */
function tickOf(toggle) {
  if (toggle.indeterminate || toggle.getAttribute("aria-checked") === "mixed") return "partly checked";
  return isChecked(toggle) ? "checked" : "unchecked";
}

/** @param {Element} element */
function expansionOf(element) {
  if (element.localName !== "summary") return element.getAttribute("aria-expanded");
  const parent = element.parentElement;
  return parent && isTag(parent, "details") ? String(parent.open) : null;
}

/** @type {(element: PageElement) => string[]} */
export function statesOf(element) {
  /** @param {string} name */
  const aria = (name) => element.getAttribute(`aria-${name}`);
  const expanded = expansionOf(element);
  return [
    isTag(element, "input") && takesText(element) && !/^(text|range)$/.test(element.type) && element.type,
    rules.names_as_seen && element.matches("[type=number][max]") && Number(element.getAttribute("max")) < 1e9 && `up to ${element.getAttribute("max")}`,
    isToggle(element) && tickOf(element),
    aria("selected") === "true" && "selected",
    (aria("current") ?? "false") !== "false" && "current",
    aria("pressed") === "true" && "pressed",
    expanded === "true" && "expanded",
    expanded === "false" && "collapsed",
    isDisabled(element) && "disabled",
    (element.readOnly === true || (rules.names_as_seen && aria("readonly") === "true" && takesText(element))) && "read-only",
    rules.names_as_seen && element.matches("select[multiple], [type=file][multiple]") && "multiple",
    element.required === true && "required",
    element.matches(":user-invalid, [aria-invalid=true]") && `invalid${element.validationMessage ? `: ${element.validationMessage}` : ""}`,
  ].filter((state) => state !== false);
}
