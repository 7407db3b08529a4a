import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/broker.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { freePort } from '../support/ports.mjs';
import { runSuite } from '../support/suite.mjs';

test.use({ storeKind: 'postgres' });

test('two replicas behind nginx are restarted in turn while a browser suite passes', async ({ launch, site }, info) => {
  const ports = new Set();
  while (ports.size < 3) ports.add(await freePort());
  const [front, ...backs] = ports;
  const start = (at) =>
    launch({
      grpc: `127.0.0.1:${backs[at]}`,
      config: '[server]\ndrain = "600ms"\nrequire_token = true',
      env: { DECISION_BROKER_ADMIN_TOKEN: token },
    });
  const token = 'an-admin-token-for-this-test';
  const replicas = [await start(0), await start(1)];

  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']
    .map((name) => `${name}_temp_path ${name};`)
    .join(' ');
  const shipped = readFileSync(join(ROOT, 'deploy/nginx.conf'), 'utf8');
  writeFileSync(
    info.outputPath('nginx.conf'),
    shipped
      .replace('7411', front)
      .replace('7421', backs[0])
      .replace('7431', backs[1])
      .replace('http {', `http { access_log off; ${scratch}`),
  );
  const flags = [
    '-p',
    info.outputPath(),
    '-c',
    'nginx.conf',
    '-e',
    'error.log',
    '-g',
    'daemon off; master_process off; pid nginx.pid;',
  ];
  const nginx = spawn('nginx', flags, { stdio: 'ignore', env: { PATH: `${process.env.PATH}:/usr/sbin` } });
  await once(nginx, 'spawn');

  // Each test has both replicas restarted in mid-attempt, so whichever it began on is among them.
  site.pages['/restart'] = async () => {
    for (const at of [0, 1]) {
      await replicas[at].stop('SIGTERM');
      replicas[at] = await start(at);
    }
    return 'ok';
  };
  const source = `import { test, expect } from '@decision-broker/playwright';
    for (const number of [1, 2, 3]) test('counts ' + number, async ({ page, intent }) => {
      await page.setContent('<p></p><button onclick="document.querySelector(\\'p\\').append(\\'x\\')">Add</button>');
      const actions = { Restart: () => fetch('${site.url}/restart') };
      await intent(['Click Add', 'Restart', 'Click Add'], { actions, verify: () => expect(page.locator('p')).toHaveText('xx') });
    });`;
  try {
    const env = { DECISION_BROKER_URL: `http://127.0.0.1:${front}`, DECISION_BROKER_TOKEN: token };
    const suite = await runSuite(info.outputPath('suite'), { 'a.spec.mjs': source }, { env });
    expect(suite.code, suite.output).toBe(0);
    expect(site.hits).toHaveLength(3);
  } finally {
    nginx.kill('SIGKILL');
  }
});
