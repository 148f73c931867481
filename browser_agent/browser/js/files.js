// File fields and drags. Python links this anew for each call, so what must last is kept on the isolated world's objects.

/** @typedef {File & { givenFrom?: string }} GivenFile The page's world cannot see the path. */
/** @typedef {{ multiple: boolean, disabled: boolean, wantsFolder: boolean, accept: string, held: (string | null)[] }} FileField */

/** @type {typeof globalThis & { lastDragOver?: DragEvent | null, dragWatch?: AbortController }} */
const kept = globalThis;

/** @type {(field: HTMLInputElement) => GivenFile[]} */
const filesOf = (field) => [...(field.files ?? [])];

// Nobody sees it and no form sends it, so its widget has taken the earlier files, and would list them twice.
/** @type {(field: HTMLInputElement) => boolean} */
const onlyHandsOn = (field) => !field.name && !field.id && !field.labels?.length && Math.min(field.offsetWidth, field.offsetHeight) <= 1;

/** @type {(field: HTMLInputElement) => GivenFile[]} */
const filesToKeep = (field) => (field.multiple && !onlyHandsOn(field) ? filesOf(field) : []);

/** @type {(field: HTMLInputElement) => FileField} */
export const describe = (field) => ({
  multiple: field.multiple,
  disabled: field.matches(":disabled"),
  wantsFolder: field.webkitdirectory,
  accept: field.accept,
  held: filesToKeep(field).map((file) => file.givenFrom ?? null),
});

// A field on no page, through which Chrome tells what type it takes a file for.
export const spareField = () => Object.assign(document.createElement("input"), { type: "file", multiple: true });

// https://html.spec.whatwg.org/multipage/input.html#attr-input-accept
/** @type {(field: HTMLInputElement, accept: string) => string[]} */
export function notOffered(field, accept) {
  const tokens = accept.toLowerCase().replaceAll("image/jpg", "image/jpeg").split(",").map((token) => token.trim());
  const valid = tokens.filter((token) => /^(\.\S+|[^\s/]+\/[^\s/]+)$/.test(token));
  /** @type {(file: File, token: string) => boolean} */
  const fits = (file, token) => {
    if (token.startsWith(".")) return file.name.toLowerCase().endsWith(token);
    return token === "*/*" || token === file.type || token === file.type.replace(/\/.*/, "/*");
  };
  return filesOf(field).filter((file) => valid.length && !valid.some((token) => fits(file, token))).map((file) => file.name);
}

// Chrome replaces a field's files. Those that it held go back in before the page hears of the change.
/** @type {(field: HTMLInputElement, paths: string[]) => void} */
export function expectFiles(field, paths) {
  const held = filesToKeep(field);
  field.value = ""; // Or Chrome tells of no change when the choice is the same as the last.
  const merge = () => {
    const added = filesOf(field).map((file, index) => Object.assign(file, { givenFrom: paths[index] }));
    if (!held.length) return;
    const all = new DataTransfer();
    for (const file of [...held, ...added]) all.items.add(file);
    field.files = all.files;
  };
  field.addEventListener("input", merge, { capture: true, once: true });
}

export function watchDrag() {
  kept.dragWatch?.abort();
  kept.dragWatch = new AbortController();
  kept.lastDragOver = null;
  const options = { capture: true, signal: kept.dragWatch.signal };
  addEventListener("dragover", (event) => (kept.lastDragOver = event), options);
  addEventListener("dragleave", () => (kept.lastDragOver = null), options);
}

// Whether what the files are over would take them. If not, Chrome itself would open them.
export function welcomesDrop() {
  const event = kept.lastDragOver;
  if (!event) return false;
  return event.defaultPrevented || /** @type {Element} */ (event.target).matches("input[type=file]:enabled, :read-write:not(input, textarea)");
}

// Letting go of the mouse where it was pressed is a click, which a drag that is given up must not be.
/** @param {boolean} isHeldBack */
export function holdBackClicks(isHeldBack) {
  kept.dragWatch?.abort();
  if (!isHeldBack) return;
  kept.dragWatch = new AbortController();
  /** @param {Event} event */
  const stop = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("click", stop, { capture: true, signal: kept.dragWatch.signal });
}
