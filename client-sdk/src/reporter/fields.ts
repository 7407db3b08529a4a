/** Whether a field may hold a secret. A reporter cannot see the page, so it goes by what a step says of the field. */
import { stripVTControlCharacters } from 'node:util';

export const PASSWORD_LIKE = /pass|pwd|secret|token|credential|api.?key|\bpin\b|otp|cv[cv]|security.?code|card.?n|ssn/i;
/** A description from `describe()` replaces the locator in a step, and a long locator loses its end. */
const WHOLE_LOCATOR = /^(getBy\w+|locator|frameLocator)\(.*\)$/s;

interface Clues {
  selector: string;
  name?: string;
  isPassword?: boolean;
  error?: string;
}

/** A field of which nothing is known may be a password field. */
export function holdsSecret({ selector, name = '', isPassword, error = '' }: Clues): boolean {
  const log = stripVTControlCharacters(error);
  if (isPassword || /resolved to <input [^>]*type="password"/.test(log)) return true;
  const locator = [selector, /waiting for (.*)/.exec(log)?.[1] ?? ''].find((text) => WHOLE_LOCATOR.test(text));
  return locator === undefined || PASSWORD_LIKE.test(`${locator} ${selector} ${name}`);
}
