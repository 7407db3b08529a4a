/** A warm intent against its script, in Chromium. `GREP` chooses among the tasks, and `VERBOSE` lists each. */
import { join } from 'node:path';
import { ROOT, run } from '../../support/broker.mjs';
import { specsOf } from '../../support/suite.mjs';
import { figure, median, print, report } from './report.mjs';

const PLAYWRIGHT = join(ROOT, 'node_modules/@playwright/test/cli.js');
const TARGETS = { 'a small form': 1.5 };
const USUAL_TARGET = 1.15;

const distinct = (rows, field) => [...new Set(rows.map((row) => row[field]))];

/** Nothing for a task whose replay asked the model, or that failed. */
function timesOf(runs) {
  const [warm, script] = ['warm', 'script'].map((way) => runs.filter((one) => one.way === way));
  if (warm.length === 0 || warm.length !== script.length || !warm.every(({ isFree }) => isFree)) return [];
  const both = (field) => [warm, script].map((side) => median(side.map((one) => one[field])));
  return [{ title: runs[0].title, steps: both('stepsMs'), test: both('testMs') }];
}

export async function warm() {
  const args = [PLAYWRIGHT, 'test', '--config', join(ROOT, 'tests/bench/warm'), '--grep', process.env.GREP ?? '.'];
  const { stdout, stderr } = await run(process.execPath, args, { env: process.env, timeout: 3_600_000 });
  const specs = specsOf(JSON.parse(stdout));
  if (process.env.VERBOSE) print(stderr);
  for (const { title, tests } of specs.filter(({ ok }) => !ok))
    print(`${title} failed: ${tests[0].results[0].error?.message?.split('\n')[0]}`);
  const notes = specs.flatMap(({ tests }) => tests[0].annotations.filter(({ type }) => type === 'figures'));
  const runs = notes.map(({ description }) => JSON.parse(description));

  for (const app of distinct(runs, 'app')) {
    const own = runs.filter((one) => one.app === app);
    const titles = distinct(own, 'title');
    const tasks = titles.flatMap((title) => timesOf(own.filter((one) => one.title === title)));
    const sums = (field) => [0, 1].map((side) => tasks.reduce((sum, task) => sum + task[field][side], 0));
    const compared = ([ms, script]) => `${figure(ms)} ms against ${figure(script)}, ${figure(ms / script)} times`;
    const [[ms, script], target] = [sums('steps'), TARGETS[app] ?? USUAL_TARGET];
    report(
      ms / script <= target,
      `A warm intent on ${app} takes at most ${target} times its script`,
      `${compared([ms, script])}, over the ${tasks.length} of ${titles.length} tasks that replay for free`,
      `with the loading of the first page: ${compared(sums('test'))}`,
      ...(process.env.VERBOSE ? tasks.map(({ title, steps }) => `${title}: ${compared(steps)}`) : []),
    );
  }
}
