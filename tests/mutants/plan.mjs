/** Which mutants `make bench-mutants` runs, by `MUTANTS`, `SEED`, `APPS` and `ONLY`. */
import { seeded } from '../stand-ins/solver.mjs';
import { SEED, wholeNumber } from '../support/settings.mjs';
import { mutationOf } from './mutations.mjs';
import { TASKS } from './tasks.mjs';

/** After this many draws that bring nothing new, a task has no more mutants. */
const MAX_IDLE_DRAWS = 5000;

const wordsOf = (variable) => (process.env[variable] ?? '').split(/[\s,]+/).filter(Boolean);

/** Each mutant in turn goes to the task that is furthest below its share. */
function shareOut(total) {
  const apps = wordsOf('APPS');
  const known = [...new Set(Object.values(TASKS).map((task) => task.app))];
  const unknown = apps.find((app) => !known.includes(app));
  if (unknown) throw new Error(`APPS may name ${known.join(', ')}, but not ${unknown}`);
  const shares = Object.entries(TASKS)
    .filter(([, task]) => apps.length === 0 || apps.includes(task.app))
    .map(([id, task]) => ({ id, task, quota: 0 }));
  const fill = ({ task, quota }) => (quota + 0.5) / task.weight;
  for (let given = 0; given < total; given++)
    shares.reduce((least, share) => (fill(share) < fill(least) ? share : least)).quota++;
  return shares.filter(({ quota }) => quota > 0);
}

/** `ONLY` lists mutants as the report names them: `task/seed`. */
function named(mutants) {
  const shares = new Map();
  for (const mutant of mutants) {
    const [, id, seed] = /^(.+)\/(\d+)$/.exec(mutant) ?? [];
    if (!Object.hasOwn(TASKS, id)) throw new Error(`ONLY takes mutants such as promote/123, not ${mutant}`);
    const seeds = [...(shares.get(id)?.seeds ?? []), Number(seed)];
    shares.set(id, { id, task: TASKS[id], quota: seeds.length, seeds });
  }
  return [...shares.values()];
}

export const PLAN = wordsOf('ONLY').length > 0 ? named(wordsOf('ONLY')) : shareOut(wholeNumber('MUTANTS', 1020));

/** The seeds of mutants that have something to change, and that differ from each other. */
export function* seedsFor({ id, task, seeds }, survey) {
  if (seeds) return yield* seeds;
  const random = seeded([...id].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 1_000_000_007, SEED));
  const drawn = new Set();
  for (let idle = 0; idle < MAX_IDLE_DRAWS; idle++) {
    const seed = Math.floor(random() * 1e6);
    const identity = survey.identify(mutationOf(task, seed));
    if (!identity || drawn.has(identity)) continue;
    drawn.add(identity);
    idle = 0;
    yield seed;
  }
}
