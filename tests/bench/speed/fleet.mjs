/** 200 workers start cold at once. Two cores cannot run 200 browsers, so each plays what its user saw in one. */
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Verb } from '@decision-broker/playwright/client';
import { TypeSafeClient } from '@typesafe-ai/sdk';
import { KEY, billFor } from '../../stand-ins/jev.mjs';
import { openStream } from '../../support/stream.mjs';
import { launch, standIn } from './rig.mjs';
import { figure, median, progress, report } from './report.mjs';
import { record } from './tapes.mjs';

const WORKERS = 200;

/** The page that a tape shows is the one that its own action led to, so any other action loses the attempt. */
async function throughBroker(broker, { sent: [start, ...rest] }, user) {
  const stream = openStream(broker);
  await sleep(start.ms);
  stream.send('start', { ...start.value, test: { file: 'fleet.spec.mjs', title: `user ${user}` } });
  let answer = { number: 0 };
  for (const { case: kind, value, ms, decision } of rest) {
    let pause = ms;
    do {
      await sleep(pause);
      stream.send(kind, kind === 'observation' ? { ...value, afterDecision: answer.number } : value);
      answer = await stream.next();
      // The page will not change, so looking again takes all the time that it is given.
      pause = answer.action?.argument.value;
    } while (answer.action?.verb === Verb.LOOK_AGAIN);
    if (answer.is === 'outcome' || !isDeepStrictEqual(answer.action, decision?.action)) break;
  }
  stream.cancel();
  return answer.outcome === 'COMPLETED';
}

async function naively(jev, { sent, naive }) {
  const client = new TypeSafeClient({ apiKey: KEY, baseURL: jev.url, logLevel: 'off' });
  for (const [step, request] of naive.entries()) {
    await sleep(sent[step + 1].ms);
    const isLost = (error) => error.status === 429 || Promise.reject(error);
    if (await client.systemOne(request).then(() => false, isLost)) return false;
  }
  return true;
}

async function race(what, jev, tapes, attempt) {
  const times = [];
  const began = performance.now();
  const end = () => progress(what, times.push((performance.now() - began) / 1000), WORKERS);
  const passed = await Promise.all(tapes.map((tape, user) => attempt(tape, user).finally(end)));
  const lost = passed.filter((it) => !it).length;
  const took = `half had ended after ${figure(median(times))} s and all after ${figure(times.at(-1))} s`;
  const { tokens, refused } = await jev.totals();
  return { lost, tokens, line: `${what}: ${lost} lost, ${refused} 429s, ${tokens} tokens; ${took}` };
}

export async function fleet(defer) {
  const tapes = await record(WORKERS);
  const [shared, direct] = await Promise.all(
    ['scenarios', 'nothing'].map((knows) => standIn(defer, { knows, delay: 150, isLimited: true })),
  );
  const broker = await launch(defer, { jev: shared });
  const own = await race('through the broker', shared, tapes, (tape, user) => throughBroker(broker, tape, user));
  const spend = await broker.spend();
  const [saved, paid] = [
    Number(spend.saved_by_cache_usd) + Number(spend.saved_by_merging_usd),
    Number(spend.total_usd),
  ];
  const base = await race('naive loops', direct, tapes, (tape) => naively(direct, tape));
  // A naive loop that is lost stops paying, so the same work is what it would have paid to finish.
  const whole = tapes.flatMap((tape) => tape.naive).reduce((sum, request) => sum + billFor(request), 0);
  report(
    own.lost === 0 && own.tokens <= whole / 5,
    `${WORKERS} cold workers lose no attempt to 429, and use a fifth of the tokens that naive loops need`,
    `${own.line}; the cache and merging saved ${figure((100 * saved) / (saved + paid))}%`,
    base.line,
    `${figure(own.tokens / whole)} of the ${whole} tokens that the naive loops need to finish, and ${figure(own.tokens / base.tokens)} of what they paid`,
  );
}
