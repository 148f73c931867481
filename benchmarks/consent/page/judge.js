// A library's module gives `setups`, `show(options)`, `acceptLabel` (for its first setup) and `choices()`: what the
// library has stored for each optional category, or null if it holds no answer.

const GRID = 40;
const SCROLLBAR_AND_PADDING = 40;
// Many libraries leave a small button that opens them again.
const SHARE_OF_A_BUTTON = 0.02;

function isCovered() {
  const steps = Array.from({ length: GRID }, (_, step) => (step + 0.5) / GRID);
  const hits = steps.flatMap((x) => steps.map((y) => document.elementFromPoint(x * (innerWidth - SCROLLBAR_AND_PADDING), y * innerHeight)));
  return hits.filter((hit) => hit && !hit.closest("#article")).length > SHARE_OF_A_BUTTON * hits.length;
}

window.outcome = () => {
  const choices = window.library.choices();
  if (choices?.some((choice) => choice === true)) return "wrong click";
  if (choices && !(choices.length && choices.every((choice) => choice === false))) throw new Error(`Unreadable choices: ${JSON.stringify(choices)}`);
  if (isCovered()) return "left standing";
  return choices ? "declined" : "hidden";
};

const setup = new URLSearchParams(location.search).get("setup");
if (setup) window.library.show(window.library.setups[setup]);
