/** The credentials that this process has met. An app may show one to any later test, so they outlive their own. */
import { unescape } from 'node:querystring';
import { Echoes } from './echoes.js';
import { isLongAndRandom } from './random.js';
import { HIDDEN, type Span } from './spans.js';
import { giveaways, spellings } from './spellings.js';
import { secretsInAddress } from './url-tokens.js';
import { isStock } from './words.js';

/** A shorter password would blot out every word that holds it, so it is masked only where it was typed. */
const MIN_LENGTH = 4;
const MAX_LENGTH = 8192;
const MAX_CREDENTIALS = 2000;
/** The first are never forgotten, since a worker signs in first. */
const KEPT_FIRST = 500;
/** Bounds the search through one stored value, which may be an app's whole state. */
const MAX_STORED = 1 << 18;
const MAX_IN_ONE_VALUE = 100;
const SECRET_VARIABLE = /TOKEN|SECRET|PASS|_PWD|KEY|CREDENTIAL|AUTH|COOKIE|SESSION|WEBHOOK|DSN|_PAT$/i;

/** Grows one value at a time: a pattern would have to be compiled again for each test's cookies. */
class Index {
  readonly values = new Set<string>();
  private readonly byStart = new Map<string, string[]>();
  private readonly echoes = new Echoes([]);

  add(value: string): void {
    this.values.add(value);
    this.echoes.add({ value, mask: HIDDEN });
    for (const spelling of [...spellings(value, true), ...giveaways(value)]) {
      const start = spelling.slice(0, MIN_LENGTH);
      this.byStart.set(start, [...(this.byStart.get(start) ?? []), spelling]);
    }
  }

  within(text: string): Span[] {
    if (this.values.size === 0) return [];
    const spans = this.echoes.within(text);
    for (let start = 0; start + MIN_LENGTH <= text.length; start++)
      for (const spelling of this.byStart.get(text.slice(start, start + MIN_LENGTH)) ?? [])
        if (text.startsWith(spelling, start)) spans.push({ start, end: start + spelling.length, mask: HIDDEN });
    return spans;
  }
}

let index = new Index();
let hasReadEnvironment = false;
const variables = new Map<string, string>();

/** For what surely is one, such as a password. */
export function noteCredential(value: string): void {
  if (value.trim().length < MIN_LENGTH || isStock(value) || index.values.has(value.slice(0, MAX_LENGTH))) return;
  if (index.values.size >= MAX_CREDENTIALS) {
    const all = [...index.values];
    index = new Index();
    for (const kept of [...all.slice(0, KEPT_FIRST), ...all.slice(-MAX_CREDENTIALS / 2)]) index.add(kept);
  }
  index.add(value.slice(0, MAX_LENGTH));
}

/** The long, random pieces of a value, which may be JSON, an address, a list of cookies or `Bearer …`. */
export function randomPiecesOf(value: string): string[] {
  const pieces = unescape(value.slice(0, MAX_STORED).replaceAll('\\/', '/')).split(/[\s"'\\,;{}[\]]+/);
  const inPiece = (piece: string): string[] => {
    if (/^(\w+:\/)?\/.*[/.?]/.test(piece) && !/^[\w+/=]{40,}$/.test(piece)) return secretsInAddress(piece);
    const isOther = /^data:|^[^@]+@[^@]+\.\w+$/.test(piece);
    return isOther ? [] : piece.split('&').map((pair) => pair.replace(/^[\w.-]{1,30}=(?=[^=])/, ''));
  };
  return [...new Set(pieces.flatMap(inPiece).filter(isLongAndRandom))].slice(0, MAX_IN_ONE_VALUE);
}

/** For the value of a cookie, a header, an entry of storage or a variable. `theme=dark` hides nothing. */
export function noteIfRandom(value: string): void {
  randomPiecesOf(value).forEach(noteCredential);
}

/** Once for each turn of the event loop, since a set-up may set variables at any time. */
function readEnvironment(): void {
  if (hasReadEnvironment) return;
  hasReadEnvironment = true;
  queueMicrotask(() => (hasReadEnvironment = false));
  for (const [name, value = ''] of Object.entries(process.env)) {
    if (variables.get(name) === value) continue;
    variables.set(name, value);
    if (SECRET_VARIABLE.test(name) || /^\w+:\/\/[^/]*@/.test(value)) noteIfRandom(value);
  }
}

/** The oldest first. */
export function credentials(): string[] {
  readEnvironment();
  return [...index.values];
}

export function credentialSpans(text: string): Span[] {
  readEnvironment();
  return index.within(text);
}
