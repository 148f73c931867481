// Chrome announces the download of a blob: or data: address a moment after the click, and one that it drops never.
// https://html.spec.whatwg.org/multipage/nav-history-apis.html#dom-navigateevent-downloadrequest

/** @typedef {Event & { downloadRequest: string | null, destination: { url: string } }} Navigating */

// The event by which pickers.js, in the page's world, tells of a file that is being written.
export const SAVING = "browser-agent-saving";

/** @type {(binding: string, longestAddress: number) => void} */
export function install(binding, longestAddress) {
  /** @type {EventTarget | undefined} */
  const navigation = Reflect.get(globalThis, "navigation");
  navigation?.addEventListener("navigate", (event) => {
    const { downloadRequest: name, destination } = /** @type {Navigating} */ (event);
    if (name === null || !/^(blob|data):/.test(destination.url)) return;
    Reflect.get(globalThis, binding)(JSON.stringify({ name, url: destination.url.slice(0, longestAddress) }));
  });
  addEventListener(SAVING, (event) => {
    const { id, name, state, size } = JSON.parse(/** @type {CustomEvent<string>} */ (event).detail);
    Reflect.get(globalThis, binding)(JSON.stringify({ id: `${id}`, name: `${name}`, state: `${state}`, size: Math.trunc(size) || 0 }));
  });
}
