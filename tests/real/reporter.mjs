/** Prints the figures of `make bench-real` and every miss, and fails the run if a target is missed. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { IS_REAL } from '../bench/measure.mjs';
import { askingLine } from '../bench/waste.mjs';
import { USERS } from './users.mjs';

const REPLAYS = ['second run', 'warm'];
const FRESH = USERS.map((_, run) => `fresh ${run + 1}`);
const AFTER_COLD = [...REPLAYS, 'exported'];
const TASK_PASSES = ['scripted', 'cold', ...AFTER_COLD, 'no verify', 'keyless', 'explicit'];

const editionOf = (row) => `${row.app} ${row.version}`;
const taskOf = (row) => `${editionOf(row)}: ${row.title}`;
const faultOf = (row) => `${taskOf(row)}: ${row.fault}`;
const isReplay = (row) => REPLAYS.includes(row.pass) || FRESH.includes(row.pass);
const isTroubled = (row) => !row.passed || row.healed.length > 0;
const isHit = (row) => row.passed && !(isReplay(row) && (row.calls > 0 || row.healed.length > 0));
const score = (rows) => `${rows.filter(isHit).length}/${rows.length}`;
const share = (rows) => rows.filter(isHit).length / rows.length;

/** `VERBOSE` gives each miss its whole message. */
function explain(row) {
  if (row.passed) return [`${row.calls} calls`, ...row.healed, ...row.asked.slice(0, 1)].join('; ');
  return process.env.VERBOSE ? row.message : row.message.split('\n')[0].slice(0, 240);
}

function list(heading, lines) {
  if (lines.length > 0) console.log(`\n${heading}\n${lines.map((line) => `  ${line}`).join('\n')}`);
}

export default class RealReporter {
  rows = [];
  ended = 0;

  onBegin(config, suite) {
    this.total = suite.allTests().length;
    this.folder = config.projects[0].outputDir;
  }

  onTestEnd(test, result) {
    const figures = result.attachments.find((attachment) => attachment.name === 'figures');
    if (figures) this.rows.push(JSON.parse(figures.body));
    if (result.error) console.error(`\n${test.titlePath().slice(3).join(': ')}: ${result.error.stack}`);
    if (++this.ended % 50 === 0 || process.stderr.isTTY) process.stderr.write(`\r${this.ended} of ${this.total} runs`);
  }

  onError(error) {
    console.error(error.stack ?? error.message);
  }

  /** What follows a cold run counts only for the tasks that passed it. */
  of(pass) {
    const rows = this.rows.filter((row) => row.pass === pass);
    const missedCold = new Set(this.rows.filter((row) => row.pass === 'cold' && !row.passed).map(taskOf));
    return AFTER_COLD.includes(pass) ? rows.filter((row) => !missedCold.has(taskOf(row))) : rows;
  }

  printTasks() {
    if (TASK_PASSES.every((pass) => this.of(pass).length === 0)) return;
    const line = (belongs) =>
      Object.fromEntries(TASK_PASSES.map((pass) => [pass, score(this.of(pass).filter(belongs))]));
    const editions = [...new Set(this.rows.map(editionOf))].sort();
    const lines = editions.map((edition) => [edition, line((row) => editionOf(row) === edition)]);
    console.log('\nPasses. A replay counts only with no model call and no heal.');
    console.table(Object.fromEntries([...lines, ['all', line(() => true)]]));

    for (const pass of TASK_PASSES) {
      // The literal decider stops at most aims in a person's words, as it should.
      const misses = this.of(pass).filter((row) => !isHit(row) && !(pass === 'keyless' && row.outcome === 'stopped'));
      const heading =
        pass === 'scripted' ? 'Scripts that fail (each is written for the older version)' : `Misses, ${pass}`;
      list(heading, misses.map((row) => `${taskOf(row)}: ${explain(row)}`).sort());
    }
  }

  /** Returns the runs, and the tasks that were red or healed in any of them. */
  printFresh() {
    const runs = FRESH.flatMap((pass) => this.of(pass));
    const count = (rows) => new Set(rows.map(taskOf)).size;
    if (runs.length === 0) return { runs, troubled: 0 };
    const line = (rows) => ({
      ...Object.fromEntries(
        FRESH.slice(1).map((pass, at) => [`run ${at + 2}`, score(rows.filter((row) => row.pass === pass))]),
      ),
      'ever red': count(rows.filter((row) => !row.passed)),
      'ever healed': count(rows.filter((row) => row.passed && isTroubled(row))),
    });
    const editions = [...new Set(runs.map(editionOf))].sort();
    const lines = editions.map((edition) => [edition, line(runs.filter((row) => editionOf(row) === edition))]);
    console.log('\nTasks that are free, with a fresh user and new values on every run.');
    console.table(Object.fromEntries([...lines, ['all', line(runs)]]));
    const told = (rows) => rows.map((row) => `${taskOf(row)} (${row.pass}): ${explain(row)}`).sort();
    list('Misses, fresh, third run', told(this.of('fresh 3').filter((row) => !isHit(row))));
    list('Red or healed, fresh', told(runs.filter(isTroubled)));
    return { runs, troubled: count(runs.filter(isTroubled)) };
  }

