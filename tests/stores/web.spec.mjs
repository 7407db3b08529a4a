import { expect, failure, test } from '../support/fixtures.mjs';
import { HOSTILE, workOn } from '../support/fleet.mjs';
import { ask } from '../support/gateway.mjs';
import { sql } from '../support/postgres.mjs';
import { FOREVER, fillReleased } from '../support/released.mjs';

test('with nothing stored, each page says how to fill it', async ({ page, broker }) => {
  await page.goto(broker.httpUrl);
  await expect(page.getByText('No runs yet')).toBeVisible();
  await expect(page.getByRole('main')).toContainText(`DECISION_BROKER_URL=${broker.url}`);
  await page.getByRole('link', { name: 'Routes' }).click();
  await expect(page.getByText('No routes yet')).toBeVisible();
  expect((await page.goto(`${broker.httpUrl}/attempts/none`)).status()).toBe(404);
});

test('the pages lead from spend to a run, an attempt and a route, with markup as text and no outside asset', async ({
  page,
  broker,
  jev,
}) => {
  await workOn(broker, jev);
  const origins = new Set();
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  const shows = async (...texts) => {
    for (const text of texts) await expect(page.getByRole('main')).toContainText(text);
    await expect(page.locator('img')).toHaveCount(0);
  };
  await page.goto(broker.httpUrl);
  await shows(
    `$${(await broker.spend()).total_usd.toFixed(5)}`,
    '33%',
    `saves ${HOSTILE}`,
    /heals in default\s*1 of 1 failed or healed/,
    'Day budget $20.00',
  );
  await expect(page.locator('svg rect')).toHaveCount(30);

  await page.getByRole('link', { name: 'run 1/&' }).click();
  await shows(
    'stale_test',
    'web/shop.html:1',
    '- <button>Buy now</button>',
    'button "Save" is now button "Keep"',
    'stopped',
  );
  await page.getByRole('row', { name: 'saves <img' }).getByRole('link', { name: 'Save it' }).click();
  await page.getByText('What the model saw').first().click();
  await shows('1. Click button "Save"', 'showed: All saved', `${jev.requests[0].tokens} tokens`);
  await expect(page.locator('pre').first()).toContainText(HOSTILE);
  await expect(page.getByRole('meter').first()).toHaveAttribute('value', '0.9');
  await expect(page.getByRole('meter', { name: 'completion' })).toHaveCount(2);

  await page.getByRole('link', { name: 'Routes' }).click();
  await page.getByRole('link', { name: 'Save it' }).click();
  await shows("getByRole('button', { name: 'Save', exact: true }).click()");
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Copy' }).click();
  await expect(page.getByRole('status')).toHaveText('Copied');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(await page.locator('#code').textContent());

  await page.getByRole('link', { name: 'shop.spec.ts › heals' }).click();
  await shows(/Healed\s*1\s*of 1 attempt/, /Routes[^]*Save it/);
  await page.locator('#attempts').getByRole('link', { name: 'Save it' }).click();
  await expect(page.getByRole('link', { name: 'Its route' })).toBeVisible();
  expect([...origins]).toEqual([broker.httpUrl]);
});

test("an IntentError links to its attempt, which another project's token cannot see", async ({
  page,
  intent,
  launch,
  site,
}) => {
  const admin = 'an-admin-token-for-this-test';
  const broker = await launch({
    config: '[server]\nrequire_token = true',
    env: { DECISION_BROKER_ADMIN_TOKEN: admin },
  });
  const create = async (project) =>
    (await broker.cli(['token', 'create', '--project', project], { DECISION_BROKER_TOKEN: admin })).stdout.trim();
  const [own, other] = [await create('shop'), await create('other')];
  process.env.DECISION_BROKER_TOKEN = own;
  const [link] = /http:\S+\/attempts\/\S+/.exec((await failure(intent('Do something clever'))).message);

  const status = async (url, token) =>
    (await fetch(url, { headers: token && { authorization: `Basic ${btoa(`me:${token}`)}` } })).status;
  expect([
    await status(link),
    await status(link, other),
    await status(`${broker.httpUrl}/run?project=shop`, other),
  ]).toEqual([401, 404, 404]);
  site.pages['/'] = `<a href="${link.replace('//', `//me:${own}@`)}">From a report</a>`;
  await page.goto(site.otherOrigin);
  await page.getByRole('link').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('stopped Do something clever');
});

