import { ROOT, run } from '../support/broker.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { cleanEnvironment } from '../support/suite.mjs';

const DEMO_MS = 480_000;

test('the demo passes with no key, and patches its stale test but not its regression', async () => {
  test.setTimeout(DEMO_MS);
  const demo = await run(process.execPath, ['tests/demo/run.mjs'], {
    cwd: ROOT,
    env: cleanEnvironment,
    timeout: DEMO_MS,
  });
  expect(demo.code, demo.output).toBe(0);
  expect(demo.stdout).toMatch(
    /Decider: literal.*Click button "Save Changes".*0 model calls, \$0\.000000.*stale_test \(.*regression \(/s,
  );
  const added = demo.stdout.split('\n').filter((line) => line.startsWith('+ '));
  expect(added).toEqual(["+  await page.getByRole('button', { name: 'Update Profile' }).click();"]);
});
