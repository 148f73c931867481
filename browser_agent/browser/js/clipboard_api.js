// Runs in the page's own world, and leads `navigator.clipboard` to clipboard.js.

/** @typedef {Record<string, string>} Contents */

// Gives what the clipboard holds, or null while it is a person's turn.
/** @type {(contents: Contents | null) => Contents | null} */
function exchange(contents) {
  /** @type {Contents} */
  let held = {};
  /** @param {Event} event */
  const listen = (event) => (held = JSON.parse(/** @type {CustomEvent<string>} */ (event).detail));
  addEventListener("browser-agent:clipboard-holds", listen);
  const isOurs = !dispatchEvent(new CustomEvent("browser-agent:clipboard", { detail: JSON.stringify(contents), cancelable: true }));
  removeEventListener("browser-agent:clipboard-holds", listen);
  return isOurs ? held : null;
}

export function install() {
  // Only a secure page has it.
  if (!navigator.clipboard) return;
  const { read, readText, write, writeText } = Clipboard.prototype;
  Clipboard.prototype.writeText = async function (/** @type {string} */ text) {
    if (!exchange({ "text/plain": String(text) })) await writeText.call(this, text);
  };
  Clipboard.prototype.readText = async function () {
    const held = exchange(null);
    return held ? (held["text/plain"] ?? "") : readText.call(this);
  };
  Clipboard.prototype.write = async function (/** @type {ClipboardItems} */ items) {
    const texts = items.flatMap((item) => item.types.filter((type) => type.startsWith("text/")).map(async (type) => [type, await (await item.getType(type)).text()]));
    if (!exchange(Object.fromEntries(await Promise.all(texts)))) await write.call(this, items);
  };
  Clipboard.prototype.read = async function () {
    const held = exchange(null);
    if (!held) return read.call(this);
    const blobs = Object.entries(held).map(([type, data]) => [type, new Blob([data], { type })]);
    return blobs.length ? [new ClipboardItem(Object.fromEntries(blobs))] : [];
  };
}
