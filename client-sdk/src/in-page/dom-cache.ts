/** Remembers searches of the whole document for as long as it cannot change, so that reading it takes linear time. */

let known: Map<unknown, Map<unknown, unknown>> | undefined;

/** `read` may not change the document, or wait. */
export function withDomCache<T>(read: () => T): T {
  const outer = known;
  known ??= new Map();
  try {
    return read();
  } finally {
    known = outer;
  }
}

/** Within `withDomCache`, `search` runs once for each key. */
export function cachedInDom<Key, Found>(search: (key: Key) => Found): (key: Key) => Found {
  return (key) => {
    const found = known?.get(search) ?? new Map<unknown, unknown>();
    known?.set(search, found);
    if (!found.has(key)) found.set(key, search(key));
    return found.get(key) as Found;
  };
}
