// What a node says.

import { childrenOf, isElement, isText, styleOf } from "./dom.js";

export const WITHOUT_TEXT = new Set("script style noscript template head select textarea iframe datalist title rt rp".split(" "));

/** @type {(text: string | null | undefined) => string} */
export const squash = (text) => (text ?? "").replace(/\s+/g, " ").trim();

/** @type {(node: Node) => string} */
export function textOf(node) {
  if (isText(node)) return node.data;
  if (!isElement(node) || WITHOUT_TEXT.has(node.localName)) return "";
  const style = styleOf(node);
  if (style.display === "none" || style.visibility !== "visible") return "";
  const text = Array.from(childrenOf(node), textOf).join("");
  return flowsInline(node, style) ? text : ` ${text} `;
}

// Whether an element's text runs on into its neighbours' with no gap.
/** @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
export function flowsInline(element, style) {
  if (style.display !== "inline-block") return /^(inline|contents|ruby)$/.test(style.display) && element.localName !== "br";
  return [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight].every((gap) => gap === "0px");
}

const RAISED = Object.fromEntries([..."0123456789-−"].map((plain, index) => [plain, "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻"[index]]));

// 10<sup>3</sup> is not 103.
/** @type {(node: Text, text: string) => string} */
export const asWritten = (node, text) =>
  node.parentElement?.localName === "sup" && /^[-−]?\d+$/.test(text) ? text.replace(/./g, (plain) => RAISED[plain]) : text;
