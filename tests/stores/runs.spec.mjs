/** A run's page, over its jobs, shards and tries. */
import { expect, test } from '../support/fixtures.mjs';
import { RENAME, call, failed } from '../support/judge.mjs';

test.use({ decider: 'literal' });

const passed = (title) => ({ test: failed(title).test, passed: true });
const RUN = { id: '7', branch: 'topic', baseBranch: 'main', commit: 'abc123', job: 'e2e', try: 1 };
const ERROR = 'Error: \x1b[31mno <b>button</b>\x1b[39m\r\n\nCall log:\n  - waiting';

/** Does what the reporter does, and returns the link that it prints. */
async function report(broker, { run, tests, shard = 1, shards = 1, token }) {
  const asked = { run: { ...RUN, ...run }, tests };
  await call(broker, 'recordResults', { ...asked, shard, shards }, { token });
  return (await call(broker, 'judge', { ...asked, changes: [RENAME] }, { token })).url;
}

test('a verdict stands until its own job is run again and passes', async ({ page, broker }) => {
  const [main, heading] = [page.getByRole('main'), page.getByRole('heading', { level: 1 })];
  const red = { ...failed(), error: ERROR };
  await page.goto(await report(broker, { tests: [red, passed('opens'), { test: failed('waits').test }] }));
  await expect(heading).toHaveText('failed Run 7');
  for (const text of ['1 failed, 1 passed, 1 skipped', 'topic', 'abc123', 'job e2e, try 1', 'stale_test'])
    await expect(main).toContainText(text);
  expect(await page.locator('pre').first().innerText()).toBe('Error: no <b>button</b>\n\nCall log:\n  - waiting');

  await page.goto(await report(broker, { run: { job: 'other', try: 2 }, tests: [passed('buys')] }));
  await page.goto(await report(broker, { tests: [passed('buys')] }));
  await expect(main).toContainText(/failed Run 7[^]*stale_test/);

  await page.goto(await report(broker, { run: { try: 2 }, tests: [passed('buys'), passed('opens')] }));
  await expect(main).toContainText(/passed Run 7\s*1 flaky, 2 passed, 1 skipped[^]*has given way/);
  await expect(main).not.toContainText('stale_test');

  await page.getByRole('link', { name: 'shop.spec.ts › buys' }).first().click();
  await expect(main).toContainText(/Failed\s*0\s*of 2 results\s*Flaked\s*1[^]*stale_test[^]*gave way/);
  await expect(page.getByRole('definition').getByRole('link')).toHaveCount(3);
  await page.getByRole('link', { name: 'Tests' }).click();
  await expect(page.locator('section', { hasText: 'Flakiest' })).toContainText(/buys\s*1 of 2/);
});

test('a run is not green while a shard is missing, or has failed outside its tests', async ({ page, broker }) => {
  const server = { test: { title: 'webServer' }, failed: true, phase: 1, error: 'It did not start' };
  const states = [
    [{ tests: [passed('a')], shard: 1, shards: 2 }, /incomplete Run 7\s*1 passed, 1 shard missing/],
    [{ tests: [server], shard: 2, shards: 2 }, /failed Run 7\s*1 passed, 1 error outside the tests[^]*did not start/],
    [{ tests: [passed('a')], shard: 1, shards: 2, run: { try: 2 } }, /failed Run 7[^]*Next:/],
    [{ tests: [passed('b')], shard: 2, shards: 2, run: { try: 2 } }, /passed Run 7\s*2 passed[^]*has given way/],
    [{ tests: [passed('a')], run: { id: 'edited', commit: '' } }, /passed Run edited\s*1 passed/],
  ];
  for (const [what, shown] of states) {
    await page.goto(await report(broker, what));
    await expect(page.getByRole('main')).toContainText(shown);
  }
});

test("a read-only token's run shows its verdicts, and changes nothing of a trusted one", async ({ page, broker }) => {
  const token = await broker.token('--read-only');
  const trusted = await report(broker, { tests: [failed('pays')] });
  const forks = await report(broker, { run: { try: 2 }, tests: [failed(), passed('pays')], token });

  await page.goto(forks);
  await expect(page.getByRole('main')).toContainText(/1 failed, 1 passed[^]*read-only[^]*stale_test[^]*buys/);
  await page.goto(trusted);
  await expect(page.getByRole('main')).toContainText(/failed Run 7\s*1 failed[^]*stale_test[^]*pays/);
  await expect(page.getByRole('main')).not.toContainText('buys');

  expect((await page.goto(`${broker.httpUrl}/run?id=8`)).status()).toBe(404);
  await page.getByRole('link', { name: 'Back to all runs' }).click();
  await expect(page.getByRole('link', { name: '7', exact: true })).toHaveCount(2);
});
