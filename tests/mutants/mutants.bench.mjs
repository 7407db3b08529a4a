/** `make bench-mutants`. A violation is a figure for the reporter, so that the mutants after it still run. */
import { SEED } from '../support/settings.mjs';
import { mutationOf } from './mutations.mjs';
import { PLAN, seedsFor } from './plan.mjs';
import { test, trial, violationsOf } from './trial.mjs';

/** Tests that stand by for mutants that turn out to have no effect. */
const SPARES = 3;

const attach = (name, figures) => test.info().attach(name, { body: JSON.stringify(figures) });

for (const share of PLAN) {
  const { id, task, quota } = share;
  const onThirdRun = (run) => attach('unmutated', { id, ...run });

  trial(id, task, { onThirdRun, seed: SEED }, ({ survey, compare }) => {
    const seeds = seedsFor(share, survey);
    let counted = 0;

    for (let number = 1; number <= quota + SPARES; number++) {
      test(`mutant ${number}`, async ({ runOnce }) => {
        const seed = counted < quota ? seeds.next().value : undefined;
        if (seed === undefined) return;
        const runs = await compare(runOnce, mutationOf(task, seed));
        const effect = runs.cold.effect ?? runs.replayed.effect;
        if (effect) counted++;
        await attach('mutant', { id: `${id}/${seed}`, app: task.app, effect, ...runs, violations: violationsOf(runs) });
      });
    }
  });
}
