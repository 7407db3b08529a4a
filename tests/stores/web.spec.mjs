import { expect, failure, test } from '../support/fixtures.mjs';
import { HOSTILE, workOn } from '../support/fleet.mjs';

test('with nothing stored, each page says how to fill it', async ({ page, broker }) => {
  await page.goto(broker.httpUrl);
  await expect(page.getByText('No runs yet')).toBeVisible();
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
    /heals\s*1 of 1 failed or healed/,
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
  await page.getByRole('row', { name: 'saves <img' }).getByRole('link').click();
  await page.getByText('What the model saw').first().click();
  await shows('1. Click button "Save"', 'showed: All saved', `${jev.requests[0].tokens} tokens`);
  await expect(page.locator('pre').first()).toContainText(HOSTILE);
  await expect(page.getByRole('meter').first()).toHaveAttribute('value', '0.9');

  await page.getByRole('link', { name: 'Routes' }).click();
  await page.getByRole('link', { name: 'Save it' }).click();
  await shows("getByRole('button', { name: 'Save', exact: true }).click()");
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
