/** `calibrate` and `check`, which a team runs in its first hour with a key. */
import { answering, startLlm } from '../stand-ins/llm.mjs';
import { cli, jevEnvironment } from '../support/broker.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { billOf, nanos } from '../support/gateway.mjs';
import { observation, openStream, text } from '../support/stream.mjs';

/** Finishes at once, at the score that the page shows. */
const finishing = ({ question, state }) => (question.type === 'noul' ? Number(/0\.\d+/.exec(state.page)[0]) : 'finish');

/** `passed` is what `verify` finds; without it the intent has none. */
async function claim(broker, score, passed, options) {
  const stream = openStream(broker, options);
  stream.send('start', { aim: 'Buy the lamp', verify: passed !== undefined });
  stream.send('observation', observation([text(`Score ${score}`)]));
  expect(await stream.next()).toMatchObject({ description: 'Finish' });
  if (passed !== undefined) stream.send('verification', { passed });
  await stream.next();
}

test('`calibrate` sorts claims by model and by what `verify` found', async ({ launch, jev, store }) => {
  const llm = Object.assign(await startLlm(), { answer: answering(finishing) });
  jev.judge = finishing;
  const broker = await launch({ jev, config: '[limits]\ncompletion = 0.88' });
  expect((await broker.cli(['calibrate'])).stdout).toContain('No claims');
  for (const score of [0.55, 0.7, 0.88, 0.96]) await claim(broker, score, true);
  for (const score of [0.6, 0.93]) await claim(broker, score, false);
  await claim(broker, 0.99);
  await claim(broker, 0.98, false, { token: await broker.token('--project', 'default', '--read-only') });
  const config = '[llm]\nprovider = "openai"\nmodel = "gpt-6-luna"\ndecides = "always"';
  const second = await launch({ config, env: llm.env });
  await claim(second, 0.8, true);
  await second.stop('SIGTERM');

  const report = async (args = [], env) =>
    JSON.parse((await broker.cli(['calibrate', '--format', 'json', ...args], env)).stdout);
  const { models } = await report();

  expect(models).toMatchObject([
    {
      decider: 'jev',
      model: 'jev-1.14.0',
      verified: { count: 4, lowest: 0.55, median: 0.79, highest: 0.96 },
      refuted: { count: 2, lowest: 0.6, highest: 0.93 },
      without_verify: 1,
    },
    { decider: 'llm', model: 'gpt-6-luna', verified: { count: 1, median: 0.8 }, refuted: { count: 0, median: null } },
  ]);
  expect(models[0].thresholds).toContainEqual({
    threshold: 0.88,
    limits: ['limits.completion'],
    verified_accepted: 2,
    verified_rejected: 2,
    refuted_accepted: 1,
    refuted_rejected: 1,
  });
  expect((await cli(['calibrate', '--store', store])).stdout).toMatch(/0\.9 +3 of 4 +1 of 2 +limits\.completion/);
  expect((await report(['--since', '2999-01-01'])).models).toEqual([]);
  expect((await report([], { DECISION_BROKER_TOKEN: await broker.token('--project', 'other') })).models).toEqual([]);
});

test("`check` enters its question in the store's ledger, within the budget", async ({ launch, jev, store }) => {
  const broker = await launch({ config: '[budget]\nday_usd = 0' });
  const check = (...flags) => cli(['check', '--store', store, ...flags], jevEnvironment(jev));
  expect(await check('--no-spend')).toMatchObject({ code: 0 });
  expect(await check('--config', `${broker.folder}/broker.toml`)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('day budget'),
  });
  expect(jev.requests).toEqual([]);

  const { stdout } = await check();

  const spend = await broker.spend();
  expect([spend.calls, nanos(spend.total_usd), spend.unconfirmed_usd]).toEqual([1, billOf(jev), 0]);
  expect(stdout).toContain(`$${spend.total_usd}`);
});
