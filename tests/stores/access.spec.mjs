import { randomUUID } from 'node:crypto';
import { AdminService, BrokerClient } from '@decision-broker/playwright/client';
import { following } from '../stand-ins/solver.mjs';
import { cli } from '../support/broker.mjs';
import { expect, failure, test } from '../support/fixtures.mjs';
import { ask } from '../support/gateway.mjs';
import { sql } from '../support/postgres.mjs';
import { button, observation, openStream, play, text } from '../support/stream.mjs';

const as = (token) => ({ DECISION_BROKER_TOKEN: token });

test('tokens are stored hashed, shared by replicas, and revoked at once', async ({ launch, jev, store }) => {
  const config = '[server]\nrequire_token = true';
  expect((await failure(launch({ config }))).message).toContain('token create');
  const admin = (await cli(['token', 'create', '--admin', '--store', store])).stdout.trim();
  const [first, second] = [await launch({ jev, config }), await launch({ jev, config })];
  const token = (await first.cli(['token', 'create', '--project', 'shop'], as(admin))).stdout.trim();
  expect(
    await Promise.all([token, undefined, 'guess'].map(async (token) => (await ask(second, { token })).status)),
  ).toEqual([200, 401, 401]);
  expect(await failure(play(second, {}))).toMatchObject({
    code: 16,
    details: expect.stringContaining('DECISION_BROKER_TOKEN'),
  });
  expect((await first.cli(['token', 'create'], as(token))).stderr).toContain('only an admin');

  const list = (await first.cli(['token', 'list'], as(admin))).stdout;
  await first.cli(['token', 'revoke', /(\w+) +shop +project/.exec(list)[1]], as(admin));
  expect((await ask(second, { token })).status).toBe(401);
  expect((await sql(store, 'SELECT * FROM tokens')) + list + first.log + second.log).not.toContain(token.slice(4));
});

test("no project can read another's cache, spend or traces, or use its budget", async ({ launch, jev }) => {
  const broker = await launch({ jev, config: '[projects.a.budget]\nday_usd = 0.00006' });
  const [a, b] = [await broker.token('--project', 'a'), await broker.token('--project', 'b')];
  jev.judge = following([]);
  const { id } = await play(broker, {}, undefined, { token: a });
  expect((await play(broker, {}, undefined, { token: b })).decisions[0].cacheMiss).toBe('absent');
  const big = { aim: 'Go '.repeat(200) };
  expect([
    (await play(broker, big, undefined, { token: a })).outcome,
    (await play(broker, big, undefined, { token: b })).outcome,
  ]).toEqual(['OVER_BUDGET', 'COMPLETED']);

  expect((await broker.spend([], as(b))).rows).toMatchObject([{ project: 'b' }]);
  expect((await broker.spend()).rows).toHaveLength(2);
  expect((await broker.cli(['spend', '--project', 'a'], as(b))).stderr).toContain('sees only project b');
  const client = new BrokerClient({ url: broker.url, token: b });
  expect(await failure(client.call(AdminService.method.getTrace, { attemptId: id }))).toMatchObject({ code: 5 });
  client.close();
});

test('a read-only token evicts and overwrites nothing, and has a cap of its own', async ({ launch, jev }) => {
  const broker = await launch({ jev, config: '[budget]\nread_only_day_usd = 0.0001' });
  const fork = { token: await broker.token('--read-only') };
  jev.judge = following(['"Go"']);
  await play(broker, {});
  expect((await play(broker, { maxSteps: 0 }, undefined, fork)).outcome).toBe('STEP_LIMIT');
  jev.judge = following(['no such option']);
  expect((await play(broker, { test: { retry: 1 } }, undefined, fork)).outcome).toBe('STOPPED');
  expect(await play(broker, {})).toMatchObject({ outcome: 'COMPLETED', usage: { modelCalls: 0 } });

  const large = { state: { page: 'x'.repeat(3000) }, questions: { q: { type: 'noul', instructions: 'Task: x' } } };
  expect((await ask(broker, { ...large, ...fork })).detail.message).toContain("read-only token's day budget");
  expect((await ask(broker, large)).status).toBe(200);
});

function resume(broker, attemptId, options, history = []) {
  const stream = openStream(broker, options);
  const page = observation([button('Go')]);
  stream.send('start', { aim: 'Go', resume: { attemptId, history, first: page, previous: page, elapsedMs: 5000 } });
  return stream;
}

test("a resume must be the caller's own, and an ended attempt stays ended", async ({ broker, jev, store }) => {
  jev.judge = following(['"Go"']);
  const flags = [['--project', 'a'], ['--project', 'a', '--read-only'], ['--project', 'b'], ['--admin']];
  const [own, ...others] = await Promise.all(flags.map(async (it) => ({ token: await broker.token(...it) })));
  const { id, decisions, usage } = await play(broker, {}, undefined, own);
  const everything = () => sql(store, 'SELECT * FROM attempts ORDER BY id; SELECT number, at_ms FROM decisions');
  const before = await everything();

  for (const other of others)
    for (const attemptId of [id, randomUUID()])
      expect(await failure(resume(broker, attemptId, other).next())).toMatchObject({ code: 7 });
  const again = resume(broker, id, own, [decisions[0].historyEntry]);
  expect(await again.next()).toMatchObject({ outcome: 'COMPLETED', steps: 1, usage });
  expect(await everything()).toBe(before);
});

test('an open stream buys nothing once its token is revoked, and is ended', async ({ broker, jev, store }) => {
  jev.judge = following(['"Go"', '"Go"']);
  const token = await broker.token('--project', 'shop');
  const [busy, idle] = [openStream(broker, { token }), openStream(broker, { token })];
  for (const stream of [busy, idle]) {
    stream.send('start', { aim: 'Go' });
    stream.send('observation', observation([button('Go')]));
    await stream.next();
  }
  const bought = jev.requests.length;
  await sql(store, 'UPDATE tokens SET revoked_ms = 1');
  busy.send('observation', observation([button('Go'), text('Next')], 1));
  expect(
    await busy.next().then(
      ({ reason }) => reason,
      ({ details }) => details,
    ),
  ).toContain('revoked');
  expect(await failure(idle.next())).toMatchObject({ code: 16 });
  expect(jev.requests).toHaveLength(bought);
});
