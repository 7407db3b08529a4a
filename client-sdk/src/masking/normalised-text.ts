/** A text's letters and digits alone: what stays the same when a page regroups a value, escapes it or changes its case. */
import { isWordCharacter } from './words.js';

const ESCAPES = [
  String.raw`\\[nrt]`,
  String.raw`\\u(?<unit>[\da-f]{4})`,
  String.raw`(?<bytes>%(?:25)?(?:[0-7][\da-f]|[c-f][\da-f](?:%(?:25)?[89ab][\da-f]){1,3}))`,
  String.raw`&(?:amp|lt|gt|quot|apos|nbsp|#\d{1,3}|#x[\da-f]{2});`,
];
const ESCAPE = new RegExp(ESCAPES.join('|'), 'iy');
const BEGINS_ESCAPE = Array.from({ length: 128 }, (_, code) => '\\%&'.includes(String.fromCharCode(code)));
const MAX_FOLDED = 10_000;
const folded = new Map<string, string>();

function unescape({ groups }: RegExpExecArray): string {
  if (groups?.unit) return String.fromCharCode(parseInt(groups.unit, 16));
  return Buffer.from(groups?.bytes?.replace(/%(25(?=[\da-f]))?/gi, '') ?? '', 'hex').toString();
}

/** In capitals and without accents; empty for what is no letter or digit. */
function fold(character: string): string {
  let letters = folded.get(character);
  if (letters === undefined) {
    const capitals = character.normalize('NFKD').toUpperCase();
    letters = capitals.replace(/[^\p{L}\p{N}]/gu, '');
    if (folded.size < MAX_FOLDED) folded.set(character, letters);
  }
  return letters;
}

/** Nearly all of a page is ASCII, which needs no look-up by text. */
const FOLDED_ASCII = Array.from({ length: 128 }, (_, code) => fold(String.fromCharCode(code)));

export class NormalisedText {
  readonly letters: string;
  /** For each letter, where the text has it. */
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];

  constructor(readonly text: string) {
    const letters: string[] = [];
    for (let at = 0; at < text.length;) {
      const code = text.codePointAt(at) ?? 0;
      ESCAPE.lastIndex = at;
      const escape = BEGINS_ESCAPE[code] ? ESCAPE.exec(text) : null;
      const end = at + (escape ? escape[0].length : code > 0xffff ? 2 : 1);
      const own = escape ? fold(unescape(escape)) : (FOLDED_ASCII[code] ?? fold(text.slice(at, end)));
      letters.push(own);
      for (let count = own.length; count > 0; count--) {
        this.starts.push(at);
        this.ends.push(end);
      }
      at = end;
    }
    this.letters = letters.join('');
  }

  /** Where the text has the letters from `from` up to `to`. */
  place(from: number, to: number): { start: number; end: number } {
    return { start: this.starts[from] ?? this.text.length, end: this.ends[to - 1] ?? 0 };
  }

  /** Those letters as the text writes them. */
  written(from: number, to: number): string {
    const { start, end } = this.place(from, to);
    return this.text.slice(start, end);
  }

  /** What stands between this letter and the one before. */
  gapBefore(at: number): string {
    return this.text.slice(this.ends[at - 1] ?? 0, this.starts[at]);
  }

  /** Whether a word or a number begins at this letter, or the text ends. */
  isBorder(at: number): boolean {
    const [before, after] = [this.letters.charAt(at - 1), this.letters.charAt(at)];
    if (!isWordCharacter(before) || !isWordCharacter(after)) return true;
    return this.gapBefore(at) !== '' || /\d/.test(before) !== /\d/.test(after);
  }

  /** How many letters the text has before this position. */
  countBefore(position: number): number {
    let [low, high] = [0, this.starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.starts[middle] ?? 0) < position) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
