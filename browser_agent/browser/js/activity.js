// Whether the document is still changing.

let lastChange = performance.now();
let changeCount = 0;
const watchedRoots = new Set();
const mutations = new MutationObserver((records) => {
  lastChange = performance.now();
  changeCount++;
  noteChanges(records);
});

function watchRoot(root) {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

// Watching the parser at work would cost a record for every node of the page.
addEventListener("DOMContentLoaded", () => {
  lastChange = performance.now();
  watchRoot(document);
});

// A jump is over by the time that it is reported; only a run of scroll events is the page still moving.
let lastScroll = -Infinity;
function noteScroll() {
  if (performance.now() - lastScroll < 100) lastChange = performance.now();
  lastScroll = performance.now();
}
addEventListener("scroll", noteScroll, { capture: true, passive: true });

// The page's timers live in its own world; timers.js answers there.
function pageTimers() {
  let answer = { pending: 0, interval: 0, allTicked: performance.now() };
  const listen = (event) => (answer = JSON.parse(event.detail));
  addEventListener("browser-agent:timers", listen);
  dispatchEvent(new Event("browser-agent:ask-timers"));
  removeEventListener("browser-agent:timers", listen);
  return answer;
}

const LONGEST_ANIMATION_MS = 3000;

agent.activity = () => {
  if (document.readyState === "loading") return { parsing: true };
  watchRoot(document);
  for (const root of watchedRoots) if (!root.isConnected) watchedRoots.delete(root);
  const inView = (element) => element?.checkVisibility({ visibilityProperty: true }) && overlaps(rectOf(element), viewport());
  const timeLeft = [...watchedRoots]
    .flatMap((root) => root.getAnimations())
    .filter((animation) => animation.playState === "running" && animation.timeline === document.timeline)
    .map((animation) => [animation.effect.getComputedTiming().endTime - animation.currentTime, animation.effect.target])
    .filter(([left, target]) => left <= LONGEST_ANIMATION_MS || inView(target))
    .map(([left]) => left);
  return {
    parsing: false,
    lastChange,
    quietMs: performance.now() - lastChange,
    animating: timeLeft.some((left) => left <= LONGEST_ANIMATION_MS),
    endless: timeLeft.some((left) => left > LONGEST_ANIMATION_MS),
    ...pageTimers(),
  };
};
