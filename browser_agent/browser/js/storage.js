// Runs on a blank page of one origin: fills its storage from a storage-state file.

/** @typedef {{keyPath?: string, keyPathArray?: string[]}} Keyed */
/** @typedef {Keyed & IDBIndexParameters & {name: string}} Index */
/** @typedef {Keyed & {name: string, autoIncrement?: boolean, indexes: Index[], records: Record<string, any>[]}} Store */
/** @typedef {{name: string, version: number, stores: Store[]}} Database */

/** @param {Keyed} keyed */
const pathOf = (keyed) => keyed.keyPathArray ?? keyed.keyPath;

/** @type {(database: IDBDatabase, saved: Store) => void} */
function addStore(database, saved) {
  const store = database.createObjectStore(saved.name, { keyPath: pathOf(saved), autoIncrement: saved.autoIncrement });
  for (const index of saved.indexes) store.createIndex(index.name, pathOf(index) ?? "", index);
  for (const record of saved.records) {
    if (!("valueEncoded" in record || "keyEncoded" in record)) store.put(record.value, record.key);
  }
}

/** @type {(saved: Database) => Promise<void>} */
function addDatabase(saved) {
  return new Promise((resolve, reject) => {
    indexedDB.deleteDatabase(saved.name); // A profile may have an older one. Requests are served in order.
    const opening = indexedDB.open(saved.name, saved.version);
    opening.onupgradeneeded = () => saved.stores.forEach((store) => addStore(opening.result, store));
    opening.onsuccess = () => resolve(opening.result.close());
    opening.onerror = () => reject(new Error(`the database ${saved.name} could not be filled`));
  });
}

/** @param {{localStorage: {name: string, value: string}[], indexedDB: Database[]}} saved */
export async function install(saved) {
  for (const item of saved.localStorage) localStorage.setItem(item.name, item.value);
  await Promise.all(saved.indexedDB.map(addDatabase));
}
