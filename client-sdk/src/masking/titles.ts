import { createHash } from 'node:crypto';
import { credentials } from './credentials.js';
import { keySpans } from './key-shapes.js';
import { HIDDEN, replaceSpans } from './spans.js';
import { structuralSpans } from './structure.js';
import { isPlainWord, isStock } from './words.js';

const MIN_CREDENTIAL_IN_TITLE = 8;
const TAG_LENGTH = 4;

/**
 * A title names its test in every process, whichever tests ran there. So a credential that is a plain word stays, and
 * a tag tells apart the titles that differ only in what is masked.
 */
export function maskedTitle(title: string, configured: string[], isSure: (value: string) => boolean = Boolean): string {
  const isTelling = (value: string): boolean =>
    value.length >= MIN_CREDENTIAL_IN_TITLE && title.includes(value) && !value.split(/[\s-]/).every(isPlainWord);
  const values = [
    ...configured.filter((value) => value && !isStock(value)),
    ...credentials().filter((value) => isTelling(value) && isSure(value)),
  ].sort((one, other) => other.length - one.length);
  const rest = values.reduce((text, value) => text.replaceAll(value, HIDDEN), title);
  const masked = replaceSpans(rest, [...structuralSpans(rest), ...keySpans(rest)]);
  if (masked === title) return title;
  return `${masked} #${createHash('sha256').update(title).digest('hex').slice(0, TAG_LENGTH)}`;
}