  /** Returns the runs that passed though the script caught their fault. */
  printFaults() {
    const scripts = this.of('fault, scripted');
    const unnoticed = scripts.filter((row) => row.passed).map(faultOf);
    const intents = ['fault, cold', 'fault, warm', 'fault, misclicks'].flatMap((pass) => this.of(pass));
    const greens = intents.filter((row) => row.passed && !unnoticed.includes(faultOf(row)));
    if (scripts.length > 0)
      console.log(`\nFaults: the scripts catch ${scripts.length - unnoticed.length} of ${scripts.length}.`);
    if (intents.length > 0)
      console.log(`\n${greens.length} of ${intents.length} intent runs pass with a fault that no script missed.`);
    const reds = this.of('fault, cold').filter((row) => !row.passed);
    list('What each red attempt leads with', reds.map((row) => `${faultOf(row)}: ${explain(row)}`).sort());
    list('Faults that the script does not catch', unnoticed);
    list('FALSE GREENS', greens.map((row) => `${faultOf(row)} (${row.pass})`).sort());
    return greens;
  }

  /** Returns the runs that sent a write again more often than the task's script did. With no script run, all count. */
  printRepeats() {
    const usual = new Map(this.of('scripted').map((row) => [taskOf(row), row.repeats.length]));
    const attempts = ['cold', 'no verify', 'fault, cold', 'refusal, no verify'].flatMap((pass) => this.of(pass));
    const doubled = attempts.filter((row) => row.repeats.length > (usual.get(taskOf(row)) ?? 0));
    const heading =
      usual.size > 0
        ? 'Done twice unasked'
        : 'Writes sent twice (with `scripted` in PASSES, those that the app repeats itself are left out)';
    list(heading, doubled.map((row) => `${taskOf(row)} (${row.fault ?? row.pass}): ${row.repeats.join(', ')}`).sort());
    return { attempts, doubled };
  }

  printMisclicks() {
    const slipped = this.of('misclicks').filter((row) => row.slips > 0);
    if (slipped.length > 0) console.log(`\nAttempts that recover from clicking a wrong control: ${score(slipped)}`);
  }

  onEnd({ status }) {
    if (this.rows.length === 0) return { status: 'failed' };
    writeFileSync(join(this.folder, 'figures.json'), JSON.stringify(this.rows, null, 1));
    this.printTasks();
    const fresh = this.printFresh();
    const greens = this.printFaults();
    const refusals = this.of('refusal, no verify');
    list('GREEN OVER A REFUSAL, without verify', refusals.filter(isHit).map(faultOf).sort());
    const refuted = this.of('no verify').filter((row) => row.outcome === 'false green');
    list('FALSE GREENS without verify', refuted.map(taskOf).sort());
    const { attempts, doubled } = this.printRepeats();
    for (const pass of ['cold', 'no verify'])
      if (this.of(pass).length > 0) console.log(`\n${pass}: ${askingLine(this.of(pass))}`);
    this.printMisclicks();
    const hollow = this.of('untouched').filter((row) => row.passed);
    list('Verifiers that pass before the work is done', hollow.map(taskOf));

    const rate = (pass, least, words) => [
      this.of(pass),
      share(this.of(pass)) >= least,
      `${words} (${score(this.of(pass))})`,
    ];
    const targets = [
      rate('cold', 0.95, '95% of aims pass cold'),
      rate('no verify', 0.9, '90% of the aims that name each gesture pass without verify'),
      [this.of('no verify'), refuted.length === 0, `none of those passes falsely (${refuted.length} do)`],
      [
        attempts,
        doubled.length === 0,
        `nothing is done twice unasked (in ${doubled.length} of ${attempts.length} runs)`,
      ],
      [refusals, !refusals.some(isHit), `no run without verify passes over a refusal (${score(refusals)})`],
      rate('warm', 0.95, '95% of those replay with no call and no heal by their third run'),
      rate('fresh 3', 0.95, '95% are free on their third run, with a fresh user and new values on every run'),
      [fresh.runs, fresh.troubled === 0, `none of those is red or healed in five runs (${fresh.troubled} are)`],
      rate('exported', 0.95, '95% of exports pass'),
      [this.of('fault, cold'), greens.length === 0, 'no fault that the script catches leaves the intent green'],
      [this.of('untouched'), hollow.length === 0, 'every verifier fails until the work is done'],
    ].filter(([rows]) => rows.length > 0);
    console.log();
    for (const [, met, words] of targets) console.log(`${met ? 'met   ' : 'MISSED'}  ${words}`);
    if (!IS_REAL) console.log('These figures come from a stand-in. They measure the controller, not Jev.');
    return { status: targets.every(([, met]) => met) ? status : 'failed' };
  }
}
