import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { get } from 'node:https';
import { join } from 'node:path';
import { KEY } from '../stand-ins/jev.mjs';
import { cli, jevEnvironment, run } from '../support/broker.mjs';
import { expect, failure, test } from '../support/fixtures.mjs';
import { sql } from '../support/postgres.mjs';

test('with no flag, a SQLite store in WAL mode is created', async ({ launch }) => {
  const broker = await launch({ store: undefined });
  expect(await sql(`sqlite://${join(broker.folder, 'decision-broker.db')}`, 'PRAGMA journal_mode')).toBe('wal');
});

test('on an outside address the broker refuses to start without tokens', async ({ launch }) => {
  expect((await failure(launch({ grpc: '0.0.0.0:0' }))).message).toContain('needs a token and has none');
});

test('a web page cannot call the broker, nor can a name that was pointed at it', async ({
  page,
  show,
  broker,
  jev,
}) => {
  const body = JSON.stringify({
    model: 'jev-1.14.0',
    state: 's',
    questions: { q: { type: 'noul', instructions: '?' } },
  });
  const url = `${broker.httpUrl}/v1/systemone`;
  await show('');
  await page.evaluate(
    ([url, body]) => fetch(url, { method: 'POST', mode: 'no-cors', body }).catch(() => {}),
    [url, body],
  );
  const status = (headers) =>
    new Promise((resolve) =>
      request(url, { method: 'POST', headers }, (it) => resolve(it.resume().statusCode)).end(body),
    );
  expect([await status({ host: 'rebound.example' }), await status({ origin: 'null' })]).toEqual([403, 403]);
  expect(jev.requests).toHaveLength(0);
  expect(await status({})).toBe(200);
});

test('TLS and a token work on both ports', async ({ page, intent, launch }, info) => {
  const [cert, key] = [info.outputPath('cert.pem'), info.outputPath('key.pem')];
  const extensions = ['subjectAltName=DNS:localhost', 'basicConstraints=critical,CA:FALSE'].flatMap((it) => [
    '-addext',
    it,
  ]);
  await run('openssl', [
    'req',
    '-x509',
    '-newkey',
    'rsa:2048',
    '-nodes',
    '-subj',
    '/CN=localhost',
    ...extensions,
    '-keyout',
    key,
    '-out',
    cert,
  ]);
  const token = 'an-admin-token-for-this-test';
  const config = `[server]\nrequire_token = true\n[tls]\ncert = "${cert}"\nkey = "${key}"`;
  const broker = await launch({ config, env: { DECISION_BROKER_ADMIN_TOKEN: token } });
  const secure = (url) => url.replace('http://127.0.0.1', 'https://localhost');
  const env = { DECISION_BROKER_URL: secure(broker.url), DECISION_BROKER_CA: cert };

  await page.setContent('<p>Hello</p>');
  Object.assign(process.env, env);
  expect((await failure(intent('Expect "Hello"'))).message).toContain('a token is needed');
  process.env.DECISION_BROKER_TOKEN = token;
  await intent('Expect "Hello"');
  expect((await cli(['spend'], { ...env, DECISION_BROKER_TOKEN: token })).code).toBe(0);
  const ready = await new Promise((resolve) =>
    get(`${secure(broker.httpUrl)}/readyz`, { ca: readFileSync(cert) }, resolve),
  );
  expect(ready.resume().statusCode).toBe(200);
  await failure(fetch(`${broker.httpUrl}/readyz`));
});

test('`check` tries the configuration, the store and the key, and creates no store', async ({ jev, store }, info) => {
  const good = await cli(['check', '--store', store], jevEnvironment(jev));
  expect(good).toMatchObject({ code: 0, stdout: expect.stringContaining('the key is accepted') });
  expect([existsSync(store.slice('sqlite://'.length)), jev.requests.length]).toEqual([false, 1]);

  const bad = await cli(['check', '--store', 'mysql://me:hunter2@127.0.0.1/db'], {
    ...jevEnvironment(jev),
    TYPESAFE_API_KEY: 'wrong',
  });
  expect(bad).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAILED {2}store.*FAILED {2}jev.*TYPESAFE_API_KEY/s),
  });
  expect(bad.output).not.toMatch(new RegExp(`hunter2|${KEY}`));

  writeFileSync(info.outputPath('bad.toml'), '[budget]\nday_usd = -1');
  expect((await cli(['check', '--config', info.outputPath('bad.toml')])).stderr).toContain('an amount must be from 0');
});
