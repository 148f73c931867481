// Ctrl+F, over the document's whole visible text.

const CONTEXT_CHARACTERS = 1000;
const highlightStyle = new CSSStyleSheet();
highlightStyle.replaceSync("::highlight(browser-agent) { background: #ff9632; color: #000 }");

// Text nodes and fields in reading order. Closed <details> count, as in Chrome, and open when they hold the match.
function textSegments() {
  const segments = [];
  function visit(element) {
    const style = styleOf(element);
    const untilFound = element.getAttribute("hidden") === "until-found";
    if (style.display === "none" || element.matches("rt, rp") || (style.contentVisibility === "hidden" && !untilFound)) return;
    if (!untilFound && isTuckedAway(element, style)) return escapeesOf(element).forEach(visit);
    const visible = style.visibility === "visible" && style.fontSize !== "0px" && !(parseFloat(style.textIndent) < -500);
    const isBlock = !flowsInline(element, style);
    if (isBlock) segments.push({ text: "\n" });
    if (element.matches("input, textarea, select")) {
      const hasWords = !isToggle(element) && element.type !== "password" && !maskedFields.has(element);
      if (visible && hasWords) segments.push({ node: element, text: valueOf(element), isValue: true });
    } else if (!WITHOUT_TEXT.has(element.localName) && !element.matches("canvas, video, audio, object")) {
      for (const child of childrenOf(element)) {
        if (child.nodeType === Node.ELEMENT_NODE) visit(child);
        else if (child.nodeType === Node.TEXT_NODE && visible) segments.push({ node: child, text: asWritten(child, child.data) });
      }
    }
    if (isBlock) segments.push({ text: "\n" });
  }
  if (textRoot()) visit(textRoot());
  return segments;
}

let lastSearch = { segments: [], starts: [], matches: [] };

// The segment and the offset in it that a position in the folded text came from.
function locate(position) {
  const index = lastSearch.starts.findLastIndex((start) => start <= position);
  const segment = lastSearch.segments[index];
  let [offset, folded] = [0, lastSearch.starts[index]];
  for (const character of segment.text) {
    folded += fold(character).length;
    if (folded > position) return { index, node: segment.node, start: offset, end: offset + character.length };
    offset += character.length;
  }
  return { index, node: segment.node, start: offset, end: offset };
}

// `height` is how far down the view the words should be, from 0 to 1.
function bringIntoView(range, element, height) {
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  // The element can be far taller or wider than the words.
  for (let scroller = element; scroller; scroller = parentOf(scroller)) {
    const frame = scroller === document.scrollingElement ? viewport() : scroller.getBoundingClientRect();
    const rect = range.getBoundingClientRect();
    const left = rect.left < frame.left || rect.right > frame.right ? rect.left - frame.left - frame.width / 3 : 0;
    if (isScrollable(scroller, "x") || isScrollable(scroller, "y")) {
      scroller.scrollBy({ left, top: rect.top - frame.top - frame.height * height, behavior: "instant" });
    }
  }
}

// A highlight does not reach into a text area, which scrolls to its caret when it gets the focus.
function selectWithin(area, start, end) {
  area.blur();
  area.setSelectionRange(start, start);
  area.focus();
  area.setSelectionRange(start, end);
}

agent.matchTops = (limit) =>
  lastSearch.matches.slice(0, limit).map(([start]) => {
    const range = new Range();
    range.selectNode(locate(start).node);
    return range.getBoundingClientRect().top;
  });

agent.countMatches = (text, anySpacing) => {
  const segments = textSegments();
  const starts = [];
  let whole = "";
  for (const segment of segments) {
    starts.push(whole.length);
    whole += /^[ -~\n]*$/.test(segment.text) ? segment.text.toLowerCase() : fold(segment.text);
  }
  const wanted = squash(fold(text));
  const parts = anySpacing ? [...wanted.replaceAll(" ", "")] : wanted.split(" ");
  const pattern = new RegExp(parts.map(escapePattern).join(anySpacing ? "\\s*" : "\\s+"), "g");
  const matches = wanted ? Array.from(whole.matchAll(pattern), (match) => [match.index, match.index + match[0].length - 1]) : [];
  lastSearch = { segments, starts, matches };
  CSS.highlights.delete("browser-agent");
  return matches.length;
};

agent.showMatch = (number) => {
  const [first, last] = lastSearch.matches[number].map(locate);
  const element = closest(first.node, hasBox);
  for (let ancestor = element; ancestor; ancestor = parentOf(ancestor)) {
    if (ancestor.localName === "details" && !closest(element, (e) => e.localName === "summary" && e.parentNode === ancestor)) ancestor.open = true;
    if (ancestor.getAttribute("hidden") === "until-found") ancestor.removeAttribute("hidden");
  }
  const ranges = [];
  for (let index = first.index; index <= last.index; index++) {
    const { node, isValue } = lastSearch.segments[index];
    if (!node) continue;
    const range = new Range();
    range.selectNode(node);
    if (!isValue) {
      range.setStart(node, index === first.index ? first.start : 0);
      range.setEnd(node, index === last.index ? last.end : node.length);
    }
    ranges.push(range);
    const root = node.getRootNode();
    if (!root.adoptedStyleSheets.includes(highlightStyle)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, highlightStyle];
  }
  CSS.highlights.set("browser-agent", new Highlight(...ranges));
  if (first.node.localName === "textarea") selectWithin(first.node, first.start, last.end);
  let cover;
  for (const height of [0.5, 0.2, 0.8, 0.5]) {
    bringIntoView(ranges[0], element, height);
    const rect = ranges[0].getClientRects()[0] ?? ranges[0].getBoundingClientRect();
    const hit = elementAt(rect.x + rect.width / 2, rect.y + rect.height / 2);
    cover = hit && !holds(element, hit) && !holds(hit, element) ? layerName(layerOf(hit)) : null;
    if (!cover) break;
  }

  const texts = lastSearch.segments.map((segment) => segment.text);
  const before = texts.slice(Math.max(0, first.index - 200), first.index).join("") + texts[first.index].slice(0, first.start);
  const after = texts[first.index].slice(first.start) + texts.slice(first.index + 1, last.index + 200).join("");
  return {
    before: before.replace(/\s+/g, " ").slice(-CONTEXT_CHARACTERS),
    after: after.replace(/\s+/g, " ").slice(0, 2 * CONTEXT_CHARACTERS),
    cover,
  };
};

// What fields hold is left out: the agent may have typed it, so it is no evidence of what the page says.
agent.wholeText = (limit) => {
  const published = textSegments().filter(({ node, isValue }) => !isValue && !node?.parentElement?.isContentEditable);
  return published.map(({ text }) => text).join("").replace(/\s*\n\s*/g, "\n").slice(0, limit);
};
