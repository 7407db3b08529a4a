/** Replayed decisions: their time, their rate, and the memory of many open attempts. */
import { setTimeout as sleep } from 'node:timers/promises';
import { UNPACED } from '../../support/gateway.mjs';
import { sql } from '../../support/postgres.mjs';
import { wholeNumber } from '../../support/settings.mjs';
import { launch, learn, load, observations, residentMb, standIn, startEcho } from './rig.mjs';
import { figure, median, progress, report } from './report.mjs';

const ROUNDS = 5;
const SOAK_SECONDS = wholeNumber('SOAK_SECONDS', 600);

async function warmBroker(defer) {
  const broker = await launch(defer, { jev: await standIn(defer, { knows: 'flow' }), config: UNPACED });
  return { broker, ...(await learn(broker, observations())) };
}

export async function replay(defer) {
  const [{ broker, tape }, echo] = [await warmBroker(defer), await startEcho(defer)];
  let decisions = 0;
  // The two take turns, so that a slow moment of the machine's falls on both.
  const compare = async (streams, key) => {
    const [own, base] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      progress(`replaying on ${streams} streams`, round, ROUNDS);
      const flags = { tape, seconds: 2, streams, connections: streams };
      base.push((await load(echo, { ...flags, echo: true }))[key]);
      const figures = await load(broker, flags);
      own.push(figures[key]);
      decisions += figures.count;
    }
    return [median(own), median(base)];
  };

  const [ms, echoMs] = await compare(1, 'medianMs');
  report(
    ms <= 2 * echoMs,
    `A replayed decision on ${observations()[0].tree.nodes.length} nodes takes at most twice an echo`,
    `median ${figure(ms)} ms, against ${figure(echoMs)} ms: ${figure(ms / echoMs)} times`,
  );
  const [rate, echoRate] = await compare(64, 'perSecond');
  await broker.spend();
  const stored = Number(await sql(broker.store, "SELECT COUNT(*) FROM decisions WHERE source = 'SOURCE_ROUTE'"));
  report(
    rate >= echoRate / 5 && stored === decisions,
    "64 streams reach a fifth of the echo's throughput, with every decision stored",
    `${figure(rate)} a second, against ${figure(echoRate)}: ${figure(rate / echoRate)} of it`,
    `${stored} of ${decisions} decisions are in the store`,
  );
}

export async function memory(defer) {
  const { broker, tape } = await warmBroker(defer);
  const flags = { tape, seconds: SOAK_SECONDS, streams: 5000, connections: 250, 'pause-ms': 2000 };
  const [loading, samples, open] = [load(broker, flags), [], []];
  for (const began = Date.now(); Date.now() < began + SOAK_SECONDS * 1000 - 2000;) {
    await Promise.race([loading, sleep(1000)]);
    samples.push(residentMb(broker));
    open.push(Number(/_open_streams (\d+)/.exec(await broker.metrics())[1]));
    progress(`${open.at(-1)} attempts open in ${figure(samples.at(-1))} MB`, Date.now() - began, SOAK_SECONDS * 1000);
  }
  const [{ count }, peak] = [await loading, residentMb(broker, 'VmHWM')];
  const fifths = [0, 1, 2, 3, 4].map((at) =>
    median(samples.slice((at * samples.length) / 5, ((at + 1) * samples.length) / 5)),
  );
  // The first fifth is the warming up, and 2% is what the allocator moves by itself.
  const growth = fifths[4] / fifths[1] - 1;
  report(
    peak <= 256 && growth <= 0.02,
    `5,000 open attempts over 250 connections fit in 256 MB, and do not grow over ${SOAK_SECONDS} s`,
    `peak ${figure(peak)} MB with a median of ${median(open)} open, over ${count} decisions`,
    `median of each fifth of the time: ${fifths.map(figure).join(', ')} MB`,
  );
}
