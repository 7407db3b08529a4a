/** A route that cannot be read is not taken for none. */
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { RouteMode } from '@decision-broker/playwright/client';
import { AttemptConnection } from '../../client-sdk/dist/broker/attempt-stream.js';
import { following } from '../stand-ins/solver.mjs';
import { expect, failure, test } from '../support/fixtures.mjs';
import { sql } from '../support/postgres.mjs';
import { routeIds } from '../support/series.mjs';
import { button, confirm, observation, openStream, play, text } from '../support/stream.mjs';

const saving = (step) => [button('Go'), ...(step > 0 ? [text('All done')] : [])];
const UNREAD = { outcome: 'COMPLETED', route: { length: 0 }, warnings: [expect.stringContaining('gone unnoticed')] };

test.beforeEach(({ jev }) => void (jev.judge = following(['"Go"'])));

async function learn(broker, start) {
  const { route } = await play(broker, start, saving);
  await confirm(broker, start.run, route);
  return route;
}

/** The store's URL through a relay, which can be made to refuse connections or to pass nothing on. */
async function relayTo(store) {
  const [url, sockets] = [new URL(store), []];
  const { port } = url;
  let isHung = false;
  const server = createServer((socket) => {
    const ends = isHung ? [socket] : [socket, connect(port, '127.0.0.1')];
    for (const end of ends) sockets.push(end.setNoDelay().on('error', () => {}));
    if (!isHung) socket.pipe(ends[1]).pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  url.port = server.address().port;
  return {
    url: url.href,
    hangs: () => ((isHung = true), sockets.forEach((it) => it.unpipe())),
    refuses: () => (server.close(), sockets.forEach((it) => it.destroy())),
  };
}

/** Breaks an attempt off after its first decision, and returns the `start` that resumes it. */
async function interrupted(broker, start) {
  const [stream, page] = [openStream(broker), observation(saving(0))];
  stream.send('start', { aim: 'Go', ...start });
  stream.send('observation', page);
  const history = [(await stream.next()).historyEntry];
  stream.cancel();
  return { ...start, resume: { attemptId: stream.accepted.attemptId, history, first: page, previous: page } };
}

test.describe(() => {
  test.use({ storeKind: 'postgres' });

  test('with a store that hangs or refuses, served routes replay and the others are told of', async ({
    launch,
    jev,
    store,
  }) => {
    const faults = ['hangs', 'refuses'];
    const relays = await Promise.all(faults.map(() => relayTo(store)));
    const brokers = [await launch({ jev, store: relays[1].url }), await launch({ jev, store: relays[0].url })];
    const on = (aim, branch = 'main') => ({ aim, run: { branch, baseBranch: 'main' } });
    const prepare = async (broker, at) => {
      const [kept, replaced, forgotten] = ['Go', 'Go on', 'Go ahead'].map((aim) => on(`${aim} ${'ab'[at]}`));
      const routes = [];
      for (const start of [forgotten, kept, replaced]) routes.push(await learn(broker, start));
      for (const start of [forgotten, kept, replaced, on(kept.aim, 'topic')]) await play(broker, start, saving);
      await confirm(broker, replaced.run, routes[2]);
      await broker.cli(['route', 'forget', await sql(store, `SELECT id FROM routes WHERE aim = '${forgotten.aim}'`)]);
      return { broker, kept, replaced, forgotten };
    };
    const replicas = await Promise.all(brokers.map(prepare));
    faults.forEach((fault, at) => relays[at][fault]());

    const check = async ({ broker, kept, replaced, forgotten }) => {
      const served = [kept, on(kept.aim, 'topic'), { ...kept, routes: RouteMode.STRICT }];
      const unread = [replaced, forgotten, on(kept.aim, 'unseen')];
      const [refusal, ...outcomes] = await Promise.all([
        failure(play(broker, { ...replaced, routes: RouteMode.STRICT }, saving)),
        ...[...served, ...unread].map((start) => play(broker, start, saving)),
      ]);
      expect(refusal.details).toContain('the route could not be looked up');
      expect(outcomes).toMatchObject([
        ...served.map(() => ({ outcome: 'COMPLETED', warnings: [] })),
        ...unread.map(() => UNREAD),
      ]);
      expect(broker.log).toContain("an attempt's route could not be read");
    };
    // The client's own link gives up if `accepted` is late.
    await Promise.all([...replicas.map(check), AttemptConnection.open({ aim: 'Go' }).then((link) => link.close())]);
  });
});

test('a route of an unknown format is told of and kept, and fails a strict attempt', async ({ broker, store }) => {
  await learn(broker, {});
  await play(broker, {}, saving);
  const [id] = await routeIds(broker);
  await sql(store, `UPDATE routes SET body = '{"format":99}'`);
  const outcome = await play(broker, {}, saving);
  expect(outcome).toMatchObject(UNREAD);
  expect(outcome.warnings[0]).toContain(`route forget ${id}`);
  const refusal = await failure(play(broker, { routes: RouteMode.STRICT }, saving));
  expect(refusal.details).toContain(`route forget ${id}`);
});

test('an attempt that began without its route does not replace it after a resume', async ({ broker, store }) => {
  await learn(broker, {});
  await sql(store, "UPDATE routes SET body = '!' || body");
  const start = await interrupted(broker, {});
  await sql(store, 'UPDATE routes SET body = substr(body, 2)');
  const stream = openStream(broker);
  stream.send('start', { aim: 'Go', ...start });
  stream.send('observation', observation(saving(1), 1));
  await stream.next();
  expect(await stream.next()).toMatchObject(UNREAD);
});
