// The page as a person sees it: one tree through open shadow roots and slots, without what is hidden.

const elementIds = new WeakMap();
const elementsById = new Map();

function idOf(element) {
  if (!elementIds.has(element)) {
    elementIds.set(element, elementsById.size + 1);
    elementsById.set(elementsById.size + 1, new WeakRef(element));
  }
  return elementIds.get(element);
}

function byId(id) {
  const element = elementsById.get(id)?.deref();
  if (!element?.isConnected) throw new Error("element is gone");
  return element;
}

const WITHOUT_TEXT = new Set("script style noscript template head select textarea iframe datalist title rt rp".split(" "));

const styleOf = (element) => getComputedStyle(element);
const squash = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;
const pageRoot = () => document.body ?? document.documentElement;
// Not the toolbar of Chrome's PDF viewer, which is no part of what a page says.
const textRoot = () => (location.protocol === "chrome-extension:" ? null : pageRoot());
const viewport = () => new DOMRect(0, 0, innerWidth, innerHeight);
const asBox = (rect) => [rect.x, rect.y, rect.width, rect.height];
const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function intersection(a, b) {
  const left = Math.max(a.left, b.left);
  const top = Math.max(a.top, b.top);
  const width = Math.max(0, Math.min(a.right, b.right) - left);
  return new DOMRect(left, top, width, Math.max(0, Math.min(a.bottom, b.bottom) - top));
}

function childrenOf(node) {
  if (node.shadowRoot) return node.shadowRoot.childNodes;
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  return assigned.length ? assigned : node.childNodes;
}

function closest(node, test) {
  for (; node; node = parentOf(node)) if (node.nodeType === Node.ELEMENT_NODE && test(node)) return node;
  return null;
}

const holds = (ancestor, node) => closest(node, (element) => element === ancestor) !== null;

function allRoots(root = document, roots = []) {
  roots.push(root);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) if (walker.currentNode.shadowRoot) allRoots(walker.currentNode.shadowRoot, roots);
  watchRoot(root);
  return roots;
}

const queryAll = (selector, roots = allRoots()) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);

// An <area> is a part of the picture that uses its map.
const imageOf = (area) => area.getRootNode().querySelector(`img[usemap="#${CSS.escape(area.closest("map")?.name ?? "")}"]`);
const areasOf = (image) => image.getRootNode().querySelectorAll(`map[name="${CSS.escape(image.useMap.slice(1))}"] area[href]`);

