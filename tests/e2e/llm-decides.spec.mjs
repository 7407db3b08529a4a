/** `[llm] decides`: the LLM answers the decider's questions. */
import { writeFileSync } from 'node:fs';
import { answering, startLlm } from '../stand-ins/llm.mjs';
import { following } from '../stand-ins/solver.mjs';
import { BINARY, run } from '../support/broker.mjs';
import { test as base, expect, failure, showOn } from '../support/fixtures.mjs';
import { nanos } from '../support/gateway.mjs';
import { button, confirm, play, text } from '../support/stream.mjs';

const test = base.extend({ llm: async ({}, use) => use(await startLlm()) });
const configOf = (decides, provider = 'anthropic', model = 'claude-haiku-5-5') =>
  `[llm]\nprovider = "${provider}"\nmodel = "${model}"\ndecides = "${decides}"\n`;
const ALWAYS = configOf('always');
/** What the stand-in's usual call costs on either cheap model. */
const CALL_NANOS = 150_000;
const going = (step) => (step === 0 ? [button('Go')] : [text('Gone')]);

for (const [provider, model] of [
  ['anthropic', 'claude-haiku-5-5'],
  ['openai', 'gpt-6-luna'],
]) {
  test(`${provider}: its key alone runs an intent, which is counted and shown, and sends no value`, async ({
    launch,
    llm,
    page,
    site,
    intent,
  }) => {
    const broker = await launch({ config: configOf('always', provider, model), env: llm.env });
    llm.answer = answering(following([['"Name"', 'name'], ['"Password"', 'password'], '"Join"'], 'Welcome'));
    await showOn(
      page,
      site,
      `<label>Name <input id="who"></label><label>Password <input type="password" id="word"></label>
      <button onclick="say('Welcome ' + who.value + ' ' + word.value)">Join</button>`,
    );

    const result = await intent('Join the club', {
      inputs: { name: 'Wilhelmina' },
      secrets: { password: 'correct-horse-7' },
      verify: () => expect(page.getByText('Welcome Wilhelmina correct-horse-7')).toBeVisible(),
    });

    const calls = llm.requests.length;
    expect([result.modelCalls, nanos(result.costUsd)]).toEqual([calls, calls * CALL_NANOS]);
    expect(JSON.stringify(llm.requests)).not.toMatch(/Wilhelmina|correct-horse/);
    expect(JSON.stringify(llm.requests[0])).toMatch(/"enum":\[[^\]]*"join"/);
    expect((await broker.spend(['--by', 'model'])).rows).toMatchObject([{ model, calls, total_usd: result.costUsd }]);
    expect(await broker.metrics()).toContain('decisions_total{project="default",source="llm"} 4');
  });
}

test('in doubt, it is asked only where Jev stops, and the route is then free', async ({ launch, jev, llm }) => {
  const broker = await launch({ jev, config: configOf('in_doubt'), env: llm.env });
  const right = following(['"Go"'], 'Gone');
  jev.judge = (asked) => (asked.state.history || asked.question.type === 'noul' ? right(asked) : 'stop');
  llm.answer = answering(right);
  const first = { id: 'one', branch: 'main' };

  const cold = await play(broker, { run: first }, going);
  await confirm(broker, first, cold.route);
  const warm = await play(broker, { run: { ...first, id: 'two' } }, going);

  expect(cold).toMatchObject({ outcome: 'COMPLETED', usage: { modelCalls: 3 } });
  expect(warm).toMatchObject({ outcome: 'COMPLETED', usage: { modelCalls: 0 } });
  expect([jev.requests.length, llm.requests.length]).toEqual([2, 1]);
});

test('the second run follows the route for free, and the first shows who decided', async ({ launch, llm }) => {
  const broker = await launch({ config: ALWAYS, env: llm.env });
  llm.answer = answering(following(['"Go"'], 'Gone'));
  const first = { id: 'one', branch: 'main' };
  const cold = await play(broker, { run: first }, going);
  expect(await (await fetch(`${broker.httpUrl}/attempts/${cold.id}`)).text()).toMatch(/>llm<[^]*What the model saw/);
  await confirm(broker, first, cold.route);
  const bought = llm.requests.length;

  const other = await launch({ config: ALWAYS, env: llm.env });
  const warm = await play(other, { run: { ...first, id: 'two' } }, going);

  expect(warm).toMatchObject({ outcome: 'COMPLETED', usage: { modelCalls: 0 } });
  expect(llm.requests).toHaveLength(bought);
});

