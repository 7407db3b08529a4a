import { ERRORS, KEY } from '../stand-ins/jev.mjs';
import { following } from '../stand-ins/solver.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { play, text } from '../support/stream.mjs';

test.beforeEach(({ jev }) => void (jev.judge = following([])));

for (const name of ['timeout', 'rateLimit', 'internal', 'gateway', 'overloaded', 'reset', 'truncate']) {
  test(`a transient error is retried: ${name}`, async ({ broker, jev }) => {
    jev.script.push(ERRORS[name] ?? name);
    expect(await play(broker, {})).toMatchObject({ outcome: 'COMPLETED' });
    expect(jev.requests).toHaveLength(2);
  });
}

const FINAL = {
  usage: 'Unknown model',
  options: 'at most 255 options',
  wrongKey: 'check TYPESAFE_API_KEY',
  missingKey: 'check TYPESAFE_API_KEY',
  billing: 'out of credit',
  firewall: 'firewall',
  encoding: '(415)',
  schema: 'Field required',
};
for (const [name, words] of Object.entries(FINAL)) {
  test(`a final error is named and not retried: ${name}`, async ({ broker, jev }) => {
    jev.script.push(ERRORS[name]);
    const { outcome, reason } = await play(broker, {});
    expect({ outcome, reason }).toEqual({ outcome: 'MODEL_ERROR', reason: expect.stringContaining(words) });
    expect(jev.requests).toHaveLength(1);
    expect(reason + broker.log).not.toMatch(new RegExp(`${KEY}|QUOTED-REQUEST`));
  });
}

test('an outage is an error after four tries, with no fallback to the literal decider', async ({ broker, jev }) => {
  jev.onRequest = () => ERRORS.overloaded;
  expect(await play(broker, { aim: 'Click Go' })).toMatchObject({ outcome: 'MODEL_ERROR', steps: 0 });
  expect(jev.requests).toHaveLength(4);
});

test('retry-after is obeyed, unless it lies past the deadline', async ({ broker, jev }) => {
  jev.script.push({ ...ERRORS.overloaded, headers: { 'retry-after': '1' } });
  expect(await play(broker, {})).toMatchObject({ outcome: 'COMPLETED' });
  expect(jev.requests[1].at - jev.requests[0].at).toBeGreaterThanOrEqual(1000);

  jev.script.push({ ...ERRORS.overloaded, headers: { 'retry-after': '3600' } });
  expect(await play(broker, { aim: 'Go elsewhere' })).toMatchObject({ outcome: 'MODEL_ERROR' });
  expect(jev.requests).toHaveLength(3);
});

test('a call that hangs ends with the attempt', async ({ broker, jev }) => {
  jev.script.push('hang');
  expect(await play(broker, { timeoutMs: 500 })).toMatchObject({ outcome: 'TIMEOUT' });
});

test('a request that overflows the context is made smaller and sent again', async ({ broker, jev }) => {
  jev.context = 8000;
  const page = Array.from({ length: 900 }, (_, line) => text(`This is line ${line}`));
  expect(await play(broker, {}, () => page)).toMatchObject({ outcome: 'COMPLETED' });
  expect(jev.requests.map((request) => request.status)).toEqual([400, 200]);
});

const withAnswers = (answers) => (body) => ({ ...body, answers: { ...body.answers, ...answers } });
const MALFORMED = {
  'not the documented JSON': () => 'Hello',
  'does not answer "next"': withAnswers({ next: undefined }),
  'not on the menu': withAnswers({
    next: { type: 'choice', choice: 'click_delete', probabilities: { click_delete: 1 } },
  }),
  'names no choice': withAnswers({ next: { type: 'noul', noul: 1 } }),
  '`done` has no probability': withAnswers({ done: { type: 'noul', noul: 7 } }),
};
for (const [words, edit] of Object.entries(MALFORMED)) {
  test(`a bad answer is never acted on: ${words}`, async ({ broker, jev }) => {
    jev.script.push(edit);
    expect(await play(broker, {})).toMatchObject({
      outcome: 'MODEL_ERROR',
      reason: expect.stringContaining(words),
      decisions: [],
    });
    expect(await play(broker, {})).toMatchObject({ outcome: 'COMPLETED' });
  });
}

test('a choice just below the likeliest option is no error', async ({ broker, jev }) => {
  jev.script.push(
    withAnswers({ next: { type: 'choice', choice: 'finish', probabilities: { finish: 0.49, stop: 0.5 } } }),
  );
  expect(await play(broker, {})).toMatchObject({ outcome: 'COMPLETED' });
});
