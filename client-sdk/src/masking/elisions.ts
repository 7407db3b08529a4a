/** The ends of a secret, where the text marks that the rest is left out: `sk_4f…9c`, `•••• 4242`. */
import { MIN_PROSE, MIN_SHARED, type Secret } from './echo-rules.js';
import type { NormalisedText } from './normalised-text.js';
import { partMask, type Span } from './spans.js';
import { isPlainWord, isStockPhrase } from './words.js';

const MARK = /(?<dots>…|\.{3,})|[*∗]{3,}|[•●·]{2,}|[xX]{4,}/g;
/** Longest first. A longer end needs no mark to be found. */
const LENGTHS = Array.from({ length: MIN_PROSE }, (_, at) => MIN_PROSE - at);

interface Ellipsis {
  /** How many of the text's letters come before the mark, and before what follows it. */
  before: number;
  after: number;
  mayFollowHead: boolean;
  mayPrecedeTail: boolean;
}

function markAt(text: NormalisedText, found: RegExpExecArray): Ellipsis {
  const [start, end] = [found.index, found.index + found[0].length];
  const [before, after] = [text.countBefore(start), text.countBefore(end)];
  const neighbours = text.place(after, before);
  const [left, right] = [start - neighbours.end, neighbours.start - end];
  // An ellipsis with a space after it ends a sentence.
  const endsSentence = found.groups?.dots !== undefined && /\s/.test(text.text.charAt(end)) && left === 0;
  return { before, after, mayFollowHead: left <= 2, mayPrecedeTail: right <= 2 && !endsSentence };
}

/** As "Secret…" is, though the secret is Secret123. Half a word is not. `cut` is where the secret goes on. */
function isOwnWord(written: string, secret: NormalisedText, cut: number): boolean {
  return isStockPhrase(written) || (isPlainWord(written) && (secret.isBorder(cut) || !secret.text.includes(written)));
}

function endsAround(text: NormalisedText, mark: Ellipsis, { normalised, mask }: Secret): Span | undefined {
  const { letters } = normalised;
  const { before, after } = mark;
  const isHead = (length: number): boolean =>
    text.letters[before - length] === letters[0] &&
    text.letters.slice(before - length, before) === letters.slice(0, length) &&
    text.isBorder(before - length);
  const isTail = (length: number): boolean =>
    text.letters[after + length - 1] === letters.at(-1) &&
    text.letters.slice(after, after + length) === letters.slice(-length) &&
    text.isBorder(after + length);
  const head = (mark.mayFollowHead && LENGTHS.find(isHead)) || 0;
  const tail = (mark.mayPrecedeTail && LENGTHS.find(isTail)) || 0;
  if (head + tail < MIN_SHARED) return undefined;
  const [from, to] = [head ? before - head : after, tail ? after + tail : before];
  if (isOwnWord(text.written(from, to), normalised, head || letters.length - tail)) return undefined;
  return { ...text.place(from, to), mask: partMask(mask) };
}

export function elisions(text: NormalisedText, secrets: Secret[]): Span[] {
  if (text.text.search(MARK) < 0) return [];
  const marks = Array.from(text.text.matchAll(MARK), (found) => markAt(text, found));
  return marks.flatMap((mark) => secrets.flatMap((secret) => endsAround(text, mark, secret) ?? []));
}
