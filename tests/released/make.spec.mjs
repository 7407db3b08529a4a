/**
 * Makes the golden files of a release, with that release's own broker, client and test support. In a checkout of the
 * release, after `make build`, copy this file and `cases.mjs` to `tests/stores/` and run, with GOLDEN naming a new, empty
 * folder beside this file. The specs and `make lint` find it there.
 *
 *   npx playwright test make.spec --config tests --project sqlite --workers 1
 *   npx buf build --exclude-source-info --output $GOLDEN/protocol.binpb
 */
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BrokerClient, SightingService } from '@decision-broker/playwright/client';
import { startJev } from '../stand-ins/jev.mjs';
import { cli, startBroker } from '../support/broker.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { START, judge, observationAfter } from '../support/flow.mjs';
import { RENAME, call, failed } from '../support/judge.mjs';
import { findPostgres, sql } from '../support/postgres.mjs';
import { createRepository } from '../support/repository.mjs';
import { confirm, openStream } from '../support/stream.mjs';
import { CHANGE, ROUTED, SHOP } from './cases.mjs';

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

async function runGreenShop(folder, broker) {
  const repository = createRepository(folder, SHOP);
  repository.commit('Add the shop');
  const { output } = await repository.run(broker, { args: ['--grep-invert', 'is refused'], wait: 20_000 });
  expect(output).toContain('3 passed');
  return repository;
}

/** A request for every sighting in the store, and its answer. */
async function sightingsIn(store, broker) {
  const client = new BrokerClient({ url: broker.url });
  const found = [];
  for (const title of ['buys', 'totals', 'opens']) {
    const body = JSON.parse(await sql(store, `SELECT body FROM sightings WHERE test LIKE '%${title}'`));
    const steps = body.sightings.map(({ step }) => step);
    const request = { run: { branch: 'main' }, test: { title, file: 'shop.spec.mjs' }, steps };
    const { sightings } = await client.call(SightingService.method.findSightings, request);
    expect(sightings.filter(({ control }) => control)).toHaveLength(steps.length);
    found.push({ request, sightings });
  }
  client.close();
  return found;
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
      jev = await startJev();
      broker = await startBroker({ jev, store });
      process.env.DECISION_BROKER_URL = broker.url;
    });

    for (const [title, { play, learned, free, notFree }] of Object.entries(ROUTED)) {
      for (const [run, variation] of learned.entries()) {
        test(`${title}, run ${run + 1}`, async ({ page, app, site, intent }) => {
          await play({ page, app, site, intent, jev }, variation);
        });
      }

      // Today's code is held only to what the release did. The failure at the end keeps the route as it is.
      for (const [at, variation] of (kind === 'sqlite' ? [...free, ...notFree] : []).entries()) {
        test(`${title}, variation ${at + 1}`, async ({ page, app, site, intent }) => {
          const result = await play({ page, app, site, intent, jev }, variation).catch((error) => error);
          expect(result.modelCalls === 0 && !result.outcome && result.healed.length === 0).toBe(at < free.length);
          test.fail();
          throw new Error('nothing is to be learned from this run');
        });
      }
    }

    test('sightings', ({}, info) => runGreenShop(info.outputPath('repository'), broker));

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
      const branch = await sql(store, "SELECT branch FROM routes WHERE path = '/sign-in'");
      const sightings = await sightingsIn(store, broker);
      saveJson(`${kind}.json`, { scenarios: Object.keys(ROUTED), branch, attempt: cold.id, printed, sightings });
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
  const broker = await launch();
  const repository = await runGreenShop(info.outputPath('repository'), broker);
  for (const edit of CHANGE) repository.edit('page.html', ...edit);
  await repository.run(broker, { wait: 5000 });

  const results = join(repository.folder, 'test-results');
  for (const folder of readdirSync(results).filter((name) => name.startsWith('steps-')))
    cpSync(join(results, folder), golden(`records/${folder}`), { recursive: true });
  writeFileSync(golden('change.diff'), repository.git('diff'));
  const { stdout } = await cli(['verdict', golden('records'), '--diff', golden('change.diff'), '--format', 'json']);
  writeFileSync(golden('verdicts.json'), stdout);
});
