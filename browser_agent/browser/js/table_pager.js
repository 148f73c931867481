// Whether the page says that a table goes on elsewhere.

import { isDisabled } from "./controls.js";
import { parentOf } from "./dom.js";
import { seenTextOf } from "./seen_text.js";
import { squash } from "./text.js";
import { isShown } from "./visibility.js";

const LEVELS = 10;
const NEIGHBOURS = 4;
const LONGEST_PAGER = 1500;
const FARTHEST = 250;
const NEXT = /^(go to )?(the )?next( page| \d+)?[\s›»>→]*$|^(load|show|view) more\b|^more$|^older\b|^(weiter|nächste|suivante?|siguiente|próxima|successiva|volgende|下一页|次へ)\W*$|^[›»>→]$/i;
const RANGE = /(\d[\d,.]*)\s*(?:-|–|—|to)\s*(\d[\d,.]*)\s+of\s+(\d[\d,.]*\d|\d)/;
const PAGERS = "[class*=pagina i], [class*=pager i], [class*=paging i], [aria-label*=pagina i]";

/** @param {Element} control */
const isOff = (control) => isDisabled(control) || control.closest(".disabled, [class*='-disabled']") !== null;

// As "next" does in a manual.
/** @param {Element} control */
const leadsToAnotherSubject = (control) => /^[^\d?#:]{2,}$/.test(control.getAttribute("href") ?? "") && !control.closest(PAGERS);

/** @type {(root: Element) => Element[]} */
function neighboursOf(root) {
  const found = [];
  /** @type {Element | null} */
  let node = root;
  for (let level = 0; node && level < LEVELS; level++, node = parentOf(node)) {
    const { top, bottom } = node.getBoundingClientRect();
    const siblings = [...(node.parentElement?.children ?? [])].filter((sibling) => !sibling.matches("script, style"));
    const index = siblings.indexOf(node);
    for (const sibling of siblings.slice(Math.max(0, index - 1), index + NEIGHBOURS + 1)) {
      const box = sibling.getBoundingClientRect();
      if (sibling !== node && box.top < bottom + FARTHEST && box.bottom > top - FARTHEST && squash(sibling.textContent).length < LONGEST_PAGER) found.push(sibling);
    }
    // Past here, what follows belongs to something else on the page.
    const outer = parentOf(node)?.getBoundingClientRect();
    if (outer && outer.bottom > bottom + 2 * FARTHEST && level > 1) break;
  }
  return [...found, ...[...(root.localName === "table" ? (root.querySelector(":scope > tfoot")?.children ?? []) : root.querySelectorAll(PAGERS))].slice(0, NEIGHBOURS)];
}

/** @typedef {{ next: string | null, total: string | null }} Pager `next` is "" if there are only numbers. */
/** @type {(root: Element) => Pager} */
export function pagerOf(root) {
  const near = neighboursOf(root);
  const controls = near.flatMap((part) => [part, ...part.querySelectorAll("*")]).filter((each) => each.matches("a[href], button, [role=button], li[title]") && isShown(each));
  /** @param {Element} control */
  const labelsOf = (control) => [seenTextOf(control), control.ariaLabel, control.getAttribute("title")].map(squash);
  const nexts = controls.filter((control) => labelsOf(control).some((label) => NEXT.test(label)) && !leadsToAnotherSubject(control));
  const next = nexts.find((control) => !isOff(control));
  const numbers = controls.filter((control) => /^\d+$/.test(squash(control.textContent)) && control.closest(PAGERS));
  const current = Number(squash(numbers.at(0)?.closest(PAGERS)?.querySelector("[aria-current], .this-page, .active, .current")?.textContent) || NaN);
  const hasLaterPage = !nexts.length && numbers.some((control) => Number(control.textContent) > current);
  const [, from, to, total] = near.map((part) => squash(seenTextOf(part)).match(RANGE)).find(Boolean) ?? [];
  const isPart = total && (from !== "1" || to !== total) && to !== "0";
  return { next: next ? (labelsOf(next).find((label) => /\p{L}/u.test(label)) ?? "") : hasLaterPage || (isPart && to !== total) ? "" : null, total: isPart ? total : null };
}
