// Filling in fields so that the page's own scripts notice.

function announce(element, ...types) {
  for (const type of types) element.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

// A code editor draws its own text, and takes the keys in a text area that cannot be seen.
const catchesKeys = (element) => element.localName === "textarea" && styleOf(element).position === "absolute" && isRendered(element) && !isShown(element);

// The field that a label, a wrapper or a web component stands for. `editor` is what to click to type into it instead.
agent.fieldWithin = (id) => {
  const element = byId(id);
  const inner = queryAll("input, textarea, select, [contenteditable]", allRoots(element.shadowRoot ?? element));
  const usable = (e) => isShown(faceOf(e)) || e.type === "file" || catchesKeys(e);
  const field = [element, element.control, ...inner].find((e) => e && isField(e) && usable(e));
  if (!field) return null;
  // An editor that replaces a text area puts itself right after it.
  const next = field.localName === "textarea" && !isRendered(field) && field.nextElementSibling;
  const replacement = next && (next.isContentEditable || next.querySelector("[contenteditable], textarea, iframe")) && next;
  const editor = catchesKeys(field) ? closest(field, isShown) : replacement && isShown(replacement) && replacement;
  return { ...describe(field), editor: editor ? { id: idOf(editor), role: "editor", name: describe(field).name } : null };
};

agent.catchesKeys = (id) => catchesKeys(byId(id));

// The value that a replay makes up for a secret is no PIN, and fits no pattern.
agent.dropConstraints = (id) => {
  const field = byId(id);
  for (const name of ["maxlength", "minlength", "pattern"]) field.removeAttribute(name);
  if (field.matches("[type=number], [type=email], [type=url]")) field.type = "text";
};

agent.focused = () => {
  const element = focusedElement();
  return element && document.hasFocus() && (takesText(element) || isSelect(element)) ? describe(element) : null;
};

agent.focus = (id, selectAll) => {
  const field = byId(id);
  field.focus({ preventScroll: true });
  if (selectAll && field.select) field.select();
  else if (selectAll && field.isContentEditable) getSelection().selectAllChildren(field);
  return holds(field, focusedElement()) || (field.isContentEditable && holds(focusedElement(), field));
};

// From this world the setter is the native one, which a framework's own value tracking cannot swallow.
agent.setValue = (id, value) => {
  const field = byId(id);
  field.value = value;
  announce(field, "input");
};

// Typed into this very element, so that a page cannot catch a secret by moving the focus to another frame.
agent.insertSecret = (id, value, mask) => {
  const field = byId(id);
  if (field.type !== "password") maskedFields.set(field, mask);
  agent.replaceSelection(id, value);
};

agent.unmask = (id) => {
  if (maskedFields.get(byId(id)) !== "••••") maskedFields.delete(byId(id));
};

// Whether a mask has only dressed the value up. 1,250 is another amount than 12.50, though it has the same digits.
function meansTheSame(actual, wanted) {
  const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const hasSameLetters = letters(wanted) !== "" && letters(actual) === letters(wanted);
  if (/^-?\d+([.,]\d{1,2}|\.\d+)?$/.test(wanted)) {
    const amount = Number(wanted.replace(",", "."));
    const digits = actual.replace("−", "-").replace(/[^\d.,-]/g, "");
    const readings = [digits.replaceAll(",", ""), digits.replaceAll(".", "").replace(",", ".")];
    const isAmbiguous = /^-?\d+[.,]\d{1,2}$/.test(digits);
    if (digits && (isAmbiguous ? [digits.replace(",", ".")] : readings).some((reading) => Number(reading) === amount)) return true;
    if (isAmbiguous || !/^\d+$/.test(wanted)) return false;
  }
  const gotCountryCode = actual.startsWith("+") && letters(wanted).length > 6 && letters(actual).endsWith(letters(wanted));
  const doubled = /([^\p{L}\p{N}\s_])\1/u;
  return gotCountryCode || (hasSameLetters && (doubled.test(wanted) || !doubled.test(actual)));
}

// The comparison is made here because a password's value never leaves the page.
agent.compareValue = (id, expected, whole) => {
  const field = byId(id);
  const spaced = (text) => (field.isContentEditable ? text.replace(/\u00a0/g, " ").replace(/\n+/g, "\n").trim() : text);
  const actual = spaced(field.isContentEditable ? field.innerText : field.value);
  const wanted = spaced(expected);
  const numeric = field.type === "range" && wanted !== "" && Number(actual) === Number(wanted);
  return {
    exact: numeric || (whole ? actual === wanted : actual.includes(wanted)),
    reformatted: field.type !== "number" && meansTheSame(actual, wanted),
    focusMoved: !holds(field, focusedElement()) && takesText(focusedElement()),
    shown: valueOf(field).slice(0, NAME_LIMIT),
    maxLength: field.maxLength ?? -1,
    range: field.type === "range" ? `${field.min || 0} to ${field.max || 100} in steps of ${field.step || 1}` : null,
  };
};

// The focus stays, for suggestions and for Enter. Chrome will then report the same change again, which is held back.
agent.commit = (id) => {
  const field = byId(id);
  const committed = field.value;
  const watch = new AbortController();
  const holdBack = (event) => {
    if (!event.isTrusted || event.composedPath()[0] !== field) return;
    if (event.type === "change" && field.value === committed) event.stopImmediatePropagation();
    watch.abort();
  };
  const root = field.getRootNode() === document ? window : field.getRootNode();
  for (const type of ["change", "input"]) root.addEventListener(type, holdBack, { capture: true, signal: watch.signal });
  announce(field, "change");
};

// Chrome makes a paragraph of each line, and a page that reads them back finds a blank one twice.
agent.mendBlankLines = (id, value) => {
  const field = byId(id);
  const isBare = field.isContentEditable && !field.querySelector(":not(div, br), [class]");
  if (!isBare || field.innerText === value) return;
  getSelection().selectAllChildren(field);
  document.execCommand("delete");
  value.split("\n").forEach((line, index) => {
    if (index) document.execCommand("insertLineBreak");
    if (line) document.execCommand("insertText", false, line);
  });
};

// Some lists fetch their options when pressed. A real press would open the system's pop-up.
agent.prod = (id) => {
  const select = byId(id);
  select.focus({ preventScroll: true });
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    select.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true }));
  }
};

