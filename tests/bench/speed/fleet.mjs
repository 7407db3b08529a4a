/** 200 workers start cold at once. Two cores cannot run 200 browsers, so each plays what its user saw in one. */
import { setTimeout as sleep } from 'node:timers/promises';
import { TypeSafeClient } from '@typesafe-ai/sdk';
import { KEY, billFor } from '../../stand-ins/jev.mjs';
import { openStream } from '../../support/stream.mjs';
import { launch, standIn } from './rig.mjs';
import { figure, progress, report } from './report.mjs';
import { record } from './tapes.mjs';

const WORKERS = 200;

async function throughBroker(broker, { sent }) {
  const stream = openStream(broker);
  let answer;
  for (const message of sent) {
    await sleep(message.ms);
    stream.send(message.case, message.value);
    if (message.case !== 'start') answer = await stream.next();
    if (answer?.is === 'outcome') break;
  }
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
  let ended = 0;
  const began = performance.now();
  const passed = await Promise.all(tapes.map((tape) => attempt(tape).finally(() => progress(what, ++ended, WORKERS))));
  const [lost, seconds] = [passed.filter((it) => !it).length, (performance.now() - began) / 1000];
  const { tokens, refused } = await jev.totals();
  return { lost, tokens, line: `${what}: ${lost} lost, ${refused} 429s, ${tokens} tokens, ${figure(seconds)} s` };
}

export async function fleet(defer) {
  const tapes = await record(WORKERS);
  const [shared, direct] = await Promise.all(
    ['scenarios', 'nothing'].map((knows) => standIn(defer, { knows, delay: 150, isLimited: true })),
  );
  const broker = await launch(defer, { jev: shared });
  const own = await race('through the broker', shared, tapes, (tape) => throughBroker(broker, tape));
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
