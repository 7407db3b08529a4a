/** What the environment chooses for a benchmark. */

/** Whether the variable, a list of words, is unset or holds the word. */
export function isChosen(variable, word) {
  return !process.env[variable]?.trim() || process.env[variable].split(/[\s,]+/).includes(word);
}

export function wholeNumber(variable, usual, least = 0) {
  const text = process.env[variable]?.trim() || String(usual);
  if (!/^\d{1,9}$/.test(text)) throw new Error(`${variable} must be a whole number, not ${text}`);
  if (Number(text) < least) throw new Error(`${variable} must be ${least} or more`);
  return Number(text);
}

export const SEED = wholeNumber('SEED', 1);