test('the default budget lets 15 large calls to a dear model finish, and a lower one stops them', async ({
  launch,
  llm,
}) => {
  const config = configOf('always', 'anthropic', 'claude-sonnet-5-6');
  const steps = Array.from({ length: 14 }, (_, step) => `"Go ${step}"`);
  Object.assign(llm, { answer: answering(following(steps)), tokens: { input: 10_000, output: 1000 } });
  const attempt = async (config) =>
    play(await launch({ config, env: llm.env }), { aim: 'Reach the end' }, (step) => [button(`Go ${step}`)]);

  expect(await attempt(config)).toMatchObject({ outcome: 'COMPLETED', steps: 14 });
  llm.requests = [];
  expect(await attempt(`${config}[budget]\nattempt_usd = 0.05`)).toMatchObject({
    outcome: 'OVER_BUDGET',
    reason: expect.stringContaining('budget.attempt_usd'),
  });
  expect(llm.requests).toHaveLength(1);
});

test('a bad answer is paid for, and is neither acted on nor kept', async ({ launch, llm }) => {
  const broker = await launch({ config: ALWAYS, env: llm.env });
  for (const [answer, words] of [
    [answering(({ question }) => (question.type === 'noul' ? 0 : 'delete_all')), 'not on the menu'],
    [answering(({ question }) => (question.type === 'noul' ? 97 : 'finish')), 'no probability'],
    ['Sure!', 'not the JSON'],
    [undefined, 'stopped with refusal'],
  ]) {
    llm.answer = answer;
    expect(await play(broker, {})).toMatchObject({
      outcome: 'MODEL_ERROR',
      reason: expect.stringContaining(words),
      decisions: [],
      usage: { modelCalls: 1 },
    });
  }
});

test('an overflow is made smaller, and an error names the LLM and its key', async ({ launch, llm }) => {
  const broker = await launch({ config: ALWAYS, env: llm.env });
  const page = Array.from({ length: 900 }, (_, line) => text(`This is line ${line}`));
  llm.answer = answering(following([]));
  llm.script.push([400, { error: { message: 'prompt is too long: 201130 tokens > 200000 maximum' } }]);
  expect(await play(broker, {}, () => page)).toMatchObject({ outcome: 'COMPLETED' });
  const [first, second] = llm.requests.map((request) => JSON.stringify(request).length);
  expect(second).toBeLessThan(first);

  llm.error = [401, { error: { type: 'authentication_error' } }];
  expect((await play(broker, {})).reason).toMatch(/^the LLM refused.*ANTHROPIC_API_KEY/);
});

test('by default the LLM decides nothing, with Jev or without', async ({ launch, llm, jev }) => {
  const config = ALWAYS.replace(/decides.*/, '');
  jev.judge = ({ question }) => (question.type === 'noul' ? 0.4 : 'stop');
  for (const options of [{ jev }, {}])
    expect(await play(await launch({ config, env: llm.env, ...options }), { aim: 'Buy a lamp' })).toMatchObject({
      outcome: 'STOPPED',
    });
  expect(llm.requests).toEqual([]);
});

test('what is missing for the LLM to decide is named at the start', async ({ launch, llm }) => {
  for (const [config, env, words] of [
    [configOf('in_doubt'), llm.env, 'asks Jev first, but TYPESAFE_API_KEY is not set'],
    [ALWAYS, {}, 'ANTHROPIC_API_KEY is not set'],
    [configOf('always', 'openai', 'mine'), llm.env, 'prices."mine".input_usd_per_million'],
    [ALWAYS.replace(/model.*/, ''), llm.env, 'missing field `model`'],
    [configOf('sometimes'), llm.env, '`in_doubt`'],
  ])
    expect((await failure(launch({ config, env }))).message).toContain(words);
});

test('`check` asks the LLM in decision-broker.toml one question, and fails on a wrong key or model', async ({
  llm,
  store,
}, info) => {
  writeFileSync(info.outputPath('decision-broker.toml'), ALWAYS);
  const check = (env) => run(BINARY, ['check', '--store', store], { env: { ...llm.env, ...env }, cwd: info.outputDir });
  const failing = (words) => ({ code: 1, stdout: expect.stringMatching(new RegExp(`FAILED +llm.*${words}`)) });
  expect(await check()).toMatchObject(failing('refusal'));
  llm.answer = answering(following([]));
  expect(await check()).toMatchObject({ code: 0, stdout: expect.stringContaining('1100 tokens, $0.00015') });
  expect(await check({ ANTHROPIC_API_KEY: 'wrong' })).toMatchObject(failing('ANTHROPIC_API_KEY'));
  llm.error = [404, { error: { type: 'not_found_error', message: 'model: claude-haiku-5-5' } }];
  expect(await check()).toMatchObject(failing('llm.model'));
});