function rectOfArea(area) {
  const image = imageOf(area)?.getBoundingClientRect() ?? new DOMRect();
  let numbers = area.coords.split(/[\s,]+/).map(Number);
  if (numbers.length < 3) return image;
  if (numbers.length === 3) numbers = [-1, 1].flatMap((side) => [numbers[0] + side * numbers[2], numbers[1] + side * numbers[2]]);
  const [xs, ys] = [0, 1].map((axis) => numbers.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

function rectOf(element) {
  if (element.localName === "area") return rectOfArea(element);
  const rect = element.getBoundingClientRect();
  if (rect.width && rect.height) return rect;
  // Floated children and `display: contents` leave an element with no box of its own.
  if (styleOf(element).overflow !== "visible") return rect;
  const range = new Range();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}

const hasBox = (element) => styleOf(element).display !== "contents";

function isRendered(element) {
  const boxed = closest(element, hasBox);
  return Boolean(boxed?.checkVisibility()) && styleOf(element).visibility === "visible";
}

// Hidden by the tricks that leave an element rendered: no size, off the page's edge, or transparent.
function isTuckedAway(element, style = styleOf(element)) {
  const clips = style.overflow !== "visible" || style.clip !== "auto";
  const placed = style.position === "absolute" || style.position === "fixed";
  if (!clips && !placed && style.opacity !== "0" && style.transform === "none") return false;
  if (element === document.body || element === document.documentElement) return false;
  const rect = element.getBoundingClientRect();
  if (clips && hasBox(element) && (rect.width <= 1 || rect.height <= 1)) return true;
  if (style.position === "fixed" && rect.width && rect.height && !overlaps(rect, viewport())) return true;
  if (placed && style.direction === "ltr" && rect.width && rect.right <= 0 && isLeftOfThePage(element, rect)) return true;
  if (style.position === "absolute" && element.offsetTop + rect.height < -500) return true;
  // Further down the page, transparent content that is set up to move is waiting to fade in.
  const moves = style.transitionDuration !== "0s" || style.transform !== "none" || style.willChange !== "auto" || style.animationName !== "none";
  const fadesIn = moves && rect.top >= innerHeight && !placed && style.pointerEvents !== "none";
  const isShrunk = style.transform !== "none" && element.offsetWidth > 0 && element.offsetHeight > 0 && !(rect.width && rect.height);
  return (style.opacity === "0" || isShrunk) && !fadesIn && !element.matches("input, select");
}

// Where no scrolling can bring it, or what overflows from it.
function isLeftOfThePage(element, rect) {
  let right = rect.left + Math.max(rect.width, element.scrollWidth);
  for (let ancestor = parentOf(element); ancestor; ancestor = parentOf(ancestor)) right += ancestor.scrollLeft;
  return right <= 0;
}

// A wrapper with no size cuts off its content, except what is placed against something outside it.
function escapes(element, wrapper) {
  const style = styleOf(wrapper);
  const onlyOverflowHides = style.clip === "auto" && style.opacity !== "0" && /static|relative/.test(style.position);
  return onlyOverflowHides && element !== wrapper && /fixed|absolute/.test(styleOf(element).position) && !holds(wrapper, element.offsetParent);
}

const ESCAPEES_SOUGHT_AMONG = 200;

function escapeesOf(wrapper) {
  const [queue, found] = [[wrapper], []];
  for (let index = 0; index < Math.min(queue.length, ESCAPEES_SOUGHT_AMONG); index++) {
    const element = queue[index];
    if (!isRendered(element)) continue;
    if (escapes(element, wrapper)) found.push(element);
    else for (const child of childrenOf(element)) if (child.nodeType === Node.ELEMENT_NODE) queue.push(child);
  }
  return found;
}

function isShown(element) {
  if (element.localName === "area") return imageOf(element) !== null && isShown(imageOf(element));
  if (!isRendered(element)) return false;
  // A lazily loaded picture has no size until it is scrolled to.
  if (element.localName === "img" && !element.complete) return true;
  const rect = rectOf(element);
  const hides = (ancestor) => isTuckedAway(ancestor) && !closest(element, (inner) => holds(ancestor, inner) && escapes(inner, ancestor));
  return rect.width > 0 && rect.height > 0 && !closest(element, hides);
}

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

function textOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.nodeType !== Node.ELEMENT_NODE || WITHOUT_TEXT.has(node.localName)) return "";
  const style = styleOf(node);
  if (style.display === "none" || style.visibility !== "visible") return "";
  const text = Array.from(childrenOf(node), textOf).join("");
  return flowsInline(node, style) ? text : ` ${text} `;
}

// Whether an element's text runs on into its neighbours' with no gap.
function flowsInline(element, style) {
  if (style.display !== "inline-block") return /^(inline|contents|ruby)$/.test(style.display) && element.localName !== "br";
  return [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight].every((gap) => gap === "0px");
}

// Text as a browser's own search compares it: without case, accents, invisible characters or typographic quotes.
const fold = (text) =>
  text
    .replace(/[^\u3040-\u30ff\uac00-\ud7a3]+/g, (run) => run.normalize("NFKD")) // The parts of kana and Hangul are not accents.
    .toLowerCase()
    .replace(/[\u0300-\u036f\u05b0-\u05bd\u0640\u064b-\u0652\u0670\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]/g, "")
    .replace(/[‘’‚′]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‑‒–—−]/g, "-")
    .replaceAll("ς", "σ")
    .replaceAll("ß", "ss");

const RAISED = Object.fromEntries([..."0123456789-−"].map((plain, index) => [plain, "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻"[index]]));

// 10<sup>3</sup> is not 103.
const asWritten = (node, text) =>
  node.parentElement?.localName === "sup" && /^[-−]?\d+$/.test(text) ? text.replace(/./g, (plain) => RAISED[plain]) : text;

const escapePattern = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

// Where a frame's content sits in this document, or null if the frame is hidden.
agent.frameBox = (id) => {
  const frame = byId(id);
  if (!isShown(frame)) return null;
  const rect = frame.getBoundingClientRect();
  const style = styleOf(frame);
  const scale = rect.width / frame.offsetWidth;
  const x = rect.x + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale;
  const y = rect.y + (frame.clientTop + parseFloat(style.paddingTop)) * scale;
  return { box: [x, y, frame.clientWidth * scale, frame.clientHeight * scale], scale };
};
agent.idOf = idOf;
agent.byId = byId;
