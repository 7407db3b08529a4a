/** `make demo-real`: installs Django, and runs one intent test on its admin cold, replayed, and with the app broken. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import django from '../../real/apps/django/index.mjs';
import { PASSWORD } from '../../real/apps/django/server.mjs';
import { launch } from '../../real/install.mjs';
import { ROOT, startBroker, usersJevEnvironment } from '../../support/broker.mjs';

const RUNS = [
  { heading: 'The first run is decided step by step.', passes: true, env: { TITLE: 'Broken Garden', STOCK: '12' } },
  { heading: 'The second replays it, with other values.', passes: true, env: { TITLE: 'Crimson River', STOCK: '31' } },
  {
    heading: 'In the third the app refuses to save, so the test must fail.',
    passes: false,
    env: { TITLE: 'Amber Garden', STOCK: '27', BROKEN: 'yes' },
  },
];

console.log(`Installing and starting Django ${django.versions.new}.`);
const app = await launch({ app: django, version: django.versions.new });
const broker = await startBroker({ env: usersJevEnvironment() });
try {
  const isLiteral = broker.log.includes('decider=literal');
  console.log(isLiteral ? 'Decider: literal. Set TYPESAFE_API_KEY to let Jev decide.' : 'Decider: Jev.');
  for (const run of RUNS) {
    console.log(`\n${run.heading}`);
    const env = { ...process.env, ...run.env, PASSWORD, DECISION_BROKER_URL: broker.url, APP_URL: app.running.url };
    const runner = spawn('npx', ['playwright', 'test', '--config', 'tests/demo/real'], {
      cwd: ROOT,
      env,
      stdio: 'inherit',
    });
    const [code] = await once(runner, 'exit');
    if ((code === 0) !== run.passes) process.exitCode = 1;
  }
} finally {
  await app.stop();
  await broker.stop();
}
