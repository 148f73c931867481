// Runs in the page's own world: the recording's date, and the same random numbers each time.
(clockOffsetMs, seed) => {
  let state = seed + history.length;
  for (const character of location.pathname) state = Math.imul(state ^ character.codePointAt(0), 16777619);
  Math.random = () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };

  if (!clockOffsetMs) return;
  // Cookies expire by the real clock.
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
  const shifted = (whole, start, date) => (isNaN(Date.parse(date)) ? whole : start + new Date(Date.parse(date) - clockOffsetMs).toUTCString());
  Object.defineProperty(Document.prototype, "cookie", {
    ...cookie,
    set(line) {
      cookie.set.call(this, String(line).replace(/(;\s*expires\s*=)([^;]*)/i, shifted));
    },
  });

  const realNow = Date.now;
  Date.now = () => realNow() + clockOffsetMs;
  window.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (real, values, target) => Reflect.construct(real, values.length ? values : [real.now()], target),
    apply: (real) => new real(real.now()).toString(),
  });
}
