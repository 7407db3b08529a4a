/** Items without a key are each alone. */
export function groupsOf<T>(items: T[], key: (item: T) => string | undefined): [T, ...T[]][] {
  const groups = new Map<unknown, [T, ...T[]]>();
  for (const item of items) {
    const own = key(item) ?? item;
    const group = groups.get(own);
    if (group) group.push(item);
    else groups.set(own, [item]);
  }
  return [...groups.values()];
}
