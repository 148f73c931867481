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
  if (isPartOfWidget(hit, target)) return true;
  // Inside the target, but not on another control that it contains.
  if (holds(target, hit)) return hitControl === control || !holds(target, hitControl) || fills(hitControl, target);
  if (closest(hit, (element) => element.localName === "label")?.control === target) return true;
  if (!control && passesClicksTo(hit, target)) return true;
  // Text in a slot, or with `pointer-events: none`, is reported as the element around it.
  return holds(hit, target) && (hitControl === control && control !== null ? holds(control, hit) : hit.shadowRoot?.contains(target) === true);
}

// A dropdown draws its value over its own field, and a slider its thumb.
function isPartOfWidget(hit, target) {
  if (!/^(combobox|slider)$/.test(roleOf(target))) return false;
  const other = closest(hit, roleOf);
  if (other && other !== target && roleOf(other) !== "option" && !holds(other, target)) return false;
  const [around, own] = [closest(target, (element) => holds(element, hit)), rectOf(target)];
  const isPainted = (element) => element !== around && holds(around, element) && styleOf(element).backgroundColor !== "rgba(0, 0, 0, 0)";
  const isCover = around !== hit && around !== target && (closest(hit, isPainted) !== null || !squash(textOf(hit)));
  return around !== null && around !== pageRoot() && !isCover && rectOf(around).height <= 2 * own.height;
}

// Words that are meant to be clicked through: a caption over its shape, or a card under its stretched link.
function passesClicksTo(hit, words) {
  const isStretched = hit.matches("a[href]") && !overlaps(rectOf(hit), rectOf(words)) && hit.offsetParent !== document.body;
  if (isStretched && holds(hit.offsetParent, words)) return true;
  const owner = hit instanceof SVGElement && hit.parentElement?.localName === "g" ? hit.parentElement : hit;
  return styleOf(words).pointerEvents === "none" && styleOf(hit).cursor === "pointer" && holds(owner, words);
}

// A row's middle can hold an icon that does something else, with nothing to show for it but a listener.
function firstWordsOf(element) {
  if (!element.childElementCount || !/^(null|clickable|option|menuitem)$/.test(roleOf(element))) return [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (!/[\p{L}\p{N}]/u.test(walker.currentNode.data)) continue;
    const range = new Range();
    range.selectNodeContents(walker.currentNode);
    return [...range.getClientRects()].slice(0, 1);
  }
  return [];
}

function fills(inner, outer) {
  const [a, b] = [rectOf(inner), rectOf(outer)];
  return a.width * a.height > 0.6 * b.width * b.height || squash(textOf(inner)) === squash(textOf(outer));
}

function reach(element, wanted = 1) {
  const own = [...element.getClientRects()].filter((rect) => rect.width && rect.height);
  const points = [];
  let cover = null;
  const words = styleOf(element).cursor === "pointer" || roleOf(element) || element.localName === "li" ? firstWordsOf(element) : [];
  for (const whole of [...words, ...(own.length ? own.slice(0, 4) : [rectOf(element)])]) {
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

agent.reveal = (id, block) => {
  const element = byId(id);
  (element.localName === "area" ? imageOf(element) : faceOf(element)).scrollIntoView({ block, inline: "center", behavior: "instant" });
};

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
