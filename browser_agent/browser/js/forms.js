// Filling in fields so that the page's own scripts notice.

function announce(element, ...types) {
  for (const type of types) element.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
}

// The field that a label, a wrapper or a web component stands for.
agent.fieldWithin = (id) => {
  const element = byId(id);
  const inner = queryAll("input, textarea, select, [contenteditable]", allRoots(element.shadowRoot ?? element));
  const field = [element, element.control, ...inner].find((e) => e && isField(e) && (isShown(faceOf(e)) || e.type === "file"));
  return field ? describe(field) : null;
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

// The comparison is made here because a password's value never leaves the page.
agent.compareValue = (id, expected, whole) => {
  const field = byId(id);
  const spaced = (text) => (field.isContentEditable ? text.replace(/\u00a0/g, " ").replace(/\n+/g, "\n").trim() : text);
  const actual = spaced(field.isContentEditable ? field.innerText : field.value);
  const wanted = spaced(expected);
  const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const numeric = field.type === "range" && wanted !== "" && Number(actual) === Number(wanted);
  return {
    exact: numeric || (whole ? actual === wanted : actual.includes(wanted)),
    reformatted: field.type !== "number" && letters(wanted) !== "" && letters(actual) === letters(wanted),
    focusMoved: !holds(field, focusedElement()) && takesText(focusedElement()),
    shown: valueOf(field).slice(0, NAME_LIMIT),
    maxLength: field.maxLength ?? -1,
    range: field.type === "range" ? `${field.min || 0} to ${field.max || 100} in steps of ${field.step || 1}` : null,
  };
};

agent.commit = (id) => announce(byId(id), "change");

function choose(option) {
  const select = option.closest("select");
  if (isDisabled(option)) return { problem: "disabled" };
  select.focus({ preventScroll: true });
  option.selected = true;
  announce(select, "input", "change");
  return { chosen: option.label, problem: option.selected || !option.isConnected ? null : "refused by the page" };
}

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
