// Comparing the words that were asked for with those on the page.

import { rules } from "./rules.js";
import { squash } from "./text.js";

/** @typedef {{ text: string, folded: string, unspaced: string, pattern: RegExp | null }} Wanted */

// Ranks of a match. Lower is better.
export const EXACT = 0;
export const SAME_WORDS = 1;
const OTHER_ACCENTS = 1.25;
export const FIRST_WORDS = 2;
const PREFIX = 3;

// The parts of kana and Hangul are not accents.
const NOT_KANA_OR_HANGUL = /[^\u3040-\u30ff\uac00-\ud7a3]+/g;
const ACCENTS = "\u0300-\u036f";
const HEBREW_POINTS = "\u05b0-\u05bd";
const ARABIC_MARKS = "\u0640\u064b-\u0652\u0670";
const INVISIBLE = "\u00ad\u200b-\u200f\u2060\ufe0f\ufeff";
// eslint-disable-next-line no-misleading-character-class -- Each mark is meant on its own.
const IGNORED = new RegExp(`[${ACCENTS}${HEBREW_POINTS}${ARABIC_MARKS}${INVISIBLE}]`, "g");
const NOT_AN_ACCENT = new RegExp(`[^${ACCENTS}]`, "g");

const DIRECTION_MARKS = /[\u061c\u202a-\u202e\u2066-\u2069]/g;
/** @type {Partial<Record<string, string>>} Letters that look the same, or that differ only in case. */
const TWINS = { ı: "i", ی: "ي", ى: "ي", ک: "ك" };
const UNSPACED = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}ー]";
const SPACE_IN_UNSPACED = new RegExp(` (?<=${UNSPACED} )(?=${UNSPACED})`, "gu");

// Half-width kana become whole ones, and Hangul that is stored in parts becomes syllables.
/** @param {string} text */
const asItLooks = (text) => text.normalize("NFKC").replace(DIRECTION_MARKS, "").replace(/[ıیىک]/g, (letter) => TWINS[letter] ?? letter);

// Text as a browser's own search compares it: without case, accents, invisible characters or typographic quotes.
/** @param {string} text */
export const fold = (text) =>
  text
    .replace(NOT_KANA_OR_HANGUL, (run) => run.normalize("NFKD"))
    .toLowerCase()
    .replace(IGNORED, "")
    .replace(/[‘’‚′]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‑‒–—−]/g, "-")
    .replaceAll("ς", "σ")
    .replaceAll("ß", "ss");

// Chinese buttons are often spaced out, and a line break in the source of any such script shows as a space.
/** @param {string} text */
export const foldLabel = (text) => (rules.names_as_seen ? fold(asItLooks(text)).replace(SPACE_IN_UNSPACED, "") : fold(text));

const NO_PART_OF_A_NAME = /^(?:(?![-+.]\d)[^\p{L}\p{N}])+|[^\p{L}\p{N}+#]+$/gu;
// In Indic scripts and Thai, a word often ends in a mark.
const NO_PART_OF_A_WORD = /^(?:(?![-+.]\d)[^\p{L}\p{N}])+|[^\p{L}\p{M}\p{N}+#]+$/gu;

// Icons, arrows and a label's colon or asterisk are not part of what people call a control. A number's sign is.
/** @param {string} text */
export const bare = (text) => text.replace(rules.names_as_seen ? NO_PART_OF_A_WORD : NO_PART_OF_A_NAME, "") || text;

/** @param {string} text */
const accentsOf = (text) => text.normalize("NFD").replace(NOT_AN_ACCENT, "");

// ANY and NUMBER of core/wildcards.py.
/** @type {Partial<Record<string, string>>} */
const WILDCARDS = { "\ufdd0": ".*", "\ufdd1": "\\d+(?:[.,]\\d+)*" };

/** @type {(text: string | null) => Wanted} */
export function asWanted(text) {
  // A long name is listed with its middle left out.
  const folded = foldLabel(rules.names_as_seen ? squash(text).replace(/(?<=.{15})…(?=.{40})/, "\ufdd0") : squash(text));
  const parts = folded.split(/([\ufdd0\ufdd1])/);
  const source = parts.map((part) => WILDCARDS[part] ?? part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("");
  const [longest = ""] = parts.filter((part) => !WILDCARDS[part]).sort((a, b) => b.length - a.length);
  const pattern = parts.length > 1 ? new RegExp(`^${source}$`) : null;
  return { text: squash(text), folded, unspaced: bare(longest).replaceAll(" ", ""), pattern };
}

/** @type {(name: string, wanted: Wanted) => number | null} */
function matchRank(name, wanted) {
  if (name === wanted.text) return EXACT;
  const folded = foldLabel(name);
  if (wanted.pattern) return wanted.pattern.test(folded) || wanted.pattern.test(bare(folded)) ? SAME_WORDS : null;
  if (folded === wanted.folded || bare(folded) === wanted.folded || bare(folded) === wanted.folded.replace(/\s*[:*]+$/, "")) {
    return accentsOf(name) === accentsOf(wanted.text) ? SAME_WORDS : OTHER_ACCENTS;
  }
  const rest = [folded, bare(folded)].find((text) => text.startsWith(wanted.folded))?.slice(wanted.folded.length);
  // "Page 1" is not the start of "Page 10".
  if (rest === undefined || (/\d$/.test(wanted.folded) && /^[.,]?\d/.test(rest))) return null;
  if (rules.names_as_seen && /^\p{M}/u.test(rest)) return null;
  return /^[\p{L}\p{N}]/u.test(rest) ? PREFIX : FIRST_WORDS;
}

/** @type {(names: string[], wanted: Wanted) => number | null} */
export function bestRank(names, wanted) {
  const ranks = names.map((name) => matchRank(name, wanted)).filter((rank) => rank !== null);
  return ranks.length ? Math.min(...ranks) : null;
}
