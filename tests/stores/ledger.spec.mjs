import { setTimeout as sleep } from 'node:timers/promises';
import { AdminService, BrokerClient, OutcomeKind } from '@decision-broker/playwright/client';
import { ERRORS } from '../stand-ins/jev.mjs';
import { following } from '../stand-ins/solver.mjs';
import { cli } from '../support/broker.mjs';
import { expect, failure, test } from '../support/fixtures.mjs';
import { ACTIONS, START, judge, observationAfter } from '../support/flow.mjs';
import { UNPACED, ask, billOf, hold, nanos, noul, times } from '../support/gateway.mjs';
import { sql } from '../support/postgres.mjs';
import { button, openStream, play, text } from '../support/stream.mjs';

const counting = (step) => [button(`Go ${step}`), text(`Page ${step}`)];
const reservationFor = ({ raw }) => (260 + Buffer.byteLength(raw)) * 42;

test('two brokers racing 500 calls against a small budget overspend by nothing', async ({ launch, jev }) => {
  const config = `${UNPACED}[budget]\nday_usd = 0.001`;
  const brokers = [await launch({ jev, config }), await launch({ jev, config })];
  jev.delay = 20;
  const replies = [];
  // A hundred at once are more than the budget covers, and few enough that none times out on a busy machine.
  await times(100, async (first) => {
    for (let at = first; at < 500; at += 100) replies.push(await ask(brokers[at % 2], { state: `Page ${at}` }));
  });
  expect(new Set(replies.map((it) => it.status))).toEqual(new Set([200, 402]));
  expect(billOf(jev)).toBeLessThanOrEqual(1_000_000);
  expect(billOf(jev)).toBeGreaterThan(600_000);
  // Each settles its own calls before it reports.
  await brokers[1].spend();
  expect(nanos((await brokers[0].spend()).total_usd)).toBe(billOf(jev));
});

test('`over_budget` names the budget and when it resets, and free answers keep flowing', async ({ launch, jev }) => {
  const broker = await launch({
    jev,
    config: '[budget]\nattempt_usd = 0.0001\nrun_usd = 0.00015\n[projects.default.budget]\nday_usd = 0.00025',
  });
  await ask(broker);
  const reasons = [];
  for (const [at, id] of ['a', 'a', 'b', 'c', 'd'].entries()) {
    const { outcome, reason } = await play(broker, { aim: `Go ${at}`, run: { id } }, counting);
    expect(outcome).toBe('OVER_BUDGET');
    reasons.push(reason);
  }
  expect(reasons[0]).toMatch(/attempt budget of \$0\.0001 .*resets with the next attempt/);
  expect(reasons[1]).toMatch(/run budget .*resets with the next run/);
  expect(reasons[4]).toMatch(/day budget .*resets at \d{4}-\d\d-\d\dT00:00:00Z/);
  expect(await ask(broker)).toMatchObject({ status: 200, cache: 'hit' });
});

test("yesterday's spend does not block today", async ({ launch, jev, store }) => {
  const broker = await launch({ jev, config: '[budget]\nday_usd = 0.00002' });
  expect([(await ask(broker)).status, (await ask(broker, { state: 'More' })).status]).toEqual([200, 402]);
  await sql(store, "UPDATE accounts SET key = 'day/2001-01-01' WHERE key LIKE 'day/%'");
  expect((await ask(broker, { state: 'More' })).status).toBe(200);
});

