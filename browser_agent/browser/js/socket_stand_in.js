// A WebSocket whose other end is the recording. DevTools can intercept requests, but not sockets.
// It follows https://websockets.spec.whatwg.org/#the-websocket-interface

/** @import { Report } from "./sockets.js" */
/**
 * @typedef {object} Delivery What Python sends to one socket.
 * @property {number} id
 * @property {"open" | "message" | "close" | "live"} type
 * @property {string} [protocol]
 * @property {string} [extensions]
 * @property {string} [text]
 * @property {string} [base64]
 * @property {CloseEventInit} [closing]
 */

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const NO_CODE = 1005;
const BROKEN = 1006;
const LONGEST_REASON_BYTES = 123;
const MOST_ARGUMENTS = 8192;

/** @param {string | URL} address */
function socketUrl(address) {
  const url = URL.parse(address, document.baseURI);
  if (url) url.protocol = url.protocol.replace(/^http/, "ws");
  if (url && /^wss?:$/.test(url.protocol) && !url.href.includes("#")) return url.href;
  throw new DOMException(`Failed to construct 'WebSocket': The URL '${address}' is invalid.`, "SyntaxError");
}

/** @param {ArrayBufferLike | ArrayBufferView} data */
function encoded(data) {
  const bytes = ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);
  let text = "";
  for (let start = 0; start < bytes.length; start += MOST_ARGUMENTS) text += String.fromCharCode(...bytes.subarray(start, start + MOST_ARGUMENTS));
  return { base64: btoa(text) };
}

/** @type {(base64: string, binaryType: string) => Blob | ArrayBuffer} */
function decoded(base64, binaryType) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return binaryType === "blob" ? new Blob([bytes]) : bytes.buffer;
}

// Unlike `instanceof`, this also knows what another frame has made.
/** @type {(value: unknown, name: string) => boolean} */
const isA = (value, name) => Object.prototype.toString.call(value) === `[object ${name}]`;

/** @type {(prototype: EventTarget, type: string) => void} */
function addHandlerProperty(prototype, type) {
  /** @type {WeakMap<EventTarget, Function | null>} */
  const handlers = new WeakMap();
  Object.defineProperty(prototype, `on${type}`, {
    configurable: true,
    enumerable: true,
    get() {
      return handlers.get(this) ?? null;
    },
    set(handler) {
      if (!handlers.has(this)) this.addEventListener(type, (/** @type {Event} */ fired) => handlers.get(this)?.call(this, fired));
      handlers.set(this, typeof handler === "function" ? handler : null);
    },
  });
}

