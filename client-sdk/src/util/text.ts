/** Keeps half characters out of what is sent or written, since strict readers of JSON and protobuf refuse them. */

export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\ufffd');
}

/** At most `length` code units, and never cut in the middle of a character. */
export function cut(text: string, length: number): string {
  return wellFormed(text.slice(0, length).replace(/[\ud800-\udbff]$/, ''));
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

/** How many of their words two texts share, from 0 to 1. */
export function overlap(one: Set<string>, other: Set<string>): number {
  let shared = 0;
  for (const word of one) if (other.has(word)) shared++;
  return shared && (2 * shared) / (one.size + other.size);
}

export function counted(count: number, one: string, several = `${one}s`): string {
  return `${count} ${count === 1 ? one : several}`;
}
