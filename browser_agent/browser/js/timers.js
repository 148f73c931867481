// Runs in the page's own world, and tells activity.js of short timers that are about to change the page.
() => {
  const LONGEST_WAIT_MS = 2000;
  const LONGEST_INTERVAL_MS = 1000;
  const timeouts = new Set();
  const intervals = new Map();
  const native = { setTimeout, setInterval, clearTimeout, clearInterval };
  const now = performance.now.bind(performance);

  window.setTimeout = function setTimeout(handler, delay, ...rest) {
    if (typeof handler !== "function" || delay > LONGEST_WAIT_MS) return native.setTimeout.call(window, handler, delay, ...rest);
    const id = native.setTimeout.call(window, () => (timeouts.delete(id), handler.apply(window, rest)), delay);
    timeouts.add(id);
    return id;
  };
  window.setInterval = function setInterval(handler, delay, ...rest) {
    if (typeof handler !== "function" || !(delay <= LONGEST_INTERVAL_MS)) return native.setInterval.call(window, handler, delay, ...rest);
    const interval = { delay: Number(delay), lastTick: -1 };
    const id = native.setInterval.call(window, () => ((interval.lastTick = now()), handler.apply(window, rest)), delay);
    intervals.set(id, interval);
    return id;
  };
  for (const name of ["clearTimeout", "clearInterval"]) {
    window[name] = (id) => {
      timeouts.delete(id);
      intervals.delete(id);
      native[name].call(window, id);
    };
  }

  addEventListener("browser-agent:ask-timers", () => {
    const all = [...intervals.values()];
    const interval = Math.max(0, ...all.map(({ delay }) => delay));
    const detail = JSON.stringify({ pending: timeouts.size, interval, allTicked: Math.min(now(), ...all.map(({ lastTick }) => lastTick)) });
    dispatchEvent(new CustomEvent("browser-agent:timers", { detail }));
  });
}
