/** Keeps values on the worker: wherever a value shows, its name is sent in its place. */

export const HIDDEN = '••••';
const MIN_WORD_LENGTH = 4;
const MAX_REMEMBERED = 200;
/** A letter or digit, in a script that puts spaces between its words. */
const WORD = '[[\\p{L}\\p{N}]--[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}]]';
/** Where a page has joined two texts with nothing between them. */
const RUN_TOGETHER = '(?<=[\\p{Ll}\\p{N}])(?=\\p{Lu}\\p{Ll})';
const PLACEHOLDER = /(\{[\p{L}_][\p{L}\p{N}_.-]*\})/u;
const isWordCharacter = new RegExp(WORD, 'v');

interface Known {
  value: string;
  /** What is sent in its place. */
  mask: string;
  secret: boolean;
}

/** The values of a test's earlier attempts, which its pages may go on showing. */
export type Memory = Known[];

function escape(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

function spellings({ value, secret }: Known): string[] {
  const plain = [value, value.replace(/\s+/g, ' ').trim()];
  const query = new URLSearchParams({ value }).toString().slice('value='.length);
  // Going through bytes mends lone surrogates, which the encoders refuse.
  const whole = Buffer.from(value).toString();
  const urls = [query, encodeURIComponent(whole), encodeURI(whole)];
  const lowerHex = urls.map((url) => url.replace(/%[\dA-F]{2}/g, (code) => code.toLowerCase()));
  const json = JSON.stringify(value).slice(1, -1);
  const ascii = json.replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const encoded = secret ? [json, ascii, json.replaceAll('/', '\\/'), JSON.stringify(json).slice(1, -1)] : [json];
  return [...plain, ...urls, ...lowerHex, ...encoded].filter((text) => text.trim() !== '');
}

function essence(value: string): string {
  return value.replace(/[\s\-()/]/g, '').toLowerCase();
}

export class Masker {
  private readonly known: Known[];
  private readonly names: string[];
  private masks = new Map<string, string>();
  private pattern = /(?!)/g;
  private markupPattern = /(?!)/g;
  /** The inputs that are too short to be masked in running text. */
  private readonly short = new Map<string, { value: string; word: RegExp; isShown: boolean }>();

  /** `wording` is the aim and its criteria: an earlier input that the author spells out there is no longer masked. */
  constructor(
    inputs: Record<string, string>,
    secrets: Record<string, string>,
    private readonly memory: Memory = [],
    wording = '',
  ) {
    const declare = (values: Record<string, string>, secret: boolean): Known[] =>
      Object.entries(values).map(([name, value]) => ({ value, mask: `{${name}}`, secret }));
    const declared = [...declare(secrets, true), ...declare(inputs, false)];
    this.names = declared.map(({ mask }) => mask);
    this.known = [...declared, ...memory.filter((entry) => entry.secret || !wording.includes(entry.value))];
    for (const it of declared) this.remember({ ...it, mask: `{earlier ${it.mask.slice(1)}` });
    this.compile();
  }

  /** Adds a value that has only now become known. */
  add(name: string, value: string, secret: boolean): void {
    this.known.unshift({ value, mask: `{${name}}`, secret });
    this.names.push(`{${name}}`);
    this.remember({ value, mask: `{earlier ${name}}`, secret });
    this.compile();
  }

  /** Each short input, with its value once one of the texts has shown it. Until then the value stays here. */
  shortInputs(texts: (string | undefined)[]): { name: string; value: string }[] {
    return Array.from(this.short, ([name, input]) => {
      input.isShown ||= texts.some((text) => text && input.word.test(text));
      return { name, value: input.isShown ? input.value : '' };
    });
  }

  /** Whatever stands in a password field is a secret from then on, declared or not. */
  addPasswords(values: string[]): void {
    for (const value of values) {
      // A short one is masked in its field only: as a secret, it would blot out every word that holds it.
      if (value.length < MIN_WORD_LENGTH || this.known.some((entry) => entry.secret && entry.value === value)) continue;
      const mask = this.known.find((entry) => entry.value === value)?.mask ?? HIDDEN;
      this.known.unshift({ value, mask, secret: true });
      this.remember({ value, mask: HIDDEN, secret: true });
      this.compile();
    }
  }

  /** Masks text from the page. A page that really prints `{name}` must not pass for an echo, so that is escaped. */
  text(text: string): string {
    return text.replace(this.pattern, (found) => this.masks.get(found) ?? `\\${found.slice(0, -1)}\\}`);
  }

  /** Like `text`, but inside words too: an id or a class runs them together. */
  markup(text: string): string {
    return text.replace(this.markupPattern, (found) => this.masks.get(found) ?? `\\${found.slice(0, -1)}\\}`);
  }

  /** Masks the test's own words, in which every `{name}` is meant. */
  wording(text: string): string {
    return text
      .split(PLACEHOLDER)
      .map((piece, at) => (at % 2 === 1 ? piece : this.text(piece)))
      .join('');
  }

  /** Which `{name}`s of the masked parts, counted from 0, stand for a value that the author spelled out. */
  spelledOut(parts: readonly string[]): number[] {
    const areSpelled = parts.flatMap((part) =>
      part.split(PLACEHOLDER).flatMap((piece, at) => {
        if (at % 2 === 1) return [false];
        return Array.from(this.text(piece).matchAll(/\{[^{}]+\}/g), () => true);
      }),
    );
    return areSpelled.flatMap((isSpelled, at) => (isSpelled ? [at] : []));
  }

  /** Masks a field's value or an option's label, which is matched whole at any length. */
  value(value: string, { typed = '', password = false, isBox = false } = {}): string {
    if (value === '') return '';
    if (isBox && typed) return `{${typed}} (a part of it)`;
    const exact = (entry: Known): boolean => entry.value === value || entry.value.trim() === value.trim();
    // Fields regroup card and phone numbers as they are typed.
    const regrouped = (entry: Known): boolean =>
      essence(value).length >= MIN_WORD_LENGTH && essence(entry.value) === essence(value);
    const own = this.known.find((entry) => entry.mask === `{${typed}}`);
    const candidates = this.known.filter(
      (entry) => this.names.includes(entry.mask) || entry.value.length >= MIN_WORD_LENGTH,
    );
    const match = own && (exact(own) || regrouped(own)) ? own : (candidates.find(exact) ?? candidates.find(regrouped));
    if (match) return match.mask;
    if (own?.value.startsWith(value)) return `${own.mask} (cut short)`;
    return password || (own?.secret && !value.includes(own.value)) ? HIDDEN : this.text(value);
  }

  private remember(known: Known): void {
    const at = this.memory.findIndex((entry) => entry.value === known.value && entry.secret === known.secret);
    if (at < 0) this.memory.unshift(known);
    this.memory.splice(MAX_REMEMBERED);
  }

  /** One pattern for everything, longest first, so that no mask is ever masked again. */
  private compile(): void {
    const sources = new Map<string, string>();
    this.masks = new Map();
    for (const known of this.known.filter((entry) => entry.secret || entry.value.trim().length >= MIN_WORD_LENGTH)) {
      for (const text of spellings(known)) {
        if (!this.masks.has(text)) this.masks.set(text, known.mask);
        const edge = (char: string | undefined): boolean => !known.secret && isWordCharacter.test(char ?? '');
        // In a URL, a word may begin right after an escape such as %20.
        const before = edge(text[0]) ? `(?:(?<!${WORD})|(?<=%[\\dA-Fa-f]{2})|${RUN_TOGETHER})` : '';
        if (known.secret || !sources.has(text))
          sources.set(text, before + escape(text) + (edge(text.at(-1)) ? `(?:(?!${WORD})|${RUN_TOGETHER})` : ''));
      }
    }
    for (const name of this.names) if (!sources.has(name)) sources.set(name, escape(name));
    const longestFirst = Array.from(sources).sort(([a], [b]) => b.length - a.length);
    this.pattern = new RegExp(longestFirst.map(([, source]) => source).join('|') || '(?!)', 'gv');
    this.markupPattern = new RegExp(longestFirst.map(([text]) => escape(text)).join('|') || '(?!)', 'gv');
    this.noteShortInputs();
  }

  private noteShortInputs(): void {
    for (const { mask, secret, value: whole } of this.known.filter((entry) => this.names.includes(entry.mask))) {
      const [name, value] = [mask.slice(1, -1), whole.trim()];
      if (secret || value === '' || value.length >= MIN_WORD_LENGTH || this.short.has(name)) continue;
      this.short.set(name, { value, word: new RegExp(`(?<!${WORD})${escape(value)}(?!${WORD})`, 'v'), isShown: false });
    }
  }
}
