import { expect, test } from '../support/fixtures.mjs';
import { LOGIC, call, failed } from '../support/judge.mjs';

const passed = (...args) => ({ test: failed(...args).test, passed: true });
const on = (branch, commit, id = `run-${commit}`) => ({ id, branch, baseBranch: 'main', commit });

async function verdictOn(broker, run, change = LOGIC) {
  const { lastGreen } = await call(broker, 'recordResults', { run, tests: [failed()] });
  const [verdict] = (await call(broker, 'judge', { run, tests: [failed()], changes: [change] })).verdicts;
  return { ...verdict, lastGreen: lastGreen[0] };
}

test('`flaky` needs a pass and a failure on one commit, in one run and one Playwright project', async ({ broker }) => {
  await call(broker, 'recordResults', { run: on('a', 'c1'), tests: [passed('buys', { playwrightProject: 'webkit' })] });
  expect(await verdictOn(broker, on('a', 'c1'))).toMatchObject({ category: 'regression', lastGreen: '' });
  await call(broker, 'recordResults', { run: on('a', 'c1'), tests: [passed()] });
  expect(await verdictOn(broker, on('a', 'c1'))).toMatchObject({ category: 'flaky' });
  expect(await verdictOn(broker, on('a', 'c1', 'later'))).toMatchObject({
    category: 'undetermined',
    summary: expect.stringContaining('outside the diff'),
  });
  expect(await verdictOn(broker, on('a', 'c2'))).toMatchObject({ category: 'regression', lastGreen: 'c1' });
});

test('a test that already fails on the base is reported as such', async ({ broker }) => {
  await verdictOn(broker, on('main', 'c1'));
  expect(await verdictOn(broker, on('topic', 'c2'), { ...LOGIC, baseCommit: 'c1' })).toMatchObject({
    category: 'undetermined',
    summary: expect.stringContaining('already fails on the base'),
  });
});

test("neither a read-only token nor another project writes a project's history", async ({ broker }) => {
  for (const flags of [['--read-only'], ['--project', 'other']]) {
    await call(
      broker,
      'recordResults',
      { run: on('a', 'c1'), tests: [passed()] },
      { token: await broker.token(...flags) },
    );
  }
  expect(await verdictOn(broker, on('a', 'c1'))).toMatchObject({ category: 'regression', lastGreen: '' });
});
