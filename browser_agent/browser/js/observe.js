// The controls and text in view. The walk leaves out what is off screen, so its cost does not grow with the page.

const LONG_CHILD_LIST = 150;
const EDGE_CHILDREN = 30;
const ELEMENTS_PER_END = 2000;
const SEEDS = "button, dialog, [role=dialog], [role=button], input, select, nav, header, iframe";
const SMALLEST_PICTURE = 48;
const SHORTEST_PASSAGE = 50;
const TEXT_LIMIT = 12000;

// Of thousands of rows, those around the viewport, and both ends, where pop-ups are usually attached.
function childrenNear(element, style, clip) {
  const inOrder = childrenOf(element);
  const children = growsUpwards(style) ? [...inOrder].reverse() : inOrder;
  if (children.length <= LONG_CHILD_LIST) return children;
  const rectNear = (index) => {
    for (let i = index; i < Math.min(index + 10, children.length); i++) {
      const rect = children[i].getBoundingClientRect?.();
      if (rect?.height) return rect;
    }
    return null;
  };
  const firstWhere = (test) => {
    let [low, high] = [0, children.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const rect = rectNear(middle);
      if (!rect) return null;
      if (test(rect)) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const first = firstWhere((rect) => rect.bottom > clip.top);
  const last = firstWhere((rect) => rect.top >= clip.bottom);
  if (first === null || last === null || style.columnCount !== "auto") return children;
  const near = [];
  let next = 0;
  for (const [from, to] of [[0, 0], [first, last], [children.length, children.length]]) {
    const end = Math.min(children.length, to + EDGE_CHILDREN);
    for (next = Math.max(next, from - EDGE_CHILDREN); next < end; next++) near.push(children[next]);
  }
  return near;
}

// A text node that is taller than the view, such as a plain text file, is cut to the lines in view.
function textWithin(node, clip) {
  const range = new Range();
  range.selectNodeContents(node);
  const whole = range.getBoundingClientRect();
  if (!overlaps(whole, clip)) return "";
  if (whole.top >= clip.top - 100 && whole.bottom <= clip.bottom + 100) return node.data;
  const offsetAt = (y) => {
    let [low, high] = [0, node.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      range.setEnd(node, Math.min(node.length, middle + 2));
      range.setStart(node, middle);
      if (range.getBoundingClientRect().bottom > y) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  return node.data.slice(offsetAt(clip.top), offsetAt(clip.bottom + 20));
}

function seedsAtBothEnds() {
  const seeds = new Set();
  for (const step of ["nextNode", "previousNode"]) {
    const walker = document.createTreeWalker(pageRoot(), NodeFilter.SHOW_ELEMENT);
    if (step === "previousNode") while (walker.lastChild());
    for (let count = 0, more = true; more && count < ELEMENTS_PER_END; count++, more = walker[step]()) {
      if (walker.currentNode.matches(SEEDS)) seeds.add(walker.currentNode);
    }
  }
  return seeds;
}

function survey(view) {
  const seen = { controls: [], pieces: [], layers: [], panels: [], visited: new Set(), drawn: false };

  function visit(element, clip, control, parentCursor) {
    let rect = element.getBoundingClientRect();
    const sized = rect.width > 0 && rect.height > 0;
    const overflowsIntoView = () => rect.top + element.scrollHeight > clip.top && rect.top < clip.bottom && rect.bottom <= clip.top;
    if (sized && !overlaps(rect, view) && !overflowsIntoView() && element !== pageRoot()) return;
    const style = styleOf(element);
    if (style.display === "none" || (hasBox(element) && !element.checkVisibility())) return;
    if (isTuckedAway(element, style)) return escapeesOf(element).forEach((inner) => visit(inner, view, control, style.cursor));
    if (!sized) rect = rectOf(element);
    seen.visited.add(element);
    if (element.shadowRoot) watchRoot(element.shadowRoot);
    if (style.position === "fixed" || style.position === "absolute") clip = view;
    const visible = style.visibility === "visible";
    const inView = visible && overlaps(rect, clip);
    if (inView && (/fixed|sticky|absolute/.test(style.position) || style.zIndex !== "auto")) seen.layers.push({ element, rect });
    if (inView && element.matches("canvas, video")) seen.drawn = true;

    const standsFor = element.localName === "label" && element.control && !isShown(element.control) ? element.control : element;
    const pointer = style.cursor === "pointer" && parentCursor !== "pointer" && !control && element.localName !== "label";
    const picture = element.matches("img, canvas, svg, video, [role=img]") && Math.min(rect.width, rect.height) >= SMALLEST_PICTURE;
    const role = roleOf(standsFor) ?? (pointer ? "clickable" : picture ? "image" : null);
    const decoratesControl = role === "image" && control && !element.getAttribute("alt");
    if (role && inView && !decoratesControl) {
      seen.controls.push({ element: standsFor, face: element, role, rect: intersection(rect, clip) });
      if (!/image|clickable|draggable/.test(role)) control = element;
    }
    for (const area of inView && element.localName === "img" && element.useMap ? areasOf(element) : []) {
      if (overlaps(rectOf(area), clip)) seen.controls.push({ element: area, face: area, role: "link", rect: intersection(rectOf(area), clip) });
    }
    if (WITHOUT_TEXT.has(element.localName)) return;

    if (style.overflow !== "visible" && style.display !== "inline" && hasBox(element) && element !== document.body) {
      clip = intersection(clip, rect);
    }
    if (inView && isScrollable(element, "y")) seen.panels.push({ element, area: clip.width * clip.height });
    const separator = flowsInline(element, style) ? "" : style.display === "table-cell" ? " " : style.display.startsWith("inline") ? " " : "\n";
    seen.pieces.push({ text: style.display === "table-cell" && element.previousElementSibling ? " | " : separator });
    const folded = element.localName === "details" && !element.open;
    for (const child of childrenNear(element, style, clip)) {
      if (child.nodeType === Node.ELEMENT_NODE) visit(child, clip, control, style.cursor);
      else if (child.nodeType === Node.TEXT_NODE && visible && !folded) {
        const text = child.data.trim() ? asWritten(child, textWithin(child, clip)) : child.data;
        seen.pieces.push({ text: style.whiteSpace.startsWith("pre") ? text : text.replace(/\s+/g, " "), control, element });
      }
    }
    seen.pieces.push({ text: separator });
  }

  if (!pageRoot()) return seen;
  visit(pageRoot(), view, null, "auto");
  // A fixed banner can belong to a part of the page that is itself off screen.
  for (const seed of seedsAtBothEnds()) {
    if (seen.visited.has(seed) || !overlaps(seed.getBoundingClientRect(), view)) continue;
    const layer = closest(seed, (element) => /fixed|absolute/.test(styleOf(element).position));
    if (layer && !seen.visited.has(layer) && isShown(layer)) visit(layer, view, null, "auto");
  }
  return seen;
}

// Hit tests are slow on large pages, so only a control that lies under some layer gets one.
function coverOf({ face, rect }, layers) {
  const modal = layers.findLast(({ element }) => element.matches(":modal"))?.element;
  if (modal) return holds(modal, face) ? null : modal;
  if (!layers.some((layer) => overlaps(layer.rect, rect) && !holds(layer.element, face))) return null;
  const { points, cover } = reach(face);
  return points.length ? null : cover;
}

// Lines made only of controls are left to the list of controls, unless they head some text, as a search result does.
function linesOf(pieces) {
  const all = [{ text: "", prose: false }];
  for (const { text, control, element } of pieces) {
    text.split("\n").forEach((part, index) => {
      if (index) all.push({ text: "", prose: false });
      const line = all.at(-1);
      line.text += part;
      line.prose ||= !control && /[^\s|·»]/.test(part);
      if (part.trim()) line.element ??= element;
    });
  }
  const lines = all.filter((line) => line.element);
  const isPassage = (line) => line?.prose && squash(line.text).length >= SHORTEST_PASSAGE;
  return lines.filter((line, index) => line.prose || isPassage(lines[index + 1]));
}

function textInView(pieces, covers) {
  const lines = linesOf(pieces);
  const isInFront = ({ element }) => closest(element, (e) => covers.has(e) || e.matches("dialog, [role*=dialog], [aria-modal=true]"));
  const front = lines.filter(isInFront);
  const behind = lines.filter((line) => !front.includes(line));
  const divider = front.length && behind.length ? [{ text: "(On the page behind that:)" }] : [];
  return [...front, ...divider, ...behind].map((line) => squash(line.text)).join("\n").slice(0, TEXT_LIMIT);
}

agent.observe = (box) => {
  const seen = survey(box ? intersection(new DOMRect(...box), viewport()) : viewport());
  const controls = [];
  const covers = new Map();
  for (const control of seen.controls) {
    const { element, role } = control;
    const cover = coverOf(control, seen.layers);
    if (cover) {
      const layer = layerOf(cover);
      covers.set(layer, (covers.get(layer) ?? 0) + 1);
      continue;
    }
    // A text area that an editor has replaced is brought up to date only when its form is sent.
    const isOutOfDate = element.localName === "textarea" && !isRendered(element);
    const holdsValue = (isField(element) && !isToggle(element) && !isOutOfDate) || /combobox|slider|spinbutton/.test(role);
    controls.push({
      ...describe(element),
      shownRole: role,
      value: holdsValue ? valueOf(element).slice(0, NAME_LIMIT) : null,
      options: isSelect(element) ? optionsOf(element) : [],
      states: statesOf(element),
      row: "",
      focused: takesText(element) && element === focusedElement(),
    });
  }
  const namesakes = Map.groupBy(controls, ({ role, name }) => `${role} ${name}`);
  for (const group of namesakes.values()) {
    const leadToOnePlace = new Set(group.map(({ id }) => byId(id).href ?? id)).size === 1;
    if (!leadToOnePlace) for (const control of group) control.row = rowOf(byId(control.id));
  }
  const text = textInView(seen.pieces, covers);
  const panel = seen.panels.sort((a, b) => b.area - a.area)[0];
  return {
    title: document.title,
    contentType: document.contentType,
    controls,
    covers: Array.from(covers, ([layer, count]) => ({ name: layerName(layer), count })),
    text,
    messages: briefMessages(text),
    scroll: document.scrollingElement && scrollState(document.scrollingElement),
    panel: panel && panel.area > (innerWidth * innerHeight) / 8 ? scrollState(panel.element) : null,
    changeCount,
    drawn: seen.drawn,
  };
};
