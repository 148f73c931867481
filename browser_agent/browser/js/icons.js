// What an icon shows, as far as its markup gives that away.

import { styleOf } from "./dom.js";
import { squash } from "./text.js";

const ICON_FONT = /material[ -](icons|symbols)|^"?icons?\b/i;
const ICON_SETS = "octicon|fa|bi|mdi|glyphicon|ri|ph|ti|pi|bx|uil|ion|feather|lucide|codicon|anticon|el-icon|ui-icon|icon-tabler|icon|ico|ql";
const NAMED_CLASS = new RegExp(`^(?:${ICON_SETS})[-_]{1,2}([a-z][\\w-]*)$|^([a-z][\\w-]*?)[-_]icon$`);
const ONLY_LOOKS = /^(solid|regular|light|brands|fw|lg|sm|xs|md|xl|small|large|only|btn|button|inline|left|right|wrapper|svg|el|ui|has|is|with|active|picker.*|el-.*)$/;
const DOING = /(?:^|[-_])(close|delete|remove|clear|edit|add|search|menu|prev|previous|next|back|toggle|expand|collapse|play|pause|copy|increase|decrease)(?:$|[-_])/;
const PARTS_SEARCHED = 6;

// A font that draws a word such as "delete" as one picture.
/** @type {(style: CSSStyleDeclaration) => boolean} */
export const isIconFont = (style) => ICON_FONT.test(style.fontFamily);

/** @param {string | null | undefined} address */
const stemOf = (address) => (address?.startsWith("data:") ? "" : address?.match(/([a-z][\w-]*)(?:\.\w+)*(?:\?[^#]*)?$/i)?.[1]);

/** @type {(part: Element) => string | undefined} */
function nameOfPart(part) {
  const style = styleOf(part);
  const fromClass = [...part.classList].map((name) => name.match(NAMED_CLASS)).map((found) => found?.[1] ?? found?.[2]);
  const candidates = [
    isIconFont(style) ? squash(part.textContent) : "",
    part.getAttribute("data-icon") ?? part.getAttribute("data-lucide"),
    part.getAttribute("data-testid")?.match(/^(\w+)Icon$/)?.[1],
    ...fromClass,
    part.matches("i.icon") ? [...part.classList].filter((name) => name !== "icon").join(" ") : "",
    part.matches("use, img") ? stemOf(part.getAttribute("href") ?? part.getAttribute("xlink:href") ?? part.getAttribute("src")) : "",
    stemOf(style.backgroundImage.match(/^url\("(.*?)"/)?.[1]),
  ];
  return candidates.find((name) => name && !ONLY_LOOKS.test(name)) ?? undefined;
}

// "" if nothing tells.
/** @type {(control: Element) => string} */
export function iconOf(control) {
  const parts = [...[...control.querySelectorAll("*")].slice(0, PARTS_SEARCHED), control];
  const doing = () => [control.id, ...control.classList].map((name) => name.toLowerCase().match(DOING)?.[1]).find(Boolean);
  const name = parts.map(nameOfPart).find(Boolean) ?? doing() ?? "";
  return squash(name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]+/g, " ").toLowerCase().replace(/^icon /, ""));
}
