/** Quarantine and a run's status, through the real runner and reporter. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from '../support/broker.mjs';
import { expect, test as base } from '../support/fixtures.mjs';
import { freePort } from '../support/ports.mjs';
import { REPORTER, createRepository } from '../support/repository.mjs';
import { cleanEnvironment } from '../support/suite.mjs';

/** `STATES` gives the status in each try or repeat, and its last word holds from then on. */
const STATE = `const states = (process.env.STATES ?? 'Paid').split(' ');
const state = ({ retry, repeatEachIndex }) => states[retry + repeatEachIndex] ?? states.at(-1);`;

const PLAIN = `import { test, expect } from '@playwright/test';
${STATE}
test.describe.configure({ mode: process.env.MODE ?? 'default' });
test('pays', ({}, info) => {
  expect(state(info)).toBe('Paid');
  expect(process.env.LATER ?? 'Paid').toBe('Paid');
});
test('ships', ({}, info) => expect(info.retry < Number(process.env.SHIPS_FROM ?? 0)).toBe(false));`;

const IN_BROWSER = `import { test, expect } from '@decision-broker/playwright';
import { readFileSync } from 'node:fs';
${STATE}
test('pays', async ({ page }, info) => {
  const body = readFileSync('page.html', 'utf8').replace('FAULT', process.env.FAULT ?? '');
  await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: route.request().method() === 'GET' ? body : state(info) }));
  await page.goto('http://127.0.0.1:1/');
  await page.getByRole('button', { name: 'Pay' }).click();
  await expect(page.getByTestId('state')).not.toBeEmpty({ timeout: 20_000 });
  await expect(page.getByTestId('state')).toHaveText('Paid', { timeout: state(info) === 'Paid' ? 20_000 : 1000 });
});`;

const PAGE = `<button onclick="pay()">Pay</button>
<p id="shown" data-testid="state"></p>
<script>
const fault = 'FAULT';
if (fault === 'throws') setTimeout(() => { throw new Error('no basket'); });
async function pay() {
  shown.textContent = fault === 'sends nothing' ? 'Wait' + 'ing' : await (await fetch('/pay', { method: 'POST' })).text();
}
</script>`;

const test = base.extend({
  decider: 'literal',
  /** The test has flaked on main, where it received "Waiting". Each later run is of a new branch. */
  flaked: async ({ broker }, use, info) => {
    await use(async (spec) => {
      const files = { 'shop.spec.mjs': spec, 'page.html': PAGE, 'app.js': 'let tax = 1;\n' };
      const repository = createRepository(info.outputPath('repository'), files);
      repository.commit('Add the shop');
      const first = await repository.run(broker, { env: { STATES: 'Waiting Paid' }, config: { retries: 1 } });
      expect(first.code, first.output).toBe(0);
      let branches = 0;
      const onBranch = ({ edit = ['app.js', '1', '2'], to = broker, env, options, ...more } = {}) => {
        repository.git('checkout', '--quiet', '-B', `topic-${++branches}`, 'main');
        if (edit) repository.edit(...edit);
        repository.commit('Change the tax');
        return repository.run(to, {
          env: { STATES: 'Waiting', DECISION_BROKER_RUN: `run-${branches}`, ...env },
          options: { base: 'main', quarantine: true, ...options },
          ...more,
        });
      };
      return { ...repository, onBranch, page: () => `${broker.httpUrl}/run?id=run-${branches}` };
    });
  },
});

function expectRed(result, why) {
  expect(result.stdout).toContain(why);
  expect(result.stdout).toContain('Quarantine: nothing is excused');
  expect(result.code).toBe(1);
}

test('a known flake passes the run, and says so everywhere, unless the app or the change speaks against it', async ({
  flaked,
  page,
}, info) => {
  test.slow();
  const shop = await flaked(IN_BROWSER);
  const comment = info.outputPath('comment.json');
  const excused = await shop.onBranch({ env: { DECISION_BROKER_COMMENT_FILE: comment } });
  expect(excused.stdout).toMatch(
    /1 failure excused, so the run passes.\n +Excused +shop.spec.mjs:5 › pays\n +it has flaked/,
  );
  expect(excused.code).toBe(0);
  expect(excused.verdicts()).toMatchObject([{ category: 'flaky' }]);
  expect(JSON.parse(readFileSync(comment, 'utf8')).markdown).toMatch(
    /1 failure excused[^]*pays[^]*has flaked in this way/,
  );
  await page.goto(shop.page());
  await expect(page.getByRole('main')).toContainText(/passed Run run-1\s*1 excused[^]*has flaked in this way 1 time/);

  expectRed(await shop.onBranch({ env: { FAULT: 'sends nothing' } }), 'did not send, open and show what it did');
  expectRed(await shop.onBranch({ env: { FAULT: 'throws' } }), 'no basket');
  expectRed(
    await shop.onBranch({ edit: ['page.html', '"state">', '"state" class="new">'] }),
    'overlaps the failing step, at page.html:2',
  );
  await page.goto(shop.page());
  await expect(page.getByRole('main')).toContainText(/failed Run run-4\s*1 failed[^]*not excused.*page.html:2/);
});