test("the spend is the ledger's, to the last digit, and projects stay apart", async ({ page, launch, jev, store }) => {
  const broker = await launch({ jev, config: '[budget]\nday_usd = 0.001\n[projects.other.budget]\nday_usd = 3' });
  const cold = await workOn(broker, jev);
  const token = await broker.token('--project', 'other');
  const headers = { 'x-decision-broker-test': 'twin' };
  await ask(broker, { state: 'other', token, headers });
  await ask(broker, { state: 'own', headers });
  await sql(
    store,
    "INSERT INTO ledger SELECT 'lost', 0, 0, MAX(day), 'other', '', 'lost', '', 'm', 'unconfirmed', 1, 0, 7, 0 FROM ledger",
  );

  await page.goto(`${broker.httpUrl}/spend`);

  const dollars = async (row, column) => Number((await row.getByRole('cell').nth(column).innerText()).slice(1));
  for (const project of ['default', 'other'])
    for (const { test: name, total_usd } of (await broker.spend(['--by', 'test', '--project', project])).rows)
      expect(await dollars(page.getByRole('row', { name: `${name} in ${project}` }), 1), name).toBe(total_usd);
  const [today] = (await broker.spend(['--by', 'day', '--project', 'default'])).rows;
  const days = page.getByRole('group', { name: 'Days of default' });
  expect(await dollars(days.getByRole('row', { name: today.day }), 1)).toBe(today.total_usd);
  const saved = await dollars(page.getByRole('row', { name: 'replays in default' }), 2);
  expect(saved).toBeCloseTo(Number(cold.usage.costNanoUsd) / 1e9, 5);
  await expect(page.locator('figcaption')).toContainText(['Day budget $0.001', 'Day budget $3.00']);

  await broker.stop('SIGTERM');
  await page.goto(`${(await launch({ config: '[budget]\nday_usd = 0.0002' })).httpUrl}/spend`);
  const chart = page.locator('svg').first();
  const bar = Number(await chart.locator('rect').last().getAttribute('height'));
  const line = 160 - Number(await chart.locator('line').getAttribute('y1'));
  expect(bar / line).toBeCloseTo(today.total_usd / 0.0002, 6);
});

test("a released store's runs, tests and routes can be filtered, searched and paged", async ({
  page,
  launch,
  store,
}) => {
  fillReleased(store, { runs: 120, now: Date.UTC(2020, 0, 31, 6) });
  const broker = await launch({ config: FOREVER });
  /** The links with such a text, over all pages. */
  const all = async (path, name) => {
    const found = [];
    await page.goto(broker.httpUrl + path);
    for (
      const next = page.getByRole('link', { name: 'Next' });
      ;
      await page.goto(await next.evaluate((link) => link.href))
    ) {
      found.push(...(await page.locator('table').getByRole('link', { name }).allInnerTexts()));
      if ((await next.count()) === 0) return found;
    }
  };
  const runs = (query) => all(`/runs?${query}`, /^build/);
  const builds = (wanted) =>
    Array.from({ length: 120 }, (_, at) => at + 1).flatMap((run) => (wanted(run) ? `build ${run}` : []));

  expect(await runs('')).toEqual(builds(() => true));
  expect(await runs('branch=main')).toEqual(builds((run) => run % 3 === 0));
  expect(await runs('result=Failed&branch=main')).toEqual(builds((run) => run % 30 === 21));
  expect(await runs('day=2020-01-30')).toEqual(builds((run) => run > 51));
  expect(await runs('q=C0FFEE77')).toEqual(['build 77']);
  expect(await runs('q=build+120')).toEqual(['build 120']);
  expect(await runs('q=test+599')).toEqual(builds((run) => run % 10 === 0));
  expect(await runs('q=test+59')).toEqual(builds((run) => run % 10 <= 1));
  expect(await runs('q=shop.spec')).toEqual(builds(() => true));
  expect(await runs('q=%25')).toEqual([]);
  await page.getByLabel('Search').fill('build 1');
  await page.getByLabel('Result').selectOption('failed');
  await page.keyboard.press('Tab');
  await page.getByLabel('Search').press('Enter');
  await expect(page).toHaveURL(/q=build\+1&branch=&result=failed/);
  await expect(page.getByRole('row', { name: 'build 11 default' })).toContainText(
    /topic-11\s*c0ffee11\s*1 failed, 1 flaky, 58 passed/,
  );

  expect(await all('/routes', /^Aim of/)).toHaveLength(120);
  expect(await all('/routes?q=RUN+120.', /^Aim of/)).toEqual(['Aim of run 120.']);
  expect(await all('/tests?q=test+59', /test 59/)).toHaveLength(11);
  for (const query of ['runs?day=yesterday', 'runs?result=blue', 'runs?before=x', 'tests?page=0', 'tests?sort=x'])
    expect((await page.goto(`${broker.httpUrl}/${query}`)).status(), query).toBe(400);
});

test("a test's totals lose a day once it is 30 days old", async ({ launch, jev, store }) => {
  const first = await launch({ jev });
  await workOn(first, jev);
  await first.stop('SIGTERM');
  const totals = () => sql(store, 'SELECT SUM(attempts), SUM(cost) > 0 FROM test_totals');
  expect(await totals()).toMatch(/^5\|[t1]$/);
  await sql(store, "UPDATE tallies SET day = '2020-01-01'");
  await launch();
  await expect.poll(totals).toMatch(/^0\|[f0]$/);
});
