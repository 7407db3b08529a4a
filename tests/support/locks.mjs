/** Sessions that wait for PostgreSQL's locks. */
import { expect } from '@playwright/test';
import { ask, billOf, nanos, times } from './gateway.mjs';
import { holding, sql } from './postgres.mjs';

export const sessions = (store, condition) =>
  sql(store, `SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND ${condition}`).then(Number);

export async function freezeOneOfTwo({ launch, jev, store }, url) {
  const [frozen, healthy] = await times(2, () => launch({ jev, store: url }));
  await ask(healthy);
  await healthy.spend();
  const commit = await holding(store, 'UPDATE accounts SET used = used');
  const stuck = times(2, (at) => ask(frozen, { state: `Stuck ${at}` }));
  await expect.poll(() => sessions(store, "wait_event_type = 'Lock'"), { intervals: [20] }).toBeGreaterThan(0);
  frozen.child.kill('SIGSTOP');
  await commit();

  expect((await ask(healthy, { state: 'Beside it' })).status).toBe(200);
  frozen.child.kill('SIGCONT');
  await stuck;
  await expect.poll(async () => nanos((await healthy.spend()).total_usd)).toBe(billOf(jev));
}
