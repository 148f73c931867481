// Runs in the page's own world, and tells activity.js of short timers that are about to change the page.

/**
 * @typedef {object} Timers
 * @property {number} pending How many short timeouts have yet to fire.
 * @property {number} interval The longest of the short intervals, in milliseconds.
 * @property {number} allTicked Every one of them has ticked since this time.
 */
/** @typedef {(handler: TimerHandler, delay?: number, ...rest: unknown[]) => number} SetTimer */

const LONGEST_WAIT_MS = 2000;
const LONGEST_INTERVAL_MS = 1000;

export function install() {
  /** @type {Set<number>} */
  const timeouts = new Set();
  /** @type {Map<number, { delay: number, lastTick: number }>} */
  const intervals = new Map();
  const native = { setTimeout, setInterval, clearTimeout, clearInterval };
  const now = performance.now.bind(performance);

  /** @type {SetTimer} */
  window.setTimeout = function setTimeout(handler, delay, ...rest) {
    if (typeof handler !== "function" || Number(delay) > LONGEST_WAIT_MS) return native.setTimeout.call(window, handler, delay, ...rest);
    const fire = () => {
      timeouts.delete(id);
      handler.apply(window, rest);
    };
    const id = native.setTimeout.call(window, fire, delay);
    timeouts.add(id);
    return id;
  };
  /** @type {SetTimer} */
  window.setInterval = function setInterval(handler, delay, ...rest) {
    const isShort = Number(delay) <= LONGEST_INTERVAL_MS;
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
      native[name].call(window, id);
    };
  }

  addEventListener("browser-agent:ask-timers", () => {
    const all = [...intervals.values()];
    /** @type {Timers} */
    const answer = {
      pending: timeouts.size,
      interval: Math.max(0, ...all.map(({ delay }) => delay)),
      allTicked: Math.min(now(), ...all.map(({ lastTick }) => lastTick)),
    };
    dispatchEvent(new CustomEvent("browser-agent:timers", { detail: JSON.stringify(answer) }));
  });
}
