/** Servers other than TypeSafe's that speak Jev's protocol, and `check` against each. */
import { ERRORS } from '../stand-ins/jev.mjs';
import { asLaya, asOllama, asOpenRouter } from '../stand-ins/servers.mjs';
import { following } from '../stand-ins/solver.mjs';
import { cli, jevEnvironment } from '../support/broker.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { ask, nanos, noul } from '../support/gateway.mjs';
import { button, play, text } from '../support/stream.mjs';

test.beforeEach(({ jev }) => void (jev.judge = following([])));

const LONG_PAGE = Array.from({ length: 900 }, (_, line) => text(`This is line ${line}`));
const buttons = (count) => Array.from({ length: count }, (_, at) => button(`Go ${at}`));
const keyless = (jev, model) => ({ TYPESAFE_BASE_URL: jev.url, TYPESAFE_DEFAULT_MODEL: model });

test('OpenRouter: the model can be named, its overflow is known, and `check` sees a wrong key or model', async ({
  launch,
  jev,
  store,
}) => {
  asOpenRouter(jev).context = 8000;
  const env = { ...jevEnvironment(jev), TYPESAFE_DEFAULT_MODEL: 'typesafe/jev-1.14' };
  const broker = await launch({ env });
  expect(await play(broker, {}, () => LONG_PAGE)).toMatchObject({ outcome: 'COMPLETED' });
  expect([jev.requests[0].status, jev.requests.at(-1).status]).toEqual([400, 200]);

  const check = (more) => cli(['check', '--store', store], { ...env, ...more });
  expect(await check()).toMatchObject({ code: 0, stdout: expect.stringContaining('typesafe/jev-1.14-20261014') });
  for (const [wrong, cure] of [
    [{ TYPESAFE_API_KEY: 'wrong' }, 'check TYPESAFE_API_KEY'],
    [{ TYPESAFE_DEFAULT_MODEL: '' }, 'jev.model or TYPESAFE_DEFAULT_MODEL'],
  ])
    expect(await check(wrong)).toMatchObject({ code: 1, stdout: expect.stringContaining(cure) });
});

test("the file's model comes before TYPESAFE_DEFAULT_MODEL", async ({ launch, jev }) => {
  await play(await launch({ jev, config: '[jev]\nmodel = "jev-1.13.0"', env: { TYPESAFE_DEFAULT_MODEL: 'x' } }), {});
  expect(jev.requests[0].body.model).toBe('jev-1.13.0');
});

test('Ollama and vLLM: the state counts for each question, it is free, and 26 options suffice', async ({
  launch,
  jev,
}) => {
  const env = keyless(asOllama(jev), 'nimble');
  const broker = await launch({ env });
  const questions = Object.fromEntries([1, 2, 3, 4, 5, 6].map((at) => [`q${at}`, noul(`Task: ${at}`)]));
  const answered = await ask(broker, { model: 'nimble', state: 'word '.repeat(6000), questions });
  expect(answered.usage.input_tokens).toBeGreaterThan(64_000);
  expect(await broker.spend()).toMatchObject({ calls: 1, total_usd: 0 });
  const priced = await launch({ env, config: '[prices.nimble]\ninput_usd_per_million = 1' });
  await ask(priced, { model: 'nimble', state: 'word '.repeat(6000), questions });
  expect(await priced.spend()).toMatchObject({ total_usd: answered.usage.input_tokens / 1e6, overruns: 0 });

  const { reason } = await play(broker, {}, () => buttons(40));
  expect(reason).toMatch(new RegExp(`nimble rejected.*jev.max_options.*${new URL(jev.url).host}`));
  expect(reason).not.toMatch(/Jev|TypeSafe/);
  const narrow = await launch({ env, config: '[jev]\nmax_options = 26' });
  expect(await play(narrow, {}, () => buttons(40))).toMatchObject({ outcome: 'COMPLETED' });
});

test('Jev behind a proxy that holds the key is not taken for free', async ({ launch, jev }) => {
  jev.key = undefined;
  const { usage } = await play(await launch({ env: keyless(jev, 'jev-1.14.0') }), {});
  expect(Number(usage.costNanoUsd)).toBe(jev.bill * 42);
});

for (const [server, tells] of [
  ['laya', true],
  ['llama.cpp with Laya', false],
]) {
  test(`${server}: an answer to a truncated request is paid for, and neither used nor cached`, async ({
    launch,
    jev,
  }) => {
    const env = keyless(asLaya(jev, { window: 512, tells }), 'laya');
    const broker = await launch({ env, config: '[prices.laya]\ninput_usd_per_million = 1' });
    const { outcome, reason, decisions, usage } = await play(broker, {}, () => LONG_PAGE);
    expect({ outcome, decisions }).toEqual({ outcome: 'MODEL_ERROR', decisions: [] });
    expect(reason).toContain('truncated');
    expect(jev.requests.at(-1).raw.length).toBeLessThan(jev.requests[0].raw.length);
    expect(usage.modelCalls).toBe(jev.requests.length);
    expect(Number(usage.costNanoUsd)).toBeGreaterThan(0);
    expect(nanos((await broker.spend()).total_usd)).toBe(Number(usage.costNanoUsd));

    const cut = { model: 'laya', state: 'word '.repeat(400), questions: { q: noul('Task: it') } };
    for (let again = 0; again < 2; again++)
      expect(await ask(broker, cut)).toMatchObject({ detail: { error_type: 'max_tokens_exceeded' } });
    expect(jev.requests).toHaveLength(usage.modelCalls + 2);
    expect(await ask(broker, { ...cut, state: 'word' })).toMatchObject({ status: 200 });
  });
}

test('laya: `check` needs no list of models, and a 413 for options names the setting', async ({
  launch,
  jev,
  store,
}) => {
  const env = keyless(asLaya(jev, { window: 100_000 }), 'laya');
  for (const flags of [[], ['--no-spend']])
    expect(await cli(['check', '--store', store, ...flags], env)).toMatchObject({ code: 0 });
  const { reason } = await play(await launch({ env }), {}, () => buttons(120));
  expect(reason).toContain('jev.max_options');
});

test('a 409 is retried, and x-should-retry overrules the status', async ({ broker, jev }) => {
  const told = (error, value) => ({ ...error, headers: { 'x-should-retry': value } });
  jev.script.push({ status: 409, body: {} }, told(ERRORS.encoding, 'true'));
  expect(await play(broker, {})).toMatchObject({ outcome: 'COMPLETED' });
  jev.script.push(told(ERRORS.internal, 'false'));
  expect(await play(broker, { aim: 'Go on' })).toMatchObject({ outcome: 'MODEL_ERROR' });
  expect(jev.requests.map(({ status }) => status)).toEqual([409, 415, 200, 500]);
});
