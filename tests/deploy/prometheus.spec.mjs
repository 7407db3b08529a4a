/** The metrics, the alerts and the dashboard, on a real Prometheus. */
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from '../support/broker.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { workOn } from '../support/fleet.mjs';
import { ask } from '../support/gateway.mjs';
import { freePort } from '../support/ports.mjs';

test('metrics pass promtool', async ({ broker, jev }) => {
  await workOn(broker, jev);
  jev.judge = () => 0.5;
  jev.script.push('truncate');
  await ask(broker);
  await ask(broker, { model: 'unknown' });
  execFileSync('promtool', ['check', 'metrics'], { input: await broker.metrics() });
});

test("every panel's query returns data from a real Prometheus, and the alerts fire when they should", async ({
  broker,
  jev,
}, info) => {
  const rules = await run('promtool', ['test', 'rules', join(ROOT, 'deploy/prometheus/alerts.test.yml')]);
  expect(rules.code, rules.output).toBe(0);
  await workOn(broker, jev);
  const [address, config] = [`127.0.0.1:${await freePort()}`, info.outputPath('prometheus.yml')];
  writeFileSync(
    config,
    JSON.stringify({
      scrape_configs: [
        { job_name: 'broker', scrape_interval: '500ms', static_configs: [{ targets: [new URL(broker.httpUrl).host] }] },
      ],
    }),
  );
  const flags = [
    `--config.file=${config}`,
    `--storage.tsdb.path=${info.outputPath('data')}`,
    `--web.listen-address=${address}`,
  ];
  const prometheus = spawn('prometheus', flags, { stdio: 'ignore', env: { PATH: process.env.PATH } });
  try {
    const { panels } = JSON.parse(readFileSync(join(ROOT, 'deploy/grafana/dashboard.json'), 'utf8'));
    const queries = panels.flatMap((panel) => panel.targets.map((it) => it.expr.replaceAll('$__rate_interval', '1m')));
    const hasData = async (query) => {
      const reply = await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query })}`)
        .then((it) => it.json())
        .catch(() => ({}));
      return reply.data?.result.some((it) => Number.isFinite(Number(it.value[1])));
    };
    jev.judge = () => 0.5;
    const empty = async () => {
      await ask(broker, { state: `${jev.requests.length}` });
      const found = await Promise.all(queries.map(hasData));
      return queries.filter((_, at) => !found[at]);
    };
    expect(queries.length).toBeGreaterThan(12);
    await expect.poll(empty, { timeout: 50_000 }).toEqual([]);
  } finally {
    prometheus.kill('SIGKILL');
  }
});
