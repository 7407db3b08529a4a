import { ERRORS, KEY } from '../stand-ins/jev.mjs';
import { following } from '../stand-ins/solver.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { ask } from '../support/gateway.mjs';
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

test("llama.cpp's overflow is made smaller too", async ({ broker, jev }) => {
  jev.script.push(ERRORS.llamaContext);
  const page = Array.from({ length: 900 }, (_, line) => text(`This is line ${line}`));
  expect(await play(broker, {}, () => page)).toMatchObject({ outcome: 'COMPLETED' });
  expect(jev.requests[1].raw.length).toBeLessThan(jev.requests[0].raw.length);
});

test("each compatible server's overflow is known, and is not retried", async ({ broker, jev }) => {
  const overflows = [
    [500, ERRORS.llamaContext.body],
    [500, { error: { message: 'input (900 tokens) is too large to process. increase the physical batch size' } }],
    [400, { error: { type: 'invalid_request_error', code: 'context_length_exceeded' } }],
    [400, { object: 'error', message: "This model's maximum context length is 4096 tokens." }],
    [400, { error: 'prompt 0 has 9000 tokens; expected 1–8192 (input is never truncated)' }],
    [400, { error: { type: 'invalid_request_error', message: 'prompt is too long: 201130 tokens > 200000 maximum' } }],
    [422, { error: 'Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4096.' }],
  ];
  for (const [status, body] of overflows) {
    jev.script.push({ status, body });
    expect(await ask(broker), JSON.stringify(body)).toMatchObject({ detail: { error_type: 'max_tokens_exceeded' } });
  }
  expect(jev.requests).toHaveLength(overflows.length);
});

test("a base URL's query is sent whole, and its secret reaches no error and no log", async ({ launch, jev }) => {
  const query = '?api-version=2026-10-21&sig=SECRET%2Bone&next=/a/';
  const broker = await launch({ jev, env: { TYPESAFE_BASE_URL: `${jev.url}/${query}`, RUST_LOG: 'trace' } });
  expect((await fetch(`${broker.httpUrl}/v1/models`)).status).toBe(200);
  const echo = { status: 404, body: { detail: `No ${query}, nor SECRET+one` } };
  jev.script.push(echo, 'reset', echo);
  const said = [JSON.stringify(await ask(broker)), (await play(broker, {})).reason];
  expect(jev.requests.map((it) => it.url)).toEqual(Array(3).fill(`/v1/systemone${query}`));
  expect(said).toEqual(Array(2).fill(expect.stringContaining('api-version=2026-10-21')));
  expect(said + broker.log).not.toContain('SECRET');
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
