// How Python reaches table_reader.js. It imports nothing, as it is sent with every call and the reader only once.

/** @type {(name: string, ...values: unknown[]) => Promise<string | null>} Null until the reader is installed. */
export async function call(name, ...values) {
  const reader = Reflect.get(globalThis, "tableReader");
  // One string crosses many times faster than the arrays in it.
  return reader?.readRows ? JSON.stringify((await reader[name](...values)) ?? null) : null;
}

/** @type {(limit: number) => string} Of a document that is a text file, which Chrome puts into a `pre`. */
export const plainText = (limit) => (document.querySelector("pre")?.textContent ?? "").slice(0, limit);
