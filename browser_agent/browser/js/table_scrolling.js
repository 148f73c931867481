// Moving over a table that draws only the rows and columns in view, or loads more as it is scrolled.

import { closest, holds, parentOf, styleOf } from "./dom.js";
import { rectOf } from "./geometry.js";
import { AXES, isScrollable } from "./overflow.js";
import { nextFrame } from "./scroll.js";
import { sampleOf } from "./table_items.js";
/** @import { Source } from "./table_finding.js" */
/** @import { Axis } from "./overflow.js" */
/** @import { RowElement } from "./table_rows.js" */

/** @typedef {RowElement & { top: number, height: number, left: number }} Placed `top` counts from the start of what scrolls. */

// A grid with scroll bars of its own making hides Chrome's. A few hidden pixels are only a matter of layout.
const LEAST_HIDDEN = 40;
const MOST_FRAMES = 10;
const WIDEST_GAP = 150;
const NEAR_THE_EDGE = 400;

// It stands for the rows that are not drawn.
/** @param {RowElement} row */
const isSpacer = ({ element, cells }) => element.localName === "tr" && !cells && element.childElementCount < 2 && !element.firstElementChild?.firstChild;

/** @param {Source} source */
const bodyOf = (source) => source.rows().filter((row) => row.part === "body" && !isSpacer(row));

/** @type {<Item>(items: Item[], keyOf: (item: Item) => unknown) => Item[]} */
const commonest = (items, keyOf) => [...Map.groupBy(items, keyOf).values()].reduce((most, each) => (each.length > most.length ? each : most), []);

// Until a frame has passed in which the rows did not change.
/** @param {Element} element */
async function drawingIn(element) {
  let hasChanged = false;
  const observer = new MutationObserver(() => (hasChanged = true));
  await nextFrame();
  observer.observe(element, { subtree: true, childList: true, characterData: true });
  for (let frames = 0; frames < MOST_FRAMES && (!frames || hasChanged); frames++) {
    hasChanged = false;
    await new Promise((done) => (document.hidden ? setTimeout(done) : requestAnimationFrame(done)));
  }
  observer.disconnect();
}

/** @type {(rows: RowElement[], axis: Axis) => Element | null} The one that most of the rows are in. */
function scrollerOf(rows, axis) {
  const { overflow, size, view } = AXES[axis];
  /** @param {Element} element */
  const scrolls = (element) => isScrollable(element, axis) || (!element.matches("html, body") && styleOf(element)[overflow] === "hidden" && element[size] > element[view] + LEAST_HIDDEN);
  const found = sampleOf(rows).map(({ element }) => closest(parentOf(element), (outer) => scrolls(outer) && (outer !== document.scrollingElement || !closest(element, (e) => styleOf(e).position === "fixed"))));
  return commonest(found.filter((each) => each !== null), (each) => each).at(0) ?? null;
}

