// The numbers by which Python knows elements.

/** @import { PageElement } from "./dom.js" */
/** @typedef {number} Id */

/** @type {WeakMap<Element, Id>} */
const elementIds = new WeakMap();
/** @type {Map<Id, WeakRef<Element>>} */
const elementsById = new Map();

/** @type {(element: Element) => Id} */
export function idOf(element) {
  let id = elementIds.get(element);
  if (id === undefined) {
    id = elementsById.size + 1;
    elementIds.set(element, id);
    elementsById.set(id, new WeakRef(element));
  }
  return id;
}

/** @type {(id: Id) => PageElement} */
export function byId(id) {
  const element = elementsById.get(id)?.deref();
  if (!element?.isConnected) throw new Error("element is gone");
  return element;
}
