/**
 * Makes the golden files of a release, with that release's own broker, client and test support. In a checkout of the
 * release, after `make build`, copy this file to `tests/stores/` and run, with GOLDEN naming an empty folder:
 *
 *   npx playwright test make.spec --config tests --project sqlite --workers 1
 *   npx buf build --exclude-source-info --output $GOLDEN/protocol.binpb
 */
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SCENARIOS } from '../scenarios/scenarios.mjs';
import { solutionFor } from '../scenarios/solutions.mjs';
import { enter, pursue } from '../scenarios/world.mjs';
import { startJev } from '../stand-ins/jev.mjs';
import { exact } from '../stand-ins/solver.mjs';
import { cli, startBroker } from '../support/broker.mjs';
import { test } from '../support/fixtures.mjs';
import { START, judge, observationAfter } from '../support/flow.mjs';
import { RENAME, call, failed } from '../support/judge.mjs';
import { findPostgres, sql } from '../support/postgres.mjs';
import { createRepository } from '../support/repository.mjs';
import { confirm, openStream } from '../support/stream.mjs';

const ROUTED = [
  'sign up',
  'set preferences',
  'remove a member',
  'change a quantity',
  'check out in a third-party frame',
  'only check: the owner is listed',
];
const golden = (name) => join(process.env.GOLDEN, name);
const saveJson = (name, content) => writeFileSync(golden(name), `${JSON.stringify(content, null, 1)}\n`);

async function playFlow(broker) {
  const stream = openStream(broker);
  const entries = [];
  stream.send('start', { ...START, test: failed().test, run: { id: 'run-1' } });
  for (;;) {
    stream.send('observation', observationAfter(entries.length));
    const decision = await stream.next();
    if (decision.description === 'Finish') return { entries, ...(await stream.next()), id: stream.accepted.attemptId };
    entries.push(Buffer.from(decision.historyEntry).toString());
  }
}

function dump(store) {
  if (store.startsWith('sqlite')) return execFileSync('sqlite3', [store.slice('sqlite://'.length), '.dump']);
  const script = execFileSync(join(findPostgres(), 'pg_dump'), ['--no-owner', '--inserts', store]).toString();
  return script.replace(/^(--.*|\\.*)?\n/gm, '');
}

for (const kind of ['sqlite', 'postgres']) {
  test.describe.serial(kind, () => {
    let jev, broker, store;
    test.beforeAll(async ({ postgres }, info) => {
      store = kind === 'sqlite' ? `sqlite://${info.outputPath('store.db')}` : await (await postgres()).createDatabase();
      jev = await startJev(exact(solutionFor));
      broker = await startBroker({ jev, store });
      process.env.DECISION_BROKER_URL = broker.url;
    });

    for (const title of ROUTED) {
      test(title, async ({ page, app, intent }) => {
        await pursue(SCENARIOS[title], await enter(SCENARIOS[title], page, app), intent);
      });
    }

    test('the rest of the store', async () => {
      jev.judge = judge;
      const cold = await playFlow(broker);
      await confirm(broker, { branch: 'main' }, cold.route);
      const run = { id: 'run-1', branch: 'main', commit: 'c1' };
      const passed = { test: failed('buys', { playwrightProject: 'webkit' }).test, passed: true };
      await call(broker, 'recordResults', { run, tests: [passed] });
      await call(broker, 'judge', { run, tests: [failed()], changes: [RENAME] });
      await broker.token('--project', 'shop');

      const printed = {};
      const ids = (await sql(store, 'SELECT id FROM routes ORDER BY id')).split('\n');
      const commands = ['spend --by test --format json', 'token list', ...ids.map((id) => `route show ${id}`)];
      for (const command of commands) printed[command] = (await broker.cli(command.split(' '))).stdout;
      const branch = await sql(store, "SELECT branch FROM routes WHERE path = '/sign-up'");
      saveJson(`${kind}.json`, { scenarios: ROUTED, branch, attempt: cold.id, printed });
      if (kind === 'sqlite') {
        writeFileSync(golden('routes.jsonl'), `${await sql(store, 'SELECT body FROM routes ORDER BY id')}\n`);
        writeFileSync(golden('history.jsonl'), `${cold.entries.join('\n')}\n`);
      }
      await broker.stop('SIGTERM');
      jev.stop();
      writeFileSync(golden(`${kind}.sql`), dump(store));
    });
  });
}

test('step records, and the verdicts on them', async ({ launch }, info) => {
  const markup = `<label>Note <input></label><button onclick="total.textContent = '$5'">Buy now</button>\n<p id="total"></p>\n`;
  const suite = `import { test, expect } from '@decision-broker/playwright';
    import { readFileSync } from 'node:fs';
    test.beforeEach(({ page }) => page.setContent(readFileSync('page.html', 'utf8')));
    test('buys', async ({ page }) => {
      await page.getByLabel('Note').fill('a private note');
      await page.getByRole('button', { name: 'Buy now' }).click();
    });
    test('totals', async ({ page }) => {
      await page.getByRole('button').click();
      await expect(page.locator('#total')).toHaveText('$5');
    });
    test('is refused', async ({ page, intent }) => {
      await page.route('**/pay', (route) => route.fulfill({ status: 500 }));
      await page.route('**/shop', (route) => route.fulfill({ contentType: 'text/html', body: '<form method=post action=/pay><button>Pay</button>' }));
      await page.goto('http://localhost/shop');
      await intent('Click Pay');
    });
    test('opens', async ({ page }) => expect(page.getByLabel('Note')).toBeEmpty());`;
  const repository = createRepository(info.outputPath('repository'), { 'page.html': markup, 'shop.spec.mjs': suite });
  repository.commit('Add the shop');
  repository.edit('page.html', 'Buy now', 'Order');
  repository.edit('page.html', "'$5'", 'null');
  await repository.run(await launch(), { wait: 1000 });

  const results = join(repository.folder, 'test-results');
  for (const folder of readdirSync(results).filter((name) => name.startsWith('steps-')))
    cpSync(join(results, folder), golden(`records/${folder}`), { recursive: true });
  writeFileSync(golden('change.diff'), repository.git('diff'));
  const { stdout } = await cli(['verdict', golden('records'), '--diff', golden('change.diff'), '--format', 'json']);
  writeFileSync(golden('verdicts.json'), stdout);
});
