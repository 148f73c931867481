// Where an element can be clicked, and what is in the way if it cannot.

const SAMPLES = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.2], [0.5, 0.8], [0.08, 0.15], [0.92, 0.85], [0.92, 0.15], [0.08, 0.85]];

const layerOf = (element) => closest(element, (e) => /fixed|sticky/.test(styleOf(e).position) || e.matches("dialog")) ?? element;

function layerName(layer) {
  const labelled = layer.matches("[aria-label]") ? layer : layer.querySelector("[role*=dialog][aria-label]");
  const heading = [...layer.querySelectorAll("h1, h2, h3")].find(isShown);
  const words = labelled?.getAttribute("aria-label") ?? (squash(textOf(heading ?? layer)) || layer.getAttribute("title"));
  return words ? words.slice(0, NAME_LIMIT) : `<${layer.localName}${layer.id ? ` id=${layer.id}` : ""}>`;
}

function landsOn(target, hit) {
  const control = closest(target, roleOf);
  const hitControl = closest(hit, roleOf);
  // Inside the target, but not on another control that it contains.
  if (holds(target, hit)) return hitControl === control || !holds(target, hitControl) || fills(hitControl, target);
  if (closest(hit, (element) => element.localName === "label")?.control === target) return true;
  // Text in a slot, or with `pointer-events: none`, is reported as the element around it.
  return holds(hit, target) && (hitControl === control && control !== null ? holds(control, hit) : hit.shadowRoot?.contains(target) === true);
}

function fills(inner, outer) {
  const [a, b] = [rectOf(inner), rectOf(outer)];
  return a.width * a.height > 0.6 * b.width * b.height || squash(textOf(inner)) === squash(textOf(outer));
}

function reach(element, wanted = 1) {
  const own = [...element.getClientRects()].filter((rect) => rect.width && rect.height);
  const points = [];
  let cover = null;
  for (const whole of own.length ? own.slice(0, 4) : [rectOf(element)]) {
    const rect = intersection(whole, viewport());
    if (!rect.width || !rect.height) continue;
    for (const [across, down] of SAMPLES) {
      const point = [rect.x + rect.width * across, rect.y + rect.height * down];
      const hit = elementAt(...point);
      if (hit && landsOn(element, hit)) points.push(point);
      else if (hit && !holds(hit, element)) cover ??= hit;
      if (points.length === wanted) return { points, cover };
    }
  }
  return { points, cover: cover ?? queryAll(":modal", [document]).findLast((modal) => !holds(modal, element)) ?? null };
}

agent.reach = (id, wanted) => {
  const element = byId(id);
  const face = faceOf(element);
  const { points, cover } = reach(face, wanted);
  return {
    points,
    cover: cover && layerName(layerOf(cover)),
    shown: isShown(face),
    disabled: isDisabled(element),
    box: asBox(rectOf(face)),
  };
};

// The name of whatever covers this point of a frame, or null if the frame itself is there.
agent.coverOfFrame = (id, x, y) => {
  const hit = elementAt(x, y);
  return hit === byId(id) ? null : hit ? layerName(layerOf(hit)) : "";
};

agent.reveal = (id, block) => faceOf(byId(id)).scrollIntoView({ block, inline: "center", behavior: "instant" });

agent.describePoint = (x, y) => {
  const hit = elementAt(x, y);
  return hit && describe(closest(hit, roleOf) ?? hit);
};

let outline = null;

// Drawn as an animation, which leaves the page's DOM and styles as they are.
agent.outline = (id) => {
  outline?.cancel();
  if (id === null) return;
  const frame = { outline: "3px solid #e5173f", outlineOffset: "2px" };
  outline = faceOf(byId(id)).animate([frame, frame], { duration: 0, fill: "forwards" });
};

const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "contextmenu"];
let press = null;

// Something can slide over the target between the last look and the press. It then gets none of the events.
agent.watchPress = (id) => {
  const target = faceOf(byId(id));
  press?.watch.abort();
  press = { missed: null, watch: new AbortController() };
  const check = (event) => {
    if (!event.isTrusted) return;
    press.missed ??= !landsOn(target, event.composedPath()[0]);
    if (press.missed) event.preventDefault(), event.stopImmediatePropagation();
  };
  for (const type of PRESS_EVENTS) addEventListener(type, check, { capture: true, signal: press.watch.signal });
};

agent.pressMissed = (keepBlocking) => {
  if (!(press?.missed && keepBlocking)) press?.watch.abort();
  return press?.missed === true;
};
