/** Searching, ranking and what has expired, on the web pages. */
import { expect, test } from '../support/fixtures.mjs';
import { call, failed } from '../support/judge.mjs';
import { sql } from '../support/postgres.mjs';

test.use({ decider: 'literal' });

const passed = (title, more) => ({ test: failed(title, more).test, passed: true });

test('a search finds what people paste', async ({ page, broker }) => {
  const commit = 'abcdef0123456789'.repeat(3).slice(0, 40);
  const where = { file: 'tests/shop.spec.mjs', playwrightProject: 'chromium' };
  const runs = [
    [{ id: 'one', branch: 'main', commit }, 'profile'],
    [{ id: 'two', branch: 'maintenance', commit: '1234567' }, 'Überweisung für ПРОФИЛЬ'],
    [{ id: 'three', branch: 'feature/Größe-12' }, 'takes 100%'],
  ];
  for (const [run, title] of runs) await call(broker, 'recordResults', { run, tests: [passed(title, where)] });
  const found = async (path, query) => {
    const response = await page.goto(`${broker.httpUrl}${path}?${new URLSearchParams(query)}`);
    expect(response.status()).toBe(200);
    return (await page.locator('td.wide > a').allInnerTexts()).sort();
  };

  for (const [q, at] of [
    ['[chromium] shop.spec.mjs:3 › profile', 0],
    ['  1) [chromium] › web\\tests\\shop.spec.mjs:3:5 > Profile @slow > a step ───', 0],
    ['✘  2 [chromium] › tests/shop.spec.mjs:9:5 › takes 100% (retry #1) (2.1s)', 2],
    ['üBERWEISUNG FÜR профиль', 1],
  ]) {
    expect(await found('/runs', { q }), q).toEqual([runs[at][0].id]);
    expect(await found('/tests', { q }), q).toEqual([`${where.file} › ${runs[at][1]}`]);
  }
  for (const [query, ids] of [
    [{ q: `https://example.com/shop/commit/${commit.toUpperCase()}` }, ['one']],
    [{ q: '1234567'.padEnd(40, 'f') }, ['two']],
    [{ q: 'GRÖßE' }, ['three']],
    [{ branch: 'main' }, ['one']],
    [{ branch: 'MAI' }, ['one', 'two']],
    [{ branch: 'origin/feature/größe' }, ['three']],
    [{ q: 'shop.spec.mjs:3 › basket' }, []],
  ])
    expect(await found('/runs', query), JSON.stringify(query)).toEqual(ids);
});

test('tests are ranked by rate, and a single result does not top the list', async ({ page, broker, store }) => {
  const rates = { always: [6, 6], often: [21, 140], once: [1, 1], seldom: [30, 3000] };
  await call(broker, 'recordResults', { run: { id: '1' }, tests: Object.keys(rates).map((title) => passed(title)) });
  await page.goto(broker.httpUrl);
  for (const [title, [count, total]] of Object.entries(rates))
    await sql(
      store,
      `UPDATE test_totals SET flaky = ${count}, failures = ${count}, healed = ${count}, unstable = ${count},
       results = ${total}, attempts = ${total} WHERE test LIKE '%${title}'`,
    );

  const ranked = Object.keys(rates).map((title) => `shop.spec.ts › ${title}`);
  await page.reload();
  await expect(page.locator('.ranks a')).toHaveText([...ranked, ...ranked]);
  for (const sort of ['flaky', 'failed', 'healed']) {
    await page.goto(`${broker.httpUrl}/tests?sort=${sort}`);
    await expect(page.locator('table a')).toHaveText(ranked);
  }
});

test("a red run's page says that its verdicts have expired", async ({ page, launch, store }) => {
  const first = await launch();
  for (const [id, result] of Object.entries({ red: failed(), green: passed() })) {
    await call(first, 'recordResults', { run: { id }, tests: [result] });
    await call(first, 'judge', { run: { id }, tests: [result] });
  }
  await page.goto(`${first.httpUrl}/run?id=red`);
  await expect(page.locator('#verdicts')).toBeVisible();
  await expect(page.getByRole('main')).not.toContainText('expired');
  await first.stop('SIGTERM');
  const age = 15 * 86_400_000;
  for (const [table, time] of Object.entries({ runs: 'started_ms', verdicts: 'at_ms', judged: 'at_ms' }))
    await sql(store, `UPDATE ${table} SET ${time} = ${time} - ${age}`);

  const broker = await launch();
  await expect.poll(() => sql(store, 'SELECT COUNT(*) FROM verdicts')).toBe('0');

  await page.goto(`${broker.httpUrl}/run?id=red`);
  await expect(page.getByText('expired')).toHaveText(/^Verdicts are kept for 14 days, so any from before .* UTC have/);
  await page.goto(`${broker.httpUrl}/run?id=green`);
  await expect(page.getByRole('main')).not.toContainText('expired');
});
