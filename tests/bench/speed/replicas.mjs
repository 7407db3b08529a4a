/** Two replicas on PostgreSQL under rising load, with who uses the processors and what the store waits for. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { orNothing } from '../../../client-sdk/dist/util/errors.js';
import { UNPACED, ask, times } from '../../support/gateway.mjs';
import { findPostgres, sql, startPostgres } from '../../support/postgres.mjs';
import { wholeNumber } from '../../support/settings.mjs';
import { figure, median, progress, report, timed } from './report.mjs';
import { UNBUDGETED, cpuMs, launch, learn, load, observations, standIn } from './rig.mjs';

const CONFIG = `${UNPACED}batch_window = "0ms"\n${UNBUDGETED}`;
/** For each replica. */
const CALLERS = [1, 4, 16, 64, 256];
const SECONDS = wholeNumber('STEP_SECONDS', 5);
/** What 5,000 workers need if each decides once a second, and one decision in twenty is cold. */
const NEEDED = { replays: 5000, calls: 250 };

/** One line for each sample: what each of the replicas' busy connections is doing. */
const WAITS = `SELECT coalesce(string_agg(CASE
    WHEN wait_event IS NULL THEN 'running'
    WHEN wait_event_type = 'Client' THEN 'waiting for a replica'
    WHEN wait_event_type = 'Lock' THEN 'waiting for a row'
    WHEN wait_event ILIKE 'wal%' THEN 'waiting for the log'
    ELSE 'waiting otherwise' END, ','), '')
  FROM pg_stat_activity WHERE backend_type = 'client backend' AND state <> 'idle' AND pid <> pg_backend_pid()`;

/** The returned function stops it, and gives the mean number of connections in each state. */
function sampleWaits(store) {
  const psql = spawn(join(findPostgres(), 'psql'), ['--no-psqlrc', '--tuples-only', '--no-align', store]);
  const [output, exited] = [text(psql.stdout), once(psql, 'exit')];
  psql.stdin.write(`${WAITS} \\watch 0.05\n`);
  return async () => {
    psql.kill();
    await exited;
    const [samples, means] = [(await output).split('\n').slice(0, -1), new Map()];
    for (const state of samples.flatMap((line) => line.split(',')).filter(Boolean))
      means.set(state, (means.get(state) ?? 0) + 1 / samples.length);
    return [...means].sort(([, one], [, other]) => other - one);
  };
}

function postgresCpuMs({ folder }) {
  const [pid] = readFileSync(join(folder, 'data/postmaster.pid'), 'utf8').split('\n');
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  // A child may have ended since it was listed.
  return cpuMs(pid) + sum(children.map((child) => orNothing(() => cpuMs(child)) ?? 0));
}

function idleMs() {
  const [, , , , idle, waitingForDisk] = readFileSync('/proc/stat', 'utf8').split(/\s+/, 6);
  return 10 * (Number(idle) + Number(waitingForDisk));
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** `work` loads one replica from that many callers, and returns how much it did and its median time. */
async function raiseLoad(what, { postgres, store, replicas }, work) {
  const clocks = () => [sum(replicas.map(({ child }) => cpuMs(child.pid))), postgresCpuMs(postgres), idleMs()];
  const steps = [];
  for (const callers of CALLERS) {
    progress(what, steps.length, CALLERS.length);
    const [stopSampling, before] = [sampleWaits(store), clocks()];
    let done;
    const ms = await timed(async () => (done = await Promise.all(replicas.map((replica) => work(replica, callers)))));
    const used = clocks().map((now, at) => now - before[at]);
    const [own, database, idle] = used.map((part) => `${Math.round((100 * part) / ms / availableParallelism())}%`);
    const waits = (await stopSampling()).map(([state, mean]) => `${mean.toFixed(1)} ${state}`);
    const count = sum(done.map((it) => it.count));
    const rate = (1000 * count) / ms;
    const line =
      `${replicas.length * callers} callers: ${figure(rate)} a second, median ${figure(median(done.map((it) => it.medianMs)))} ms; ` +
      `processors: replicas ${own}, PostgreSQL ${database} (${figure(used[1] / count)} ms each), idle ${idle}; ` +
      `connections: ${waits.join(', ')}`;
    steps.push({ count, rate, line });
  }
  return {
    count: sum(steps.map((step) => step.count)),
    best: Math.max(...steps.map((step) => step.rate)),
    lines: steps.map((step) => step.line),
  };
}

async function startFleet(defer, postgres, knows) {
  const [jev, store] = [await standIn(defer, { knows }), await postgres.createDatabase()];
  const start = () => launch(defer, { jev, store, config: CONFIG });
  return { postgres, store, replicas: [await start(), await start()] };
}

/** A replica writes all that it holds before it stops. */
async function countRows({ store, replicas }, rows) {
  await Promise.all(replicas.map((replica) => replica.stop('SIGTERM')));
  return Number(await sql(store, `SELECT COUNT(*) FROM ${rows}`));
}

async function replays(fleet) {
  const { tape } = await learn(fleet.replicas[0], observations());
  const { count, best, lines } = await raiseLoad('replaying on two replicas', fleet, (replica, streams) =>
    load(replica, { tape, seconds: SECONDS, streams, connections: streams }),
  );
  const stored = await countRows(fleet, "decisions WHERE source = 'SOURCE_ROUTE'");
  report(
    best >= NEEDED.replays && stored === count,
    `Two replicas on PostgreSQL replay ${figure(NEEDED.replays)} decisions a second, and store each`,
    ...lines,
    `${stored} of ${count} decisions are in the store`,
  );
}

async function paidCalls(fleet) {
  let next = 0;
  const buy = async (replica) =>
    (await ask(replica, { state: `${next++}` })).answers ?? Promise.reject(new Error('refused'));
  const { count, best, lines } = await raiseLoad('buying on two replicas', fleet, async (replica, callers) => {
    const [until, all] = [Date.now() + SECONDS * 1000, []];
    await times(callers, async () => {
      while (Date.now() < until) all.push(await timed(() => buy(replica)));
    });
    return { count: all.length, medianMs: median(all) };
  });
  const settled = await countRows(fleet, "ledger WHERE state = 'settled'");
  report(
    best >= NEEDED.calls && settled === count,
    `They make ${NEEDED.calls} paid calls a second against one budget, and settle each`,
    ...lines,
    `${settled} of ${count} calls are settled`,
  );
}

export async function replicas(defer) {
  const postgres = await startPostgres({ isDurable: true });
  defer(() => postgres.remove());
  await replays(await startFleet(defer, postgres, 'flow'));
  await paidCalls(await startFleet(defer, postgres, 'one answer'));
}
