/** Our import changes no test's result: on any page, with any broker, and on a Playwright that is not as we assume. */
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installWithNpm } from '../install/installing.mjs';
import { startRelay } from '../sightings/relay.mjs';
import { ROOT, run } from '../support/broker.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { runSuite } from '../support/suite.mjs';

const OURS = '@decision-broker/playwright';
const UNNOTICED = readFileSync(join(ROOT, 'tests/sightings/unnoticed.mjs'), 'utf8');
/** Set it to try another. */
const OLD = process.env.OLD_PLAYWRIGHT ?? '1.48.2';

const statuses = ({ results }) => Object.values(results()).map(({ status }) => status);
const notices = ({ output }) => output.match(/decision-broker: Playwright .*/g) ?? [];

test('a page, its console and its requests are as with Playwright alone', async ({ site, launch }, info) => {
  Object.assign(site.pages, {
    '/': `<button onclick="confirm()">Ask</button><p id="row">Tea</p>`,
    '/sandboxed': `<iframe id="opaque" sandbox srcdoc="<input><button>Pay</button>"></iframe>
      <iframe id="same" sandbox="allow-same-origin" srcdoc="<input><button>Pay</button>"></iframe>`,
    '/spying': (_, response) => {
      response.setHeader('content-security-policy', "default-src 'none'; script-src 'nonce-a'; report-uri /report");
      return `<script nonce="a">
        var spied = [];
        const add = EventTarget.prototype.addEventListener;
        EventTarget.prototype.addEventListener = function (...args) { spied.push(args[0]); add.apply(this, args) };
      </script><button>Pay</button>`;
    },
  });
  const relay = await startRelay(await launch(), { answersAboutSteps: false });
  const runWith = (from, args) =>
    runSuite(
      info.outputPath('suite'),
      { 'a.spec.mjs': UNNOTICED.replace(OURS, from) },
      { args, config: { use: { baseURL: site.url } }, env: { DECISION_BROKER_URL: relay.url } },
    );
  const plain = await runWith('@playwright/test', ['--update-snapshots=all']);
  expect(plain.code, plain.output).toBe(0);
  const ours = await runWith(OURS).finally(relay.stop);
  expect.soft(ours.code, ours.output).toBe(0);
  expect(ours.stdout.match(/HEARD .*/g)).toEqual(plain.stdout.match(/HEARD .*/g));
  expect(relay.kept.length, 'the pages were watched').toBeGreaterThanOrEqual(3);
  const unanswered = relay.asked.filter(({ steps }) => steps.length > 0).map((request) => request.test.title);
  expect(unanswered).toContain('the step after a caught failure does not wait for the broker');
});

test('a large failing page keeps the sighted control, though the step did not wait for it', async ({
  site,
  launch,
}, info) => {
  const { url } = await launch();
  const source = `import { test } from '${OURS}';
    test('pay', async ({ page }) => {
      await page.goto('${site.url}');
      await page.locator('.old').click({ timeout: Number(process.env.WAIT_MS) });
    });`;
  const runOn = (name, WAIT_MS) => {
    site.pages['/'] = `${'<button>Other</button>'.repeat(300)}<button class="${name}">Pay now</button>`;
    return runSuite(info.outputPath('suite'), { 'a.spec.mjs': source }, { env: { DECISION_BROKER_URL: url, WAIT_MS } });
  };
  expect((await runOn('old', '0')).code).toBe(0);
  const { attachments } = (await runOn('new', '50')).results().pay;
  const { body } = attachments.find(({ name }) => name === '_decision-broker-failed-step');
  const { sighting, failingPage } = JSON.parse(Buffer.from(body, 'base64'));
  expect(sighting.control.name).toBe('Pay now');
  expect(failingPage.elements.map(({ name }) => name)).toContain('Pay now');
});

