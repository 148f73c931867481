// What a field is for. It imports nothing, so that Python can call it alone.

/** @import { PageElement } from "./dom.js" */

/**
 * @typedef {object} Purpose
 * @property {"entry" | "search" | "choice" | "secret"} purpose
 * @property {string} chosen What a list shows, or a toggle's label.
 * @property {string[]} subjects What names the thing that is being edited.
 */

const SEARCHING = /search|filter|query|\bfind\b|look ?up|^(q|s|kw|keywords?|terms?)$|such|recherch|buscar|zoek/i;
const STORING = /\b(save|add|create|update|post|send)\b|speichern|enregistrer|guardar/i;
const TEXT_FIELDS = "input:not([type]), [type=text], [type=email]";
const CHOICES = "select, option, [type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch], [role=option]";

// Its words are looked up, and not stored. So is the name in a form that logs in.
/** @param {Element} field */
export function isForSearching(field) {
  if (field.matches("[type=search], [role=searchbox], [role=combobox]") || field.closest("search, [role=search], thead, [class*=filter]:not(:has(form, table))")) return true;
  const labels = Array.from(/** @type {PageElement} */ (field).labels ?? [], (label) => label.textContent);
  const form = field.closest("form");
  const button = form?.querySelector("[type=submit], button:not([type])");
  const names = ["name", "id", "placeholder", "aria-label"].map((name) => field.getAttribute(name));
  if ([...names, ...labels, button?.textContent, button?.getAttribute("value")].some((words) => SEARCHING.test(words ?? ""))) return true;
  if (!form || STORING.test(`${button?.textContent} ${button?.getAttribute("value")}`)) return false;
  // A form with neither is sent by a script, which may well store it.
  const isGet = (form.getAttribute("method") ?? (form.hasAttribute("action") ? "get" : "")).toLowerCase() === "get";
  return isGet || (form.querySelectorAll("[type=password]").length === 1 && form.querySelectorAll(TEXT_FIELDS).length === 1);
}

/** @param {Element} field */
function subjectsOf(field) {
  const row = field.closest("tr, [role=row]");
  const first = /** @type {PageElement | null | undefined} */ ((row ?? field.closest("form, dialog, [role=dialog]"))?.querySelector(TEXT_FIELDS));
  const texts = (/** @type {Iterable<Element>} */ elements) => Array.from(elements, (element) => element.textContent?.trim() ?? "");
  const named = row ? texts(row.children).filter((text) => /\p{L}/u.test(text)).slice(0, 1) : texts([...document.querySelectorAll("h1, h2")].filter((heading) => !heading.closest("header, nav"))).slice(0, 2).slice(-1);
  return [String(first?.value ?? ""), ...named].filter(Boolean);
}

// Of the focused element, if none is given.
/** @type {(given?: PageElement) => Purpose} */
export function purposeOf(given) {
  /** @type {PageElement} */
  const target = given ?? document.activeElement ?? document.body;
  /** @type {PageElement} */
  const field = target.closest("label")?.control ?? (target.matches(CHOICES) ? target : (target.querySelector("input, textarea, select") ?? target));
  const options = Array.from(field.options ?? []).filter((option) => option.selected);
  const shown = options.length ? options : [field.labels?.[0] ?? field];
  const chosen = shown.map((element) => element.textContent?.trim()).join(", ");
  const purpose = field.type === "password" ? "secret" : field.matches(CHOICES) ? "choice" : isForSearching(field) ? "search" : "entry";
  return { purpose, chosen: purpose === "choice" ? chosen : "", subjects: subjectsOf(field) };
}
