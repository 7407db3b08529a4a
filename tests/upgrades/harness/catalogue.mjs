/** The suites, with their labels and their faults. */
import { readdirSync, readFileSync } from 'node:fs';

const SUITES = readdirSync(new URL('../suites', import.meta.url));

const wordsOf = (variable) => process.env[variable]?.split(/[\s,]+/).filter(Boolean) ?? [];

/** The apps that `APPS` names, or all. */
export function chosenApps() {
  const named = wordsOf('APPS');
  const unknown = named.find((name) => !SUITES.includes(name));
  if (unknown) throw new Error(`APPS names ${unknown}, which is none of ${SUITES.join(', ')}`);
  return named.length > 0 ? named : SUITES;
}

/** Does `work` for each app, two at a time, and returns what each gave. */
export async function forEachApp(apps, work) {
  const queue = [...apps];
  const [results, errors] = [[], []];
  const lane = async () => {
    for (let app = queue.shift(); app; app = queue.shift()) {
      const start = Date.now();
      await work(app).then(
        (result) => results.push(result),
        (error) => errors.push(error),
      );
      console.error(`${app} took ${Math.round((Date.now() - start) / 1000)} s`);
    }
  };
  await Promise.all([lane(), lane()]);
  if (errors.length > 0) throw new AggregateError(errors, 'Not every app was measured');
  return results;
}

/** The label of each test that fails on the app's new version, by its title. */
export function labelsOf(app) {
  return JSON.parse(readFileSync(new URL(`../labels/${app}.json`, import.meta.url), 'utf8'));
}

/** Each has an `id`, a `kind`, the title of the `test` that it breaks, and `inject`. */
export async function faultsOf(app) {
  const { default: faults } = await import(`../faults/${app}.mjs`);
  return Object.entries(faults).map(([id, [test, { kind, inject }]]) => ({ id, test, kind, inject }));
}

/** The faults that `APP_FAULTS` names. */
export async function chosenFaults(app) {
  const ids = wordsOf('APP_FAULTS');
  const faults = ids.length > 0 ? await faultsOf(app) : [];
  const unknown = ids.find((id) => !faults.some((fault) => fault.id === id));
  if (unknown) throw new Error(`APP_FAULTS names ${unknown}, which is not in tests/upgrades/faults/${app}.mjs`);
  const chosen = faults.filter((fault) => ids.includes(fault.id));
  if (inRounds(chosen).length > 1) throw new Error('APP_FAULTS names two faults of one test: run them apart');
  return chosen;
}

/** The fewest runs in which no test has two faults. */
export function inRounds(faults) {
  const rounds = [];
  for (const fault of faults) {
    const free = rounds.find((round) => !round.some((other) => other.test === fault.test));
    if (free) free.push(fault);
    else rounds.push([fault]);
  }
  return rounds;
}
