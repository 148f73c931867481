// A snapshot's parts, put together as a document in a frame that runs no script and can fetch nothing.

/** @typedef {{ names: string[], type: string, content: string }} Part */

const POLICY = "default-src 'none'; style-src 'unsafe-inline' blob: data:; img-src blob: data:; font-src blob: data:";
const ADDRESS_IN_CSS = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^)"'\s]*))\s*\)/g;
// The policy does not stop a hint to connect early.
const UNWANTED = "script, meta, base, object, embed, source, link:not([rel=stylesheet])";
const DEEPEST_FRAME = 6;
const LOADING_MILLISECONDS = 1500;
const AT_REST = `*, ::before, ::after { animation-duration: 0s !important; animation-delay: 0s !important; transition: none !important; scroll-behavior: auto !important; scroll-snap-type: none !important; pointer-events: auto !important; scrollbar-width: none !important }`;

/** @type {Map<string, Part>} */
const parts = new Map();
/** @type {Map<Part, string>} */
const blobs = new Map();
/** @type {Promise<unknown>[]} */
const loading = [];

/** @type {(Document | ShadowRoot)[]} All of the copy's. */
export const roots = [];

/** @type {(address: string, base: string) => Part | undefined} */
const partAt = (address, base) => parts.get(address) ?? parts.get(URL.parse(address, base)?.href.split("#")[0] ?? "");

/** @type {(address: string, base: string) => string} */
function localAddress(address, base) {
  if (/^(data:|#)/.test(address)) return address;
  const part = partAt(address, base);
  if (!part || part.type.includes("html")) return "data:,";
  if (!blobs.has(part)) {
    blobs.set(part, "data:,"); // A sheet may import itself.
    const own = part.names[0].startsWith("http") ? part.names[0] : base;
    const content = part.type === "text/css" ? `\ufeff${localCss(part.content, own)}` : Uint8Array.from(atob(part.content), (byte) => byte.charCodeAt(0));
    blobs.set(part, URL.createObjectURL(new Blob([content], { type: part.type })));
  }
  return blobs.get(part) ?? "";
}

/** @type {(css: string, base: string) => string} */
function localCss(css, base) {
  return css.replace(ADDRESS_IN_CSS, (whole, double, single, bare) => {
    const address = double ?? single ?? bare;
    return /^(data:|#)/.test(address) ? whole : `url("${localAddress(address, base)}")`;
  });
}

/** @param {Element} element */
function awaitLoad(element) {
  loading.push(new Promise((done) => ["load", "error"].forEach((type) => element.addEventListener(type, done))));
}

// Gives the frames in it, each with its document's address.
/** @type {(root: Document | DocumentFragment, base: string) => [HTMLIFrameElement, string][]} */
function makeLocal(root, base) {
  /** @type {[HTMLIFrameElement, string][]} */
  const frames = [];
  for (const element of root.querySelectorAll(UNWANTED)) element.remove();
  for (const element of root.querySelectorAll("[style*='url(']")) element.setAttribute("style", localCss(element.getAttribute("style") ?? "", base));
  for (const element of root.querySelectorAll("style")) element.textContent = localCss(element.textContent ?? "", base);
  for (const element of root.querySelectorAll("[inert]")) element.removeAttribute("inert");
  for (const element of root.querySelectorAll("link[href], img[src]")) {
    const attribute = element.localName === "link" ? "href" : "src";
    element.setAttribute(attribute, localAddress(element.getAttribute(attribute) ?? "", base));
    for (const name of ["srcset", "loading", "integrity", "crossorigin"]) element.removeAttribute(name);
    awaitLoad(element);
  }
  for (const frame of /** @type {NodeListOf<HTMLIFrameElement>} */ (root.querySelectorAll("iframe, frame"))) {
    frames.push([frame, frame.getAttribute("src") ?? ""]);
    for (const name of ["src", "srcdoc", "sandbox", "loading"]) frame.removeAttribute(name);
  }
  for (const template of root.querySelectorAll("template")) {
    const host = template.parentElement;
    if (!host || host.shadowRoot || !template.matches("[shadowmode], [shadowrootmode]")) continue;
    frames.push(...makeLocal(template.content, base));
    const shadow = host.attachShadow({ mode: "open" });
    shadow.append(template.content);
    roots.push(shadow);
    template.remove();
  }
  return frames;
}

/** @type {(frame: HTMLIFrameElement, part: Part | undefined, depth: number) => void} */
function fill(frame, part, depth) {
  const target = frame.contentDocument;
  if (!target || !part?.type.includes("html") || depth > DEEPEST_FRAME) return;
  const parsed = new DOMParser().parseFromString(part.content, "text/html");
  const base = URL.parse(parsed.querySelector("base")?.getAttribute("href") ?? "", part.names[0])?.href ?? part.names[0];
  const frames = makeLocal(parsed, base);
  target.open();
  target.write(parsed.compatMode === "CSS1Compat" ? "<!doctype html>" : "<html>");
  target.close();
  target.documentElement.replaceWith(parsed.documentElement);
  roots.push(target);
  for (const [inner, address] of frames) fill(inner, partAt(address, base), depth + 1);
}

/** @type {(root: Document | ShadowRoot, css: string) => void} */
export function addStyle(root, css) {
  const view = (root.ownerDocument ?? root).defaultView;
  if (!view) return;
  const sheet = new view.CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets.push(sheet);
}

/** @type {(given: Part[]) => Promise<HTMLIFrameElement>} */
export async function build(given) {
  for (const address of blobs.values()) URL.revokeObjectURL(address);
  for (const each of [parts, blobs]) each.clear();
  roots.length = loading.length = 0;
  for (const part of given) for (const name of part.names) parts.set(name, part);
  document.head.replaceChildren(Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: POLICY }));
  const frame = document.createElement("iframe");
  frame.sandbox.add("allow-same-origin");
  frame.style.cssText = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0; background: white";
  document.body.replaceChildren(frame);
  fill(frame, given[0], 0);
  for (const root of roots) addStyle(root, AT_REST);
  const patience = new Promise((done) => setTimeout(done, LOADING_MILLISECONDS));
  await Promise.race([Promise.all(loading), patience]);
  frame.contentDocument?.documentElement.getBoundingClientRect(); // Layout is what asks for the fonts.
  await Promise.race([frame.contentDocument?.fonts.ready, patience]);
  return frame;
}
