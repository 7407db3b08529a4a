/** What the pages and the `route` command say of attempts, and of the routes that they took. */
import { setTimeout as sleep } from 'node:timers/promises';
import { exact } from '../stand-ins/solver.mjs';
import { expect, failure, showOn, test } from '../support/fixtures.mjs';
import { NO_CACHE, routeIds } from '../support/series.mjs';
import { button, confirm, observation, openStream, text } from '../support/stream.mjs';

const MAIN = { branch: 'main', baseBranch: 'main' };
const TOPIC = { branch: 'topic', baseBranch: 'main' };
const [RIGHT, WRONG] = ['Welcome back', 'Wrong password'];

test.use({ brokerConfig: NO_CACHE });

const testPage = (broker, title) => `${broker.httpUrl}/test?name=${encodeURIComponent(`shop.spec.ts › ${title}`)}`;
const attemptIn = (error) => /http:\S+\/attempts\/\S+/.exec(error.message)[0];

/** Plays a test that clicks one button and is shown a text. */
async function signIn(broker, title, shown, { run = MAIN, name = 'Enter', passes = true, token } = {}) {
  const form = [text('Your account'), text('Forgot it?'), button(name)];
  const stream = openStream(broker, { token });
  stream.send('start', { aim: 'Sign in', run, test: { title, file: 'shop.spec.ts' } });
  stream.send('observation', observation(form));
  let [message, hasClicked] = [await stream.next(), false];
  for (; message.is === 'decision'; message = await stream.next()) {
    if (['Finish', 'Stop'].includes(message.description)) continue;
    hasClicked ||= message.description.startsWith('Click');
    const seen = observation([...form, ...(hasClicked ? [text(shown)] : [])], message.number);
    if (message.description === 'Look again') await sleep(Math.min(message.action.argument.value, 200));
    stream.send('observation', seen);
  }
  expect(message.outcome, message.reason).toBe('COMPLETED');
  if (passes && message.route.length > 0) await confirm(broker, run, message.route, { token });
  return `${broker.httpUrl}/attempts/${stream.accepted.attemptId}`;
}

test.describe('routes', () => {
  test.beforeEach(({ jev }) => void (jev.judge = exact(() => ({ steps: [/"(Enter|Go on)"/] }))));

  test('each test and attempt leads to its own variant, on the pages and in the command', async ({ page, broker }) => {
    const attempts = [await signIn(broker, 'Signs in', RIGHT), await signIn(broker, 'is refused', WRONG)];
    const replay = await signIn(broker, 'also signs in', RIGHT);
    const [id, ...others] = await routeIds(broker);
    expect(others).toEqual([]);

    for (const [title, attempt, own, other] of [
      ['Signs in', attempts[0], RIGHT, WRONG],
      ['is refused', attempts[1], WRONG, RIGHT],
      ['also signs in', replay, RIGHT, WRONG],
    ]) {
      await page.goto(attempt);
      const link = await page.getByRole('link', { name: 'Its route' }).getAttribute('href');
      await page.goto(testPage(broker, title));
      await page.locator('section', { hasText: 'Starts on' }).getByRole('link').click();
      await expect(page).toHaveURL(broker.httpUrl + link);
      await expect(page.locator('#code')).toContainText(own);
      await expect(page.getByRole('main')).not.toContainText(other);
      await expect(page.getByRole('link', { name: /^Variant/ })).toHaveCount(2);

      const listed = await broker.cli(['route', 'list', '--test', `[chromium] shop.spec.ts:3 › ${title}`]);
      const { stdout, stderr } = await broker.cli(['route', 'export', /\w{16}\.\w+/.exec(listed.stdout)[0]]);
      expect([stdout.trim(), stderr]).toEqual([(await page.locator('#code').textContent()).trim(), '']);
    }

    await page.goto(`${broker.httpUrl}/routes?q=sIGNS+IN`);
    await page.getByRole('link', { name: 'Sign in' }).click();
    await expect(page.locator('pre')).toContainText([WRONG, RIGHT]);
    await page.goto(`${broker.httpUrl}/routes?q=signs+out`);
    await expect(page.getByText('No route matches')).toBeVisible();
    expect((await broker.cli(['route', 'show', id])).stdout).toMatch(
      /is refused\n[^]*Wrong password[^]*Signs in[^]*Welcome back/,
    );
    expect((await broker.cli(['route', 'export', id])).stderr).toMatch(/2 variants[^]*is refused[^]*Signs in/);
    expect((await broker.cli(['route', 'export', `${id}.0`])).stderr).toContain('there is no variant');
    expect((await broker.cli(['route', 'forget', `${id}.0`])).stderr).toContain('with all its variants');
    expect((await page.goto(`${broker.httpUrl}/routes/${id}.0`)).status()).toBe(404);
  });

  test("a heal on a branch leads to the branch's route, once that is stored", async ({ page, broker }) => {
    const codeOf = async (attempt) => {
      await page.goto(attempt);
      await page.getByRole('link', { name: 'Its route' }).click();
      return page.locator('#code').textContent();
    };
    const onMain = await signIn(broker, 'signs in', RIGHT);
    const unstored = await signIn(broker, 'is refused', WRONG, { passes: false });
    await page.goto(unstored);
    await expect(page.getByRole('main')).toContainText('What it did is not stored');
    await page.goto(testPage(broker, 'is refused'));
    await expect(page.getByRole('heading', { name: 'Routes' })).toHaveCount(0);

    const healing = { run: TOPIC, name: 'Go on' };
    expect(await codeOf(await signIn(broker, 'signs in', RIGHT, { ...healing, passes: false }))).toContain("'Enter'");
    expect(await codeOf(await signIn(broker, 'signs in', RIGHT, healing))).toContain("'Go on'");
    expect(await codeOf(onMain)).toContain("'Enter'");
    await page.goto(testPage(broker, 'signs in'));
    await expect(page.locator('[data-label=Branch]')).toHaveText(['topic', 'main']);
  });

  test("a fork's attempts count in a test's cost alone", async ({ page, broker }) => {
    await signIn(broker, 'signs in', RIGHT);
    const before = (await broker.spend()).total_usd;
    await signIn(broker, 'signs in', RIGHT, { run: TOPIC, name: 'Go on', token: await broker.token('--read-only') });
    await page.goto(testPage(broker, 'signs in'));
    await expect(page.getByRole('main')).toContainText(/Healed\s*0\s*of 1 attempt/);
    await expect(page.locator('#attempts tbody tr')).toHaveCount(1);
    expect((await broker.spend()).total_usd).toBeGreaterThan(before);
  });
});

