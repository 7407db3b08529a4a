/** What one replica and one database can take, for the sizing table of `docs/reference/operating.md`. */
import { RouteMode } from '@decision-broker/playwright/client';
import { startBroker } from '../../support/broker.mjs';
import { START, observationAfter, ACTIONS } from '../../support/flow.mjs';
import { UNPACED, ask, times } from '../../support/gateway.mjs';
import { sql, startPostgres } from '../../support/postgres.mjs';
import { openStream } from '../../support/stream.mjs';
import { figure, print, timed } from './report.mjs';
import { UNBUDGETED, cpuMs, launch, learn, load, observations, standIn } from './rig.mjs';

const CONFIG = `${UNPACED}batch_window = "0ms"\n${UNBUDGETED}`;
const COLD_ATTEMPTS = 300;
const PAID_CALLS = 3200;
const CALLERS = 32;

const SIZE = {
  SQLite: 'SELECT page_count * page_size FROM pragma_page_count, pragma_page_size',
  PostgreSQL: 'SELECT pg_database_size(current_database())',
};

function inTurns(count, work) {
  let next = 0;
  return times(CALLERS, async () => {
    while (next < count) await work(next++);
  });
}

async function coldAttempt(broker, number) {
  const stream = openStream(broker);
  stream.send('start', { ...START, routes: RouteMode.OFF, test: { title: `Test ${number}` }, run: { id: 'sizing' } });
  for (let done = 0; done <= ACTIONS.length; done++) {
    stream.send('observation', observationAfter(done, { title: `Page ${number}` }));
    await stream.next();
  }
  if ((await stream.next()).outcome !== 'COMPLETED') throw new Error('a cold attempt failed');
}

async function measure(defer, kind, start) {
  const jev = await standIn(defer, { knows: 'flow' });
  const broker = await start(jev);
  const decisions = ACTIONS.length + 1;
  /** The broker's processor time and the store's growth over some work. */
  const costOf = async (work) => {
    const size = async () => Number(await sql(broker.store, SIZE[kind]));
    const [cpu, bytes, result] = [cpuMs(broker.child.pid), await size(), await work()];
    await broker.spend();
    return { result, ms: cpuMs(broker.child.pid) - cpu, bytes: (await size()) - bytes };
  };

  const cold = await costOf(() => inTurns(COLD_ATTEMPTS, (number) => coldAttempt(broker, number)));
  const { calls, input_tokens: tokens } = await broker.spend();
  const { tape } = await learn(broker, observations());
  const warm = await costOf(() => load(broker, { tape, seconds: 5, streams: 64, connections: 64 }));
  await broker.stop();

  const gateway = await start(await standIn(defer, { knows: 'one answer' }));
  const buy = async (call) =>
    (await ask(gateway, { state: `${call}` })).answers ?? Promise.reject(new Error('refused'));
  const paidMs = await timed(() => inTurns(PAID_CALLS, buy));
  await gateway.stop();

  const { count, perSecond } = warm.result;
  print(`\n${kind}, for attempts of ${decisions} decisions
        cold: ${figure(cold.ms / COLD_ATTEMPTS / decisions)} ms of the broker's processor and ${figure(tokens / COLD_ATTEMPTS / decisions)} tokens a decision, ${figure(calls / COLD_ATTEMPTS)} calls and ${figure(cold.bytes / COLD_ATTEMPTS / 1000)} KB an attempt
        replayed: ${figure(warm.ms / count)} ms a decision, ${figure(perSecond)} a second, ${figure((warm.bytes * decisions) / count / 1000)} KB an attempt
        paid calls against one budget: ${figure((1000 * PAID_CALLS) / paidMs)} a second`);
}

export async function sizing(defer) {
  await measure(defer, 'SQLite', (jev) => launch(defer, { jev, config: CONFIG }));
  const postgres = await startPostgres({ isDurable: true });
  defer(() => postgres.remove());
  await measure(defer, 'PostgreSQL', async (jev) => {
    const store = await postgres.createDatabase();
    const broker = await startBroker({ jev, config: CONFIG, store });
    defer(() => broker.stop());
    return Object.assign(broker, { store });
  });
}
