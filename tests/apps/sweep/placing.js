// Where elements are and how they relate, by hit tests alone: none of the agent's own scripts has a say.
function placing(...elements) {
  const middles = (element) =>
    [...element.getClientRects()]
      .map(({ left, top, right, bottom }) => [Math.max(left, 0), Math.max(top, 0), Math.min(right, innerWidth), Math.min(bottom, innerHeight)])
      .filter(([left, top, right, bottom]) => right - left >= 1 && bottom - top >= 4)
      .map(([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2]);
  const onTop = (element) => middles(element).map(([x, y]) => element.getRootNode().elementFromPoint(x, y));
  const isHit = (element) => onTop(element).some((hit) => element.contains(hit));
  const area = (element) => element.getBoundingClientRect().width * element.getBoundingClientRect().height;

  // Editors and dropdowns take keys in a field that they hide under what they draw.
  function widgetAround(field) {
    if (!field.matches("textarea, input[role=combobox]")) return null;
    const { x, y } = field.getBoundingClientRect();
    const hit = document.elementFromPoint(x + 1, y + 1);
    const near = [field.parentElement, field.parentElement.parentElement];
    return near.find((parent) => parent?.contains(hit) && !parent.matches("body, main, form")) ?? null;
  }

  const styledLabels = (element) => (element.matches("[type=checkbox], [type=radio], [type=file]") && element.labels) || [];
  const faces = elements.map((element) => [element, ...styledLabels(element)].find(isHit) ?? widgetAround(element));
  return elements.map((element, index) => ({
    inView: Boolean(faces[index]),
    area: area(faces[index] ?? element),
    href: element.closest("a[href]:not([href='#'], [href=''])")?.href ?? "",
    html: element.outerHTML.replace(/\s+/g, " ").replace(/ (style|d)="[^"]*"/g, "").slice(0, 240),
    holds: elements.flatMap((other, at) =>
      at !== index && (element.contains(other) || element.control === other || faces[index]?.contains(other)) ? [at] : []),
  }));
}
