// Runs in the page's own world, and tells activity.js of short timers that are about to change the page.

/**
 * @typedef {object} Timers
 * @property {number} pending How many short timeouts have yet to fire.
 * @property {number} heartbeats How many of those are slow ones that set themselves again, as a clock's does.
 * @property {number} lastBeat When the latest of those was set.
 * @property {number} ofLoading How many others are slow ones from before anyone touched the page.
 * @property {number} slowStarts How many longer ones, from before anyone touched the page, have yet to fire.
 * @property {number} interval The longest of the short intervals, in milliseconds.
 * @property {number} allTicked Every one of them has ticked since this time.
 */
/** @typedef {(handler: TimerHandler, delay?: number, ...rest: unknown[]) => number} SetTimer */

const LONGEST_WAIT_MS = 2000;
const LONGEST_START_MS = 10000;
const LONGEST_INTERVAL_MS = 1000;
const SLOW_MS = 500;

// While it has the focus, such an editor blinks its caret on an interval, and CodeMirror 5 polls its input.
const BLINK_MS = [500, 530];
const POLL_MS = 100;
const isInEditor = () => Boolean(document.activeElement?.closest(".CodeMirror, .monaco-editor"));

export function install() {
  /** @type {Map<number, "heartbeat" | "loading" | "other">} */
  const timeouts = new Map();
  /** @type {{ handler: TimerHandler, delay: number | undefined } | null} */
  let firing = null;
  /** @type {Map<number, number>} When each is due. */
  const slowStarts = new Map();
  let lastBeat = 0;
  let isTouched = false;
  for (const type of ["pointerdown", "keydown", "input", "change"]) {
    addEventListener(type, () => (isTouched = true), { capture: true, passive: true });
  }
  /** @type {Map<number, { delay: number, lastTick: number }>} */
  const intervals = new Map();
  const native = { setTimeout, setInterval, clearTimeout, clearInterval };
  const now = performance.now.bind(performance);

  /** @type {SetTimer} */
  window.setTimeout = function setTimeout(handler, delay, ...rest) {
    if (typeof handler !== "function" || Number(delay) > LONGEST_WAIT_MS) {
      const slow = native.setTimeout.call(window, handler, delay, ...rest);
      if (!isTouched && Number(delay) <= LONGEST_START_MS && now() < LONGEST_WAIT_MS) slowStarts.set(slow, now() + Number(delay));
      return slow;
    }
    const fire = () => {
      timeouts.delete(id);
      firing = { handler, delay };
      try {
        handler.apply(window, rest);
      } finally {
        firing = null;
      }
    };
    const id = native.setTimeout.call(window, fire, delay);
    const isSlow = Number(delay) > SLOW_MS;
    const isAgain = isSlow && firing?.delay === delay && String(firing?.handler) === String(handler);
    if (isAgain) lastBeat = now();
    if (delay === POLL_MS && isInEditor()) return id;
    timeouts.set(id, isAgain ? "heartbeat" : isSlow && !isTouched ? "loading" : "other");
    return id;
  };
  /** @type {SetTimer} */
  window.setInterval = function setInterval(handler, delay, ...rest) {
    const isShort = Number(delay) <= LONGEST_INTERVAL_MS && !(BLINK_MS.includes(Number(delay)) && isInEditor());
    if (typeof handler !== "function" || !isShort) return native.setInterval.call(window, handler, delay, ...rest);
    const interval = { delay: Number(delay), lastTick: -1 };
    const tick = () => {
      interval.lastTick = now();
      handler.apply(window, rest);
    };
    const id = native.setInterval.call(window, tick, delay);
    intervals.set(id, interval);
    return id;
  };
  for (const name of /** @type {const} */ (["clearTimeout", "clearInterval"])) {
    window[name] = (id) => {
      // A page that keeps the id in an attribute gives it back as text.
      timeouts.delete(Number(id));
      intervals.delete(Number(id));
      slowStarts.delete(Number(id));
      native[name].call(window, id);
    };
  }

  addEventListener("browser-agent:ask-timers", () => {
    const all = [...intervals.values()];
    /** @type {Timers} */
    const answer = {
      pending: timeouts.size,
      heartbeats: [...timeouts.values()].filter((kind) => kind === "heartbeat").length,
      lastBeat,
      ofLoading: [...timeouts.values()].filter((kind) => kind === "loading").length,
      slowStarts: [...slowStarts.values()].filter((due) => due > now()).length,
      interval: Math.max(0, ...all.map(({ delay }) => delay)),
      allTicked: Math.min(now(), ...all.map(({ lastTick }) => lastTick)),
    };
    dispatchEvent(new CustomEvent("browser-agent:timers", { detail: JSON.stringify(answer) }));
  });
}
