import { ROOT, run } from '../support/broker.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { cleanEnvironment } from '../support/suite.mjs';

test('the demo passes with no key, and prints its decider, steps and cost', async () => {
  test.slow();
  const demo = await run(process.execPath, ['tests/demo/run.mjs'], { cwd: ROOT, env: cleanEnvironment });
  expect(demo.code, demo.output).toBe(0);
  expect(demo.stdout).toMatch(
    /Decider: literal.*Click button "Save Changes".*0 model calls, \$0\.000000.*stale_test \(.*regression \(/s,
  );
});
