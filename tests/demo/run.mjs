/** `make demo`: starts a broker and the example app, runs a few intent tests, and mends a stale test. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { startApp } from '../app/server.mjs';
import { ROOT, startBroker, usersJevEnvironment } from '../support/broker.mjs';
import { showMending } from './mending.mjs';

const broker = await startBroker({ env: usersJevEnvironment() });
const app = await startApp();
try {
  const isLiteral = broker.log.includes('decider=literal');
  console.log(isLiteral ? 'Decider: literal. Set TYPESAFE_API_KEY to let Jev decide.' : 'Decider: Jev.');
  const env = { ...process.env, DECISION_BROKER_URL: broker.url, APP_URL: app.url };
  const runner = spawn('npx', ['playwright', 'test', '--config', 'tests/demo'], { cwd: ROOT, env, stdio: 'inherit' });
  process.exitCode = (await once(runner, 'exit'))[0] ?? 1;
  await showMending(broker);
} finally {
  app.stop();
  await broker.stop();
}
