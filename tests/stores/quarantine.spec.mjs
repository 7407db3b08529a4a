/** What teaches quarantine, what people add and remove, and how runs show it. */
import { BrokerClient, QuarantineService } from '@decision-broker/playwright/client';
import { expect } from '../support/fixtures.mjs';
import { LOGIC, call, failed } from '../support/judge.mjs';
import { sql } from '../support/postgres.mjs';
import { NOTIFY, test } from '../support/receiver.mjs';

test.use({ decider: 'literal' });

const errorOf = (received) => `expect(locator).toHaveText(expected) failed\nExpected: "Paid"\nReceived: "${received}"`;
const red = (received = '<b>Wait</b>', more = {}) => ({
  ...failed(),
  tries: 1,
  failedTries: [{ error: errorOf(received), place: 'first', step: 'Expect the status' }],
  ...more,
});
const green = { test: failed().test, passed: true };
const flaky = (received) => red(received, { passed: true, tries: 2 });

let runs = 0;
const on = (branch, more) => ({ id: `run-${++runs}`, branch, baseBranch: 'main', commit: 'c1', try: 1, ...more });
const record = (broker, run, tests, options) => call(broker, 'recordResults', { run, tests }, options);

async function excuse(broker, record = red(), run = on(`topic-${runs}`, { commit: 'c9' }), options = {}) {
  const client = new BrokerClient({ url: broker.url, ...options });
  const request = { run, tests: [record], changes: [{ ...LOGIC, baseCommit: 'c1' }] };
  const asking = client.call(QuarantineService.method.excuseFailures, request);
  return (await asking.finally(() => client.close())).excuses[0];
}

test("only a trusted run of the base's commit teaches a flake, and only its own job's pass", async ({ broker }) => {
  const token = await broker.token('--read-only');
  await record(broker, on('topic'), [flaky()]);
  await record(broker, on('main'), [flaky()], { token });
  await record(broker, on('main', { commit: '' }), [flaky()]);
  await record(broker, on('main', { commit: 'c2' }), [red()]);
  await record(broker, on('main', { commit: 'c3' }), [green]);
  await record(broker, on('topic', { commit: 'c2' }), [green]);
  await record(broker, on('main', { commit: 'c2', job: 'other' }), [green]);
  const legs = on('main', { commit: 'c4' });
  for (const result of [red(), green]) await record(broker, legs, [result]);
  expect(await excuse(broker)).toMatchObject({ isExcused: false, reason: expect.stringContaining('has not flaked') });

  await record(broker, on('main', { commit: 'c2' }), [green]);
  expect(await excuse(broker)).toMatchObject({ isExcused: true, reason: expect.stringContaining('1 time') });
  expect(await excuse(broker, red(), on('fork'), { token })).toMatchObject({ isExcused: true });
  expect(await excuse(broker, red('Refused'))).toMatchObject({ isExcused: false });
  expect(await excuse(broker, red(), on('topic', { baseBranch: 'release' }))).toMatchObject({ isExcused: false });
});

test('a flake is forgotten after 14 days, and a third failed try on a branch stays red', async ({ broker, store }) => {
  await record(broker, on('main'), [flaky()]);
  for (const isExcused of [true, true, false]) {
    const run = on('topic', { commit: `t${runs}` });
    const answer = await excuse(broker, red(), run);
    expect(answer.isExcused, answer.reason).toBe(isExcused);
    await record(broker, run, [red(undefined, { excuse: answer })]);
  }
  for (const [days, isExcused] of [
    [13, true],
    [2, false],
  ]) {
    for (const table of ['failures', 'results'])
      await sql(store, `UPDATE ${table} SET at_ms = at_ms - ${days * 86_400_000}`);
    expect(await excuse(broker)).toMatchObject({ isExcused });
  }
});

