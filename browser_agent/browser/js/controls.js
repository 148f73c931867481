// What a control is, what it is called and what state it is in.

const ARIA_ROLES = (
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option combobox " +
  "textbox searchbox slider spinbutton treeitem"
).split(" ");
const CONTROLS = [
  "a[href], area[href], button, input, select, textarea, summary, [onclick], [contenteditable], [draggable=true]",
  ...ARIA_ROLES.map((role) => `[role=${role}]`),
].join(",");
const INPUT_ROLES = {
  ...Object.fromEntries(["button", "submit", "reset", "image"].map((type) => [type, "button"])),
  checkbox: "checkbox",
  radio: "radio",
  file: "file",
  range: "slider",
};
const TAG_ROLES = { button: "button", summary: "button", select: "select", textarea: "textbox", option: "option" };

// A password stays masked after a "show password" button has changed the field's type.
const maskedFields = new WeakMap();

function roleOf(element) {
  const declared = element.getAttribute("role");
  if (element.localName !== "select" && ARIA_ROLES.includes(declared)) return declared;
  if (element.localName === "input") return INPUT_ROLES[element.type] ?? "textbox";
  if (/^(a|area)$/.test(element.localName) && element.hasAttribute("href")) return "link";
  if (element.isContentEditable && !element.parentElement?.isContentEditable) return "textbox";
  if (element.matches("[onclick]:not(body, button, select, textarea, summary)")) return "clickable";
  return TAG_ROLES[element.localName] ?? (element.matches("[draggable=true]") ? "draggable" : null);
}

const isToggle = (element) => /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/.test(roleOf(element));
const isSelect = (element) => element.localName === "select";
const isDisabled = (element) => closest(element, (e) => e.matches(":disabled:not(fieldset), [aria-disabled=true]")) !== null;
const isChecked = (element) => element.checked ?? element.getAttribute("aria-checked") === "true";

function takesText(element) {
  if (element.localName === "input") return !INPUT_ROLES[element.type] || element.type === "range";
  return element.localName === "textarea" || Boolean(element.isContentEditable);
}

const isField = (element) => takesText(element) || isSelect(element) || element.matches("[type=checkbox], [type=radio], [type=file]");

// What to point at: pages often hide a field and style its label instead.
function faceOf(element) {
  if (element.localName === "option" && element.closest("select")) return faceOf(element.closest("select"));
  return isShown(element) ? element : ([...(element.labels ?? [])].find(isShown) ?? element);
}

function textBeside(field) {
  const step = isToggle(field) ? "nextSibling" : "previousSibling";
  for (let node = field, depth = 0; node && depth < 3; node = node.parentElement, depth++) {
    for (let sibling = node[step]; sibling; sibling = sibling[step]) {
      if (sibling.matches?.(CONTROLS) || sibling.querySelector?.("input, select, textarea")) return "";
      const text = squash(textOf(sibling));
      if (text) return text.length <= 80 ? text : "";
    }
  }
  return "";
}

// Every name that a person might call the element by, best first.
function namesOf(element) {
  const attribute = (name) => element.getAttribute(name);
  const labelledBy = (attribute("aria-labelledby") ?? "").split(/\s+/).map((id) => id && element.getRootNode().getElementById(id));
  const declared = [
    labelledBy.map((label) => label?.textContent ?? "").join(" "),
    attribute("aria-label"),
    ...Array.from(element.labels ?? [], textOf),
  ];
  let names;
  if (isField(element)) {
    const hints = [attribute("placeholder"), attribute("aria-placeholder"), attribute("data-placeholder"), attribute("title")];
    const host = element.getRootNode().host;
    names = [...declared, ...hints, host?.getAttribute("label"), host?.getAttribute("aria-label")];
    if (!declared.some(squash)) names.push(textBeside(element));
    names.push(attribute("name"));
  } else {
    const face = element.localName === "input" ? element.value || { submit: "Submit", reset: "Reset" }[element.type] : "";
    const text = element.localName === "option" ? element.label : face || textOf(element);
    const icon = element.querySelector("img[alt], [aria-label], svg > title");
    const iconName = icon && (icon.getAttribute("alt") ?? icon.getAttribute("aria-label") ?? icon.textContent);
    const speaks = /[\p{L}\p{N}]/u.test(text) && roleOf(element) !== "combobox";
    names = [speaks ? text : "", ...declared, attribute("alt"), iconName, attribute("title"), text];
  }
  return [...new Set(names.map(squash).filter(Boolean))];
}

