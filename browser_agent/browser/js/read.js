// The document's main content as plain, visible HTML, for conversion to Markdown.

const KEPT_TAGS = new Set(
  "h1 h2 h3 h4 h5 h6 p ul ol li dl dt dd table tr th td caption pre code blockquote figcaption br hr".split(" "),
);
const AROUND_THE_CONTENT = "nav, [role=navigation], [role=banner], [role=contentinfo], [role=search]";
const escapeHtml = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const spanning = new WeakMap();

// Markdown has no rowspan, so a cell that reaches down from an earlier row is repeated. Rows come here in order.
function cellsOf(row) {
  const [own, cells, onward] = [[...childrenOf(row)].filter((node) => node.nodeType === Node.ELEMENT_NODE), [], []];
  const above = spanning.get(row.previousElementSibling) ?? [];
  for (let column = 0; own.length || above.length; column += cells.at(-1).colSpan ?? 1) {
    const isNext = above.length && (above[0].column <= column || !own.length);
    const { cell, rows } = isNext ? above.shift() : { cell: own[0], rows: own.shift().rowSpan };
    if (rows > 1) onward.push({ cell, column, rows: rows - 1 });
    cells.push(cell);
  }
  spanning.set(row, onward);
  return cells;
}

function plainHtml(node) {
  if (node.nodeType === Node.TEXT_NODE) {
    return styleOf(parentOf(node)).visibility === "visible" ? escapeHtml(asWritten(node, node.data)) : "";
  }
  if (node.nodeType !== Node.ELEMENT_NODE || WITHOUT_TEXT.has(node.localName)) return "";
  const style = styleOf(node);
  if (style.display === "none" || node.matches(AROUND_THE_CONTENT)) return "";
  if (isTuckedAway(node, style)) return escapeesOf(node).map(plainHtml).join("");
  const tag = node.localName;
  if (tag === "img") return node.alt ? ` [image: ${escapeHtml(node.alt)}] ` : "";
  const inner = (tag === "tr" ? cellsOf(node) : [...childrenOf(node)]).map(plainHtml).join("");
  const leadsAway = tag === "a" && /^https?:/.test(node.href) && node.href.split("#")[0] !== location.href.split("#")[0];
  if (leadsAway) return `<a href="${escapeHtml(node.origin === location.origin ? node.href.slice(node.origin.length) : node.href)}">${inner}</a>`;
  const attribute = node.colSpan > 1 ? ` colspan="${node.colSpan}"` : tag === "ol" ? ` start="${node.start}"` : "";
  if (KEPT_TAGS.has(tag)) return `<${tag}${attribute}>${inner}</${tag}>`;
  if (flowsInline(node, style) || node.matches("thead, tbody, tfoot")) return inner;
  return style.display.startsWith("inline") ? ` ${inner} ` : `<div>${inner}</div>`;
}

agent.mainHtml = (limit) => {
  const root = textRoot();
  if (!root) return "";
  const mains = queryAll("main, [role=main]").filter(isShown);
  const holdsMostText = mains.length === 1 && textOf(mains[0]).length > 0.3 * textOf(root).length;
  const dialogs = holdsMostText ? queryAll("dialog[open], [role=dialog]").filter((d) => isShown(d) && !holds(mains[0], d)) : [];
  return [...dialogs, holdsMostText ? mains[0] : root].map(plainHtml).join("").slice(0, limit);
};

// Chrome's PDF viewer keeps the text to itself, so the file is read again, with the page's own cookies.
agent.documentBytes = async (limit) => {
  const blob = await (await fetch(location.href, { cache: "force-cache" })).blob();
  if (!(await blob.slice(0, 1024).text()).includes("%PDF")) throw new Error("The site does not give this PDF a second time, as with one made by a form. Read it from the screenshots.");
  if (blob.size > limit) return null;
  const reader = new FileReader();
  await new Promise((done) => ((reader.onloadend = done), reader.readAsDataURL(blob)));
  return reader.result.slice(reader.result.indexOf(",") + 1);
};

agent.pictureSource = (id) => {
  const element = byId(id);
  const images = element.localName === "img" ? [element] : squash(textOf(element)) ? [] : [...element.querySelectorAll("img")];
  const source = images.length === 1 ? images[0].currentSrc || images[0].src : "";
  return source.startsWith("http") ? source : "";
};

agent.contentType = () => document.contentType;
