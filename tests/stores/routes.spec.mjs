import { following } from '../stand-ins/solver.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { startBalancer } from '../support/ports.mjs';
import { sql } from '../support/postgres.mjs';
import { FIRST_RELEASE, golden, loadReleased } from '../support/released.mjs';
import { routeIds } from '../support/series.mjs';
import { button, confirm, play, text } from '../support/stream.mjs';
import { runSuite } from '../support/suite.mjs';

const NO_CACHE = '[cache]\nmax_bytes = 0\n';
const saving = (step) => [button('Go'), ...(step > 0 ? [text('All done')] : [])];

/** Plays a passing test, and says whether it needed the model. */
async function isCold(broker, run, options) {
  const { route, usage, outcome } = await play(broker, { run }, saving, options);
  expect(outcome).toBe('COMPLETED');
  if (route.length > 0) await confirm(broker, run, route, options);
  return usage.modelCalls > 0;
}

test.beforeEach(({ jev }) => void (jev.judge = following(['"Go"'])));

test("a branch reads its own routes and then its base's, and writes only its own, for every replica", async ({
  launch,
  jev,
}) => {
  const [first, second] = [
    await launch({ jev, config: NO_CACHE }),
    await launch({ jev, config: `${NO_CACHE}[budget]\nday_usd = 0` }),
  ];
  const [main, feature, other] = ['main', 'feature', 'other'].map((branch) => ({ branch, baseBranch: 'main' }));
  expect([await isCold(first, feature), await isCold(first, main)]).toEqual([true, true]);
  expect([await isCold(second, feature), await isCold(second, other)]).toEqual([false, false]);
  expect(
    await Promise.all(['main', 'feature', 'other'].map(async (it) => (await routeIds(first, '--branch', it)).length)),
  ).toEqual([1, 1, 0]);
});

test('a read-only token replays but writes nothing, and another project sees nothing', async ({ launch, jev }) => {
  const broker = await launch({ jev, config: NO_CACHE });
  const [fork, stranger] = [
    { token: await broker.token('--read-only') },
    { token: await broker.token('--project', 'other') },
  ];
  expect([await isCold(broker, {}, fork), await isCold(broker, {}, fork)]).toEqual([true, true]);
  const { route } = await play(broker, {}, saving);
  expect(await confirm(broker, {}, route, fork)).toMatchObject({ stored: 0 });
  await confirm(broker, {}, route);

  const [id] = await routeIds(broker);
  for (const [action, { token }] of [
    ['forget', fork],
    ['forget', stranger],
    ['export', stranger],
  ]) {
    expect((await broker.cli(['route', action, id], { DECISION_BROKER_TOKEN: token })).code).toBe(1);
  }
  expect([await isCold(broker, {}, fork), await isCold(broker, {}, stranger)]).toEqual([false, true]);
});

test('a route that is used stays, and one that is not expires', async ({ launch, jev, store }) => {
  const broker = await launch({ jev, config: NO_CACHE });
  const age = async (days) => (
    await broker.spend(),
    sql(store, `UPDATE routes SET used_ms = used_ms - ${days * 86_400_000}`)
  );
  const colds = [await isCold(broker, {})];
  for (const days of [20, 20, 31]) colds.push(await age(days).then(() => isCold(broker, {})));
  expect(colds).toEqual([true, false, false, true]);
  await age(31);
  await launch();
  await expect.poll(() => routeIds(broker)).toEqual([]);
});

test('a store from before routes is migrated whole', async ({ launch, jev, store, storeKind }) => {
  loadReleased(store, FIRST_RELEASE);
  await sql(
    store,
    'DROP TABLE tallies; DROP INDEX attempts_by_run; DROP INDEX accounts_by_key; DROP TABLE results; DROP TABLE verdicts; DROP TABLE routes; ALTER TABLE attempts DROP COLUMN healed; DELETE FROM _sqlx_migrations WHERE version > 1',
  );
  const broker = await launch({ jev, config: NO_CACHE });
  const printed = Object.entries(JSON.parse(golden(FIRST_RELEASE, `${storeKind}.json`)).printed);
  const reports = printed.filter(([command]) => command.startsWith('spend'));
  expect(reports).not.toEqual([]);
  for (const [command, output] of reports) expect((await broker.cli(command.split(' '))).stdout).toBe(output);
  expect([await isCold(broker, {}), await isCold(broker, {})]).toEqual([true, false]);
});

test("in the real runner, only passed tests leave routes, on the CI's branch, and a replay survives its replica", async ({
  launch,
  jev,
}, info) => {
  const brokers = [await launch({ jev, config: NO_CACHE }), await launch({ jev, config: NO_CACHE })];
  const source = `import { test as intentTest } from '@decision-broker/playwright';
    import { test as base, mergeTests } from '@playwright/test';
    const guarded = base.extend({ guard: [async ({}, use, info) => { await use(); if (info.title === 'late failure') throw new Error('late'); }, { auto: true }] });
    const test = mergeTests(guarded, intentTest);
    for (const title of ['late failure', 'passes']) test(title, async ({ page, intent }) => {
      await page.setContent('<button onclick="this.after(\\'Done\\')">Go</button>');
      const actions = { Pause: () => process.env.VICTIM && process.kill(Number(process.env.VICTIM), 'SIGKILL') };
      console.log(JSON.stringify({ ...(await intent(title, { actions })), page: undefined }));
    });`;
  jev.judge = following(['Run action', '"Go"']);
  const env = { DECISION_BROKER_URL: (await startBalancer(brokers)).url, GITHUB_HEAD_REF: 'topic' };
  await runSuite(info.outputPath('suite'), { 'a.spec.mjs': source }, { env });
  expect((await brokers[0].cli(['route', 'list'])).stdout.trim().split('\n').slice(1)).toEqual([
    expect.stringMatching(/topic .* passes$/),
  ]);

  const warm = await runSuite(
    info.outputPath('suite'),
    {},
    { env: { ...env, VICTIM: brokers[0].child.pid }, args: ['--grep', 'passes'] },
  );
  expect(warm.output).toContain('{"steps":2,"modelCalls":0,"costUsd":0,"healed":[]}');
  expect(brokers[0].child.signalCode).toBe('SIGKILL');
});
