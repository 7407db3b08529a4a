/** One test's history, on its page and from the `history` command. */
import { cli } from '../support/broker.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { RENAME, call, failed } from '../support/judge.mjs';
import { sql } from '../support/postgres.mjs';

test.use({ decider: 'literal' });

const red = (title) => ({ ...failed(title, { playwrightProject: 'chromium' }), error: 'Error: no button\nCall log' });
const green = (title) => ({ test: red(title).test, passed: true });

function report(broker, id, branch, tests, token) {
  const run = { id, branch, baseBranch: 'main', commit: `commit-${id}`, job: 'e2e', try: 1 };
  return call(broker, 'recordResults', { run, tests }, { token }).then(() => run);
}

test('the marks cover results beyond the rows on the screen, and have a legend', async ({ page, broker, store }) => {
  await report(broker, 'old', 'main', [red('profile')]);
  await report(broker, 'new-kind', 'main', [green('profile')]);
  for (let run = 0; run < 32; run++) await report(broker, `${run}`, 'topic', [green('profile')]);
  await sql(store, "UPDATE results SET standing = 'unheard_of' WHERE run = 'new-kind'");

  for (const more of ['', '&results=2']) {
    await page.goto(`${broker.httpUrl}/test?name=${encodeURIComponent('shop.spec.ts › profile')}${more}`);
    await expect(page.getByRole('term')).toHaveText(['topic', 'main']);
    await expect(page.getByRole('definition')).toHaveText(['32 passed', '1 failed, 1 unheard of']);
    await expect(page.getByRole('definition').getByRole('link')).toHaveCount(34);
  }
  await expect(page.getByRole('list', { name: 'Legend' })).toContainText(
    /passed[^]*failed[^]*flaky[^]*excused[^]*skipped[^]*did not run[^]*unheard_of/,
  );
  await page.getByRole('link', { name: /^failed at/ }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('failed Run old');

  await sql(store, `UPDATE results SET at_ms = at_ms - ${20 * 86_400_000} WHERE run = 'old'`);
  await page.goBack();
  await page.reload();
  await expect(page.locator('.card.empty')).toContainText('Verdicts');
});

test("`history` gives a test's results, flakes and verdicts, in the token's project", async ({ broker, store }) => {
  const [fork, stranger] = [await broker.token('--read-only'), await broker.token('--project', 'other')];
  await report(broker, '1', 'main', [{ ...red('profile'), passed: true }, green('profile page')]);
  const run = await report(broker, '2', 'topic', [red('profile')]);
  await call(broker, 'judge', { run, tests: [red('profile')], changes: [RENAME] });
  await report(broker, '3', 'main', [red('profile')], fork);
  const pasted = '[chromium] shop.spec.ts:3 › profile';
  const json = async (...args) => JSON.parse((await broker.cli(['history', '--format', 'json', ...args])).stdout);

  const history = await json(pasted);
  expect(history).toMatchObject({
    project: 'default',
    test: 'shop.spec.ts › profile',
    totals: { results: 2, failures: 1, flakes: 1 },
    branches: [
      { branch: 'topic', standings: { failed: 1 } },
      { branch: 'main', standings: { flaky: 1 } },
    ],
    results: [
      { standing: 'failed', run: '2', commit: 'commit-2', playwright_project: 'chromium', error: red().error },
      { standing: 'flaky', run: '1', branch: 'main' },
    ],
    verdicts: [{ run: '2', category: 'stale_test', stands: true }],
  });
  expect(await json(...pasted.split(' '), '--store', store)).toEqual(history);
  expect((await json(pasted, '--branch', 'main')).results).toMatchObject([{ run: '1' }]);
  expect((await json(pasted, '--limit', '1')).results).toMatchObject([{ run: '2' }]);
  expect((await json('FILE PA')).test).toBe('shop.spec.ts › profile page');
  expect((await broker.cli(['history', pasted])).stdout).toMatch(
    /1 failed and 1 flaked of 2 results[^]*failed +chromium +topic +commit-2 +2 +Error: no button\n[^]*run 2.*stale_test/,
  );

  const refusal = async (args, token) => {
    const { code, stdout, stderr } = await cli(['history', ...args], {
      DECISION_BROKER_URL: broker.url,
      DECISION_BROKER_TOKEN: token,
    });
    expect([code, stdout]).toEqual([1, '']);
    return stderr;
  };
  expect(await refusal(['Prof'])).toMatch(/several tests match[^]*› profile\n.*› profile page/);
  expect(await refusal([' '])).toContain('name a test');
  expect(await refusal([pasted, '--limit', '201'])).toContain('at most 200');
  expect(await refusal([pasted], stranger)).toContain('no test matches');
  expect(await refusal([pasted, '--project', 'default'], stranger)).toContain('only project other');
  await report(broker, '1', 'main', [green('profile')], stranger);
  expect(await refusal([pasted])).toMatch(/--project default[^]*--project other/);
  expect((await json(pasted, '--project', 'other')).results).toMatchObject([{ standing: 'passed' }]);
});
