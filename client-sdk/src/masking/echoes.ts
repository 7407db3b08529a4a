/** Finds secrets in other spellings than their own, in one pass over a text however many there are. */
import { CONTROL_BORDER, MIN_PROSE, MIN_SHARED, echoOf, type Secret, type Shared } from './echo-rules.js';
import { elisions } from './elisions.js';
import { NormalisedText } from './normalised-text.js';
import { partMask, type Span } from './spans.js';

/** Bounds the work for a secret that repeats itself. */
const MAX_SEEDS_ALIKE = 4;

/** One of the texts that a reader sees in a row. */
export interface Piece {
  text: string;
  isControl?: boolean;
}

interface Seed {
  secret: Secret;
  offset: number;
}

/** A small integer for the few letters from `at`. Two runs may have the same. */
function keyAt(letters: string, at: number): number {
  let key = 0;
  for (let next = at; next < at + MIN_SHARED; next++) key = (key * 131 + letters.charCodeAt(next)) & 0x3fffffff;
  return key;
}

function grow(letters: string, at: number, { secret, offset }: Seed): Shared {
  const own = secret.normalised.letters;
  const agrees = (step: number): boolean => own[offset + step] === letters[at + step];
  let [back, ahead] = [0, 0];
  while (back < offset && agrees(-back - 1)) back++;
  while (offset + ahead < own.length && agrees(ahead)) ahead++;
  return { secret, from: at - back, to: at + ahead, offset: offset - back };
}

export class Echoes {
  private readonly secrets: Secret[] = [];
  /** Where in the secrets each run of a few letters stands. */
  private readonly seeds = new Map<number, Seed[]>();

  /** `told` is what the broker reads anyway. What the author has written there is no echo. */
  constructor(
    secrets: { value: string; mask: string }[],
    private readonly told = '',
  ) {
    this.told = told.toLowerCase();
    for (const secret of secrets) this.add(secret);
  }

  add({ value, mask }: { value: string; mask: string }): void {
    const secret = { normalised: new NormalisedText(value), mask };
    if (secret.normalised.letters.length < MIN_SHARED) return;
    this.secrets.push(secret);
    this.addSeeds(secret);
  }

  isTold(text: string): boolean {
    return this.told.includes(text.replace(/\s+/g, ' ').toLowerCase());
  }

  within(text: string): Span[] {
    if (this.secrets.length === 0 || text.length < MIN_SHARED) return [];
    const normalised = new NormalisedText(text);
    const spans = [...this.runs(normalised), ...elisions(normalised, this.secrets)];
    return spans.filter(({ start, end }) => !this.isTold(text.slice(start, end)));
  }

  /** For each piece, its share of the echoes in all of them together. */
  across(pieces: Piece[]): Span[][] {
    if (this.secrets.length === 0) return pieces.map(() => []);
    const border = (at: number): string => (pieces[at]?.isControl || pieces[at + 1]?.isControl ? CONTROL_BORDER : '\n');
    const joined = pieces.map(({ text }, at) => (text ? text + border(at) : '')).join('');
    const spans = this.within(joined).sort((a, b) => b.start - a.start);
    let open: Span[] = [];
    let next = 0;
    return pieces.map(({ text }) => {
      if (!text) return [];
      const [from, to] = [next, next + text.length];
      next = to + 1;
      while ((spans.at(-1)?.start ?? to) < to) open.push(...spans.splice(-1));
      open = open.filter(({ end }) => end > from);
      return open.map(({ start, end, mask }) => ({
        start: Math.max(start, from) - from,
        end: Math.min(end, to) - from,
        mask: start < from || end > to ? partMask(mask) : mask,
      }));
    });
  }

  /** Like `across`, for a list that has lost its order and its repeats: the texts that a secret can be put together from. */
  among(texts: string[]): Span[][] {
    const pieces = texts.map((text) => new NormalisedText(text).letters);
    const spelled = this.secrets.map(({ normalised, mask }) => ({ mask, used: tiling(normalised.letters, pieces) }));
    return texts.map((text, at) =>
      spelled
        .filter(({ used }) => used.includes(pieces[at] ?? ''))
        .map(({ mask }) => ({ start: 0, end: text.length, mask: partMask(mask) })),
    );
  }

  private addSeeds(secret: Secret): void {
    const { letters } = secret.normalised;
    for (let offset = 0; offset + MIN_SHARED <= letters.length; offset++) {
      const seeds = this.seeds.get(keyAt(letters, offset)) ?? [];
      if (seeds.at(-MAX_SEEDS_ALIKE)?.secret !== secret) seeds.push({ secret, offset });
      this.seeds.set(keyAt(letters, offset), seeds);
    }
  }

  private runs(text: NormalisedText): Span[] {
    const spans: Span[] = [];
    const latest = new Map<Secret, Shared>();
    for (let at = 0; at + MIN_SHARED <= text.letters.length; at++) {
      const seeds = this.seeds.get(keyAt(text.letters, at));
      if (!seeds) continue;
      for (const seed of seeds) {
        const last = latest.get(seed.secret);
        const isSameRun = last && at < last.to && at - seed.offset === last.from - last.offset;
        // Another run may begin inside a long one, and is still found from near that one's end.
        if (isSameRun || (last && at < last.to - MIN_PROSE)) continue;
        const shared = grow(text.letters, at, seed);
        if (!last || shared.to >= last.to) latest.set(seed.secret, shared);
        const echo = echoOf(text, shared);
        if (echo) spans.push(echo);
      }
    }
    return spans;
  }
}

/** Two or more of the pieces that make up the letters, or none. A lone 0 says nothing of 0000. */
function tiling(letters: string, pieces: string[]): string[] {
  if (new Set(letters).size < 2) return [];
  const usable = pieces.filter((piece) => piece !== '' && piece !== letters);
  const lastPiece = new Map([[0, '']]);
  for (const reached of lastPiece.keys())
    for (const piece of usable) if (letters.startsWith(piece, reached)) lastPiece.set(reached + piece.length, piece);
  const used: string[] = [];
  for (let end = letters.length, piece; (piece = lastPiece.get(end)); end -= piece.length) used.push(piece);
  return used;
}
