/** One fault of PostgreSQL's, or of another replica's, stays one fault. */
import { AdminService, BrokerClient, Role } from '@decision-broker/playwright/client';
import { following } from '../stand-ins/solver.mjs';
import { cli } from '../support/broker.mjs';
import { expect, failure, test } from '../support/fixtures.mjs';
import { judge } from '../support/flow.mjs';
import { ask, times } from '../support/gateway.mjs';
import { freezeOneOfTwo, sessions } from '../support/locks.mjs';
import { holding, sql } from '../support/postgres.mjs';
import { play } from '../support/stream.mjs';
import { pursue } from '../support/worker.mjs';

test.use({ storeKind: 'postgres' });

test('remembered rights buy free answers, and never a paid call or a write', async ({ broker, jev, store }) => {
  const token = await broker.token('--admin');
  await ask(broker, { token });
  jev.judge = following([]);
  const { id } = await play(broker, {}, undefined, { token });
  const bought = jev.requests.length;
  const client = new BrokerClient({ url: broker.url, token });

  const commit = await holding(store, 'LOCK TABLE tokens; UPDATE tokens SET revoked_ms = 1');
  const [free, attempt, creation] = await Promise.all([
    ask(broker, { token }),
    play(broker, {}, undefined, { token }),
    failure(client.call(AdminService.method.createToken, { role: Role.ADMIN })),
  ]);
  expect([free.cache, attempt.outcome, creation.code]).toEqual(['hit', 'COMPLETED', 14]);
  const paid = ask(broker, { token, state: 'New' });
  await expect.poll(() => sessions(store, "query LIKE '%id IN%' AND wait_event_type = 'Lock'")).toBeGreaterThan(0);
  await commit();
  client.close();

  expect([(await paid).status, jev.requests.length]).toEqual([401, bought]);
  // A later attempt's row shows that the journal has caught up.
  const later = await play(broker, {});
  await expect.poll(() => sql(store, 'SELECT id FROM attempts ORDER BY started_ms')).toBe(`${id}\n${later.id}`);
  expect(await sql(store, 'SELECT COUNT(*) FROM tokens')).toBe('1');
  expect(broker.log).toMatch(/WARN.*a call to the store failed/);
});

test('a replica frozen with the budget rows locked only delays the others', ({ launch, jev, store }) =>
  freezeOneOfTwo({ launch, jev, store }, store));

test('slow reports hold up no worker, page or probe', async ({ broker, jev, store }) => {
  jev.judge = judge;
  const token = (process.env.DECISION_BROKER_TOKEN = await broker.token('--admin'));
  await pursue({});
  const bought = jev.requests.length;
  await sql(store, 'ALTER TABLE ledger RENAME TO rows; CREATE VIEW ledger AS SELECT rows.* FROM rows, pg_sleep(55)');
  const client = new BrokerClient({ url: broker.url, token });
  let ended = 0;
  const reports = times(8, () => client.call(AdminService.method.getSpend, {}).finally(() => ended++));
  await expect.poll(() => sessions(store, "wait_event = 'PgSleep'")).toBe(2);

  const status = async (path) => (await fetch(broker.httpUrl + path)).status;
  expect([await status('/readyz'), await status('/routes'), (await pursue({})).outcome]).toEqual([
    200,
    200,
    'COMPLETED',
  ]);
  expect([jev.requests.length, ended]).toEqual([bought, 0]);
  client.close();
  await Promise.all([broker.stop(), reports.catch(() => {})]);
});

test('a row that the database rejects is the only one lost, and `check` names the cause', async ({
  launch,
  jev,
  postgres,
}) => {
  const store = await (await postgres()).createDatabase("ENCODING 'WIN1252' LOCALE 'C' TEMPLATE template0");
  expect(await cli(['check', '--store', store])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAILED +store: .*WIN1252.*UTF8/),
  });
  const broker = await launch({ jev, store });
  jev.judge = following([]);
  const titles = ['one', 'two 🎉', 'three', 'café', 'five 🎉', 'six'];
  await Promise.all(titles.map((title) => play(broker, { test: { title } })));
  const stored = () => sql(`${store}?client_encoding=UTF8`, 'SELECT test FROM attempts WHERE stage = 3 ORDER BY test');
  await expect.poll(stored).toBe('café\none\nsix\nthree');
  expect(broker.log).toMatch(/WARN.*WIN1252/);
});