/** @type {(Native: typeof globalThis.WebSocket, report: Report) => Function} */
export function standInFor(Native, report) {
  /** @type {Map<number, (delivery: Delivery) => void>} */
  const receivers = new Map();
  /** @param {Event} event */
  const receive = (event) => {
    const delivery = /** @type {CustomEvent<Delivery>} */ (event).detail;
    receivers.get(delivery.id)?.(delivery);
  };
  let made = 0;

  class WebSocket extends EventTarget {
    #id = ++made;
    #url;
    #state = STATES.CONNECTING;
    #protocol = "";
    #extensions = "";
    /** @type {InstanceType<typeof Native> | null} Once a heal has gone live. */
    #live = null;
    /** @type {Promise<void> | null} A Blob is being read, and what is sent after it must not overtake it. */
    #reading = null;
    binaryType = "blob";

    /**
     * @param {string | URL} url
     * @param {string | string[]} [protocols]
     */
    constructor(url, protocols = []) {
      super();
      this.#url = socketUrl(url);
      const offered = typeof protocols === "string" ? [protocols] : [...(protocols ?? [])];
      // Here and not once, since `document.open` removes listeners.
      addEventListener("browser-agent:socket", receive);
      receivers.set(this.#id, (delivery) => (delivery.type === "live" ? this.#goLive(offered) : this.#receive(delivery)));
      report({ type: "connect", id: this.#id, url: this.#url, protocols: offered });
    }

    get url() {
      return this.#url;
    }
    get readyState() {
      return this.#state;
    }
    get protocol() {
      return this.#protocol;
    }
    get extensions() {
      return this.#extensions;
    }
    get bufferedAmount() {
      return this.#live?.bufferedAmount ?? 0;
    }

    /** @param {any} data */
    send(data) {
      if (this.#state === STATES.CONNECTING) {
        throw new DOMException("Failed to execute 'send' on 'WebSocket': Still in CONNECTING state.", "InvalidStateError");
      }
      if (this.#state !== STATES.OPEN) return;
      if (this.#live) this.#live.send(data);
      else if (isA(data, "Blob") || isA(data, "File")) this.#inTurn(data.arrayBuffer().then(encoded));
      else this.#inTurn(ArrayBuffer.isView(data) || isA(data, "ArrayBuffer") ? encoded(data) : { text: String(data).toWellFormed() });
    }

    /**
     * @param {number} [code]
     * @param {string} [reason]
     */
    close(code, reason) {
      if (code !== undefined && Number(code) !== 1000 && !(code >= 3000 && code <= 4999)) {
        throw new DOMException(`The close code must be either 1000, or between 3000 and 4999. ${code} is neither.`, "InvalidAccessError");
      }
      if (new TextEncoder().encode(reason).length > LONGEST_REASON_BYTES) {
        throw new DOMException(`The close reason must not be greater than ${LONGEST_REASON_BYTES} UTF-8 bytes.`, "SyntaxError");
      }
      if (this.#state >= STATES.CLOSING) return;
      const closing = this.#state === STATES.OPEN ? { code: code ?? NO_CODE, reason, wasClean: true } : { code: BROKEN };
      this.#state = STATES.CLOSING;
      if (this.#live) this.#live.close(code, reason);
      else this.#inTurn({ type: "close", closing });
    }

    /** @param {object | Promise<object>} content */
    #inTurn(content) {
      /** @param {object} ready */
      const pass = (ready) => report({ type: "send", id: this.#id, ...ready });
      if (!this.#reading && !("then" in content)) {
        pass(content);
        return;
      }
      const turn = Promise.all([content, this.#reading]).then(([ready]) => {
        if (this.#reading === turn) this.#reading = null;
        pass(ready);
      });
      this.#reading = turn;
    }

    /** @param {Omit<Delivery, "id">} delivery */
    #receive({ type, protocol = "", extensions = "", text, base64 = "", closing }) {
      if (type === "open" && this.#state === STATES.CONNECTING) {
        [this.#state, this.#protocol, this.#extensions] = [STATES.OPEN, protocol, extensions];
        this.dispatchEvent(new Event("open"));
      } else if (type === "message") {
        this.#hear(text ?? decoded(base64, this.binaryType));
      } else if (type === "close") {
        const hasFailed = !closing?.wasClean && this.#state !== STATES.OPEN;
        this.#state = STATES.CLOSED;
        receivers.delete(this.#id);
        if (hasFailed) this.dispatchEvent(new Event("error"));
        this.dispatchEvent(new CloseEvent("close", closing));
      }
    }

    /** @param {unknown} data */
    #hear(data) {
      if (this.#state === STATES.OPEN) this.dispatchEvent(new MessageEvent("message", { data, origin: new URL(this.#url).origin }));
    }

    /** @param {string[]} protocols */
    #goLive(protocols) {
      if (this.#state !== STATES.CONNECTING) {
        this.#receive({ type: "close", closing: { code: BROKEN } });
        return;
      }
      const live = (this.#live = new Native(this.#url, protocols));
      live.binaryType = "arraybuffer";
      live.onopen = () => this.#receive({ type: "open", protocol: live.protocol, extensions: live.extensions });
      live.onmessage = ({ data }) => this.#hear(typeof data !== "string" && this.binaryType === "blob" ? new Blob([data]) : data);
      live.onclose = ({ code, reason, wasClean }) => this.#receive({ type: "close", closing: { code, reason, wasClean } });
    }
  }

  for (const type of ["open", "message", "error", "close"]) addHandlerProperty(WebSocket.prototype, type);
  Object.defineProperty(WebSocket.prototype, Symbol.toStringTag, { value: "WebSocket", configurable: true });
  Object.assign(WebSocket.prototype, STATES);
  return Object.assign(WebSocket, STATES);
}
