// Getting a clear sight of some words in a page's copy. It is only a copy, so its styles may be changed.

import { parentOf, rootOf, styleOf } from "./dom.js";

export const LAYER_HIDDEN = "data-browser-agent-layer-hidden";

/** @type {(() => void)[]} */
const undoing = [];

export function undoChanges() {
  for (const undo of undoing.splice(0).reverse()) undo();
}

/** @type {(element: Element, name: string, value: string) => void} */
function change(element, name, value) {
  const old = element.getAttribute(name);
  undoing.push(() => (old === null ? element.removeAttribute(name) : element.setAttribute(name, old)));
  element.setAttribute(name, value);
}

/** @type {(element: Element, styles: Record<string, string>) => void} */
export function restyle(element, styles) {
  const added = Object.entries(styles).map(([name, value]) => `;${name}: ${value} !important`);
  change(element, "style", (element.getAttribute("style") ?? "") + added.join(""));
}

// From the nearest outwards, through frames, as far as the copy's own root.
/** @type {(node: Node) => Element[]} */
export function ancestorsOf(node) {
  const parent = parentOf(node) ?? node.ownerDocument?.defaultView?.frameElement;
  return parent && parent.ownerDocument !== document ? [parent, ...ancestorsOf(parent)] : [];
}

// A box of the node's document, as the easel's window has it.
/** @type {(node: Node, box: DOMRect) => DOMRect} */
export function onEasel(node, box) {
  const frame = node.ownerDocument?.defaultView?.frameElement;
  if (!frame) return box;
  const { x, y } = frame.getBoundingClientRect();
  return onEasel(frame, new DOMRect(box.x + x + frame.clientLeft, box.y + y + frame.clientTop, box.width, box.height));
}

/** @type {(shown: Range | Element) => DOMRect} */
export const boxOf = (shown) => onEasel("startContainer" in shown ? shown.startContainer : shown, shown.getBoundingClientRect());

/** @type {(all: (Range | Element)[]) => DOMRect} */
export function boxAround(all) {
  const boxes = all.map(boxOf);
  const [left, top] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
  return new DOMRect(left, top, Math.max(...boxes.map((box) => box.right)) - left, Math.max(...boxes.map((box) => box.bottom)) - top);
}

// What holds the words must not dim them, fold them away or be too low for them.
/** @type {(holders: Set<Element>, ranges: Range[]) => void} */
export function unfold(holders, ranges) {
  for (const holder of holders) {
    if (holder.matches("details:not([open])")) change(holder, "open", "");
    if (holder.matches("[hidden=until-found]")) restyle(holder, { "content-visibility": "visible" });
    const style = styleOf(holder);
    if (style.opacity !== "1" || style.filter !== "none" || style.maskImage !== "none") restyle(holder, { opacity: "1", filter: "none", mask: "none" });
    if (style.contentVisibility === "auto") restyle(holder, { "content-visibility": "visible" });
    if (style.textOverflow === "ellipsis" && holder.scrollWidth > holder.clientWidth) restyle(holder, { "white-space": "normal" });
    if (style.webkitLineClamp !== "none") restyle(holder, { "-webkit-line-clamp": "none", "max-height": "none" });
    // A page behind a pop-up is often pinned, so that it cannot be scrolled.
    if (holder.localName === "body" && style.position === "fixed") restyle(holder, { position: "static" });
    if (["::before", "::after"].some((part) => isLayer(getComputedStyle(holder, part)))) change(holder, LAYER_HIDDEN, "");
  }
  const { height } = boxAround(ranges);
  for (const holder of holders) {
    const isLow = styleOf(holder).overflowY !== "visible" && holder.clientHeight > 0 && holder.clientHeight < height;
    if (isLow) restyle(holder, { height: `${height + 40}px`, "max-height": "none" });
  }
}

/** @param {CSSStyleDeclaration} style */
const isLayer = (style) => style.content !== "none" && /fixed|absolute/.test(style.position) && parseFloat(style.height) > 30 && parseFloat(style.width) > 100;

// Bars and walls that follow the view would lie over the words, or over what stands around them.
/** @type {(floating: Element[], holders: Set<Element>) => void} */
export function putAway(floating, holders) {
  for (const element of floating) {
    if (styleOf(element).position === "sticky") restyle(element, { position: "relative", inset: "auto" });
    else if (!holders.has(element)) restyle(element, { display: "none" });
  }
}

/** @type {(roots: (Document | ShadowRoot)[]) => Element[]} */
export const floatingIn = (roots) =>
  roots.flatMap((root) => [...root.querySelectorAll("*")]).filter((element) => /fixed|sticky/.test(styleOf(element).position) || element.matches("dialog[open]"));

// Whatever else lies over them, once they are in view.
/** @type {(ranges: Range[], holders: Set<Element>) => void} */
export function uncover(ranges, holders) {
  for (const range of ranges) {
    for (const line of range.getClientRects()) {
      const middle = onEasel(range.startContainer, new DOMRect(line.x + line.width / 2, line.y + line.height / 2));
      for (const root of new Set(ancestorsOf(range.startContainer).map(rootOf))) {
        const origin = onEasel(root.children[0], new DOMRect());
        const stack = root.elementsFromPoint(middle.x - origin.x, middle.y - origin.y);
        for (const cover of stack.slice(0, Math.max(0, stack.findIndex((each) => holders.has(each))))) {
          if (styleOf(cover).display !== "inline") restyle(cover, { opacity: "0" });
        }
      }
    }
  }
}

// Scrolls each box and frame that holds `node`, so that the middle of what is `shown` comes to its own middle.
/** @type {(shown: (Range | Element)[], node: Node, sideways: boolean) => void} */
export function centre(shown, node, sideways) {
  for (const holder of ancestorsOf(node)) {
    const isRoot = holder === holder.ownerDocument.scrollingElement;
    if (!isRoot && holder.scrollHeight <= holder.clientHeight && holder.scrollWidth <= holder.clientWidth) continue;
    const port = isRoot ? onEasel(holder, new DOMRect(0, 0, holder.clientWidth, holder.clientHeight)) : boxOf(holder);
    const box = boxAround(shown);
    const isBeside = box.left < port.left || box.right > port.right;
    const down = box.height > port.height ? box.top - port.top : box.top + box.height / 2 - port.top - port.height / 2;
    holder.scrollBy(sideways && isBeside ? box.left + box.width / 2 - port.left - port.width / 2 : 0, down);
  }
}

// Whether nothing that holds the words cuts them off.
/** @param {Range} range */
export function isInSight(range) {
  const box = boxOf(range);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const frames = ancestorsOf(range.startContainer).filter((holder) => holder.matches("iframe, frame"));
  return box.width > 0 && [...frames.map(boxOf), new DOMRect(0, 0, innerWidth, innerHeight)].every((port) => x > port.left && x < port.right && y > port.top && y < port.bottom);
}
