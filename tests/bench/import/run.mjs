/** One run of a suite, and what each of its tests did. */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { ROOT, run, startBroker } from '../../support/broker.mjs';
import { findChromium } from '../../support/browser.mjs';
import { cleanEnvironment } from '../../support/suite.mjs';
import { steady } from './compare.mjs';
import { copySuite } from './copy.mjs';

const PLAYWRIGHT = join(ROOT, 'node_modules/@playwright/test');
const RUN_MS = 3_600_000;

const linesOf = (text) => text.split('\n').filter((line) => line.trim());

/** The call log and the stack are left out, as they tell how often Playwright polled. */
function errorOf({ message, location }) {
  const [said] = stripVTControlCharacters(message).split(/\n\s*(?:Call log:|at |>? *\d+ \|)/);
  return linesOf(said).join(' ') + (location ? ` at ${location.file}:${location.line}` : '');
}

function* testsOf(suite, path) {
  for (const spec of suite.specs ?? [])
    for (const { projectName, results } of spec.tests) {
      const name = [...(projectName ? [`[${projectName}]`] : []), ...path, spec.title].join(' › ');
      yield { name, id: spec.id, results };
    }
  for (const inner of suite.suites ?? []) yield* testsOf(inner, [...path, inner.title]);
}

function outcomeOf({ id, results }, notes) {
  const noted = notes.filter(({ testId }) => testId === id);
  const printed = results.flatMap(({ stdout, stderr }) => [...stdout, ...stderr]);
  const aspects = {
    status: results.map(({ status }) => status),
    error: results.flatMap(({ errors }) => errors.map(errorOf)),
    output: printed.flatMap(({ text, buffer }) => linesOf(text ?? buffer)),
    console: noted.flatMap((note) => note.console),
    requests: noted.flatMap((note) => note.requests),
  };
  return Object.fromEntries(Object.entries(aspects).map(([aspect, lines]) => [aspect, lines.map(steady)]));
}

/** `only` names the tests to run. */
export async function runPlain({ suite, args, scratch, only }, env) {
  const [copy, report, notes, list] = ['suite', 'report.json', 'notes.jsonl', 'only.txt'].map((name) =>
    join(scratch, name),
  );
  copySuite(suite, copy);
  rmSync(report, { force: true });
  writeFileSync(notes, '');
  if (only) writeFileSync(list, only.join('\n'));
  const flags = ['--reporter=json', '--retries=0', '--repeat-each=1', ...(only ? ['--test-list', list] : [])];
  const { output } = await run(process.execPath, [join(PLAYWRIGHT, 'cli.js'), 'test', ...args, ...flags], {
    cwd: copy,
    timeout: RUN_MS,
    env: {
      ...cleanEnvironment,
      CHROMIUM_PATH: findChromium(),
      PLAYWRIGHT_JSON_OUTPUT_FILE: report,
      BENCH_PLAYWRIGHT: PLAYWRIGHT,
      BENCH_TEST_FROM: PLAYWRIGHT,
      BENCH_NOTES: notes,
      ...env,
    },
  });
  if (!existsSync(report)) throw new Error(`Playwright wrote no report:\n${output}`);
  const found = JSON.parse(readFileSync(report, 'utf8'));
  if (found.errors.length > 0) throw new Error(`the run failed outside its tests:\n${found.errors[0].message}`);
  const noted = linesOf(readFileSync(notes, 'utf8')).map((line) => JSON.parse(line));
  const tests = new Map([...testsOf(found, [])].map((test) => [test.name, outcomeOf(test, noted)]));
  return { tests, seconds: Math.round(found.stats.duration / 1000) };
}

/** The broker is new, so it wants every sighting. `sighted` counts the tests for which it got some. */
export async function runOurs(job, client) {
  const broker = await startBroker();
  try {
    const ran = await runPlain(job, { BENCH_TEST_FROM: client, DECISION_BROKER_URL: broker.url });
    const query = [join(broker.folder, 'decision-broker.db'), 'SELECT count(*) FROM sightings'];
    return { ...ran, sighted: Number(execFileSync('sqlite3', query)) };
  } finally {
    await broker.stop();
  }
}
