/** Replicas behind pgbouncer. */
import { RouteMode } from '@decision-broker/playwright/client';
import { cli } from '../support/broker.mjs';
import { expect, test as base } from '../support/fixtures.mjs';
import { judge } from '../support/flow.mjs';
import { UNPACED, billOf, nanos, times } from '../support/gateway.mjs';
import { freezeOneOfTwo } from '../support/locks.mjs';
import { sql, startPooler } from '../support/postgres.mjs';
import { pursue } from '../support/worker.mjs';

const test = base.extend({
  storeKind: 'postgres',
  /** The store's URL through pgbouncer. */
  pooled: async ({ postgres, store }, use) => {
    const pooler = await startPooler(await postgres(), store);
    await use(pooler.url);
    pooler.stop();
  },
});

test('a replica frozen with the budget rows locked only delays the others', ({ launch, jev, store, pooled }) =>
  freezeOneOfTwo({ launch, jev, store }, pooled));

test('behind pgbouncer in transaction mode, replicas start together and lose nothing', async ({
  launch,
  jev,
  store,
  pooled,
}) => {
  jev.judge = judge;
  const replicas = await times(2, () => launch({ jev, store: pooled, config: UNPACED }));
  process.env.DECISION_BROKER_TOKEN = await replicas[0].token('--project', 'shop');
  const attempts = await times(20, (at) => pursue({ title: `Own ${at}`, routes: at > 0 ? RouteMode.OFF : undefined }));
  expect(attempts.map((it) => it.outcome)).toEqual(Array(20).fill('COMPLETED'));
  const bought = jev.requests.length;
  expect([(await pursue({ title: 'Own 0' })).outcome, jev.requests.length]).toEqual(['COMPLETED', bought]);

  const spent = async () => JSON.parse((await cli(['spend', '--store', pooled, '--format', 'json'])).stdout).total_usd;
  await expect.poll(async () => nanos(await spent())).toBe(billOf(jev));
  await expect.poll(() => sql(store, 'SELECT COUNT(*) FROM attempts WHERE stage = 3')).toBe('21');
  expect((await fetch(`${replicas[0].httpUrl}/runs`)).status).toBe(200);
  expect(await sql(store, "SELECT COUNT(*) FROM pg_locks WHERE locktype = 'advisory'")).toBe('0');
});
