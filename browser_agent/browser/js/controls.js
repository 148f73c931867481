// What a control is, and what state it is in.

import { closest, isTag } from "./dom.js";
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

// "" for what is not a control.
/** @type {(element: PageElement) => string} */
export function roleOf(element) {
  const declared = element.getAttribute("role") ?? "";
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
export function takesText(element) {
  if (isTag(element, "input")) return !INPUT_ROLES[element.type] || element.type === "range";
  return element.localName === "textarea" || Boolean(element.isContentEditable);
}

/** @param {Element} element */
export const isField = (element) => takesText(element) || isSelect(element) || element.matches("[type=checkbox], [type=radio], [type=file]");

// What to point at: pages often hide a field and style its label instead.
/** @type {(element: PageElement) => Element} */
export function faceOf(element) {
  const select = element.localName === "option" && element.closest("select");
  if (select) return faceOf(select);
  return isShown(element) ? element : ([...(element.labels ?? [])].find(isShown) ?? element);
}

/** @type {(element: PageElement) => string} */
export function valueOf(element) {
  if (element.type === "password" && !maskedFields.has(element)) maskedFields.set(element, PASSWORD_MASK);
  if (isSelect(element)) return Array.from(element.selectedOptions, (option) => option.label).join(", ");
  if (element.type === "file") return Array.from(element.files ?? [], (file) => file.name).join(", ");
  const declared = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  const value = isTag(element, "input") || isTag(element, "textarea") ? element.value : (declared ?? element.innerText?.replace(/\n$/, ""));
  return value ? (maskedFields.get(element) ?? value) : "";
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
    isToggle(element) && tickOf(element),
    aria("selected") === "true" && "selected",
    (aria("current") ?? "false") !== "false" && "current",
    aria("pressed") === "true" && "pressed",
    expanded === "true" && "expanded",
    expanded === "false" && "collapsed",
    isDisabled(element) && "disabled",
    element.readOnly === true && "read-only",
    element.required === true && "required",
    element.matches(":user-invalid, [aria-invalid=true]") && `invalid${element.validationMessage ? `: ${element.validationMessage}` : ""}`,
  ].filter((state) => state !== false);
}