function choose(option) {
  const select = option.closest("select");
  if (isDisabled(option)) return { problem: "disabled" };
  select.focus({ preventScroll: true });
  option.selected = true;
  announce(select, "input", "change");
  return { chosen: option.label, problem: option.selected || !option.isConnected ? null : "refused by the page" };
}

// A dropdown that a page draws around a native list keeps a state of its own, so it has to be clicked.
agent.drawnDropdown = (id) => {
  const widget = closest(byId(id), (element) => !isSelect(element) && element.matches("[role=combobox], [role=listbox]"));
  return widget && isShown(widget) ? describe(widget) : null;
};

const OPTION_DISTANCE = 400;

// Whether an element that is already on show is one of this dropdown's options, and not the same words elsewhere.
agent.isOptionOf = (id, boxId) => {
  const [element, box] = [byId(id), byId(boxId)];
  const expanded = box.getAttribute("aria-expanded");
  if (box.matches("[role=listbox]") && !expanded) return holds(box, element);
  const named = box.getRootNode().getElementById(box.getAttribute("aria-controls") ?? box.getAttribute("aria-owns"));
  if (named && isShown(named)) return holds(named, element);
  const isInList = closest(element, (e) => e.matches("[role=option], [role^=menuitem], [role=listbox], [role=menu]"));
  const isOtherControl = !isInList && /link|button|tab/.test(roleOf(closest(element, roleOf) ?? element));
  const looksOpen = expanded ? expanded === "true" : holds(box, focusedElement()) && (isInList || element.closest("li"));
  return Boolean(looksOpen) && !isOtherControl && gap(rectOf(element), rectOf(box)) <= OPTION_DISTANCE;
};

agent.chooseOption = (id) => choose(byId(id));
agent.choose = (id, text) => {
  const options = [...byId(id).options].filter((option) => !option.hidden);
  const wanted = { text: squash(text), folded: fold(squash(text)) };
  const ranked = options.map((option) => {
    const rank = option.value === text ? SAME_WORDS + 0.5 : Infinity;
    return { option, rank: Math.min(rank, bestRank([squash(option.label)], wanted) ?? Infinity) };
  });
  const best = Math.min(...ranked.map(({ rank }) => rank));
  const fitting = ranked.filter(({ rank }) => rank === best);
  if (best === Infinity) return { problem: "not an option" };
  return fitting.length > 1 && best >= FIRST_WORDS ? { problem: "the start of several options" } : choose(fitting[0].option);
};

agent.replaceSelection = (id, value) => {
  if (holds(byId(id), focusedElement())) document.execCommand(value ? "insertText" : "delete", false, value);
};

// Tried on a copy, so that a value in the wrong form does not wipe the real field.
agent.accepts = (id, value) => {
  const copy = byId(id).cloneNode();
  copy.value = value;
  return copy.value === value || (copy.type === "range" && value !== "" && Number(copy.value) === Number(value));
};