test('after retries, cancellations and merges the ledger is the bill, unconfirmed calls aside', async ({
  launch,
  jev,
  store,
}) => {
  const broker = await launch({ jev, config: `${UNPACED}batch_window = "50ms"\ntimeout = "3s"` });
  const faults = [ERRORS.overloaded, 'truncate', ERRORS.internal, 'hang', 'reset', ERRORS.rateLimit];
  jev.onRequest = async () => {
    const number = jev.requests.length;
    await sleep(30);
    return number % 2 === 1 ? faults.shift() : undefined;
  };
  await times(150, async (at) => {
    await sleep(at * 4);
    const signal = at % 5 === 0 ? AbortSignal.timeout(40) : undefined;
    await ask(broker, {
      state: `Page ${at % 6}`,
      questions: { q: noul(`Question ${at % 100}`) },
      run: `run${at % 7}`,
      signal,
    }).catch(() => {});
  });
  expect(faults).toEqual([]);
  const figures = async () => {
    const { total_usd, unconfirmed_usd } = await broker.spend();
    const answered = jev.requests.filter((it) => it.status === 200).reduce((sum, it) => sum + it.tokens * 42, 0);
    const lost = jev.requests.filter((it) => !it.status).reduce((sum, it) => sum + reservationFor(it), 0);
    const account = Number(await sql(store, "SELECT SUM(used) FROM accounts WHERE key LIKE 'day/%'"));
    return [
      nanos(total_usd) - nanos(unconfirmed_usd) - answered,
      nanos(unconfirmed_usd) - lost,
      account - nanos(total_usd),
    ];
  };
  await expect.poll(figures, { timeout: 20_000 }).toEqual([0, 0, 0]);
  expect(jev.requests.some((it) => Object.keys(it.body.questions).length > 1)).toBe(true);
});

test('after kill -9, a call in flight stays charged at its reservation', async ({ broker, jev, store }) => {
  hold(jev);
  const lost = failure(ask(broker));
  await expect.poll(() => jev.requests.length).toBe(1);
  await Promise.all([broker.stop('SIGKILL'), lost]);
  const spend = JSON.parse((await cli(['spend', '--store', store, '--format', 'json'])).stdout);
  expect([spend.total_usd, spend.unconfirmed_usd].map(nanos)).toEqual(Array(2).fill(reservationFor(jev.requests[0])));
});

test('SIGTERM lets a call in flight finish, and loses neither spend nor savings', async ({ broker, jev, store }) => {
  await ask(broker);
  const release = hold(jev);
  const inFlight = ask(broker, { state: 'In flight' });
  await expect.poll(() => jev.requests.length).toBe(2);
  await ask(broker);
  broker.child.kill('SIGTERM');
  await expect.poll(() => broker.log).toContain('draining');
  release();
  expect([(await inFlight).status, (await broker.exited)[0]]).toEqual([200, 0]);
  const spend = JSON.parse((await cli(['spend', '--store', store, '--format', 'json'])).stdout);
  expect([spend.total_usd, spend.unconfirmed_usd, spend.saved_by_cache_usd].map(nanos)).toEqual([
    billOf(jev),
    0,
    jev.requests[0].tokens * 42,
  ]);
});

test('usage beyond the reservation is recorded and flagged, at the configured price', async ({ launch, jev }) => {
  const broker = await launch({
    jev,
    config: '[prices."jev-1.13.0"]\ninput_usd_per_million = 0.1\noutput_usd_per_million = 1',
  });
  jev.script.push((body) => ({ ...body, usage: { input_tokens: 50_000, output_tokens: 7 } }));
  await ask(broker, { model: 'jev-1.13.0' });
  expect(await broker.spend(['--by', 'model'])).toMatchObject({
    total_usd: 0.005007,
    input_tokens: 50_000,
    rows: [{ model: 'jev-1.13.0', overruns: 1 }],
  });
});

test('usage beyond what the request could hold is a malformed answer, charged at its reservation', async ({
  broker,
  jev,
}) => {
  const claims = [
    { input_tokens: 4e9, output_tokens: 0 },
    { input_tokens: 300, output_tokens: 4e9 },
    { input_tokens: 9e15, output_tokens: 0 },
  ];
  for (const usage of claims) {
    jev.script.push((body) => ({ ...body, usage }));
    expect(await ask(broker)).toMatchObject({ status: 502, detail: { message: expect.stringContaining('malformed') } });
  }
  expect(nanos((await broker.spend()).total_usd)).toBe(claims.length * reservationFor(jev.requests[0]));
  expect(await ask(broker)).toMatchObject({ status: 200, cache: 'miss; absent' });
});

