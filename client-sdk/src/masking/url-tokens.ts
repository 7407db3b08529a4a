/** The parts of a supplied URL that may let its bearer in. The rest is an address like any other, and routes need it. */
import { unescape } from 'node:querystring';

const MIN_NAMED_LENGTH = 4;
const MIN_LENGTH = 8;
const MAX_NESTING = 2;
const CREDENTIAL =
  /token|secret|passw|pwd|credential|session|signature|(key|code|auth|sig|otp|pin|jwt|ticket|nonce|hash|invite|magic)$/i;
/** A step of a path, after which a token comes. */
const ANNOUNCEMENT = /token|reset|invit|verif|confirm|activat|magic|share|unsubscribe/i;
/** A word, a few in camel case, or a small number, as in `blue-widget-2`, `orderHistory`, `v2` and `2030-05-17`. */
const READABLE = /^(\p{Lu}?\p{Ll}{1,15}(\p{Lu}\p{Ll}{2,15}){0,3}\d{0,2}|\p{Lu}{1,5}\d?|\p{Lo}+|\d{0,4})$/u;

function looksRandom(text: string): boolean {
  return text.length >= MIN_LENGTH && !text.split(/[^\p{L}\p{N}]/u).every((word) => READABLE.test(word));
}

function inPath(path: string): string[] {
  const steps = path.split('/').map((step) => unescape(step));
  const isAnnounced = (step: string, at: number): boolean =>
    ANNOUNCEMENT.test(steps[at - 1] ?? '') && step.length >= MIN_NAMED_LENGTH && /\d/.test(step);
  return steps.filter((step, at) => looksRandom(step) || isAnnounced(step, at));
}

function inParameter(parameter: string, nesting: number): string[] {
  const [, name, encoded = ''] = /^([^=]*)=(.*[^=].*)$/s.exec(parameter) ?? [];
  if (name === undefined) return inPath(parameter);
  const value = unescape(encoded);
  if (CREDENTIAL.test(name) && value.length >= MIN_NAMED_LENGTH) return [value];
  if (/^(https?:)?\//.test(value) && nesting < MAX_NESTING) return tokensIn(value, nesting + 1);
  return looksRandom(value) ? [value] : [];
}

export function tokensIn(url: string, nesting = 0): string[] {
  const [origin = '', user = '', password] = /^(?:[a-z]+:)?\/\/(?:([^/:@]*)(?::([^/]*))?@)?[^/?#]*/i.exec(url) ?? [];
  const [path = '', ...parameters] = url.slice(origin.length).split(/[?&#;]/);
  const tokens = [...inPath(path), ...parameters.flatMap((parameter) => inParameter(parameter, nesting))];
  return [...inPath(user), ...(password ? [unescape(password)] : []), ...tokens];
}
