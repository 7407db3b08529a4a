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