test('a cold attempt of six steps stores under 20 KB, and its pages and menus come back whole', async ({
  broker,
  jev,
  store,
}) => {
  jev.judge = judge;
  const stream = openStream(broker);
  stream.send('start', START);
  for (let done = 0; done <= ACTIONS.length; done++) {
    stream.send('observation', observationAfter(done, { scale: 4 }));
    await stream.next();
  }
  expect((await stream.next()).outcome).toBe('COMPLETED');
  const client = new BrokerClient({ url: broker.url });
  const { steps } = await client.call(AdminService.method.getTrace, { attemptId: stream.accepted.attemptId });
  client.close();
  expect(steps).toHaveLength(ACTIONS.length + 1);
  for (const { page, menu } of steps) expect([page.includes('Linus'), menu.length > 50]).toEqual([true, true]);
  expect(
    JSON.stringify(steps.map(({ page, menu }) => [page, menu.map((it) => it.description)])).length,
  ).toBeGreaterThan(60_000);
  expect(Number(await sql(store, 'SELECT SUM(length(trace) + length(packed)) FROM decisions'))).toBeLessThan(12_000);
});

test('`spend` reports by each grouping, as text, JSON and CSV, and names stay text', async ({ broker, jev }) => {
  expect(await broker.spend()).toMatchObject({ total_usd: 0, input_tokens: 0, rows: [] });
  jev.judge = following([]);
  await play(broker, { test: { title: '=HYPERLINK("x"), a\0\u001b[2J' }, run: { id: '42' } });
  const keys = {
    project: 'default',
    run: '42',
    test: '=HYPERLINK("x"), a  [2J',
    model: 'jev-1.14.0',
    day: expect.stringMatching(/^\d{4}-/),
  };
  for (const [by, key] of Object.entries(keys))
    expect((await broker.spend(['--by', by])).rows).toMatchObject([{ [by]: key, input_tokens: jev.bill }]);
  expect((await broker.cli(['spend', '--by', 'test', '--format', 'CSV'])).stdout).toContain(
    `\n"'=HYPERLINK(""x""), a  [2J",1,${jev.bill},`,
  );
  expect((await broker.cli(['spend'])).stdout).toMatch(new RegExp(`total +1 +${jev.bill} `));
  expect((await broker.spend(['--since', '2999-01-01'])).rows).toEqual([]);
});

test('traces hold menus, probabilities and decisions, until their retention ends', async ({ launch, jev }) => {
  jev.judge = following(['"Go"']);
  const broker = await launch({ jev });
  const { id } = await play(broker, {}, (step) => [button('Go'), text(`Page ${step}`)]);
  const client = new BrokerClient({ url: broker.url });
  const trace = () => client.call(AdminService.method.getTrace, { attemptId: id });
  const { outcome, steps } = await trace();
  expect(outcome).toBe(OutcomeKind.COMPLETED);
  expect(steps).toMatchObject([
    { description: 'Click button "Go"', page: 'button "Go"\nPage 0', menu: { length: 5, 0: { probability: 0.9 } } },
    { previous: expect.stringContaining('showed: Page 1') },
  ]);

  await launch({ config: '[retention]\ntraces = "1ms"' });
  await expect.poll(() => trace().catch((error) => error.code)).toBe(5);
  expect((await broker.spend()).calls).toBe(2);
  client.close();
});

test('a store from a newer version is refused untouched', async ({ broker, launch, store }) => {
  await broker.stop('SIGTERM');
  await sql(store, 'UPDATE _sqlx_migrations SET version = version + 900');
  const before = await sql(store, 'SELECT version FROM _sqlx_migrations');
  expect((await failure(launch())).message).toContain('from a newer decision-broker');
  for (const command of ['spend', 'check'])
    expect(await cli([command, '--store', store])).toMatchObject({ code: 1, output: expect.stringContaining('newer') });
  expect(await sql(store, 'SELECT version FROM _sqlx_migrations')).toBe(before);
});
