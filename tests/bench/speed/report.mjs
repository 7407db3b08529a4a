const CLEAR = process.stderr.isTTY ? '\r\x1b[K' : '';
let shownAt = 0;

/** One line that is redrawn on a terminal, and a line now and then in a log. */
export function progress(what, done, total) {
  const cells = Math.round((20 * done) / total);
  const line = `  [${'#'.repeat(cells).padEnd(20)}] ${what}`;
  if (CLEAR) return void process.stderr.write(CLEAR + line);
  if (Date.now() - shownAt > 30_000) [shownAt] = [Date.now(), console.error(line)];
}

export function print(text) {
  process.stderr.write(CLEAR);
  console.log(text);
}

export function report(isMet, title, ...lines) {
  print(`\n${isMet ? 'met   ' : 'MISSED'}  ${title}${lines.map((line) => `\n        ${line}`).join('')}`);
}

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
export const median = (values) => quantile(values, 0.5);
export const figure = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