test.describe('private hooks', () => {
  /** Two workers, neither with a browser. `change` runs before our import. */
  const runAfter = (change, body, env) => {
    const spec = `const { chromium, expect } = require('@playwright/test');
      const connection = Object.getPrototypeOf(chromium._connection);
      let owner = chromium;
      while (!Object.hasOwn(owner, '_wrapApiCall')) owner = Object.getPrototypeOf(owner);
      const [send, wrap] = [connection.sendMessageToServer, owner._wrapApiCall];
      ${change};
      const { test, createIntent } = require('${OURS}');
      const isPatched = () => connection.sendMessageToServer !== send;
      test(__filename, async () => { ${body} });`;
    const files = { 'a.spec.cjs': spec, 'b.spec.cjs': spec };
    return runSuite(test.info().outputPath('suite'), files, { env, config: { workers: 2 } });
  };

  test('with sightings off nothing is patched', async () => {
    const body = 'expect(isPatched()).toBe(!process.env.DECISION_BROKER_SIGHTINGS)';
    for (const env of [{}, { DECISION_BROKER_SIGHTINGS: 'off' }]) {
      const result = await runAfter('', body, env);
      expect([statuses(result), notices(result)], result.output).toEqual([['passed', 'passed'], []]);
    }
  });

  test('without the hook that hides typing, one line says so and `intent` throws', async () => {
    const result = await runAfter(
      'owner._wrapApiCall = function (work) { return wrap.call(this, work) }',
      `expect(isPatched()).toBe(false);
       await expect(createIntent({})('Sign in')).rejects.toThrow('cannot keep what is typed out of its reports')`,
    );
    expect(statuses(result), result.output).toEqual(['passed', 'passed']);
    expect(notices(result)).toEqual([expect.stringContaining('`intent` throws, and no sightings are taken')]);
  });

  test('where calls look otherwise, one line says so and nothing is patched', async () => {
    const result = await runAfter(
      'owner._wrapApiCall = function (work, options) { return wrap.call(this, (zone) => work(Object.assign(zone, { frames: undefined })), options) }',
      'expect(isPatched()).toBe(false)',
    );
    expect(statuses(result), result.output).toEqual(['passed', 'passed']);
    expect(notices(result)).toEqual([expect.stringContaining('does not show its calls as expected')]);
  });
});

test(`on Playwright ${OLD} scripted tests run, and no text of theirs is recorded`, async ({ site, launch }) => {
  const modules = join(ROOT, '.scratch', `playwright-${OLD}`);
  if (!existsSync(join(modules, 'package-lock.json'))) await installWithNpm(modules, [`@playwright/test@${OLD}`]);
  const [client, folder] = [join(modules, 'node_modules', OURS), join(modules, 'suite')];
  for (const stale of [client, folder]) rmSync(stale, { recursive: true, force: true });
  mkdirSync(client, { recursive: true });
  for (const part of ['package.json', 'client-sdk/dist', 'client-sdk/entry'])
    cpSync(join(ROOT, part), join(client, part), { recursive: true });

  site.pages['/'] = '<input id="pw" oninput="echo.textContent = value"><p id="echo"></p><button data-testid="go">Go';
  const source = `import { Button, expect, test } from '${OURS}';
    test.use({ sightings: true, intentOptions: {} });
    test.beforeEach(async ({ page }) => {
      await page.goto('${site.url}');
      await page.locator('#pw').fill('canary-7391');
    });
    test('green', ({ page }) => new Button(page, 'go', 'Go').click());
    test('intent', ({ intent }) => expect(intent('Sign in')).rejects.toThrow('${OLD} is not supported'));
    test('red', ({ page }) => expect(page.locator('#echo')).toHaveText('Hello', { timeout: 200 }));`;
  const reporter = [['line'], ['json', { outputFile: 'report.json' }], [`${OURS}/reporter`]];
  const env = { DECISION_BROKER_URL: (await launch()).url };
  const result = await runSuite(folder, { 'a.spec.mjs': source }, { modules, env, config: { reporter } });
  expect(statuses(result), result.output).toEqual(['passed', 'passed', 'failed']);
  expect(notices(result)).toEqual([expect.stringMatching(`${OLD} .*npm install --save-dev @playwright/test@latest`)]);

  const written = readdirSync(join(folder, 'test-results'), { recursive: true })
    .filter((path) => /step-records|verdicts/.test(path))
    .map((path) => readFileSync(join(folder, 'test-results', path), 'utf8'));
  expect(written).toHaveLength(5);
  expect(written.join()).not.toMatch(/canary|#pw|#echo/);

  const fix = await run(process.execPath, [join(client, 'client-sdk/entry/cli.js'), 'fix'], { cwd: folder, env });
  expect(fix.output).toContain(`${OLD} is not supported`);
});
