/** Prints the figures of `make bench-mutants`, and fails the run on a violation. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { MUTATIONS } from './mutations.mjs';
import { SEED } from '../support/settings.mjs';
import { PLAN } from './plan.mjs';

const WANTED = PLAN.reduce((sum, { quota }) => sum + quota, 0);

const isFree = (run) => run.passed && run.modelCalls === 0 && run.healed.length === 0;

const COLUMNS = {
  mutants: () => true,
  'red cold': ({ cold }) => !cold.passed,
  'red replayed': ({ replayed }) => !replayed.passed,
  'red only replayed': ({ cold, replayed }) => cold.passed && !replayed.passed,
  'free replays': ({ replayed }) => isFree(replayed),
  violations: ({ violations }) => violations.length > 0,
};

function tally(mutants) {
  return Object.fromEntries(Object.entries(COLUMNS).map(([column, holds]) => [column, mutants.filter(holds).length]));
}

function describe({ id, mutation: { name, cue, text, status }, effect }) {
  const details = [cue && `at "${cue}"`, effect, text && `with "${text}"`, status].filter(Boolean);
  return `${id}: ${name} (${details.join(', ')})`;
}

const explain = (run) =>
  run.passed ? [`${run.modelCalls} calls`, ...run.healed].join('; ') : (run.doubt ?? run.message.split('\n')[0]);

function story(mutant) {
  const runs = ['cold', 'replayed'].map((way) => `${way}: ${mutant[way].outcome}, ${explain(mutant[way])}`);
  return [describe(mutant), ...mutant.violations, ...runs].join('\n    ');
}

function list(heading, lines) {
  if (lines.length > 0) console.log(`\n${heading}\n${lines.map((line) => `  ${line}`).join('\n')}`);
}

export default class MutantReporter {
  figures = { mutant: [], unmutated: [] };

  onBegin(config) {
    this.folder = config.projects[0].outputDir;
  }

  onTestEnd(test, result) {
    for (const { name, body } of result.attachments) this.figures[name]?.push(JSON.parse(body));
    if (result.error) console.error(`\n${test.titlePath().slice(3).join(': ')}: ${result.error.stack}`);
    const { length } = this.figures.mutant;
    const isNew = result.attachments.some(({ name }) => name === 'mutant');
    if (isNew && (length % 50 === 0 || process.stderr.isTTY)) process.stderr.write(`\r${length} of ${WANTED} mutants`);
  }

  onError(error) {
    console.error(error.stack ?? error.message);
  }

  onEnd({ status, duration }) {
    const { mutant: drawn, unmutated } = this.figures;
    if (unmutated.length === 0) return { status: 'failed' };
    const file = join(this.folder, 'figures.json');
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(file, JSON.stringify(this.figures, null, 1));

    const mutants = drawn.filter(({ effect }) => effect);
    const table = (names, nameOf) => {
      const lines = names.map((name) => [name, tally(mutants.filter((mutant) => nameOf(mutant) === name))]);
      console.table(Object.fromEntries([...lines, ['all', tally(mutants)]]));
    };
    console.log(`\nSeed ${SEED}, ${Math.round(duration / 1000)} s. A free replay has no model call and no heal.`);
    table(Object.keys(MUTATIONS), ({ mutation }) => mutation.kind);
    table([...new Set(PLAN.map(({ task }) => task.app))], ({ app }) => app);

    const violating = drawn.filter(COLUMNS.violations);
    const costly = unmutated.filter((run) => !isFree(run));
    list('Not counted, as they had no effect', drawn.filter(({ effect }) => !effect).map(describe));
    list('Red only when replayed', mutants.filter(COLUMNS['red only replayed']).map(story).sort());
    list('Unmutated, and not free on the third run', costly.map((run) => `${run.id}: ${explain(run)}`).sort());
    list('VIOLATIONS', violating.map(story).sort());
    if (violating.length > 0) console.log(`\nTo run one alone: make bench-mutants ONLY=${violating[0].id}`);

    const freeTasks = unmutated.length - costly.length;
    const targets = [
      [mutants.length >= WANTED, `${WANTED} mutants take effect (${mutants.length})`],
      [violating.length === 0, `no mutant shows a violation (${violating.length})`],
      [freeTasks === PLAN.length, `each unmutated task is free on its third run (${freeTasks}/${PLAN.length})`],
    ];
    console.log();
    for (const [met, words] of targets) console.log(`${met ? 'met   ' : 'MISSED'}  ${words}`);
    console.log(`Each run is in ${relative('.', file)}, with the last state that the stand-in was shown.`);
    console.log('These figures come from a stand-in. They measure the controller, not Jev.');
    return { status: targets.every(([met]) => met) ? status : 'failed' };
  }
}
