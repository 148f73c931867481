// Runs in the page's own world. Nobody can answer Chrome's Save and Open dialogs of the File System Access API, so
// saving becomes a download, and opening an ordinary file chooser. https://wicg.github.io/file-system-access/

import { SAVING } from "./download_links.js";

/** @typedef {{ description?: string, accept?: Record<string, string | string[]> }} FileType */
/** @typedef {{ suggestedName?: string, types?: FileType[], multiple?: boolean, excludeAcceptAllOption?: boolean }} Options */

const TELL_EVERY_MS = 200;
const LARGEST_IN_MEMORY = 16 * 1024;

/** @type {(type: FileType | undefined) => string[]} */
const endingsOf = (type) => Object.values(type?.accept ?? {}).flat();

/** @param {File} file */
function download(file) {
  // With a type of its own, Chrome would add that type's ending to the name.
  const href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
}

/** @type {(content: Blob, size: number) => Blob} */
const resized = (content, size) => new Blob([content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))]);

/** @typedef {Blob | Uint8Array<ArrayBuffer>} Piece */

// Making a Blob waits for the browser's process, which is too slow for each row of a table. A buffer may be reused.
/** @type {(data: BlobPart) => Piece} */
function pieceOf(data) {
  if (typeof data === "string") return new TextEncoder().encode(data);
  if (!ArrayBuffer.isView(data) || data.byteLength > LARGEST_IN_MEMORY) return new Blob([data]);
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
}

/** @type {(piece: Piece) => number} */
const sizeOf = (piece) => (piece instanceof Blob ? piece.size : piece.length);

// Writes that only append are joined when the content is needed, so that the time stays linear in their number.
class Draft {
  /** @type {BlobPart[]} */
  #parts;
  size = 0;

  /** @param {Blob} content */
  constructor(content) {
    this.#parts = [content];
    this.size = content.size;
  }

  get content() {
    return new Blob(this.#parts);
  }

  /** @param {number} size */
  truncate(size) {
    this.#parts = [resized(this.content, size)];
    this.size = size;
  }

  /**
   * @param {number} position
   * @param {Piece} data
   */
  write(position, data) {
    const end = position + sizeOf(data);
    if (position === this.size) this.#parts.push(data);
    else {
      const { content } = this;
      this.#parts = [resized(content, position), data, content.slice(end)];
    }
    this.size = Math.max(this.size, end);
  }
}

let writables = 0;

class Writable extends WritableStream {
  /**
   * @param {string} name
   * @param {Blob} content
   * @param {(content: Blob) => void} save
   */
  constructor(name, content, save) {
    const [draft, id] = [new Draft(content), ++writables];
    let [position, toldAt] = [0, 0];
    /** @param {"writing" | "closed" | "aborted"} state */
    const tell = (state) => {
      toldAt = performance.now();
      dispatchEvent(new CustomEvent(SAVING, { detail: JSON.stringify({ id, name, state, size: draft.size }) }));
    };
    /** @param {FileSystemWriteChunkType} chunk */
    const write = (chunk) => {
      const isData = typeof chunk !== "object" || chunk instanceof Blob || !("type" in chunk);
      const command = /** @type {WriteParams} */ (isData ? { type: "write", data: chunk } : chunk);
      position = command.position ?? position;
      if (command.type === "truncate") {
        draft.truncate(command.size ?? 0);
        position = Math.min(position, draft.size);
      } else if (command.type === "write") {
        const data = pieceOf(command.data ?? "");
        draft.write(position, data);
        position += sizeOf(data);
      }
      if (performance.now() - toldAt > TELL_EVERY_MS) tell("writing");
    };
    const close = () => {
      save(draft.content);
      tell("closed");
    };
    super({ write, close, abort: () => tell("aborted") });
    tell("writing");
  }

  /** @param {FileSystemWriteChunkType} chunk */
  write(chunk) {
    const writer = this.getWriter();
    const written = writer.write(chunk);
    writer.releaseLock();
    return written;
  }

  /** @param {number} position */
  seek(position) {
    return this.write({ type: "seek", position });
  }

  /** @param {number} size */
  truncate(size) {
    return this.write({ type: "truncate", size });
  }
}

// What is written to it is downloaded, so a file that the user has lent is never changed.
class Handle {
  kind = "file";
  name = "";
  #file;

  /** @param {File} file */
  constructor(file) {
    this.#file = file;
    this.name = file.name;
  }

  async getFile() {
    return this.#file;
  }

  async createWritable({ keepExistingData = false } = {}) {
    return new Writable(this.name, keepExistingData ? this.#file : new Blob(), (content) => {
      this.#file = new File([content], this.name, { type: this.#file.type });
      download(this.#file);
    });
  }

  /** @param {unknown} other */
  async isSameEntry(other) {
    return other === this;
  }

  async queryPermission() {
    return "granted";
  }

  async requestPermission() {
    return "granted";
  }
}

/** @type {(options?: Options) => Promise<Handle>} */
async function showSaveFilePicker({ suggestedName, types = [] } = {}) {
  const name = suggestedName || "download";
  return new Handle(new File([], name.includes(".") ? name : name + (endingsOf(types[0])[0] ?? "")));
}

/** @type {(options?: Options) => Promise<Handle[]>} */
function showOpenFilePicker({ multiple = false, types = [], excludeAcceptAllOption = false } = {}) {
  const offered = types.flatMap((type) => [...Object.keys(type.accept ?? {}), ...endingsOf(type)]);
  const accept = excludeAcceptAllOption ? offered.join(",") : "";
  const field = Object.assign(document.createElement("input"), { type: "file", multiple, accept });
  return new Promise((resolve, reject) => {
    field.onchange = () => resolve(Array.from(field.files ?? [], (file) => new Handle(file)));
    field.oncancel = () => reject(new DOMException("The user aborted a request.", "AbortError"));
    field.showPicker();
  });
}

export function install() {
  // Where Chrome has no such dialogs, or refuses them as in another origin's frame, pages have a way of their own.
  if (!("showSaveFilePicker" in window) || [...location.ancestorOrigins].some((other) => other !== window.origin)) return;
  Object.setPrototypeOf(Handle.prototype, FileSystemFileHandle.prototype);
  Object.assign(window, { showSaveFilePicker, showOpenFilePicker });
}
