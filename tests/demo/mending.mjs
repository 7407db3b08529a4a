/** The end of `make demo`: one commit renames a button and breaks a sum, and `fix` patches only the stale test. */
import { join } from 'node:path';
import { COMMAND, ROOT, run } from '../support/broker.mjs';
import { createShopRepository } from '../support/repository.mjs';
import { cleanEnvironment } from '../support/suite.mjs';
import { CHANGES } from '../verdicts/changes.mjs';

const TESTS = ['--grep', '(profile|cart)$'];
const FIX_MS = 240_000;

export async function showMending(broker) {
  const repository = createShopRepository(join(ROOT, '.scratch/demo-fix'));
  repository.edit('e2e/shop.spec.mjs', "'@playwright/test'", "'@decision-broker/playwright'");
  repository.commit('Change one import');
  console.log('\nTwo plain Playwright tests, with one changed import, pass on main.');
  const green = await repository.run(broker, { args: TESTS, wait: 20_000 });
  if (green.code !== 0) throw new Error(`They did not:\n${green.output}`);

  const { description, edits } = CHANGES.find(({ kind }) => kind === 'both');
  repository.git('checkout', '--quiet', '-b', 'change');
  for (const [file, from, to] of edits) repository.edit(`app/${file}`, from, to);
  repository.commit(description);
  const red = await repository.run(broker, { options: { base: 'main' }, args: TESTS });
  if (red.code !== 1) throw new Error(`The changed app should fail them:\n${red.output}`);
  console.log(`Both fail after the commit "${description}".\n\n$ npx decision-broker-playwright fix\n`);

  const env = { ...cleanEnvironment, DECISION_BROKER_URL: broker.url };
  const fixed = await run(process.execPath, [COMMAND, 'fix'], { cwd: repository.folder, env, timeout: FIX_MS });
  console.log(`${fixed.stderr}\n${fixed.stdout}`);
  if (fixed.code !== 1) throw new Error(`fix should end with 1, as the regression has no patch, and not ${fixed.code}`);
}
