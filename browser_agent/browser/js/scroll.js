// Scrolling whatever holds the content: the window, a panel or a frame.

const AXES = {
  x: { overflow: "overflowX", size: "scrollWidth", view: "clientWidth", position: "scrollLeft", side: "left" },
  y: { overflow: "overflowY", size: "scrollHeight", view: "clientHeight", position: "scrollTop", side: "top" },
};

function isScrollable(element, axis) {
  const { overflow, size, view } = AXES[axis];
  const root = styleOf(document.documentElement)[overflow];
  if (element === document.scrollingElement) {
    const effective = root === "visible" && document.body ? styleOf(document.body)[overflow] : root;
    return !/hidden|clip/.test(effective) && element[size] > element[view] + 1;
  }
  // The body's overflow belongs to the window unless the root has one of its own.
  if (element === document.documentElement || (element === document.body && root === "visible")) return false;
  return /auto|scroll/.test(styleOf(element)[overflow]) && element[size] > element[view] + 1;
}

const growsUpwards = (style) => style.flexDirection === "column-reverse" && style.display.endsWith("flex");

function scrollState(element) {
  const range = element.scrollHeight - element.clientHeight;
  // A panel that starts at its bottom counts from there, in negative numbers.
  const top = element.scrollTop + (element !== document.scrollingElement && growsUpwards(styleOf(element)) ? range : 0);
  return {
    top: Math.round(top),
    below: Math.max(0, Math.round(range - top)),
    right: Math.max(0, Math.round(element.scrollWidth - element.clientWidth - Math.abs(element.scrollLeft))),
  };
}

// What a wheel would move at this element, innermost first.
function scrollersAround(element, axis) {
  const scrollers = element?.matches("iframe, frame, embed") ? [element] : [];
  for (; element; element = parentOf(element)) {
    if (isScrollable(element, axis)) scrollers.push(element);
    if (styleOf(element).position === "fixed") break;
  }
  return scrollers;
}

// Candidates, best first: what is under the pointer after a hover, else what fills most of the view.
agent.scrollers = (axis, pointer) => {
  const votes = new Map();
  const vote = (x, y, weight) =>
    scrollersAround(elementAt(x, y), axis).forEach((scroller, depth) => {
      votes.set(scroller, (votes.get(scroller) ?? 0) + (depth ? 0.01 : weight));
    });
  if (pointer) vote(...pointer, 100);
  for (const across of [0.15, 0.5, 0.85]) {
    for (const down of [0.2, 0.5, 0.8]) vote(innerWidth * across, innerHeight * down, across === 0.5 ? 1.5 : 1);
  }
  const root = document.scrollingElement;
  const ranked = [...votes].sort((a, b) => b[1] - a[1]).map(([scroller]) => scroller);
  const best = ranked[0] ?? survey(viewport()).panels.sort((a, b) => b.area - a.area)[0]?.element;
  const candidates = best ? [best, ...scrollersAround(parentOf(best), axis)] : [];
  // A window that barely moves is not where the content is.
  const { size, view } = AXES[axis];
  if (best === root && root[size] - root[view] < 100) candidates.unshift(...ranked.slice(1, 2));
  if (!best && root && isScrollable(root, axis)) candidates.push(root);
  return candidates.map((scroller) => ({ id: idOf(scroller), isFrame: scroller.matches("iframe, frame, embed") }));
};

agent.scroll = (id, axis, pixels) => {
  const scroller = byId(id);
  const { position, side } = AXES[axis];
  const before = scroller[position];
  scroller.scrollBy({ [side]: pixels, behavior: "instant" });
  return Math.abs(scroller[position] - before);
};
