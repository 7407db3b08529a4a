/** All text leaves the client through here. A declared value is sent as its name, and a credential as `••••`. */
import { escapeRegExp } from '../util/text.js';
import { Echoes } from './echoes.js';
import { Exact, type TextKind, type SoughtValue } from './exact.js';
import { undeclaredSpans } from './outgoing.js';
import { HIDDEN, partMask, replaceSpans, type Span } from './spans.js';
import { tokensIn } from './url-tokens.js';
import { WORD, isPlainWord, isStock } from './words.js';

const MIN_WORD_LENGTH = 4;
const MIN_RARE_WORD = 7;
const MAX_REMEMBERED = 200;
const MAX_TOKENS = 20;
/** A shorter token is masked as an input is. */
const MIN_TOKEN_IN_WORDS = 8;
const PLACEHOLDER = /(\{[\p{L}_][\p{L}\p{N}_.-]*\})/u;

interface KnownValue {
  value: string;
  /** What is sent in its place. */
  mask: string;
  secret: boolean;
  /** Nobody declared it: it is a part of a URL that looks like a token. */
  isToken?: boolean;
  /** A secret that is looked for in its exact spellings only. */
  isVerbatim?: boolean;
  /** Only its beginning is known. */
  isCut?: boolean;
}

interface FieldTraits {
  /** The name of the input last typed into it. */
  typed?: string;
  password?: boolean;
  isBox?: boolean;
  /** It is an option, whose label is the page's own wording. */
  isChoice?: boolean;
}

/** The values of a test's earlier attempts, which its pages may go on showing. */
export type Memory = KnownValue[];

function ungrouped(value: string): string {
  return value.replace(/[\s\-()/]/g, '').toLowerCase();
}

/** A secret that is one of a page's own words. So may a token be, as in `?sortKey=name`. */
function isPageWord({ value, secret, isToken, isVerbatim }: KnownValue): boolean {
  return secret && !isVerbatim && (isToken ? isPlainWord(value) : isStock(value));
}

export class Masker {
  private readonly known: KnownValue[];
  private readonly names: string[];
  private exact = new Exact([], []);
  /** Finds the secrets where they are split over several texts. The methods here take what it finds as `shares`. */
  echoes = new Echoes([]);
  /** The inputs that are too short to be masked in running text. */
  private readonly short = new Map<string, { value: string; word: RegExp; isShown: boolean }>();

  /** `authored` is the aim and its criteria: an earlier input or token that the author spells out there is no longer masked. */
  constructor(
    inputs: Record<string, string>,
    secrets: Record<string, string>,
    private readonly memory: Memory = [],
    private readonly authored = '',
  ) {
    const declare = (values: Record<string, string>, secret: boolean): KnownValue[] =>
      Object.entries(values).map(([name, value]) => ({ value, mask: `{${name}}`, secret }));
    const declared = [...declare(secrets, true), ...declare(inputs, false)];
    this.names = declared.map(({ mask }) => mask);
    const staysMasked = (entry: KnownValue): boolean =>
      (entry.secret && !entry.isToken) || !authored.includes(entry.value);
    this.known = [...declared, ...memory.filter(staysMasked)];
    for (const known of declared) this.remember({ ...known, mask: `{earlier ${known.mask.slice(1)}` });
    this.compile();
  }

  /** Adds a value that has only now become known. */
  add(name: string, value: string, secret: boolean): void {
    this.known.unshift({ value, mask: `{${name}}`, secret });
    this.names.push(`{${name}}`);
    this.remember({ value, mask: `{earlier ${name}}`, secret });
    this.compile();
  }

