/** What the web pages do whichever store they read. */
import { fileURLToPath } from 'node:url';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { exact } from '../stand-ins/solver.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { workOn } from '../support/fleet.mjs';
import { call, failed } from '../support/judge.mjs';
import { button, confirm, play, text } from '../support/stream.mjs';
import { runSuite } from '../support/suite.mjs';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const counting = (step) => [button('Next'), text(`Now at stop ${'ABCDEF'[step]}`)];

test('an attempt shows its last decision, what its last action did, and why it ended', async ({
  page,
  broker,
  jev,
}) => {
  jev.judge = exact(() => ({ steps: [/Next/, /Next/, /Next/] }));
  const test = { title: 'walks', file: 'a.spec.ts', playwrightProject: 'webkit', retry: 1 };
  const { id, outcome } = await play(broker, { maxSteps: 2, test }, counting);
  expect(outcome).toBe('STEP_LIMIT');

  await page.goto(`${broker.httpUrl}/attempts/${id}`);

  await expect(page.getByRole('main')).toContainText(/a.spec.ts › walks[^]*webkit\s*retry 1[^]*UTC/);
  await expect(page.locator('section')).toHaveText([
    /1\. Click[^]*Completion[^]*Then: showed: Now at stop B/,
    /2\. Click[^]*Then: showed: Now at stop C/,
    /Chosen, and not done: Click button "Next"[^]*0\.90[^]*Now at stop C/,
    /Why it ended step_limit[^]*2/,
  ]);
});

test("a literal step shows its page, and so does a replay's if it fails", async ({ page, launch }) => {
  const broker = await launch();
  const start = { aim: 'Click Next, then click Next' };
  const cold = await play(broker, start, counting);
  await confirm(broker, {}, cold.route);
  const warm = await play(broker, start, counting);
  const broken = await play(broker, start, (step) => (step === 0 ? counting(0) : [text('It broke')]));

  const pagesOf = async ({ id }) => (
    await page.goto(`${broker.httpUrl}/attempts/${id}`),
    page.locator('details pre').allTextContents()
  );
  expect(await pagesOf(cold)).toEqual([...'ABC'].map((stop) => `Next\nNow at stop ${stop}`));
  expect(await pagesOf(warm)).toEqual([]);
  expect(broken.decisions[0].source).toBe(warm.decisions[0].source);
  expect([...new Set(await pagesOf(broken))]).toEqual(['Next\nNow at stop A', 'It broke']);
});

test('the first test that an empty store offers passes, and is a run', async ({ page, launch }, info) => {
  const broker = await launch();
  await page.goto(broker.httpUrl);
  const files = { 'first.spec.ts': await page.locator('#first-test').innerText() };
  const env = { DECISION_BROKER_URL: broker.url, GITHUB_RUN_ID: '12', GITHUB_JOB: 'e2e', GITHUB_RUN_ATTEMPT: '3' };
  const config = { reporter: [[fileURLToPath(import.meta.resolve('@decision-broker/playwright/reporter'))]] };

  const { code, output } = await runSuite(info.outputPath('suite'), files, { env, config });

  expect(code, output).toBe(0);
  await page.reload();
  await expect(page.getByRole('row', { name: 'passed 12' })).toContainText(/job e2e, try 3[^]*1 passed\s*1 attempt/);
});

test('a refusal is a page, and one can sign out and in again', async ({ browser, launch }) => {
  const admin = 'an-admin-token-for-this-test';
  const broker = await launch({
    config: '[server]\nrequire_token = true',
    env: { DECISION_BROKER_ADMIN_TOKEN: admin },
  });
  const refusal = await fetch(`${broker.httpUrl}/runs`);
  expect([refusal.status, refusal.headers.get('www-authenticate')]).toEqual([401, expect.stringMatching(/^Basic/)]);
  expect(await refusal.text()).toContain('<h1>Sign in</h1>');
  expect(await (await fetch(`${broker.httpUrl}/v1/models`)).json()).toHaveProperty('detail.error_type');

  const page = await browser.newPage({ httpCredentials: { username: 'me', password: admin } });
  const heading = page.getByRole('heading', { level: 1 });
  await page.goto(broker.httpUrl);
  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(heading).toHaveText('You have signed out');
  expect((await page.goto(`${broker.httpUrl}/runs`)).status()).toBe(401);
  await page.getByRole('link', { name: 'Sign in' }).click();
  await expect(heading).toHaveText('Runs');
  await page.close();
});

test('every page keeps to the public path, fits 390 px, and is clean under axe-core', async ({ page, launch, jev }) => {
  test.setTimeout(240_000);
  const broker = await launch({ jev, config: '[server]\npublic_url = "https://ci.example.com/tools/broker/"' });
  const problems = async () => {
    await page.evaluate(AXE);
    const found = await page.evaluate(async () => {
      for (const details of document.querySelectorAll('details')) details.open = true;
      const { violations } = await globalThis.axe.run();
      const targets = [...document.querySelectorAll('[href], [action], script')].map(
        (element) => element.getAttribute('href') ?? element.getAttribute('action') ?? element.getAttribute('src'),
      );
      return [
        ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        ...targets.filter((target) => !/^(#|data:|\/tools\/broker\/)/.test(target)),
        ...(document.documentElement.scrollWidth > innerWidth ? ['it scrolls sideways'] : []),
      ];
    });
    return found.map((problem) => `${page.url()}: ${problem}`);
  };
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(`${broker.httpUrl}/tools/broker`);
  const found = await problems();

  const run = { id: 'a-long-id-'.repeat(8), branch: 'topic', commit: 'c'.repeat(40), job: 'e2e', try: 1 };
  const cold = await workOn(broker, jev, run);
  const tests = [
    { ...failed(), error: 'x'.repeat(300) },
    { ...failed('heals'), passed: true },
  ];
  await call(broker, 'recordResults', { run, tests });
  const [route] = /\/routes\/\w+/.exec(await (await fetch(`${broker.httpUrl}/routes`)).text());
  const ofTests = ['buys', 'heals'].map((title) => `/test?name=shop.spec.ts › ${title}`);
  const paths = [
    '/',
    '/runs',
    `/run?id=${run.id}`,
    '/tests',
    ...ofTests,
    `/attempts/${cold.id}`,
    '/routes',
    route,
    '/spend',
    '/none',
  ];
  for (const [width, colorScheme] of [
    [390, 'light'],
    [1280, 'dark'],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    for (const [at, path] of paths.entries()) {
      const response = await page.goto(`${broker.httpUrl}/tools/broker${path}`);
      expect(response.status(), path).toBe(path === '/none' ? 404 : 200);
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${width}-${at}.png`, fullPage: true });
      found.push(...(await problems()));
    }
  }
  expect(found).toEqual([]);
});
