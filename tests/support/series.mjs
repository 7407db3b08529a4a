/** Tests that run one after another against one broker, as runs of a suite do, so that each finds the routes of the last. */
import { writeFileSync } from 'node:fs';
import { startJev } from '../stand-ins/jev.mjs';
import { startBroker } from './broker.mjs';
import { test } from './fixtures.mjs';

/** With the cache off, only a route can make a run free. */
export const NO_CACHE = '[cache]\nmax_bytes = 0';

export function series(title, define, { env } = {}) {
  test.describe.serial(title, () => {
    const shared = {};
    test.beforeAll(async () => {
      shared.jev = await startJev();
      shared.broker = await startBroker({ jev: env ? undefined : shared.jev, env, config: NO_CACHE });
      process.env.DECISION_BROKER_URL = shared.broker.url;
    });
    test.afterAll(async () => {
      delete process.env.DECISION_BROKER_URL;
      shared.jev.stop();
      await shared.broker.stop();
    });
    define(shared);
  });
}

export async function routeIds(broker, ...flags) {
  return (await broker.cli(['route', 'list', ...flags])).stdout.match(/\b[0-9a-f]{16}\b/g) ?? [];
}

/** The function that `route export` prints for the broker's only route. */
export async function exported(broker) {
  const [id] = await routeIds(broker);
  const { stdout: code } = await broker.cli(['route', 'export', id]);
  const file = test.info().outputPath('route.mjs');
  writeFileSync(file, code);
  return { code, route: (await import(file)).default };
}