function valueOf(element) {
  if (element.type === "password" && !maskedFields.has(element)) maskedFields.set(element, "••••");
  if (isSelect(element)) return Array.from(element.selectedOptions, (option) => option.label).join(", ");
  if (element.type === "file") return Array.from(element.files, (file) => file.name).join(", ");
  const declared = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  const value = element.matches("input, textarea") ? element.value : (declared ?? element.innerText?.replace(/\n$/, ""));
  return (value && maskedFields.get(element)) ?? value ?? "";
}

function statesOf(element) {
  const aria = (name) => element.getAttribute(`aria-${name}`);
  const expanded = element.localName === "summary" ? String(element.parentElement.open) : aria("expanded");
  return [
    element.localName === "input" && takesText(element) && !/^(text|range)$/.test(element.type) && element.type,
    isToggle(element) && (element.indeterminate || aria("checked") === "mixed" ? "partly checked" : isChecked(element) ? "checked" : "unchecked"),
    aria("selected") === "true" && "selected",
    (aria("current") ?? "false") !== "false" && "current",
    aria("pressed") === "true" && "pressed",
    { true: "expanded", false: "collapsed" }[expanded],
    isDisabled(element) && "disabled",
    element.readOnly === true && "read-only",
    element.required === true && "required",
    element.matches(":user-invalid, [aria-invalid=true]") && `invalid${element.validationMessage ? `: ${element.validationMessage}` : ""}`,
  ].filter(Boolean);
}

// Python shortens these after redacting, so that a secret is never cut in half and missed.
const NAME_LIMIT = 1000;

function describe(element) {
  const isPicture = element.matches("img, canvas, svg, video, [role=img]");
  const role = roleOf(element) ?? (isPicture ? "image" : "text");
  return { id: idOf(element), role, name: (namesOf(element)[0] ?? "").slice(0, NAME_LIMIT) };
}

// What tells one of many "Edit" buttons from the others: the words of the row or card that it is in.
function rowOf(element) {
  const own = squash(textOf(element));
  for (let row = parentOf(element), depth = 0; row && row !== pageRoot() && depth < 6; row = parentOf(row), depth++) {
    if (row.childElementCount > 30) break;
    const prose = Array.from(childrenOf(row), (child) => (child.matches?.("button, [role=button]") ? " " : textOf(child)));
    const words = squash(squash(prose.join("")).replace(own, ""));
    const isCell = row.matches("td, th, [role=cell], [role=gridcell]");
    if (/\p{L}{2}/u.test(words) && !isCell) return squash(textOf(row).replace(own, "")).slice(0, NAME_LIMIT);
  }
  return "";
}

const optionsOf = (element) => Array.from(element.options ?? element.list?.options ?? [], (option) => option.label || option.value);

agent.describe = (id) => describe(byId(id));
agent.row = (id) => rowOf(byId(id));
agent.attribute = (id, name) => {
  const element = byId(id);
  if (name === "value" && isField(element) && !isToggle(element)) return valueOf(element);
  const reflected = ["href", "src", "innerText", "textContent", "innerHTML", "outerHTML"].includes(name);
  return (reflected && typeof element[name] === "string" ? element[name] : null) ?? element.getAttribute(name);
};
agent.facts = (id) => {
  const element = byId(id);
  return {
    tag: element.localName,
    type: element.localName === "input" ? element.type : null,
    text: isField(element) ? valueOf(element) : (element.innerText?.trim() || squash(textOf(element)) || element.value || ""),
    href: closest(element, (e) => e.matches("a[href], area[href]"))?.href ?? null,
    options: optionsOf(element),
    enabled: !isDisabled(element),
    editable: takesText(element) && !element.readOnly && !isDisabled(element),
    checked: isChecked(element),
    box: asBox(rectOf(faceOf(element))),
  };
};
