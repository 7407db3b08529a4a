/** Times `decision-broker verdict` on 500 failures and diffs of growing size, from start to exit. */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BINARY, ROOT, run } from '../support/broker.mjs';

const FAILURES = 500;
const LINES_PER_FILE = 100;
const folder = join(ROOT, '.scratch/join');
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

rmSync(folder, { recursive: true, force: true });
for (let at = 0; at < FAILURES; at++) {
  const name = `Open the ${word(Math.floor(at / 50) * LINES_PER_FILE + (at % 50))}`;
  const selector = at % 10 === 0 ? `getByText(/${name}/i)` : `getByRole('button', { name: '${name}' })`;
  mkdirSync(join(folder, `${at}`), { recursive: true });
  writeFileSync(
    join(folder, `${at}/step-records.json`),
    JSON.stringify({ test: `Test ${at}`, status: 'failed', steps: [{ action: 'click', selector, status: 'failed' }] }),
  );
}

let seconds;
for (const lines of [1000, 10_000, 100_000]) {
  writeFileSync(
    join(folder, 'change.diff'),
    Array.from({ length: lines / LINES_PER_FILE }, (_, file) => fileDiff(file)).join(''),
  );
  const began = performance.now();
  const { stdout, stderr } = await run(
    BINARY,
    ['verdict', folder, '--diff', join(folder, 'change.diff'), '--format', 'json'],
    { env: {} },
  );
  seconds = (performance.now() - began) / 1000;
  const stale = stdout ? JSON.parse(stdout).verdicts.filter((it) => it.category === 'stale_test').length : stderr;
  if (stale !== FAILURES / 2)
    throw new Error(`half of the failures are stale by construction, but the join found: ${stale}`);
  console.log(`${lines} changed lines against ${FAILURES} failures: ${seconds.toFixed(2)} s`);
}
console.log(`${seconds <= 2 ? 'met   ' : 'MISSED'}  100,000 changed lines are joined within two seconds`);
