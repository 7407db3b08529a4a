/** What is masked in all text that leaves the client, whatever the test has declared. `Masker` adds the declared values. */
import { credentialSpans } from './credentials.js';
import { keySpans } from './key-shapes.js';
import { replaceSpans, type Span } from './spans.js';
import { structuralSpans } from './structure.js';
import { isPlainWord } from './words.js';

/** What only looks like a key, and is mostly a `declared` value in Base64, keeps that value's name. */
export function undeclaredSpans(text: string, declared: Span[] = []): Span[] {
  const fills = (inner: Span, outer: Span): boolean =>
    inner.start >= outer.start &&
    inner.end <= outer.end &&
    3 * (inner.end - inner.start) > 2 * (outer.end - outer.start);
  const keys = keySpans(text).filter((key) => !declared.some((span) => fills(span, key)));
  return [...structuralSpans(text), ...credentialSpans(text), ...keys];
}

export function scrub(text: string): string {
  return replaceSpans(text, undeclaredSpans(text));
}

/** A copy of a value such as JSON has, with each of its strings masked. */
export function scrubAll<T>(value: T): T {
  if (typeof value === 'string') return scrub(value) as T;
  if (Array.isArray(value)) return value.map(scrubAll) as T;
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, held]) => [key, scrubAll(held)])) as T;
}

/**
 * The credentials that an aim spells out, by a name for each. A mask in an aim may be typed, so they become secrets of the
 * attempt, and not `••••`. A plain word stays, since the aim may name a control by it.
 */
export function credentialsInAim(aim: string, declared: string[]): Record<string, string> {
  const spans = undeclaredSpans(aim).filter(({ mask }) => mask !== '');
  const isOwn = (value: string): boolean => !isPlainWord(value) && !declared.some((known) => known.includes(value));
  const values = new Set(spans.map(({ start, end }) => aim.slice(start, end)).filter(isOwn));
  return Object.fromEntries(Array.from(values, (value, at) => [`credential-${at + 1}`, value]));
}
