/** A store that a release wrote opens whole. */
import { currentRun } from '../../client-sdk/dist/run/identity.js';
import { SCENARIOS } from '../scenarios/scenarios.mjs';
import { solutionFor } from '../scenarios/solutions.mjs';
import { enter, pursue } from '../scenarios/world.mjs';
import { exact } from '../stand-ins/solver.mjs';
import { expect, test as base } from '../support/fixtures.mjs';
import { LOGIC, call, failed } from '../support/judge.mjs';
import { sql } from '../support/postgres.mjs';
import { FOREVER, golden, loadReleased } from '../support/released.mjs';

const test = base.extend({
  released: async ({ store, storeKind, launch, jev }, use) => {
    loadReleased(store);
    // The routes stay young, however old the dump grows.
    await sql(store, `UPDATE routes SET used_ms = ${Date.now()}`);
    await use({ ...JSON.parse(golden(`${storeKind}.json`)), broker: await launch({ jev, config: FOREVER }) });
  },
});

test('its ledger, tokens, routes, traces and verdicts read as they did', async ({ released }) => {
  const { broker, printed, attempt } = released;
  for (const [command, output] of Object.entries(printed))
    expect((await broker.cli(command.split(' '))).stdout, command).toBe(output);
  const page = async (path) => (await fetch(broker.httpUrl + path)).text();
  expect(await page(`/attempts/${attempt}`)).toContain('Make admin');
  expect(await page('/run?project=default&id=run-1')).toContain('stale_test');
  expect(await page('/runs')).toMatch(/run-1[^]*local-vm/);
  expect(await page(`/test?name=${encodeURIComponent('shop.spec.ts › buys')}`)).toMatch(/\[webkit\][^]*stale_test/);
});

test("a test's history is found under the same key", async ({ released: { broker } }) => {
  const run = { id: 'run-2', branch: 'topic', baseBranch: 'main', commit: 'c2' };
  const tests = ['webkit', 'chromium'].map((playwrightProject) => failed('buys', { playwrightProject }));
  expect(await call(broker, 'recordResults', { run, tests })).toMatchObject({ lastGreen: ['c1', ''] });
  const again = { run: { ...run, commit: 'c1' }, tests: tests.slice(0, 1), changes: [LOGIC] };
  expect((await call(broker, 'judge', again)).verdicts[0].evidence[0].detail).toContain('run-1');
});

for (const title of JSON.parse(golden('sqlite.json')).scenarios) {
  test(`its route is found under the same key, and replays: ${title}`, async ({ released, page, app, intent }) => {
    // A worker finds its branch once, so no variable can change it here.
    const { branch } = currentRun();
    currentRun().branch = released.branch;
    // Where routes are strict, Jev is not asked to confirm one of format 1.
    const pursuit = pursue(SCENARIOS[title], await enter(SCENARIOS[title], page, app), intent, { routes: 'strict' });
    const result = await pursuit.finally(() => (currentRun().branch = branch));
    expect(result).toMatchObject({ modelCalls: 0, healed: [] });
  });

  test(`its route is confirmed by one question: ${title}`, async ({ released, page, app, jev, intent }) => {
    jev.judge = exact(solutionFor);
    const { branch } = currentRun();
    currentRun().branch = released.branch;
    const pursuit = pursue(SCENARIOS[title], await enter(SCENARIOS[title], page, app), intent);
    const result = await pursuit.finally(() => (currentRun().branch = branch));
    expect(result).toMatchObject({ modelCalls: 1, healed: [] });
  });
}
