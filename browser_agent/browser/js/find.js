// Finding elements by kind, label and position, best first.

const EXACT = 0, SAME_WORDS = 1, OTHER_ACCENTS = 1.25, FIRST_WORDS = 2, PREFIX = 3;
const LABEL_DISTANCE = 150;
const hasRole = (pattern) => (element) => pattern.test(roleOf(element) ?? "");

const KINDS = {
  control: { selector: `${CONTROLS}, option`, test: roleOf },
  button: { selector: CONTROLS, test: hasRole(/^(button|tab|menuitem|clickable)$/) },
  link: { selector: "a, area[href], [role=link]" },
  image: { selector: "img, svg, canvas, video, [role=img], input[type=image]" },
  item: { selector: "li, [role=listitem]" },
  option: { selector: "[role=option], [role=menuitem], [role=menuitemradio], li" },
  choice: { selector: "[role=option], [role=menuitem], [role=menuitemradio]" },
  field: { selector: CONTROLS, test: (element) => takesText(element) && roleOf(element), labelSide: "before" },
  combo: { selector: "select, input[list], [role=combobox], [aria-haspopup=listbox], [role=listbox]", labelSide: "before" },
  checkbox: { selector: CONTROLS, test: hasRole(/checkbox|switch/), labelSide: "after" },
  radio: { selector: CONTROLS, test: hasRole(/radio/), labelSide: "after" },
  file: { selector: "input[type=file]", labelSide: "before", evenHidden: true },
};

