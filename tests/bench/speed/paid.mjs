/** What the broker adds to a call that has to be bought. */
import { setTimeout as sleep } from 'node:timers/promises';
import { BrokerClient, RouteMode, Source } from '@decision-broker/playwright/client';
import { KEY } from '../../stand-ins/jev.mjs';
import { START } from '../../support/flow.mjs';
import { UNPACED, noul, times } from '../../support/gateway.mjs';
import { UNBUDGETED, launch, observations, standIn } from './rig.mjs';
import { figure, median, progress, quantile, report, timed } from './report.mjs';

const CALLS = 4000;
const WORKERS = 50;
const DELAY_MS = 150;
const ATTEMPTS = 15;

async function post(url, body) {
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${KEY}` };
  const response = await fetch(`${url}/v1/systemone`, { method: 'POST', headers, body });
  if (!(await response.json()).answers) throw new Error(`${url} answered ${response.status}`);
}

export async function gateway(defer) {
  const jev = await standIn(defer, { knows: 'one answer' });
  const broker = await launch(defer, { jev, config: `${UNPACED}batch_window = "0ms"\n${UNBUDGETED}` });
  const [page, own, base] = ['A line of a page. '.repeat(80), [], []];
  for (let call = 0; call < CALLS; call++) {
    const body = JSON.stringify({ model: 'jev-1.14.0', state: { call, page }, questions: { q: noul('Is it?') } });
    base.push(await timed(() => post(jev.url, body)));
    own.push(await timed(() => post(broker.httpUrl, body)));
    if (call % 200 === 0) progress('calling /v1/systemone', call, CALLS);
  }
  // Node takes a thousand calls to warm up.
  const [ms, directMs] = [own, base].map((all) => median(all.slice(1000)));
  const tokens = (await broker.spend()).input_tokens;
  report(
    ms <= 1.8 * directMs && tokens === 300 * CALLS,
    'An uncached /v1/systemone call takes at most 1.8 times a direct one, with every call in the ledger',
    `median ${figure(ms)} ms, against ${figure(directMs)} ms: ${figure(ms / directMs)} times`,
    `${tokens / 300} of ${CALLS} calls are in the ledger`,
  );
}

/** Workers start spread over one answer's time, as separate machines would. The first attempts only warm up. */
async function inParallel(what, attempt) {
  const each = await times(WORKERS, async (worker) => {
    await sleep((DELAY_MS * worker) / WORKERS);
    const all = [];
    for (let round = 0; round < ATTEMPTS; round++) {
      if (worker === 0) progress(what, round, ATTEMPTS);
      all.push(await attempt(`${worker}.${round}`, worker));
    }
    return all.slice(2);
  });
  return each.flat(2);
}

export async function uncached(defer) {
  const jev = await standIn(defer, { knows: 'flow', delay: DELAY_MS });
  const broker = await launch(defer, { jev, config: UNPACED + UNBUDGETED });
  const pages = observations();
  const clients = await times(WORKERS, () => new BrokerClient({ url: broker.url }));
  defer(() => clients.forEach((client) => client.close()));
  const decide = async (title, worker = 0) => {
    const [stream, all] = [clients[worker].attempt(), []];
    const responses = stream[Symbol.asyncIterator]();
    const hear = async () => (await responses.next()).value.message.value;
    const say = (kind, value) => (stream.write({ message: { case: kind, value } }), hear());
    await say('start', { ...START, routes: RouteMode.OFF, run: { id: 'bench' } });
    for (const page of pages) {
      const began = performance.now();
      if ((await say('observation', { ...page, title })).source !== Source.JEV)
        throw new Error('a decision was not bought');
      all.push(performance.now() - began);
    }
    await hear();
    stream.end();
    return all;
  };
  await decide('The requests that the baseline sends');
  const { bodies } = await jev.totals();
  const own = await inParallel('deciding through the broker', decide);
  const base = await inParallel('calling the stand-in directly', async () => {
    const all = [];
    for (const body of bodies) all.push(await timed(() => post(jev.url, body)));
    return all;
  });
  const [ms, directMs] = [own, base].map((all) => quantile(all, 0.99));
  report(
    ms <= 1.1 * directMs,
    `Uncached decisions by ${WORKERS} workers are within 10% of direct calls at the 99th percentile`,
    `${figure(ms)} ms, against ${figure(directMs)} ms: ${figure(100 * (ms / directMs - 1))}% more`,
    `medians ${figure(median(own))} and ${figure(median(base))} ms, over ${own.length} calls each`,
  );
}
