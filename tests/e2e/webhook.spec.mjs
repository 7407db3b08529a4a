/** Webhooks with replicas, and with a run's own broker. */
import { readFileSync } from 'node:fs';
import { cli, startBroker } from '../support/broker.mjs';
import { expect, failure } from '../support/fixtures.mjs';
import { times } from '../support/gateway.mjs';
import { createProject } from '../support/own-broker.mjs';
import { sql } from '../support/postgres.mjs';
import { NOTIFY, report, test } from '../support/receiver.mjs';

test.describe(() => {
  test.use({ storeKind: 'postgres' });

  test('replicas send once, and a receiver that hangs holds up no run and no other project', async ({
    launch,
    receiver,
  }) => {
    const config = `${NOTIFY}[projects.other.notify]\nurl = "${receiver.env.HOOK_URL}"`;
    const replicas = await times(2, () => launch({ config, env: receiver.env }));
    const token = await replicas[0].token('--project', 'other');
    const sharded = (id, outcome) =>
      times(8, (at) => report(replicas[at % 2], id, { [outcome]: [`test ${at}`], shard: at + 1, shards: 8 }));
    receiver.answers.push(() => {});
    await sharded(1, 'fails');
    await receiver.expectHeard('branch.red 1');
    await sharded(2, 'passes');
    await report(replicas[1], 3, { fails: ['buys'], token });
    await receiver.expectHeard('branch.red 1', 'branch.red 3', 'branch.red 1', 'branch.green 2');
    expect(new Set(receiver.requests.map(({ headers }) => headers['webhook-id'])).size).toBe(3);
  });

  test('what a killed replica was sending goes out from another, with the same id', async ({
    launch,
    receiver,
    store,
  }) => {
    const first = await launch({ config: NOTIFY, env: receiver.env });
    receiver.answers.push(() => {});
    await report(first, 1, { fails: ['buys'] });
    await receiver.expectHeard('branch.red 1');
    await first.stop('SIGKILL');
    await launch({ config: NOTIFY, env: receiver.env });
    await sql(store, 'UPDATE alerts SET due_ms = due_ms - 30000');
    await receiver.expectHeard('branch.red 1', 'branch.red 1');
    expect(receiver.requests[1].headers['webhook-id']).toBe(receiver.requests[0].headers['webhook-id']);
  });
});

test("a run's own broker tells of a red run in CI, and runs without the variable", async ({ receiver }, info) => {
  const project = await createProject({
    'decision-broker.toml': NOTIFY,
    'e2e/a.spec.mjs': `import { test, expect } from '@playwright/test';
      test('adds', () => expect(process.env.BROKEN).toBeUndefined());`,
  });
  expect((await project.playwright([], { ...receiver.env, DECISION_BROKER_RUN: '1', BROKEN: '1' })).code).toBe(1);
  await receiver.expectHeard('branch.red 1');
  expect((await project.playwright([], { DECISION_BROKER_RUN: '2' })).code).toBe(0);
  await project.expectStopped();
  expect(readFileSync(project.path('.decision-broker/broker.log'), 'utf8')).toContain('no alerts will be sent');

  const copy = info.outputPath('copy.db');
  expect(await cli(['copy-store', project.path('.decision-broker/store.db'), copy])).toMatchObject({ code: 0 });
  expect(await sql(`sqlite://${copy}`, 'SELECT (SELECT COUNT(*) FROM alerts), is_red FROM branches')).toBe('0|1');
});

test("a shared broker does not start without its webhook's variable", async () => {
  const { message } = await failure(startBroker({ config: NOTIFY }));
  expect(message).toContain('projects.default.notify: url_env names HOOK_URL, which is not set');
});