test('any other failure of the test stays red, and so does all without the option', async ({ flaked }) => {
  test.slow();
  const shop = await flaked(PLAIN);
  const moved = await shop.onBranch({
    edit: ['shop.spec.mjs', 'import', '// The shop.\nimport'],
    config: { retries: 1 },
  });
  expect(moved.code, moved.output).toBe(0);
  const off = await shop.onBranch({ options: { quarantine: undefined } });
  expect([off.code, off.stdout.includes('Quarantine')]).toEqual([1, false]);

  expectRed(await shop.onBranch({ env: { STATES: 'Refused' } }), 'has not flaked in this way');
  expectRed(await shop.onBranch({ env: { STATES: 'Paid', LATER: 'Waiting' } }), 'has not flaked in this way');
  expectRed(await shop.onBranch({ env: { STATES: 'Refused Waiting' }, config: { retries: 1 } }), 'in different ways');
  expectRed(await shop.onBranch({ config: { retries: 2 } }), '3 tries in a row');
  expectRed(await shop.onBranch({ args: ['--repeat-each', '3', '--grep', 'pays'] }), '3 tries in a row');
  expectRed(await shop.onBranch({ env: { SHIPS_FROM: '1' } }), 'Known    shop.spec.mjs:5 › pays');
  const retried = { env: { SHIPS_FROM: '1' }, config: { retries: 1 } };
  expect((await shop.onBranch(retried)).code).toBe(0);
  expectRed(await shop.onBranch({ ...retried, args: ['--fail-on-flaky-tests'] }), 'Red      shop.spec.mjs:9 › ships');
});

test('nothing is excused in a run that is not whole, or has no broker or change', async ({ flaked, broker, page }) => {
  test.slow();
  const shop = await flaked(PLAIN);
  expectRed(await shop.onBranch({ edit: null }), 'there is no change to read');
  expectRed(await shop.onBranch({ to: { url: `http://127.0.0.1:${await freePort()}` } }), 'the broker gave no excuse');
  const teardown = ['app.js', 'let tax = 1;', 'export default () => { throw new Error("no"); };'];
  expectRed(
    await shop.onBranch({ edit: teardown, config: { globalTeardown: './app.js' } }),
    'an error outside the tests',
  );
  expectRed(await shop.onBranch({ env: { MODE: 'serial' } }), '1 test did not run');
  await page.goto(shop.page());
  await expect(page.getByRole('main')).toContainText(/failed Run run-4\s*1 failed, 1 did not run/);

  const reporter = [[REPORTER, { base: 'main', quarantine: true }]];
  const config = { fullyParallel: true, reporter: [['blob'], ...reporter] };
  const env = { PLAYWRIGHT_BLOB_OUTPUT_DIR: 'blob-report', PWTEST_BLOB_DO_NOT_REMOVE: '1' };
  const merge = () =>
    run(
      process.execPath,
      [
        join(ROOT, 'node_modules/@playwright/test/cli.js'),
        'merge-reports',
        '--config',
        'playwright.config.mjs',
        'blob-report',
      ],
      {
        cwd: shop.folder,
        env: {
          ...cleanEnvironment,
          DECISION_BROKER_URL: broker.url,
          DECISION_BROKER_RUN: 'run-5',
          PLAYWRIGHT_BLOB_OUTPUT_DIR: 'blob-merged',
        },
      },
    );
  expect((await shop.onBranch({ config, env, args: ['--shard', '1/2'] })).code).toBe(0);
  expect((await merge()).stdout).toContain('nothing is excused, since a shard is missing');
  await shop.run(broker, { config, env: { ...env, DECISION_BROKER_RUN: 'run-5' }, args: ['--shard', '2/2'] });
  expect((await merge()).stdout).toContain('1 failure excused');
});

test("a run's page is red when Playwright said so", async ({ broker, page }, info) => {
  const files = { 'shop.spec.mjs': PLAIN, 'set-up.mjs': 'export default () => { throw new Error("no database"); };' };
  const repository = createRepository(info.outputPath('repository'), files);
  repository.commit('Add the shop');
  const flaky = { STATES: 'Waiting Paid' };
  const commands = [
    ['repeats', { env: flaky, args: ['--repeat-each', '2'] }, '1 flaky, 1 passed, and Playwright failed the run'],
    ['flaky', { env: flaky, args: ['--retries', '1', '--fail-on-flaky-tests'] }, 'and Playwright failed the run'],
    ['stopped', { env: flaky, args: ['--max-failures', '1'] }, '1 failed, 1 did not run'],
    ['set-up', { config: { globalSetup: './set-up.mjs' } }, '1 error outside the tests'],
    ['set-up', { args: ['--grep', 'ships'] }, '1 passed, 1 error outside the tests'],
  ];
  for (const [id, { env, ...command }, counts] of commands) {
    await repository.run(broker, { ...command, env: { ...env, DECISION_BROKER_RUN: id } });
    await page.goto(`${broker.httpUrl}/run?id=${id}`);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(`failed Run ${id}`);
    await expect(page.getByRole('main')).toContainText(counts);
  }
});
