/** Whether a field kept what was typed into it. Only the worker has the value, so only it can tell. */

/** A mask may add, drop or swap these. */
const SEPARATORS = /[\s\-‐–()/.,:;+_#]/g;

/** Without letter case, accents or separators. */
function normalised(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toUpperCase().replace(SEPARATORS, '');
}

/** In any order, since a date may be turned round. */
function holdsAllOf(held: string, typed: string): boolean {
  const counts = new Map<string, number>();
  for (const character of normalised(held)) counts.set(character, (counts.get(character) ?? 0) + 1);
  return Array.from(normalised(typed)).every((character) => {
    const left = counts.get(character) ?? 0;
    counts.set(character, left - 1);
    return left > 0;
  });
}

function isSameNumber(held: string, typed: string): boolean {
  const digits = held.replace(/[^\d.,-]/g, '');
  const readings = [digits.replaceAll(',', ''), digits.replaceAll('.', '').replace(',', '.')];
  return /\d/.test(digits) && readings.some((reading) => Number(reading) === Number(typed));
}

function isSameDay(held: string, typed: string): boolean {
  const dayOf = (text: string): string => new Date(text.replace(/^\d{4}-\d\d-\d\d$/, '$&T00:00')).toDateString();
  const isWhole = (text: string): boolean => /\d{4}/.test(text) && (text.match(/\d+|\p{L}+/gu) ?? []).length === 3;
  return isWhole(held) && isWhole(typed) && dayOf(held) !== 'Invalid Date' && dayOf(held) === dayOf(typed);
}

/** `appeared` holds the texts that are new on the page, among which a field may have put the value as tags. */
export function hasLostCharacters(typed: string, boxes: string[], appeared: string[]): boolean {
  const held = boxes.join('');
  if (held.includes(typed) || isSameDay(held, typed)) return false;
  const isDecimal = /^-?\d+\.\d+$|^-\d+$/.test(typed.trim());
  if (boxes.length === 1 && /^-?[\d.]+$/.test(typed.trim()) && isSameNumber(held, typed)) return false;
  if (held !== '' && isDecimal && boxes.length === 1) return true;
  // A suggestion may spell out the whole of a value that the field has cut.
  const isCut = held !== '' && typed.trimEnd().startsWith(held) && typed.trimEnd() !== held;
  return isCut || !holdsAllOf([held, ...appeared.filter((text) => isTagOf(text, typed))].join(''), typed);
}

function isTagOf(text: string, typed: string): boolean {
  const words = typed.split(/[\s,;]+/).map(normalised);
  return words.some((word) => word !== '' && normalised(text).includes(word));
}
