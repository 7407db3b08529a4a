/** Writes values as code. Whatever a text holds, it stays a text, on one line. */
import { isValidIdentifier } from '@babel/types';
import { orNothing } from '../../util/errors.js';
import type { Invocation, Argument } from '../repair-protocol.js';

export type Quote = "'" | '"' | '`';

/** Characters that cannot be seen, that end a line, or that UTF-8 cannot hold. */
const UNSEEN = /(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function escapeUnseen(character: string): string {
  const units = character.split('').map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return SHORT_ESCAPES[character] ?? units.join('');
}

/** What goes between the quotes. */
export function escapeText(text: string, quote: Quote): string {
  const special = quote === '`' ? /[\\`]|\$(?=\{)/g : new RegExp(`[\\\\${quote}]`, 'g');
  return text.replace(special, '\\$&').replace(UNSEEN, escapeUnseen);
}

function printPattern(source: string, flags: string): string {
  const pattern = new RegExp(source, flags);
  const seen = pattern.source.replace(/\\?([^])/gu, (token, character: string) => {
    const escaped = character.replace(UNSEEN, escapeUnseen);
    return escaped === character ? token : escaped;
  });
  return `/${seen}/${pattern.flags}`;
}

export function printEntry(key: string, code: string): string {
  return `${isValidIdentifier(key, false) ? key : printValue(key, "'")}: ${code}`;
}

/** The value must be printable. */
export function printValue(value: Argument, quote: Quote): string {
  if (typeof value === 'string') return quote + escapeText(value, quote) + quote;
  if (typeof value !== 'object') return String(value);
  if (value.kind === 'pattern') return printPattern(value.source, value.flags);
  const entries = Object.entries(value.kind === 'options' ? value.entries : {});
  return entries.length === 0
    ? '{}'
    : `{ ${entries.map(([key, each]) => printEntry(key, printValue(each, quote))).join(', ')} }`;
}

export function printCall({ method, args }: Invocation, quote: Quote): string {
  return `${method}(${args.map((value) => printValue(value, quote)).join(', ')})`;
}

/** A locator is not, since nothing says what the test calls its page. */
export function isPrintable(value: Argument): boolean {
  if (typeof value !== 'object') return true;
  if (value.kind === 'options') return Object.values(value.entries).every(isPrintable);
  return value.kind === 'pattern' && orNothing(() => printPattern(value.source, value.flags)) !== undefined;
}
