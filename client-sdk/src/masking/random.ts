/** Whether a text was drawn at random, as a token is and a word, a date or a setting is not. */

const MIN_LENGTH = 16;
const MIN_UNREADABLE = 8;
/** Longer than a time in microseconds. */
const LONG_NUMBER = /^\d{20,}$/;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
const DATE = /\d{4}-\d\d-\d\dT[\d:.]+Z?/g;
/** A word, a few in camel case, or a small number, as in `blue-widget-2`, `orderHistory`, `v2` and `2030-05-17`. */
const READABLE = /^(\p{Lu}?\p{Ll}{1,15}(\p{Lu}\p{Ll}{2,15}){0,3}\d{0,2}|\p{Lu}{1,5}\d?|\p{Lo}+|\d{0,4})$/u;

export function unreadableWords(text: string): string[] {
  return text.split(/[^\p{L}\p{N}]/u).filter((word) => !READABLE.test(word));
}

export function isLongAndRandom(text: string): boolean {
  if (text.length < MIN_LENGTH || /\s/.test(text)) return false;
  if (UUID.test(text) || LONG_NUMBER.test(text)) return true;
  const isNoise = (word: string): boolean =>
    !/^(\d+|\p{Lu}{1,15}|\p{Lu}?\p{Ll}{3,15}(\p{Lu}\p{Ll}{3,15}|[A-Z][a-z](?=\p{Lu}\p{Ll}{3}))*\d{0,4})$/u.test(word);
  return unreadableWords(text.replace(DATE, '')).filter(isNoise).join('').length >= MIN_UNREADABLE;
}

/** Capitals, small letters and digits follow each other as in no name, and as in no id of one letter case. */
export function isJumbled(text: string): boolean {
  const changes = text.match(/\p{Lu}\p{Ll}*|\p{Ll}+|\d+/gu)?.length ?? 0;
  return /\p{Lu}/u.test(text) && /\p{Ll}/u.test(text) && /\d/.test(text) && changes * 3 >= text.length;
}
