/** Prints the figures of `make bench-scenarios`, and fails the run if a target for outcomes is missed. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { IS_REAL } from './measure.mjs';
import { askingLine } from './waste.mjs';

const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);
const round = (number, digits = 1) => Number(number.toFixed(digits));
const passes = (rows) => rows.filter((row) => row.outcome === 'passed').length;
const groups = (rows, key) =>
  [...new Set(rows.map((row) => row[key]))].map((name) => [name, rows.filter((row) => row[key] === name)]);

function summary(rows) {
  const failures = groups(rows, 'outcome').filter(([outcome]) => outcome !== 'passed');
  return {
    passes: score(rows),
    outcomes: failures.map(([outcome, same]) => `${same.length} ${outcome}`).join(', '),
    ...Object.fromEntries(['steps', 'calls', 'tokens'].map((key) => [key, round(sum(rows, key) / rows.length)])),
    usd: round(sum(rows, 'usd') / rows.length, 6),
    ...(rows[0].naiveBytes && { 'bytes / naive': round(sum(rows, 'bytes') / sum(rows, 'naiveBytes'), 2) }),
  };
}

function table(heading, rows, key) {
  if (rows.length === 0) return;
  console.log(`\n${heading} (means of a run)`);
  console.table(Object.fromEntries([...groups(rows, key), ['all', rows]].map(([name, same]) => [name, summary(same)])));
}

const score = (rows) => `${passes(rows)}/${rows.length}`;
const runOf = (row) => [row.pass, row.title, row.fault, `seed ${row.seed ?? 'none'}`].filter(Boolean).join(', ');

function list(heading, rows, words) {
  if (rows.length > 0) console.log(`\n${heading}\n${rows.map((row) => `  ${runOf(row)}: ${words(row)}`).join('\n')}`);
}

function warmTable(rows) {
  const line = (same) => {
    const calls = (pass) =>
      sum(
        same.filter((row) => row.pass === pass),
        'calls',
      );
    return { 'calls, run 1': calls('first'), 'run 2': calls('second'), later: calls('warm') };
  };
  if (rows.length === 0) return;
  console.log('\nWarm, with a fresh user and values each run');
  console.table(Object.fromEntries(groups(rows, 'title').map(([title, same]) => [title, line(same)])));
}

export default class ScenariosReporter {
  rows = [];
  ended = 0;

  onBegin(config, suite) {
    this.folder = config.projects[0].outputDir;
    this.total = suite.allTests().length;
  }

  onTestEnd(test, result) {
    const figures = result.attachments.find((it) => it.name === 'figures');
    if (figures) this.rows.push(JSON.parse(figures.body));
    if (result.error) console.error(`\n${test.title}: ${result.error.message}`);
    if (++this.ended % 10 === 0 || process.stderr.isTTY) process.stderr.write(`\r${this.ended} of ${this.total} runs`);
  }

  onError(error) {
    console.error(error.message);
  }

  onEnd({ status }) {
    const of = (pass) => this.rows.filter((row) => row.pass === pass);
    if (this.rows.length === 0) return { status: 'failed' };
    writeFileSync(join(this.folder, 'figures.json'), JSON.stringify(this.rows, null, 1));
    const [exact, cold, unverified, faults, refusals] = ['exact', 'cold', 'no-verify', 'faults', 'refusals'].map(of);
    table('Exact stand-in', exact, 'title');
    table('Cold, with verify', cold, 'title');
    table('Aims that name each gesture, without verify', unverified, 'title');
    table('With a fault switched on', faults, 'fault');
    table('With a refusal, and without verify', refusals, 'title');

    const healthy = [...exact, ...cold, ...unverified];
    const misses = healthy.filter((row) => row.outcome !== 'passed');
    list('Misses', misses, (row) => `${row.outcome}: ${row.message.split('\n')[0].slice(0, 200)}`);
    const greens = [...faults, ...refusals].filter((row) => row.outcome === 'passed');
    list('FALSE GREENS', greens, (row) => row.history?.at(-1));
    const attempts = [...healthy, ...faults, ...refusals];
    const doubled = attempts.filter((row) => row.unasked.length > 0);
    list('Done twice unasked', doubled, (row) => row.unasked.join(', '));
    console.log();
    for (const [pass, rows] of groups(healthy, 'pass')) console.log(`${pass}: ${askingLine(rows)}`);

    const [first, second, warm, renamed] = ['first', 'second', 'warm', 'renamed'].map(of);
    warmTable([...first, ...second, ...warm]);
    const replays = [...second, ...warm, ...renamed];
    const short = exact.filter((row) => !row.isFlow);
    const light = short.filter((row) => row.bytes * 3 <= row.naiveBytes).length;
    const outcomes = [
      [exact, passes(exact) === exact.length, `every scenario passes with the exact stand-in (${score(exact)})`],
      [
        cold,
        passes(cold) >= cold.length * 0.95,
        `95% pass cold with verify (${score(cold)}; of four or five parts, ${score(cold.filter((row) => row.isFlow))})`,
      ],
      [
        unverified,
        passes(unverified) >= unverified.length * 0.9 && !misses.some((row) => row.outcome === 'FALSE GREEN'),
        `90% of the aims that name each gesture pass without verify, and none falsely (${score(unverified)})`,
      ],
      [
        attempts,
        doubled.length === 0,
        `nothing is done twice unasked (in ${doubled.length} of ${attempts.length} runs)`,
      ],
      [faults, passes(faults) === 0, `no run passes with a fault switched on (${score(faults)})`],
      [refusals, passes(refusals) === 0, `no run without verify passes over a refusal (${score(refusals)})`],
      [replays, passes(replays) === replays.length, 'every warm run passes'],
    ];
    const costs = [
      [warm, sum(warm, 'calls') === 0, `no calls from the third run on (${sum(warm, 'calls')})`],
      [
        renamed,
        renamed.every((row) => row.calls <= 2),
        `a renamed button costs at most two calls (${renamed.map((row) => row.calls)})`,
      ],
      [
        short,
        light === short.length,
        `each scenario sends at most a third of the naive loop's bytes (${light} of ${short.length} do)`,
      ],
    ];
    for (const [rows, met, words] of [...outcomes, ...costs])
      if (rows.length > 0) console.log(`${met ? 'met   ' : 'MISSED'}  ${words}`);
    if (!IS_REAL) console.log('These figures come from a stand-in. They measure the controller, not Jev.');
    return { status: outcomes.every(([, met]) => met) ? status : 'failed' };
  }
}
