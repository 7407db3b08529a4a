/** The parts of a URL that may let its bearer in. The rest is an address like any other, and routes need it. */
import { unescape } from 'node:querystring';
import { isJumbled, unreadableWords } from './random.js';
import { isPlainWord } from './words.js';

const MIN_NAMED_LENGTH = 4;
const MIN_LENGTH = 8;
const MIN_JUMBLED = 16;
const MAX_NESTING = 2;
const CREDENTIAL =
  /token|secret|passw|pwd|credential|session|signature|(key|code|auth|sig|otp|pin|jwt|ticket|nonce|hash|invite|magic|sid)$/i;
/** A step of a path, after which a token comes. */
const ANNOUNCEMENT = /token|reset|invit|verif|confirm|activat|magic|share|unsubscribe/i;

/** How eager a search is. */
interface TokenRules {
  /** For a step or a value that nothing announces. */
  isToken: (text: string) => boolean;
  /** For one that is announced, or has a name such as `code`. */
  mayBeToken: (text: string) => boolean;
  /** Gives each as the address writes it, and not decoded. */
  isRaw?: boolean;
}

function looksRandom(text: string): boolean {
  return text.length >= MIN_LENGTH && unreadableWords(text).length > 0;
}

/** A UUID or a number is a record's id as a rule, which routes and verdicts need. */
function looksLikeKey(text: string): boolean {
  return (
    (text.length >= MIN_JUMBLED && isJumbled(text) && !/\.\w{2,4}$/.test(text)) ||
    /^[\w-]*[\da-f]{32}[\w-]*$/i.test(text)
  );
}

function inPath(path: string, search: TokenRules): string[] {
  const written = path.split('/');
  const steps = written.map((step) => unescape(step));
  const isAnnounced = (step: string, at: number): boolean => {
    const follows = (back: number): boolean => ANNOUNCEMENT.test(steps[at - back] ?? '');
    const isCode = follows(1) && step.length >= MIN_NAMED_LENGTH && /\d/.test(step);
    return (isCode || ((follows(1) || follows(2)) && looksRandom(step))) && !/\.[a-z]{2,4}(:\d+)*$/.test(step);
  };
  return (search.isRaw ? written : steps).filter(
    (_, at) => search.isToken(steps[at] ?? '') || isAnnounced(steps[at] ?? '', at),
  );
}

function inParameter(parameter: string, search: TokenRules, nesting: number): string[] {
  const [, name, encoded = ''] = /^([^=]*)=(.*[^=].*)$/s.exec(parameter) ?? [];
  if (name === undefined) return inPath(parameter, search);
  const value = unescape(encoded);
  const whole = [search.isRaw ? encoded : value];
  if (CREDENTIAL.test(name) && value.length >= MIN_NAMED_LENGTH && search.mayBeToken(value)) return whole;
  if (/^(https?:)?\//.test(value) && nesting < MAX_NESTING) {
    const inner = inUrl(value, search, nesting + 1);
    return search.isRaw && inner.some((token) => !encoded.includes(token)) ? whole : inner;
  }
  return search.isToken(value) ? whole : [];
}

function inUrl(url: string, search: TokenRules, nesting: number): string[] {
  const [origin = '', user = '', password] = /^(?:[a-z\d+]+:)?\/\/(?:([^/:@]*)(?::([^/]*))?@)?[^/?#]*/i.exec(url) ?? [];
  const [path = '', ...parameters] = url.slice(origin.length).split(/[?&#;]/);
  const tokens = [
    ...inPath(path, search),
    ...parameters.flatMap((parameter) => inParameter(parameter, search, nesting)),
  ];
  const passwords = password ? [search.isRaw ? password : unescape(password)] : [];
  return [...inPath(user, { ...search, isToken: looksRandom }), ...passwords, ...tokens];
}

/** For a URL that the test supplies, or that a sighting keeps: all that may be a token. */
export function tokensIn(url: string): string[] {
  return inUrl(url, { isToken: looksRandom, mayBeToken: () => true }, 0);
}

/** For an address in any text: only what is more likely a token than an id or a word. */
export function secretsInAddress(url: string, isRaw = false): string[] {
  return inUrl(url, { isToken: looksLikeKey, mayBeToken: (value) => !isPlainWord(value), isRaw }, 0);
}
