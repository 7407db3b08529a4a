import { mkdirSync, writeFileSync } from 'node:fs';
import { cli } from '../support/broker.mjs';
import { expect, test as base } from '../support/fixtures.mjs';
import { RENAME, diffOf } from '../support/judge.mjs';

const razo = (status, error) => ({
  test: 'buys',
  file: 'shop.spec.ts',
  status,
  error,
  steps: [
    {
      action: 'fill',
      controlType: 'field',
      name: 'Note',
      selector: 'label="Note"',
      sentence: 'Type "hush hush" in Note',
      detail: 'hush hush',
      status: 'passed',
    },
    { action: 'click', controlType: 'button', name: 'Buy now', selector: 'role=button[name="Buy now"]', status },
  ],
});

const test = base.extend({
  /** Saves razo records by folder, and runs the command on them. */
  verdict: async ({}, use, info) => {
    writeFileSync(
      info.outputPath('change.diff'),
      Buffer.from(`\ufeff${RENAME.diff.replaceAll('\n', '\r\n')}`, 'utf16le'),
    );
    await use(async (records, flags = ['--diff', info.outputPath('change.diff')], env = {}) => {
      for (const [folder, record] of Object.entries(records)) {
        mkdirSync(info.outputPath(folder), { recursive: true });
        writeFileSync(info.outputPath(folder, 'razo-steps.json'), `\ufeff${JSON.stringify(record)}`);
      }
      const result = await cli(['verdict', info.outputPath(), '--format', 'json', ...flags], env);
      return result.code === 0 ? JSON.parse(result.stdout).verdicts : result.stderr;
    });
  },
});

test('razo records are judged alike in process and through the broker, however their files were saved', async ({
  verdict,
  broker,
}) => {
  const verdicts = await verdict({ a: razo('failed') });
  expect(verdicts).toMatchObject([
    {
      test: 'buys',
      file: 'shop.spec.ts',
      category: 'stale_test',
      confidence: 'low',
      evidence: [{ file: 'web/shop.html', line: 1 }],
    },
  ]);
  expect(JSON.stringify(verdicts)).not.toContain('hush');
  expect(await verdict({}, undefined, { DECISION_BROKER_URL: broker.url })).toEqual(verdicts);
});

test('with no change the verdict is undetermined and the story is told; a dead server is the environment', async ({
  verdict,
}) => {
  expect(await verdict({ a: razo('failed') }, [])).toMatchObject([
    { category: 'undetermined', story: { 1: 'click "Buy now" (failed)' } },
  ]);
  expect(await verdict({ a: razo('failed', 'page.goto: net::ERR_CONNECTION_REFUSED') })).toMatchObject([
    { category: 'environment' },
  ]);
});

test("an earlier release's record, and the change, are masked", async ({ verdict }, info) => {
  const env = { DEPLOY_TOKEN: 'q7f3a9c1e55b2d8046', SEED: 'marzipan' };
  const diff = diffOf('shop.html', `<button id="${Object.values(env)}">Buy now</button>`, '<button>Order</button>');
  writeFileSync(info.outputPath('change.diff'), diff);
  const record = { ...razo('failed'), format: 1, typed: ['Zebra-42'] };
  record.steps[0].sentence = 'Open /back?code=7f3a9c1e as zebra-42';
  const flags = ['--diff', info.outputPath('change.diff'), '--mask-env', 'SEED'];
  const [{ story, evidence }] = await verdict({ a: record }, flags, env);
  expect(story[0]).toBe('Open /back?code=•••• as ••••');
  expect(JSON.stringify(evidence)).toContain('id=\\"••••,••••');
  expect(await verdict({}, flags)).toContain('--mask-env names SEED, which is not set');
});

test('a pass on a retry is flaky, and a pass elsewhere is not', async ({ verdict }) => {
  expect(await verdict({ chromium: razo('failed'), webkit: razo('passed') })).toMatchObject([
    { category: 'stale_test' },
  ]);
  expect(await verdict({ 'chromium-retry1': razo('passed') })).toMatchObject([{ category: 'flaky' }]);
});

test('no records, or a broken one, is an error that names the cause', async ({ verdict }) => {
  expect(await verdict({})).toContain('add the reporter');
  expect(await verdict({ a: { test: 'x' } })).toMatch(/razo-steps.json is not a step record: missing field/);
});

test('a record that cannot be read is named, is no pass, and costs no other its verdict', async ({
  verdict,
  broker,
}) => {
  const named = { category: 'undetermined', file: expect.stringMatching(/broken.razo-steps.json$/) };
  const broken = { ...razo('passed'), steps: 'hush hush' };
  expect(await verdict({ broken, green: razo('passed') })).toMatchObject([named]);
  const halved = razo('failed', `no ${'😀'.slice(0, 1)}`);
  const verdicts = await verdict({ halved });
  expect(verdicts).toMatchObject([named, { test: 'buys', category: 'stale_test' }]);
  expect(JSON.stringify(verdicts)).not.toContain('hush');
  expect(await verdict({}, undefined, { DECISION_BROKER_URL: broker.url })).toEqual(verdicts);
});

test("a file's name that is not UTF-8 hides nothing of a diff", async ({ verdict }, info) => {
  const [old, now] = ['a', 'b'].map((side) => `"${side}/caf\\351.html"`);
  const quoted = `diff --git ${old} ${now}\n--- ${old}\n+++ ${now}\n@@ -1 +1 @@\n-a\n+b\n`;
  const moved =
    'diff --git "a/\\351.js" "b/\\352.js"\nsimilarity index 100%\nrename from "\\351.js"\nrename to "\\352.js"\n';
  const raw = diffOf('\xe9.html', '<button>Buy now</button>', '<button>Order</button>');
  writeFileSync(info.outputPath('change.diff'), quoted + moved + raw, 'latin1');
  expect(await verdict({ a: razo('failed') })).toMatchObject([
    { category: 'stale_test', evidence: [{ file: '\ufffd.html' }] },
  ]);
});
