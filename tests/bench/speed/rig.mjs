/** The processes that a row measures. Each stops through `defer`. */
import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { create } from '@bufbuild/protobuf';
import { sizeDelimitedEncode } from '@bufbuild/protobuf/wire';
import { AttemptRequestSchema } from '@decision-broker/playwright/client';
import { BINARY, run, startBroker } from '../../support/broker.mjs';
import { ACTIONS, START, observationAfter } from '../../support/flow.mjs';
import { confirm, openStream } from '../../support/stream.mjs';

const LOAD = join(dirname(BINARY), 'load');
export const UNBUDGETED = '[budget]\nattempt_usd = 1000\nrun_usd = 1000\nday_usd = 1000\n';

/** In a process of its own, so that it does not take turns with the client. */
export async function standIn(defer, options) {
  const child = fork(new URL('stand-in.mjs', import.meta.url), [JSON.stringify(options)]);
  defer(() => child.kill());
  const reply = async () => (await once(child, 'message'))[0];
  return { url: await reply(), totals: () => (child.send('totals'), reply()) };
}

export async function launch(defer, options) {
  const broker = await startBroker(options);
  defer(() => broker.stop());
  return Object.assign(broker, { store: `sqlite://${join(broker.folder, 'decision-broker.db')}` });
}

export async function startEcho(defer) {
  const child = spawn(LOAD, ['echo'], { stdio: ['ignore', 'pipe', 'inherit'] });
  defer(() => child.kill());
  return { url: `http://127.0.0.1:${String((await once(child.stdout, 'data'))[0]).trim()}` };
}

/** `VmRSS` is what the process holds now, and `VmHWM` the most that it has held. */
export function residentMb({ child }, field = 'VmRSS') {
  return (new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1] * 1024) / 1e6;
}

/** Of a process and of its children that have ended. Linux counts it in hundredths of a second. */
export function cpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return 10 * fields.slice(11, 15).reduce((total, ticks) => total + Number(ticks), 0);
}

export const observations = (options) =>
  [...ACTIONS.keys(), ACTIONS.length].map((done) => observationAfter(done, options));

/** Has the broker learn the flow's route. Returns the file that `load` plays, and how long each cold decision took. */
export async function learn(broker, pages) {
  const [stream, times] = [openStream(broker), []];
  stream.send('start', START);
  for (const page of pages) {
    stream.send('observation', page);
    const sent = performance.now();
    await stream.next();
    times.push(performance.now() - sent);
  }
  const { outcome, reason, route } = await stream.next();
  if (outcome !== 'COMPLETED') throw new Error(`the flow ended as ${outcome}: ${reason}`);
  await confirm(broker, {}, route);

  const messages = [{ case: 'start', value: START }, ...pages.map((value) => ({ case: 'observation', value }))];
  const encode = (message) => sizeDelimitedEncode(AttemptRequestSchema, create(AttemptRequestSchema, { message }));
  const tape = join(broker.folder, 'tape');
  writeFileSync(tape, Buffer.concat(messages.map(encode)));
  return { tape, times };
}

export async function load({ url }, flags) {
  const args = Object.entries({ port: new URL(url).port, ...flags }).map(([name, value]) =>
    value === true ? `--${name}` : `--${name}=${value}`,
  );
  const { code, stdout, stderr } = await run(LOAD, ['play', ...args], { timeout: (flags.seconds + 120) * 1000 });
  if (code !== 0) throw new Error(`the load failed (${code}): ${stderr}`);
  return JSON.parse(stdout);
}
