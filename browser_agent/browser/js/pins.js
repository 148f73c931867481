// Runs in the page's own world: the recording's date, and the same random numbers each time.

/** @param {number} seed */
function pinRandom(seed) {
  let state = seed + history.length;
  for (const character of location.pathname) state = Math.imul(state ^ (character.codePointAt(0) ?? 0), 16777619);
  Math.random = () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

// Cookies expire by the real clock.
/** @param {number} offsetMs */
function shiftCookies(offsetMs) {
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
  /** @type {(whole: string, start: string, date: string) => string} */
  const shifted = (whole, start, date) => (isNaN(Date.parse(date)) ? whole : start + new Date(Date.parse(date) - offsetMs).toUTCString());
  Object.defineProperty(Document.prototype, "cookie", {
    ...cookie,
    /** @param {unknown} line */
    set(line) {
      cookie?.set?.call(this, String(line).replace(/(;\s*expires\s*=)([^;]*)/i, shifted));
    },
  });
}

/** @param {number} offsetMs */
function shiftClock(offsetMs) {
  const realNow = Date.now;
  Date.now = () => realNow() + offsetMs;
  window.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (real, values, target) => Reflect.construct(real, values.length ? values : [real.now()], target),
    apply: (real) => new real(real.now()).toString(),
  });
}

/** @type {(clockOffsetMs: number, seed: number) => void} */
export function install(clockOffsetMs, seed) {
  pinRandom(seed);
  if (!clockOffsetMs) return;
  shiftCookies(clockOffsetMs);
  shiftClock(clockOffsetMs);
}