test('the command lists, adds and removes failures, and never takes a test', async ({ broker, store, page }) => {
  const json = async (...args) => JSON.parse((await broker.cli(['quarantine', ...args, '--format', 'json'])).stdout);
  const refusal = async (...args) => (await broker.cli(['quarantine', ...args])).output;
  await record(broker, on('main'), [flaky()]);
  await record(broker, on('topic'), [red('Slow')]);
  const [flake] = (await json()).entries;
  expect(flake).toMatchObject({ test: 'shop.spec.ts › buys', source: 'flaked' });
  expect(flake.step).toBe('Expect the status, received <b>Wait</b>');

  const [{ id }] = (await json('failures', 'BUYS')).failures.filter((failure) => failure.id !== flake.id);
  const entry = ['--reason', 'see <i>#12</i>', '--expires', '7d'];
  expect(await refusal('add', 'shop.spec.ts › buys', ...entry)).toContain('never a test');
  expect(await refusal('add', id, '--reason', 'x', '--expires', '91d')).toContain('within the next 90 days');
  expect(await refusal('add', id, '--reason', 'x', '--expires', '2020-01-01')).toContain('within the next 90 days');
  expect(await refusal('add', id, '--reason', 'x', '--expires', 'soon')).toContain('such as 7d');
  expect(await refusal('add', id, '--reason', ' ', '--expires', '7d')).toContain('give the reason');
  const fork = new BrokerClient({ url: broker.url, token: await broker.token('--read-only') });
  for (const method of ['addToQuarantine', 'removeFromQuarantine'])
    await expect(fork.call(QuarantineService.method[method], { id })).rejects.toThrow('may not change');
  fork.close();
  expect(await excuse(broker, red('Slow'))).toMatchObject({ isExcused: false, failureId: id });

  expect((await json('add', id, ...entry)).entries).toMatchObject([{ id, source: 'added' }]);
  expect(await excuse(broker, red('Slow'))).toMatchObject({ isExcused: true, reason: expect.stringContaining('#12') });
  await page.goto(broker.httpUrl);
  await page.getByRole('link', { name: 'Quarantine' }).click();
  await expect(page.getByRole('main')).toContainText(
    /see <i>#12<\/i>[^]*<b>Wait<\/b>[^]*has flaked in this way 1 time/,
  );
  await sql(store, `UPDATE quarantine SET expires_ms = ${Date.now()}`);
  expect(await excuse(broker, red('Slow'))).toMatchObject({ isExcused: false });

  await json('add', id, ...entry);
  expect(await json('remove', id, flake.id)).toEqual({ removed: [id, flake.id] });
  expect(await json('list')).toEqual({ entries: [] });
  expect(await refusal('remove', id)).toContain('is in quarantine');
  expect(await excuse(broker)).toMatchObject({ isExcused: false });
  await record(broker, on('main', { commit: 'c2' }), [flaky()]);
  expect(await excuse(broker)).toMatchObject({ isExcused: true });
});

test("a command's red status stands until its job, or with no tries the command, runs again", async ({
  broker,
  page,
}) => {
  const setUp = { test: { title: 'globalSetup' }, failed: true, phase: 2, error: 'It threw' };
  const states = [
    [{ try: 0, command: 'a', isRed: true, tests: [setUp] }, /failed Run 0/],
    [{ try: 0, command: 'b', tests: [green] }, /failed Run 0\s*1 passed, 1 error outside/],
    [{ try: 0, command: 'a', tests: [green] }, /passed Run 0\s*1 passed/],
    [{ try: 1, command: 'a', isRed: true, tests: [flaky()] }, /failed Run 1\s*1 flaky, and Playwright failed the run/],
    [{ try: 1, command: 'a', tests: [green] }, /failed Run 1/],
    [{ try: 2, command: 'b', tests: [green] }, /passed Run 1/],
    [{ try: 1, command: 'a', isRed: true, tests: [] }, /passed Run 1/],
  ];
  for (const [{ try: number, ...report }, shown] of states) {
    const run = on('topic', { id: `${Math.min(number, 1)}`, try: number });
    await call(broker, 'recordResults', { run, shard: 1, shards: 1, ...report });
    await page.goto(`${broker.httpUrl}/run?id=${run.id}`);
    await expect(page.getByRole('main')).toContainText(shown);
  }
});

test('the webhook hears once of a failure that enters quarantine, and nothing of its error', async ({
  launch,
  receiver,
}) => {
  const broker = await launch({ config: NOTIFY, env: receiver.env });
  await record(broker, on('topic'), [flaky('Slow')]);
  for (const commit of ['c1', 'c1', 'c2']) await record(broker, on('main', { commit }), [flaky()]);
  const { failureId } = await excuse(broker, red('Slow'));
  await broker.cli(['quarantine', 'add', failureId, '--reason', 'a race', '--expires', '1d']);
  const heard = () => receiver.bodies().map(({ type, data }) => `${type}: ${data.reason}`);
  await expect
    .poll(heard)
    .toEqual([expect.stringMatching(/^quarantine.entered: it has flaked/), 'quarantine.entered: a race']);
  expect(JSON.stringify(receiver.bodies())).not.toMatch(/Wait|Slow/);
});