  /** The tokens in a supplied URL are secrets, unless the test has declared them or the author spells them out. */
  addUrl(name: string, url: string): void {
    const isDeclared = (value: string): boolean =>
      this.known.some((entry) => entry.value === value && this.names.includes(entry.mask));
    const tokens = tokensIn(url).filter((value) => !isDeclared(value) && !this.authored.includes(value));
    for (const value of tokens.slice(0, MAX_TOKENS)) {
      const token = { value, secret: value.length >= MIN_TOKEN_IN_WORDS || isPlainWord(value), isToken: true };
      this.known.unshift({ ...token, mask: partMask(`{${name}}`) });
      this.remember({ ...token, mask: partMask(`{earlier ${name}}`) });
    }
    if (tokens.length > 0) this.compile();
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

  /** Masks text from the page. */
  text(text: string, shares: Span[] = []): string {
    return this.masked(text, 'text', shares);
  }

  /** Like `text`, for the name of a control. */
  label(text: string, shares: Span[] = []): string {
    return this.masked(text, 'label', shares);
  }

  /** Like `label`, but inside words too: an id or a class runs them together. */
  markup(text: string): string {
    return this.masked(text, 'markup', []);
  }

  /** Masks the test's own words, in which every `{name}` is meant. */
  wording(text: string): string {
    return text
      .split(PLACEHOLDER)
      .map((piece, at) => (at % 2 === 1 ? piece : this.spelled(piece)))
      .join('');
  }

  /** Which `{name}`s of the masked parts, counted from 0, stand for a value that the author spelled out. */
  spelledOut(parts: readonly string[]): number[] {
    const areSpelled = parts.flatMap((part) =>
      part.split(PLACEHOLDER).flatMap((piece, at) => {
        if (at % 2 === 1) return [false];
        return Array.from(this.spelled(piece).matchAll(/\{[^{}]+\}/g), () => true);
      }),
    );
    return areSpelled.flatMap((isSpelled, at) => (isSpelled ? [at] : []));
  }

  /** Masks a field's value or an option's label, which is matched whole at any length. */
  value(value: string, field: FieldTraits = {}, shares: Span[] = []): string {
    const { typed = '', password = false, isBox = false, isChoice = false } = field;
    if (value === '') return '';
    if (isBox && typed) return `{${typed}} (a part of it)`;
    const exact = (entry: KnownValue): boolean => entry.value === value || entry.value.trim() === value.trim();
    // Fields regroup card and phone numbers as they are typed.
    const bare = ungrouped(value);
    const regrouped = (entry: KnownValue): boolean => bare.length >= MIN_WORD_LENGTH && ungrouped(entry.value) === bare;
    const own = this.known.find((entry) => entry.mask === `{${typed}}`);
    const candidates = this.known
      .filter((entry) => this.names.includes(entry.mask) || entry.value.length >= MIN_WORD_LENGTH)
      .filter((entry) => password || !isPageWord(entry) || !(isChoice || this.isCommonplace(entry)));
    const mayBeRegrouped = (entry: KnownValue): boolean =>
      regrouped(entry) && (!entry.secret || password || !(isChoice || isPageWord(entry) || this.echoes.isTold(value)));
    const isOwn = own && (exact(own) || regrouped(own));
    const match = isOwn ? own : (candidates.find(exact) ?? candidates.find(mayBeRegrouped));
    if (match) return match.mask;
    if (own?.value.startsWith(value)) return `${own.mask} (cut short)`;
    if (password || (own?.secret && !value.includes(own.value))) return HIDDEN;
    return this.masked(value, isChoice ? 'label' : 'text', shares);
  }

  private masked(text: string, place: TextKind, shares: Span[]): string {
    const declared = [...this.exact.within(text, place), ...shares, ...this.echoes.within(text)];
    // The aim may name a control by an earlier test's password, or by an id that the app has since put in storage.
    const isTold = ({ start, end }: Span): boolean => this.echoes.isTold(text.slice(start, end));
    return replaceSpans(text, [...declared, ...undeclaredSpans(text, declared).filter((span) => !isTold(span))]);
  }

  /** A mask in the aim may be typed, so it stands for the very value, and never for one that is like it. */
  private spelled(text: string): string {
    return replaceSpans(text, this.exact.within(text, 'wording'));
  }

  /** A stock password that is also a word of the aim, a value's name or an input says nothing of the secret. */
  private isCommonplace({ value }: KnownValue): boolean {
    const told = [this.authored, ...this.names].join(' ').toLowerCase();
    const isInput = this.known.some((entry) => !entry.secret && entry.value === value);
    return isInput || told.split(/\P{L}+/u).includes(value.toLowerCase());
  }

  /** In another case, a short word or one of the aim's is the page's own. */
  private isCommonWord({ value }: KnownValue): boolean {
    const isTold = this.authored.toLowerCase().includes(value.toLowerCase());
    return isPlainWord(value) && (value.length < MIN_RARE_WORD || isStock(value) || isTold);
  }

  private remember(known: KnownValue): void {
    const at = this.memory.findIndex((entry) => entry.value === known.value && entry.secret === known.secret);
    if (at < 0) this.memory.unshift(known);
    this.memory.splice(MAX_REMEMBERED);
  }

  private compile(): void {
    const isLoose = (known: KnownValue): boolean => known.secret && !known.isVerbatim && !isPageWord(known);
    const sought = this.known.flatMap((known): SoughtValue[] => {
      if (isPageWord(known)) return this.isCommonplace(known) ? [] : [{ ...known, reach: 'alone' }];
      if (known.secret) return [{ ...known, reach: 'anywhere', hasGiveaways: isLoose(known) }];
      return known.value.trim().length >= MIN_WORD_LENGTH
        ? [{ ...known, reach: 'words', hasCases: !this.isCommonWord(known) }]
        : [];
    });
    this.exact = new Exact(sought, this.names);
    this.echoes = new Echoes(this.known.filter(isLoose), this.wording(this.authored));
    this.noteShortInputs();
  }

  private noteShortInputs(): void {
    for (const { mask, secret, value: whole } of this.known.filter((entry) => this.names.includes(entry.mask))) {
      const [name, value] = [mask.slice(1, -1), whole.trim()];
      if (secret || value === '' || value.length >= MIN_WORD_LENGTH || this.short.has(name)) continue;
      this.short.set(name, {
        value,
        word: new RegExp(`(?<!${WORD})${escapeRegExp(value)}(?!${WORD})`, 'v'),
        isShown: false,
      });
    }
  }
}