export const scrollerFor = (/** @type {Source} */ source) => {
  const drawn = bodyOf(source);
  const down = scrollerOf(drawn, "y");
  const across = scrollerOf(drawn, "x");
  const isPage = down === document.scrollingElement;
  const began = { top: down?.scrollTop ?? 0, left: across?.scrollLeft ?? 0 };
  const viewTop = () => (down && !isPage ? down.getBoundingClientRect().top : 0);
  const viewHeight = () => down?.clientHeight ?? innerHeight;

  /** @type {(rows: RowElement[]) => Placed[]} */
  function placed(rows) {
    const origin = viewTop() - (down?.scrollTop ?? 0);
    return rows.map((row) => {
      const { top, height, left } = rectOf(row.element);
      const pane = source.isInPanes ? row.root?.getBoundingClientRect() : null;
      return { ...row, top: top - origin, height, left: pane ? pane.left + pane.width / 2 : left };
    });
  }

  /** @type {(element: Element | null, to: ScrollToOptions) => Promise<boolean>} Whether it moved. */
  async function move(element, to) {
    if (!element) return false;
    const [top, left] = [element.scrollTop, element.scrollLeft];
    element.scrollTo({ ...to, behavior: "instant" });
    if (Math.abs(element.scrollTop - top) < 1 && Math.abs(element.scrollLeft - left) < 1) return false;
    // A tab in the background draws no frames, and so sends no such event itself.
    if (document.hidden) (element === document.scrollingElement ? document : element).dispatchEvent(new Event("scroll", { bubbles: element === document.scrollingElement }));
    await drawingIn(source.roots[0]);
    return true;
  }

  // Without the rows that are pinned above or below the others.
  function moving() {
    const rows = bodyOf(source).filter(({ element }) => !down || source.isInPanes || holds(down, element));
    /** @param {Element} element */
    const sticks = (element) => styleOf(element).position === "sticky" && (styleOf(element).top !== "auto" || styleOf(element).bottom !== "auto");
    const parents = new Map([...new Set(rows.map(({ element }) => parentOf(element)))].map((parent) => [parent, closest(parent, (e) => e === down || sticks(e))]));
    return source.isInPanes ? rows : commonest(rows, ({ element }) => parents.get(parentOf(element)));
  }

  // Without a row that is kept far away because it has the focus.
  function run() {
    const rows = placed(moving()).filter(({ height }) => height > 0).sort((a, b) => a.top - b.top);
    /** @type {Placed[][]} */
    const runs = [];
    let bottom = -Infinity;
    for (const row of rows) {
      if (row.top - bottom > Math.max(WIDEST_GAP, row.height)) runs.push([]);
      runs[runs.length - 1].push(row);
      bottom = Math.max(bottom, row.top + row.height);
    }
    const from = down?.scrollTop ?? 0;
    const inView = runs.filter((each) => each[0].top < from + viewHeight() && each[each.length - 1].top + each[each.length - 1].height > from);
    return inView.length ? inView.flat() : runs.reduce((longest, each) => (each.length > longest.length ? each : longest), []);
  }

  /** @type {() => Placed[]} The highest and the lowest row, or none. */
  function ends() {
    const rows = bodyOf(source);
    const all = rows.length > 1000 ? placed([rows[0], rows[rows.length - 1]]) : run();
    return all.length ? [all[0], all[all.length - 1]] : [];
  }

  return {
    isPage: isPage || (down !== null && viewHeight() > 0.8 * innerHeight && holds(down, source.heading)),
    run,
    placed,
    pinned() {
      const others = new Set(moving().map(({ element }) => element));
      return placed(source.rows().filter((row) => !others.has(row.element) && !isSpacer(row)));
    },
    // What changes when other rows are drawn.
    state() {
      const [first, last] = ends();
      const marks = [first, last].map((row) => row && [Math.round(row.top / Math.max(row.height, WIDEST_GAP)), row.element.textContent?.slice(0, 200)]);
      return { count: bodyOf(source).length, first: marks[0] ?? null, last: marks[1] ?? null, length: down?.scrollHeight };
    },
    length: () => down?.scrollHeight ?? 0,
    // Brings one end of what is drawn well into view, where a page would draw or load what lies beyond it.
    /** @param {"first" | "last"} end */
    probe(end) {
      const [first, last] = ends();
      if (!down || !first) return false;
      if (end === "first") return first.top < down.scrollTop + NEAR_THE_EDGE && move(down, { top: Math.min(down.scrollTop, first.top - viewHeight() / 2) });
      const bottom = last.top + last.height;
      return bottom > down.scrollTop + viewHeight() - NEAR_THE_EDGE && move(down, { top: Math.max(down.scrollTop, bottom - viewHeight() / 4) });
    },
    toStart: () => move(down, { top: -(down?.scrollHeight ?? 0) }),
    // The last row that was read stays in view, clear of a sticky header, so that the next rows can be joined to it.
    /** @type {(top: number, height: number) => Promise<boolean> | false} */
    onward(top, height) {
      if (!down) return false;
      const wanted = top - viewHeight() / 5;
      return move(down, { top: wanted > down.scrollTop + 1 ? wanted : Math.max(down.scrollTop, Math.min(down.scrollTop + viewHeight() / 2, top + height)) });
    },
    // How much of what scrolls lies below the last row.
    roomBelow() {
      const [, last] = ends();
      const sheet = last && closest(parentOf(last.element), (element) => element === down || rectOf(element).height > viewHeight());
      if (!down || !sheet) return 0;
      const [{ top }] = placed([{ element: sheet, part: "body", group: 0 }]);
      return ((sheet === down ? down.scrollHeight : top + rectOf(sheet).height) - last.top - last.height) / Math.max(last.height, 20);
    },
    // The positions from which all columns are seen. Pinned columns may cover a part of the view.
    stops() {
      const range = across && across !== document.scrollingElement ? across.scrollWidth - across.clientWidth : 0;
      if (!across || range < 2) return [];
      const steps = Math.ceil(range / (across.clientWidth * 0.6));
      const sign = styleOf(across).direction === "rtl" ? -1 : 1;
      return Array.from({ length: steps + 1 }, (_, step) => (sign * range * step) / steps);
    },
    /** @param {number} left */
    sideways: (left) => move(across, { left }),
    async restore() {
      return (await Promise.all([move(down, { top: began.top }), move(across, { left: began.left })])).includes(true);
    },
  };
};
