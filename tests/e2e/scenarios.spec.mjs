import { FAULTS } from '../app/faults.mjs';
import { watchRepeats } from '../bench/waste.mjs';
import { FLOWS } from '../scenarios/flows.mjs';
import { SCENARIOS } from '../scenarios/scenarios.mjs';
import { solutionFor } from '../scenarios/solutions.mjs';
import { enter, pursue } from '../scenarios/world.mjs';
import { likeJev } from '../stand-ins/like-jev.mjs';
import { exact } from '../stand-ins/solver.mjs';
import { expect, failure, test } from '../support/fixtures.mjs';
import { exported, series } from '../support/series.mjs';

const credulous = exact((task) => ({ steps: solutionFor(task).steps }));

test('every fault of the app breaks some scenario', () => {
  const covered = Object.values(SCENARIOS).flatMap((scenario) => scenario.faults);
  expect(covered.sort()).toEqual(Object.keys(FAULTS).sort());
});

for (const [title, scenario] of Object.entries(SCENARIOS)) {
  series(title, (shared) => {
    const coldOutcomes = {};
    const failsWith = async (fault, { page, intent, app }) => {
      shared.jev.judge = credulous;
      return (await failure(pursue(scenario, await enter(scenario, page, app, fault), intent))).outcome;
    };

    for (const fault of scenario.faults) {
      test(`cold, it fails with ${fault}, though the model claims success`, async ({ page, intent, app }) => {
        coldOutcomes[fault] = await failsWith(fault, { page, intent, app });
        expect(['unverified', 'app_error', 'stopped']).toContain(coldOutcomes[fault]);
      });
    }

    test('cold, it passes, and its verifier fails until the work is done', async ({ page, intent, app }) => {
      shared.jev.judge = exact(solutionFor);
      const world = await enter(scenario, page, app);
      // An aim that only checks has no work to do; its fault shows that its verifier can fail.
      if (!scenario.onlyChecks) await failure((async () => scenario.verify(world))());
      const { steps } = await pursue(scenario, world, intent);
      expect(steps === 0).toBe(Boolean(scenario.onlyChecks));
    });

    test('a second user shows what varies, which is no heal', async ({ page, intent, app }) => {
      expect(await pursue(scenario, await enter(scenario, page, app), intent)).toMatchObject({ healed: [] });
    });

    test('warm, it passes for another user with no model call', async ({ page, intent, app }) => {
      expect(await pursue(scenario, await enter(scenario, page, app), intent)).toMatchObject({
        modelCalls: 0,
        healed: [],
      });
    });

    test('its exported code passes with no broker', async ({ page, app }) => {
      const { route } = await exported(shared.broker);
      const world = await enter(scenario, page, app);
      const { inputs, secrets } = scenario.options?.(world) ?? {};
      await route(page, { ...inputs, ...secrets });
      await scenario.verify(world);
    });

    for (const fault of scenario.faults) {
      test(`warm, it fails with ${fault} as it does cold`, async ({ page, intent, app }) => {
        expect(await failsWith(fault, { page, intent, app })).toBe(coldOutcomes[fault]);
      });
    }
  });
}

for (const [title, flow] of Object.entries(FLOWS)) {
  test(`${title}: it passes cold, and does nothing twice unasked`, async ({ page, intent, app, jev, broker: _ }) => {
    jev.judge = likeJev(solutionFor, { seed: 1 });
    const world = await enter(flow, page, app);
    const repeats = watchRepeats(page);
    await failure((async () => flow.verify(world))());
    await pursue(flow, world, intent, flow.namesGestures && { verify: undefined });
    await flow.verify(world);
    expect(repeats).toHaveLength(flow.repeats ?? 0);
  });
}
