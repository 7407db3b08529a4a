/** `make bench-import`: someone else's suite with Playwright's `test` and with ours. Any difference fails it. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../support/broker.mjs';
import { differences, varies } from './compare.mjs';
import { installClient } from './copy.mjs';
import { runOurs, runPlain } from './run.mjs';

/** How often the tests that differ run again, each way. Only a plain run that does the same clears a difference. */
const REPEATS = Number(process.env.REPEATS || 2);
const [suite, ...args] = process.argv.slice(2);
if (!suite || !statSync(suite, { throwIfNoEntry: false })?.isDirectory())
  throw new Error("SUITE must be the folder of a suite that is ready to run; ARGS may give Playwright's arguments");
if (!Number.isInteger(REPEATS) || REPEATS < 0) throw new Error('REPEATS must be a whole number');

async function announced(title, running) {
  const ran = await running;
  console.error(`${title}: ${ran.tests.size} tests in ${ran.seconds} s`);
  return ran;
}

const runsOf = (name, runs) => runs.map(({ tests }) => tests.get(name));

/** For each test that differs, the differences of each run of ours. */
function differing(names, plains, ours) {
  const found = names.map((name) => [name, runsOf(name, ours).map((run) => differences(runsOf(name, plains), run))]);
  return new Map(found.filter(([, runs]) => runs.flat().length > 0));
}

function printSummary(plains, ours) {
  const total = ({ tests }, aspect, is = () => true) =>
    [...tests.values()].flatMap((test) => test[aspect]).filter(is).length;
  const row = (run) => ({
    tests: run.tests.size,
    passed: total(run, 'status', (status) => status === 'passed'),
    'console messages': total(run, 'console'),
    requests: total(run, 'requests'),
    'tests with sightings': run.sighted ?? 0,
  });
  console.table({ plain: row(plains[0]), 'plain again': row(plains[1]), ours: row(ours) });
  for (const [name, { status, error }] of plains[0].tests)
    if (!status.includes('passed')) console.log(`Without our import, ${status}: ${name} ${error[0] ?? ''}`);
}

mkdirSync(join(ROOT, '.scratch'), { recursive: true });
const scratch = mkdtempSync(join(ROOT, '.scratch/bench-import-'));
try {
  const job = { suite: realpathSync(suite), args, scratch };
  const client = installClient(scratch);
  const plains = [await announced('plain', runPlain(job)), await announced('plain again', runPlain(job))];
  const ours = [await announced('ours', runOurs(job, client))];
  const names = [...new Set([...plains, ...ours].flatMap(({ tests }) => [...tests.keys()]))];
  printSummary(plains, ours[0]);

  const only = [...differing(names, plains, ours).keys()];
  for (let repeat = 0; repeat < REPEATS && only.length > 0; repeat++) {
    plains.push(await announced('those that differ, plain', runPlain({ ...job, only })));
    ours.push(await announced('those that differ, ours', runOurs({ ...job, only }, client)));
  }
  const varying = names.filter((name) => varies(runsOf(name, only.includes(name) ? plains : plains.slice(0, 2))));
  console.log(`Vary by themselves: ${varying.length}`);
  const statuses = (name, runs) => runsOf(name, runs).flatMap((run) => run?.status ?? []);
  for (const name of varying) console.log(`  ${name} (plain ${statuses(name, plains)}; ours ${statuses(name, ours)})`);
  const found = differing(only, plains, ours);
  console.log(`Differ with our import: ${found.size}`);
  for (const [name, runs] of found) {
    console.log(`\n${name}, in ${runs.filter((lines) => lines.length > 0).length} of ${runs.length} runs`);
    for (const line of new Set(runs.flat())) console.log(`  ${line}`);
  }
  if (ours[0].sighted === 0) console.log('\nThe broker got no sighting, so this shows nothing.');
  if (found.size > 0 || ours[0].sighted === 0) process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
