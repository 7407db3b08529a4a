/** `make demo`: starts a broker and the example app, runs a few intent tests, and shows two verdicts. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { startApp } from '../app/server.mjs';
import { ROOT, startBroker, usersJevEnvironment } from '../support/broker.mjs';
import { createShopRepository } from '../support/repository.mjs';
import { CHANGES } from '../verdicts/changes.mjs';

const broker = await startBroker({ env: usersJevEnvironment() });
const app = await startApp();
try {
  const isLiteral = broker.log.includes('decider=literal');
  console.log(isLiteral ? 'Decider: literal. Set TYPESAFE_API_KEY to let Jev decide.' : 'Decider: Jev.');
  const env = { ...process.env, DECISION_BROKER_URL: broker.url, APP_URL: app.url };
  const runner = spawn('npx', ['playwright', 'test', '--config', 'tests/demo'], { cwd: ROOT, env, stdio: 'inherit' });
  process.exitCode = (await once(runner, 'exit'))[0] ?? 1;

  const repository = createShopRepository(join(ROOT, '.scratch/demo-verdicts'));
  for (const change of ['stale_test', 'regression'].map((truth) => CHANGES.find((it) => it.truth === truth))) {
    console.log(`\nA plain Playwright test fails after the commit "${change.description}":\n`);
    const { stdout, output } = await repository.judge(broker, change);
    console.log(stdout.split('Verdicts\n\n')[1]?.split('\n\n')[0] ?? output);
  }
} finally {
  app.stop();
  await broker.stop();
}
