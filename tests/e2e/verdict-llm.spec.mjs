import { startLlm } from '../stand-ins/llm.mjs';
import { expect, test as base } from '../support/fixtures.mjs';
import { LOGIC, RENAME, call, failed } from '../support/judge.mjs';

const test = base.extend({ llm: async ({}, use) => use(await startLlm()) });
const ANSWER = {
  category: 'Stale_Test',
  summary: 'PROSE: "Buy now" was renamed.',
  next_step: 'Click "Order".',
  files: ['web/shop.html'],
  controls: ['Buy now'],
};
const judge = async (broker, change, tests = [failed()]) =>
  (await call(broker, 'judge', { tests, changes: [change] })).verdicts;

for (const [provider, model] of [
  ['anthropic', 'claude-haiku-5-5'],
  ['openai', 'gpt-6-luna'],
]) {
  const config = `[llm]\nprovider = "${provider}"\nmodel = "${model}"\n`;

  test(`${provider}: 300 tests broken by one button make one entry and one call, which is cached and in the ledger`, async ({
    launch,
    llm,
  }) => {
    const broker = await launch({ config, env: llm.env });
    llm.answer = ANSWER;
    const tests = Array.from({ length: 300 }, (_, at) => failed(`test ${at}`));
    for (let run = 0; run < 2; run++) {
      expect(await judge(broker, RENAME, tests)).toMatchObject([
        { category: 'stale_test', summary: ANSWER.summary, decidedBy: model, tests: { length: 300 } },
      ]);
    }
    expect(llm.requests).toHaveLength(1);
    expect(llm.requests[0].messages.at(-1).content).toMatch(/click.*web\/shop.html.*<button>Order.*Say order/);
    expect(await broker.spend(['--by', 'model'])).toMatchObject({
      total_usd: 0.00015,
      input_tokens: 1000,
      rows: [{ model }],
    });
  });

  test(`${provider}: a veto, a refusal, an outage and a spent budget leave the rules' verdict, and say so`, async ({
    launch,
    llm,
  }) => {
    const broker = await launch({ config, env: llm.env });
    const noteFor = async (broker, description, state) => {
      Object.assign(llm, { answer: undefined, error: undefined, requests: [] }, state);
      const [verdict] = await judge(broker, { ...LOGIC, description });
      expect(verdict).toMatchObject({
        category: 'regression',
        decidedBy: 'rules',
        summary: expect.not.stringContaining('PROSE'),
      });
      return verdict.note;
    };
    expect(await noteFor(broker, 'a', { answer: ANSWER })).toContain('vetoed: the evidence does not allow stale_test');
    expect(await noteFor(broker, 'b', {})).toContain('stopped with refusal');
    expect(await noteFor(broker, 'c', { error: [503, {}] })).toContain('unavailable');
    expect(await noteFor(broker, 'd', { error: [429, { error: { code: 'project_spend_limit_exceeded' } }] })).toContain(
      'out of credit',
    );
    expect(llm.requests).toHaveLength(1);
    expect(await noteFor(await launch({ config: `${config}[budget]\nday_usd = 0`, env: llm.env }), 'e', {})).toContain(
      'day budget',
    );
  });
}

test('a key in the environment is no consent to send a diff', async ({ launch, llm }) => {
  expect(await judge(await launch({ env: llm.env }), RENAME)).toMatchObject([
    { category: 'stale_test', decidedBy: 'rules', note: '' },
  ]);
  expect(llm.requests).toEqual([]);
});

test('text from tests and diffs is no markup and no mention', async ({ launch }) => {
  const title = '@team <img src=x> [a](http://b.example) #1 `c`\n## Pwned \u001b[2J';
  const { markdown, text } = await call(await launch(), 'judge', { tests: [failed(title)], changes: [RENAME] });
  expect(markdown).not.toMatch(/@team|<img|<button|[^\\]\[a|http:\/\/|#1|[^\\]`|^## Pwned/m);
  expect(text).not.toContain('\u001b');
});
