import { FAULTS } from '../app/faults.mjs';
import { SCENARIOS } from '../scenarios/scenarios.mjs';
import { solutionFor } from '../scenarios/solutions.mjs';
import { enter, pursue } from '../scenarios/world.mjs';
import { exact, noisy } from '../stand-ins/solver.mjs';
import { expect, failure, test } from '../support/fixtures.mjs';

test('every fault of the app breaks some scenario', () => {
  expect(
    Object.values(SCENARIOS)
      .flatMap((scenario) => scenario.faults)
      .sort(),
  ).toEqual(Object.keys(FAULTS).sort());
});

for (const [title, scenario] of Object.entries(SCENARIOS)) {
  test.describe(title, () => {
    test('passes, and its verifier fails until the work is done', async ({ page, intent, app, jev, broker: _ }) => {
      jev.judge = exact(solutionFor);
      const world = await enter(scenario, page, app);
      // An aim that only checks has no work to do; its fault shows that its verifier can fail.
      if (!scenario.onlyChecks) await failure((async () => scenario.verify(world))());
      const { steps } = await pursue(scenario, world, intent);
      expect(steps === 0).toBe(Boolean(scenario.onlyChecks));
    });

    for (const fault of scenario.faults) {
      test(`fails with ${fault}, though the model claims success`, async ({ page, intent, app, jev, broker: _ }) => {
        jev.judge = exact((task) => ({ steps: solutionFor(task).steps }));
        const error = await failure(pursue(scenario, await enter(scenario, page, app, fault), intent));
        expect(['unverified', 'app_error', 'stopped']).toContain(error.outcome);
      });
    }
  });
}

test('the longest flow passes with a noisy model', async ({ page, intent, app, jev, broker: _ }) => {
  const scenario = SCENARIOS['change the password, sign out and back in'];
  jev.judge = noisy(solutionFor, 3);
  expect((await pursue(scenario, await enter(scenario, page, app), intent)).steps).toBeGreaterThan(17);
});
