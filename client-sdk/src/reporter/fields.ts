/** Whether a field may hold a secret. A reporter cannot see the page, so it goes by what a step says of the field. */
import { stripVTControlCharacters } from 'node:util';
import { PASSWORD_LIKE } from '../masking/words.js';
import { isWholeLocator, locatorIn } from './playwright-text.js';

interface FieldClues {
  selector: string;
  name?: string;
  isPassword?: boolean;
  error?: string;
}

export type FieldKind = 'secret' | 'unknown' | 'other';

export function fieldOf({ selector, name = '', isPassword, error = '' }: FieldClues): FieldKind {
  const log = stripVTControlCharacters(error);
  if (isPassword || /resolved to <input [^>]*type="password"/.test(log)) return 'secret';
  const locator = isWholeLocator(selector) ? selector : locatorIn(log);
  if (PASSWORD_LIKE.test(`${locator ?? ''} ${selector} ${name}`)) return 'secret';
  return locator === undefined ? 'unknown' : 'other';
}
