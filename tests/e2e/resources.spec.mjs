/** Input past a limit, and a machine that runs short. */
import { once } from 'node:events';
import { statSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { RouteMode } from '@decision-broker/playwright/client';
import { firstOption } from '../stand-ins/jev.mjs';
import { BINARY, run } from '../support/broker.mjs';
import { expect, failure, test } from '../support/fixtures.mjs';
import { judge } from '../support/flow.mjs';
import { UNPACED, ask, billOf, nanos, noul } from '../support/gateway.mjs';
import { sql } from '../support/postgres.mjs';
import { button, observation, openStream, play, text } from '../support/stream.mjs';
import { pursue } from '../support/worker.mjs';

function observe(broker, nodes) {
  const stream = openStream(broker);
  stream.send('start', { aim: 'Click Go' });
  stream.send('observation', observation(nodes));
  return stream.next().finally(() => stream.cancel());
}

test('a message that is small on the wire and vast in memory is refused unread', async ({ broker }) => {
  expect(await failure(observe(broker, Array(500_001).fill({})))).toMatchObject({
    code: 3,
    details: expect.stringContaining('more than 500000 items'),
  });
});

test('a request with too many questions or fields is refused, and the limit is named', async ({ broker, jev }) => {
  const many = (value) => Object.fromEntries(Array.from({ length: 10_002 }, (_, at) => [`q${at}`, value]));
  for (const excess of [{ questions: many(noul('Is it?')) }, many(0)]) {
    expect(JSON.stringify(await ask(broker, excess))).toMatch(/"status":4.*10000 (questions|fields)/);
  }
  expect(jev.requests).toHaveLength(0);
});

test('large requests share a cap on memory, small ones pass it, and the room comes back', async ({ launch, jev }) => {
  const broker = await launch({ jev, config: '[server]\nrequest_bytes = 16777216' });
  const large = () => ask(broker, { state: 'x'.repeat(2 << 20), questions: {} });
  expect((await large()).status).toBe(422);

  const why = expect.stringContaining('server.request_bytes');
  let holder;
  // The broker may still be reading the holder when the next one comes, and then refuse either.
  await expect(async () => {
    holder?.destroy();
    holder = request(`${broker.httpUrl}/v1/systemone`, { method: 'POST' }).on('error', () => {});
    await new Promise((resolve) => holder.write(Buffer.alloc(5 << 20, ' '), resolve));
    await sleep(200);
    expect(await large()).toMatchObject({ status: 429, detail: why });
    for (const nodes of [[text('x'.repeat(2 << 20))], Array(10_000).fill({ depth: 1 })]) {
      expect(await failure(observe(broker, nodes))).toMatchObject({ code: 8, details: why });
    }
  }).toPass();
  expect((await ask(broker)).status).toBe(200);
  expect((await observe(broker, [button('Go')])).description).toBe('Click button "Go"');

  holder.destroy();
  await expect(async () => expect((await large()).status).toBe(422)).toPass();
});

test('a log that nobody reads any more stops nothing', async ({ launch }) => {
  const broker = await launch();
  await once(broker.child.stderr.destroy(), 'close');
  for (let round = 0; round < 2; round++)
    expect((await play(broker, { aim: 'Expect "Go"' })).outcome).toBe('COMPLETED');
});

test('on a full disk nothing is bought, replays go on, and the ledger is whole afterwards', async ({
  launch,
  jev,
  store,
}, info) => {
  test.skip(process.platform !== 'linux', 'needs prlimit');
  // A limit on the size of files fills the disk for one process. With its signal ignored, the writes simply fail.
  const binary = info.outputPath('broker.sh');
  writeFileSync(binary, `#!/bin/sh\ntrap '' XFSZ\nexec "$BINARY" "$@"\n`, { mode: 0o755 });
  const broker = await launch({ jev, binary, env: { BINARY }, config: UNPACED });
  const allow = async (bytes) =>
    expect(await run('prlimit', [`--pid=${broker.child.pid}`, `--fsize=${bytes}:`])).toMatchObject({ code: 0 });
  jev.judge = judge;
  expect((await pursue({})).outcome).toBe('COMPLETED');
  jev.judge = firstOption;

  await allow(statSync(`${store.slice('sqlite://'.length)}-wal`).size + 200_000);
  let [reply, calls] = [undefined, 0];
  do reply = await ask(broker, { state: `${calls}` });
  while (reply.status === 200 && ++calls < 1000);
  expect(reply).toMatchObject({ status: 503, detail: { message: expect.stringContaining('store is unavailable') } });

  await allow(0);
  const bought = jev.requests.length;
  expect((await ask(broker, { state: 'New' })).status).toBe(503);
  expect((await pursue({ title: 'New', routes: RouteMode.OFF })).outcome).toBe('UNAVAILABLE');
  const replayed = await pursue({});
  expect([replayed.outcome, jev.requests.length]).toEqual(['COMPLETED', bought]);
  await expect.poll(() => broker.log).toContain('traces cannot be written');
  expect(await broker.metrics()).toMatch(/^decision_broker_store_errors_total [1-9]/m);

  await allow('unlimited');
  expect((await ask(broker, { state: 'New' })).status).toBe(200);
  await expect.poll(async () => nanos((await broker.spend()).total_usd), { timeout: 20_000 }).toBe(billOf(jev));
  await expect
    .poll(() => sql(store, `SELECT outcome FROM attempts WHERE id = '${replayed.id}'`))
    .toContain('COMPLETED');
  expect(await sql(store, 'PRAGMA integrity_check')).toBe('ok');
});
