/** Guesses at whether a text is a page's own wording, and only happens to look like a secret. */

/** A letter or digit, in a script that puts spaces round every word. Korean joins particles to them. */
export const WORD = '[[\\p{L}\\p{N}]--[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Hangul}]]';
const WORD_CHARACTER = new RegExp(WORD, 'v');
const PLAIN_WORD = /^\p{Lu}?\p{Ll}{1,13}$/u;
/** Default passwords that pages say all the time. Blotting them out of a label or a path would only give them away. */
const STOCK =
  /^(admin|administrator|default|demo|editor|guest|login|manager|pass|password|root|secret|test|token|user|welcome)$/i;

export function isWordCharacter(character = ''): boolean {
  return WORD_CHARACTER.test(character);
}

export function isStock(text: string): boolean {
  return STOCK.test(text);
}

/** "swordfish" and "Swordfish", but not "SWORDFISH" or "swordFish". */
export function isPlainWord(text: string): boolean {
  return PLAIN_WORD.test(text);
}

function wordsOf(text: string): string[] {
  return text.split(/[,.:]?\s+/);
}

/** "Your new password is", but not "new-password" or "room 101". */
export function isProse(text: string): boolean {
  return wordsOf(text).every((word) => isPlainWord(word) || isStock(word));
}

/** "PASSWORD", "Wrong password" and "User 1", but not "Correct horse" or "Secret 123". */
export function isStockPhrase(text: string): boolean {
  const words = wordsOf(text);
  return words.length <= 2 && words.some(isStock) && isProse(text.replace(/:?\s+\d\d?$/, ''));
}

/**
 * For a text that has just the secret's letters: "Client secret" for client-secret and "new password" for new-password,
 * but not "super secret" for supersecret.
 */
export function isOwnWording(text: string, secret: string): boolean {
  const lettersOf = (words: string): string => words.replace(/\P{L}/gu, '');
  return isStockPhrase(text) && (lettersOf(text) !== lettersOf(secret) || /password/i.test(text));
}

/** The name or selector of a field that may hold a secret. */
export const PASSWORD_LIKE = /pass|pwd|secret|token|credential|api.?key|\bpin\b|otp|cv[cv]|security.?code|card.?n|ssn/i;