test.describe('attempts', () => {
  test.use({ decider: 'literal' });

  test("the page has the warnings, and the error's step numbers", async ({ page, site, broker, intent }) => {
    await showOn(
      page,
      site,
      `<button onclick="say('Hi'); throw new Error('<b>boom</b>')">One</button><button onclick="say('Ho')">Two</button>`,
    );
    // A part's own `verify` takes a decision that is no step.
    const aim = [{ aim: 'Click One', verify: () => true }, 'Click Two', 'Click Three'];
    const error = await failure(intent(aim, { maxSteps: 2 }));
    await page.goto(attemptIn(error));
    expect(page.url()).toContain(broker.httpUrl);
    expect(error.message).toMatch(/1\. Click button "One".*\n +2\. Click button "Two"/);
    await expect(page.getByRole('heading', { name: /^\d/ })).toContainText([
      '1. Click button "One"',
      '2. Click button "Two"',
    ]);
    await expect(page.locator('p:has(> .warning)')).toContainText('<b>boom</b>');
  });

  const thrown = new Error('no mail for hunter2-of-ada');
  for (const [what, code, reason] of [
    ['throws', () => Promise.reject(thrown), 'the function for inputs.code failed: no mail for {password}'],
    ['gives nothing', () => undefined, /inputs\.code failed: .*has no value/],
    ['closes the page', (page) => page.close().then(() => '1234'), /the worker could not go on: .*closed/],
  ])
    test(`an input's function that ${what} is the cause on the page @one-store`, async ({
      page,
      site,
      broker,
      intent,
      browser,
    }) => {
      await showOn(page, site, '<label>Code <input></label>');
      const options = { inputs: { code: () => code(page) }, secrets: { password: 'hunter2-of-ada' } };
      const error = await failure(intent('Type {code} into Code', options));
      expect(error === thrown).toBe(what === 'throws');
      const trace = test.info().attachments.findLast((it) => it.contentType === 'application/json');
      const reader = await browser.newPage();
      await reader.goto(`${broker.httpUrl}/attempts/${JSON.parse(trace.body).attemptId}`);
      await expect(reader.locator('#end pre')).toHaveText(reason);
      await reader.close();
    });
});