// Icons, arrows and a label's colon or asterisk are not part of what people call a control. A number's sign is.
const bare = (text) => text.replace(/^(?:(?![-+.]\d)[^\p{L}\p{N}])+|[^\p{L}\p{N}+#]+$/gu, "") || text;
const accentsOf = (text) => text.normalize("NFD").replace(/[^\u0300-\u036f]/g, "");

function matchRank(name, wanted) {
  if (name === wanted.text) return EXACT;
  const folded = fold(name);
  if (folded === wanted.folded || bare(folded) === wanted.folded || bare(folded) === wanted.folded.replace(/\s*[:*]+$/, "")) {
    return accentsOf(name) === accentsOf(wanted.text) ? SAME_WORDS : OTHER_ACCENTS;
  }
  const rest = [folded, bare(folded)].find((text) => text.startsWith(wanted.folded))?.slice(wanted.folded.length);
  // "Page 1" is not the start of "Page 10".
  if (rest === undefined || (/\d$/.test(wanted.folded) && /^[.,]?\d/.test(rest))) return null;
  return /^[\p{L}\p{N}]/u.test(rest) ? PREFIX : FIRST_WORDS;
}

function bestRank(names, wanted) {
  const ranks = names.map((name) => matchRank(name, wanted)).filter((rank) => rank !== null);
  return ranks.length ? Math.min(...ranks) : null;
}

const mentions = (node, wanted) => fold(node.textContent).replace(/\s+/g, "").includes(wanted.unspaced);

// The innermost elements whose text starts with the wanted words.
function findTexts(wanted, roots) {
  const found = [];
  function descend(parent) {
    let any = false;
    for (const element of parent.children) {
      if (WITHOUT_TEXT.has(element.localName) || (wanted && !mentions(element, wanted))) continue;
      const inner = descend(element);
      const own = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => squash(node.data));
      let rank = own.some(Boolean) ? EXACT : null;
      if (wanted) rank = inner ? null : bestRank([squash(textOf(element)), ...own], wanted);
      const matches = rank !== null && isShown(element);
      if (matches) found.push({ element, rank });
      any ||= inner || matches;
    }
    return any;
  }
  for (const root of roots) descend(root);
  const buttons = queryAll("input[type=button], input[type=submit], input[type=reset]", roots).filter(isShown);
  return [...found, ...(wanted ? withRanks(buttons, wanted) : [])];
}

function withRanks(elements, wanted) {
  return elements
    .map((element) => {
      const names = isSelect(element) ? [...namesOf(element), valueOf(element)] : namesOf(element);
      return { element, rank: wanted ? bestRank(names, wanted) : EXACT };
    })
    .filter(({ rank }) => rank !== null);
}

function gap(a, b) {
  return Math.hypot(Math.max(0, a.left - b.right, b.left - a.right), Math.max(0, a.top - b.bottom, b.top - a.bottom));
}

// As in Helium: it starts further along one axis, and overlaps on the other.
const PLACED = {
  below: (rect, anchor) => rect.top > anchor.top && rect.left < anchor.right && anchor.left < rect.right,
  above: (rect, anchor) => PLACED.below(anchor, rect),
  to_right_of: (rect, anchor) => rect.left > anchor.left && rect.top < anchor.bottom && anchor.top < rect.bottom,
  to_left_of: (rect, anchor) => PLACED.to_right_of(anchor, rect),
};

// Fields whose label is only some text that stands near them.
function findByNearbyText(fields, side, wanted, roots) {
  const weights = side === "before" ? { to_right_of: 1, below: 1.5 } : { to_left_of: 1, to_right_of: 1.5 };
  const unlabelled = fields.filter((field) => !field.labels?.length && isShown(field));
  return findTexts(wanted, roots).flatMap(({ element: label, rank }) => {
    const anchor = rectOf(label);
    const near = unlabelled.flatMap((element) =>
      Object.entries(weights)
        .filter(([place]) => PLACED[place](rectOf(element), anchor) && gap(rectOf(element), anchor) <= LABEL_DISTANCE)
        .map(([, weight]) => ({ element, rank, distance: gap(rectOf(element), anchor) * weight })),
    );
    return near.sort((a, b) => a.distance - b.distance).slice(0, 1);
  });
}

function findKind(name, wanted, roots) {
  if (name === "text") return findTexts(wanted, roots);
  const kind = KINDS[name];
  const all = queryAll(kind.selector, roots).filter((element) => kind.test?.(element) ?? true);
  // Naming a control is slow, and a page can have thousands of plain links.
  const isPlain = (element) => element.matches("a:not([aria-label], [aria-labelledby], [title], :has(img, svg, slot, [aria-label]))");
  const named = withRanks(wanted ? all.filter((element) => !isPlain(element) || mentions(element, wanted)) : all, wanted);
  const shown = named.filter(({ element }) => kind.evenHidden || isShown(faceOf(element)));
  if (!wanted || !kind.labelSide || shown.some(({ rank }) => rank <= SAME_WORDS)) return shown;
  return [...shown, ...findByNearbyText(all, kind.labelSide, wanted, roots)];
}

function findSelector(selector, roots) {
  let elements;
  if (/^\(*\.?\//.test(selector)) {
    const found = document.evaluate(selector, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    elements = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
  } else {
    elements = queryAll(selector.startsWith("@") ? `[name="${CSS.escape(selector.slice(1))}"]` : selector, roots);
  }
  const usable = (element) => element instanceof Element && (element.type === "file" || isShown(faceOf(element)));
  return elements.filter(usable).map((element) => ({ element, rank: EXACT }));
}

const byOrder = (a, b) => a.order.map((value, index) => value - b.order[index]).find(Boolean) ?? 0;
const HIT_TESTED = 12;
const IN_REACH = 0, OUT_OF_VIEW = 1, COVERED = 2;

// `anchors` maps a relative position to boxes. `near` is the box last acted on. `ranked` false keeps page order.
agent.find = ({ kinds, text, anchors, near, limit, ranked }) => {
  const roots = allRoots();
  const folded = fold(squash(text));
  const wanted = folded ? { text: squash(text), folded, unspaced: bare(folded).replaceAll(" ", "") } : null;
  const found = new Map();
  kinds.forEach((kind, kindOrder) => {
    for (const { element, rank } of kind === "selector" ? findSelector(text, roots) : findKind(kind, wanted, roots)) {
      const control = kinds.includes("control") && (closest(element, roleOf) ?? element.closest("label")?.control);
      if (found.has(element) || found.get(control)?.rank <= rank) continue;
      const rect = rectOf(faceOf(element));
      let anchorGap = 0;
      for (const [place, boxes] of Object.entries(anchors)) {
        const fitting = boxes.map((box) => new DOMRect(...box)).filter((anchor) => PLACED[place](rect, anchor));
        anchorGap += Math.min(...fitting.map((anchor) => gap(rect, anchor)));
      }
      if (anchorGap === Infinity) continue;
      // An option competes with the page's buttons only once its list has been clicked.
      const closedOption = element.localName === "option" && faceOf(element) !== focusedElement();
      const inert = kinds.includes("control") && !control && styleOf(element).cursor !== "pointer";
      const isSetAside = closest(control || element, (e) => e.matches("[aria-hidden=true], [inert]")) !== null;
      const usefulness = (inert ? 3 : closedOption ? 2 : Number(isDisabled(element))) + isSetAside / 2;
      const nearness = near ? gap(rect, new DOMRect(...near)) : 0;
      const order = [Math.max(rank, SAME_WORDS), usefulness, OUT_OF_VIEW, Math.round(anchorGap), rank, kindOrder, nearness];
      found.set(element, { element, rank, rect, order });
    }
  });
  const matches = [...found.values()];
  if (ranked) {
    const inView = matches.sort(byOrder).filter(({ rect }) => overlaps(rect, viewport()));
    for (const match of matches.length > 1 ? inView.slice(0, HIT_TESTED) : inView) {
      const { points, cover } = reach(faceOf(match.element));
      // Next to an anchor, the nearest one is meant, whether or not it is in view.
      if (points.length) match.order[2] = Object.keys(anchors).length ? OUT_OF_VIEW : IN_REACH;
      else if (cover) match.order[2] = COVERED;
    }
    matches.sort(byOrder);
  }
  return matches.slice(0, limit).map(({ element, rect, order }) => ({ ...describe(element), box: asBox(rect), order }));
};

// The labels that a missed one may have been meant for.
agent.labels = (kinds) => {
  const roots = allRoots();
  const selector = kinds.map((kind) => KINDS[kind]?.selector ?? "h1, h2, h3, h4, th, dt, label, a, button").join(",");
  const fits = (element) => kinds.some((kind) => KINDS[kind]?.test?.(element) ?? true);
  const elements = queryAll(selector, roots).filter(fits).slice(0, 1500);
  return elements.map((element) => [(namesOf(element)[0] ?? "").slice(0, NAME_LIMIT), isShown(faceOf(element))]);
};
