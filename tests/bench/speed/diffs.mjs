/** Diffs of any size, and failures of which half went stale by them. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const LINES_PER_FILE = 100;
const word = (number) =>
  number
    .toString(26)
    .replace(/./g, (digit) => String.fromCharCode(97 + parseInt(digit, 26)))
    .padStart(4, 'a');

function fileDiff(file) {
  const lines = (sign, verb) =>
    Array.from({ length: LINES_PER_FILE / 2 }, (_, at) => {
      const name = word(file * LINES_PER_FILE + at);
      const source =
        at % 2 === 0
          ? `<button className="btn" data-testid="b-${name}" onClick={() => go(${at})}>${verb} the ${name}</button>`
          : `const ${name} = compute('${verb}', items[${at}]);`;
      return `${sign}  ${source}\n`;
    }).join('');
  const path = `src/View${file}.jsx`;
  return `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1,50 +1,50 @@\n${lines('-', 'Open')}${lines('+', 'Show')}`;
}

/** Writes the step records and the diff, and returns a function that has the broker judge them. */
export function prepareVerdicts(broker, lines, failures) {
  const [folder, diff] = [join(broker.folder, 'records'), join(broker.folder, 'change.diff')];
  writeFileSync(diff, Array.from({ length: lines / LINES_PER_FILE }, (_, file) => fileDiff(file)).join(''));
  for (let at = 0; at < failures; at++) {
    const name = `Open the ${word(Math.floor(at / 50) * LINES_PER_FILE + (at % 50))}`;
    const selector = at % 10 === 0 ? `getByText(/${name}/i)` : `getByRole('button', { name: '${name}' })`;
    const record = { test: `Test ${at}`, status: 'failed', steps: [{ action: 'click', selector, status: 'failed' }] };
    mkdirSync(join(folder, `${at}`), { recursive: true });
    writeFileSync(join(folder, `${at}/step-records.json`), JSON.stringify(record));
  }
  return async () => {
    const { stdout, stderr } = await broker.cli(['verdict', folder, '--diff', diff, '--format', 'json']);
    const stale = stdout ? JSON.parse(stdout).verdicts.filter((it) => it.category === 'stale_test').length : stderr;
    if (stale !== failures / 2) throw new Error(`half of the failures are stale, but the join found: ${stale}`);
  };
}
