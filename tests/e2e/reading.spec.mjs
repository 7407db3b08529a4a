/** How the web pages look, and where signing in leads. */
import { expect, test } from '../support/fixtures.mjs';
import { workOn } from '../support/fleet.mjs';
import { call, failed } from '../support/judge.mjs';

test('the spend chart has a scale that fits the spend, and the amounts of a column line up', async ({
  page,
  broker,
  jev,
}) => {
  await workOn(broker, jev);

  await page.goto(`${broker.httpUrl}/spend`);

  const top = Number((await page.locator('.scale span').first().innerText()).slice(1));
  const [bar, chart] = [await page.locator('rect').last().boundingBox(), await page.locator('svg').boundingBox()];
  expect(bar.height / chart.height).toBeGreaterThan(0.6);
  expect(bar.height / chart.height).toBeCloseTo((await broker.spend()).total_usd / top, 2);
  const points = await page.locator('[data-label=Spent]').evaluateAll((cells) =>
    cells.map(({ firstChild: text }) => {
      const range = new Range();
      range.setStart(text, text.data.indexOf('.'));
      range.setEnd(text, text.length);
      return Math.round(range.getBoundingClientRect().left);
    }),
  );
  expect(points).toEqual(Array(5).fill(points[0]));
});

test('with long names, everything stays inside its card at each width', async ({ page, broker, jev }) => {
  const long = (word) => `${word}_`.repeat(15);
  const run = { id: long('run'), branch: long('branch'), commit: 'c'.repeat(40), job: long('job'), try: 2 };
  const { id } = await workOn(broker, jev, run);
  const red = { ...failed(long('title'), { file: `${long('file')}.ts` }), error: long('error') };
  await call(broker, 'recordResults', { run, tests: [red, { ...failed('heals'), passed: true }] });
  await call(broker, 'recordResults', { run: { id: '8', branch: 'main' }, tests: [red], shard: 1, shards: 2 });
  const token = await broker.token('--project', 'a-project-'.repeat(4) + 'z');
  await call(broker, 'recordResults', { run, tests: [red] }, { token });
  const [route] = /\/routes\/\w+/.exec(await (await fetch(`${broker.httpUrl}/routes`)).text());
  const tests = ['shop.spec.ts › heals', `${red.test.file} › ${red.test.title}`].map((name) => `/test?name=${name}`);
  const paths = [
    '/',
    '/runs',
    `/run?id=${run.id}`,
    '/tests',
    ...tests,
    '/routes',
    route,
    '/spend',
    '/quarantine',
    `/attempts/${id}`,
  ];

  const problems = [];
  for (const path of paths) {
    expect((await page.goto(broker.httpUrl + path)).status(), path).toBe(200);
    for (const width of [360, 721, 768, 1040, 1280]) {
      await page.setViewportSize({ width, height: 800 });
      const tooWide = await page.evaluate(() => {
        const pokesOut = (card) =>
          [...card.children].some(
            (child) => child.getBoundingClientRect().right > card.getBoundingClientRect().right - 10,
          );
        return [...document.querySelectorAll('html, .card, .scroll')]
          .filter((box) => box.scrollWidth > box.clientWidth || (box.matches('.card') && pokesOut(box)))
          .map((box) => box.innerText.slice(0, 30));
      });
      problems.push(...tooWide.map((text) => `${path} at ${width} px: ${text}`));
    }
  }
  expect(problems).toEqual([]);
});

test('signing out and in leads back to the same address', async ({ browser, launch }) => {
  const admin = 'an-admin-token-for-this-test';
  const broker = await launch({
    config: '[server]\nrequire_token = true\npublic_url = "https://ci.example.com/broker"',
    env: { DECISION_BROKER_ADMIN_TOKEN: admin },
  });
  const page = await browser.newPage({ httpCredentials: { username: 'me', password: admin } });
  const heading = page.getByRole('heading', { level: 1 });
  const [first, second] = ['runs?branch=a%2Fb', 'tests?q=a+%26+%E2%80%BA&sort=flaky'].map(
    (path) => `${broker.httpUrl}/broker/${path}`,
  );

  await page.goto(first);
  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(heading).toHaveText('You have signed out');
  await expect(page).toHaveURL(first);
  await page.goto(second);
  await page.getByRole('link', { name: 'Sign in' }).click();
  await expect(heading).toHaveText('Tests');
  await expect(page).toHaveURL(second);
  await page.close();

  const dismissed = await fetch(`${broker.httpUrl}/sign-in?to=/runs`);
  expect(await dismissed.text()).toContain('href="/broker/sign-in?to=%2Fruns"');
});
