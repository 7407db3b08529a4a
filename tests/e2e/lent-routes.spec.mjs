/** A route that one attempt has verified serves the other tests of its run before its own test has ended. */
import { BrokerClient, RouteMode, RouteService, Source, VerdictService } from '@decision-broker/playwright/client';
import { following } from '../stand-ins/solver.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { UNPACED, times } from '../support/gateway.mjs';
import { routeIds } from '../support/series.mjs';
import { button, confirm, observation, openStream, play, text } from '../support/stream.mjs';
import { runSuite } from '../support/suite.mjs';

test.use({ brokerConfig: `${UNPACED}[cache]\nmax_bytes = 0\n` });
test.beforeEach(({ jev }) => void (jev.judge = following(['"Go"'], 'All done')));

const saving = (step) => [button('Go'), ...(step > 0 ? [text('All done')] : [])];
const failing = (step) => [button('Go'), ...(step > 0 ? [{ ...text('Error: nothing was saved'), role: 'alert' }] : [])];
const as = (title, id = 'run', retry = 0) => ({ run: { id }, test: { file: 'a.spec.mjs', title, retry } });

async function isCold(broker, start, options) {
  const { outcome, usage } = await play(broker, start, saving, options);
  expect(outcome).toBe('COMPLETED');
  return usage.modelCalls > 0;
}

function call(broker, method, request, options) {
  const client = new BrokerClient({ url: broker.url, ...options });
  return client.call(method, request).finally(() => client.close());
}

/** An attempt that has had its first decision, and is acting on it. */
async function learner(broker, start) {
  const stream = openStream(broker);
  stream.send('start', { aim: 'Go', ...start });
  stream.send('observation', observation(saving(0)));
  await stream.next();
  return stream;
}

test('workers that start together learn an aim once, and only a passed test stores it', async ({ broker, jev }) => {
  // Each user's page is their own, so no two questions are equal.
  const pageOf = (user) => (step) => [text(`Hello, ${'abcdef'[user].repeat(5)}`), ...saving(step)];
  const outcomes = await times(6, (user) => play(broker, as(`user ${user}`), pageOf(user)));
  expect(outcomes).toMatchObject(Array(6).fill({ outcome: 'COMPLETED', healed: [], warnings: [] }));
  expect([jev.requests.length, await routeIds(broker)]).toEqual([2, []]);

  await confirm(broker, {}, outcomes.find(({ usage }) => usage.modelCalls === 0).route);
  expect(await isCold(broker, as('later', 'next run'))).toBe(false);
});

test('a route is lent only to first tries of other tests in its run and project', async ({ broker }) => {
  const [fork, stranger] = [
    { token: await broker.token('--read-only') },
    { token: await broker.token('--project', 'other') },
  ];
  await isCold(broker, as('fork'), fork);
  await isCold(broker, { run: { id: 'run' } });
  expect(await isCold(broker, as('lender'))).toBe(true);
  for (const [start, options] of [
    [as('lender')],
    [as('b', 'another run')],
    [{ ...as('b'), run: { id: 'run', try: 2 } }],
    [as('b', 'run', 1)],
    [{ ...as('b'), routes: RouteMode.STRICT }],
    [{ ...as('b'), routes: RouteMode.OFF }],
    [as('b'), fork],
    [as('b'), stranger],
  ]) {
    expect(await isCold(broker, start, options), JSON.stringify(start)).toBe(true);
  }
  for (const options of [fork, stranger]) await call(broker, RouteService.method.withdrawRoutes, as('lender'), options);
  await call(broker, RouteService.method.withdrawRoutes, as('b'));
  expect(await isCold(broker, as('b'))).toBe(false);
});

test('every sign of a failure withdraws a route', async ({ broker }) => {
  const signs = {
    'its worker says so': (id) => call(broker, RouteService.method.withdrawRoutes, as('lender', id)),
    'its test is retried': (id) => play(broker, { ...as('lender', id, 1), aim: 'Go on' }, saving),
    'a later attempt of its test fails': (id) => play(broker, { ...as('lender', id), aim: 'Go on' }, failing),
    'its test is reported': (id) => {
      const { run, test } = as('lender', id);
      return call(broker, VerdictService.method.recordResults, { run, tests: [{ test, failed: true }] });
    },
    'a borrower fails': async (id) =>
      expect(await play(broker, as('broken', id), failing)).toMatchObject({
        outcome: 'STOPPED',
        healed: [],
        warnings: [expect.stringContaining('another test of the run')],
      }),
  };
  for (const [id, fail] of Object.entries(signs)) {
    const before = [await isCold(broker, as('lender', id)), await isCold(broker, as('b', id))];
    await fail(id);
    expect([...before, await isCold(broker, as('c', id))], id).toEqual([true, false, true]);
  }
});

test('a learner that hangs is given up on, and a waiting worker can give up itself', async ({ broker, jev }) => {
  const hung = await learner(broker, as('hung'));
  const impatient = openStream(broker);
  impatient.send('start', { aim: 'Go', ...as('impatient') });
  impatient.send('observation', observation(saving(0)));
  impatient.send('giveUp', { reason: 'out of time' });
  expect([(await impatient.next()).outcome, jev.requests.length]).toEqual(['TIMEOUT', 1]);
  expect(await isCold(broker, { ...as('b'), timeoutMs: 20_000 })).toBe(true);
  expect(await isCold(broker, as('c'))).toBe(false);
  hung.cancel();
});

test('an attempt that is under way joins a route that comes later', async ({ broker, jev }) => {
  jev.judge = following(['"Go"', '"Next"']);
  const twice = (step) => [...saving(step), button('Next'), ...(step > 1 ? [text('Finished')] : [])];
  const slow = openStream(broker);
  slow.send('start', { aim: 'Go', ...as('slow') });
  slow.send('observation', observation(twice(0)));
  const sources = [(await slow.next()).source];
  await play(broker, { ...as('quick'), timeoutMs: 10_000 }, twice);
  for (const step of [1, 2]) {
    slow.send('observation', observation(twice(step), step));
    sources.push((await slow.next()).source);
  }
  expect([...sources, (await slow.next()).outcome]).toEqual([Source.JEV, Source.ROUTE, Source.JEV, 'COMPLETED']);
});

test('in the real runner, a test that fails after its attempt withdraws the route', async ({ broker }, info) => {
  const source = `import { test } from '@decision-broker/playwright';
    for (const title of ['fails', 'follows']) test(title, async ({ page, intent }) => {
      test.fail(title === 'fails');
      await page.setContent('<button onclick="this.after(\\'All done\\')">Go</button>');
      console.log(title, (await intent('Go')).modelCalls);
      if (title === 'fails') throw new Error('late');
    });`;
  const env = { DECISION_BROKER_URL: broker.url };
  const { output } = await runSuite(info.outputPath('suite'), { 'a.spec.mjs': source }, { env });
  expect(output.match(/(fails|follows) \d$/gm)).toEqual(['fails 2', 'follows 2']);
});
