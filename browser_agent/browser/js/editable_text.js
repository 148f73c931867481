// The text of an editable element, line for line. `innerText` gives a blank line twice.

import { childrenOf, isElement, isText, styleOf } from "./dom.js";
import { flowsInline } from "./text.js";

/** @type {(root: Element) => string} */
export function editableText(root) {
  /** @type {string[]} */
  const lines = [];
  /** @type {string | null} Null between two lines. */
  let line = null;
  const endLine = () => {
    if (line !== null) lines.push(line);
    line = null;
  };
  const breakLine = () => {
    line ??= "";
    endLine();
  };
  /** @type {(element: Element, style: CSSStyleDeclaration) => void} */
  function read(element, style) {
    const keepsSpaces = style.whiteSpaceCollapse !== "collapse";
    for (const child of childrenOf(element)) {
      if (isText(child)) {
        const parts = keepsSpaces ? child.data.split("\n") : [child.data.replace(/[ \t\r\n]+/g, " ")];
        parts.forEach((part, index) => {
          if (index) breakLine();
          if (part && (keepsSpaces || line !== null || part !== " ")) line = (line ?? "") + part;
        });
      } else if (isElement(child)) {
        const inner = styleOf(child);
        if (inner.display === "none") continue;
        const isBlock = !flowsInline(child, inner) && !inner.display.startsWith("inline");
        if (child.localName === "br") breakLine();
        else if (isBlock) endLine();
        read(child, inner);
        if (isBlock) endLine();
      }
    }
  }
  read(root, styleOf(root));
  endLine();
  return lines.join("\n").replaceAll("\u00a0", " ").replaceAll("\ufeff", "");
}
