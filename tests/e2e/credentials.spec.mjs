/** The credentials that a worker learns, and the page's own text that it leaves alone. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CREDENTIALS, KEY_VARIABLE, SHOWN_BEFORE, unseal } from '../../client-sdk/dist/run/attachments.js';
import { startRelay } from '../sightings/relay.mjs';
import { following } from '../stand-ins/solver.mjs';
import { ROOT } from '../support/broker.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { REPORTER, createRepository } from '../support/repository.mjs';
import { runSuite } from '../support/suite.mjs';

const SUITE = readFileSync(join(ROOT, 'tests/sightings/credentials.mjs'), 'utf8');
const REPORT_KEY = 'for the inner suite';
const random = (name) => createHash('sha256').update(name).digest('hex').slice(0, 24);
const RANDOM = `stateCookie stateStorage extraHeader httpOnly scriptCookie local session bearer closedStorage apiCookie
  fixtureCookie ownHeader inHook inPassing`.split(/\s+/);
const C = {
  ...Object.fromEntries(RANDOM.map((name) => [name, random(name)])),
  ...{ httpPassword: 'open-sesame', basic: btoa('ann:open-sesame'), proxyPassword: 'via-the-gate', theme: 'dark' },
  ...{ byLabel: 'caballo-7', gone: 'gone-at-once', byKeyboard: 'in-a-frame', byKeys: '86420', byHandle: 'handled-3' },
  inFixture: 'too-early-4',
  onBlank: 'left-behind-5',
  shownPassword: 'Demo-2030',
};

function pagesFor(site) {
  const query = (request) => request.url.split('?')[1] ?? '';
  const password = (more) => `<input type="password" ${more}>`;
  Object.assign(site.pages, {
    '/echo': (request) =>
      query(request)
        .split(',')
        .map((name) => `<button>See ${C[name] ?? ''}</button>`)
        .join(''),
    '/set-cookie': (request, response) => (response.setHeader('set-cookie', `id=${C[query(request)]}; HttpOnly`), 'ok'),
    '/signed-in': `<script>document.cookie = 'own=${C.scriptCookie}'; document.cookie = 'theme=dark';
      localStorage.user = JSON.stringify({ token: '${C.local}', theme: 'dark' }); sessionStorage.id = '${C.session}';
      reportError(Error('no ${C.session}')); fetch('/users/${C.local}');
      fetch('/set-cookie?httpOnly', { headers: { authorization: 'Bearer ${C.bearer}' } }).then(() => document.body.append('Ready'))
      </script><body>`,
    '/passing': `<script>localStorage.key = '${C.inPassing}'</script>`,
    '/signed-out': (_, response) => {
      response.setHeader('set-cookie', ['id=; Max-Age=0', 'own=; Max-Age=0']);
      return '<script>localStorage.clear(); sessionStorage.clear()</script>';
    },
    '/fields': `<label>Nota <input></label><label>Contraseña ${password('')}</label>${password('id="keys"')}
      ${password('id="handle"')}<iframe srcdoc='${password('')}'></iframe>
      ${password(`id="gone" oninput="this.remove(); setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<input id=late>'), 100)"`)}`,
    '/tabs': (
      request,
    ) => `<label>Note <textarea oninput="echo.textContent ||= value.split('\\n')[1] ?? ''"></textarea></label>
      <label>Key ${password('')}</label><p role="tab">Annotations<p role="tab">${C.shownPassword}<p role="tab">configured-9
      <p role="tab" id="echo">${query(request) && 'my own words'}</p>`,
    '/throws': `<button>${C.inHook}</button><script>localStorage.key = '${C.inHook}'; throw new Error('no ${C.inHook}')</script>`,
  });
}

function run(info, site, env, args) {
  pagesFor(site);
  const cookie = { name: 'a', value: C.stateCookie, domain: 'elsewhere.test', path: '/', expires: -1 };
  const origins = [{ origin: 'http://elsewhere.test', localStorage: [{ name: 'a', value: C.stateStorage }] }];
  const files = { 'app.spec.mjs': SUITE, 'state.json': JSON.stringify({ cookies: [cookie], origins }) };
  const { folder, commit } = createRepository(info.outputPath('suite'), files);
  commit('Add the suite');
  return runSuite(
    folder,
    {},
    {
      args: ['--reporter', 'line,json', ...(args ?? [])],
      config: { reporter: [[REPORTER, { mask: ['configured-9'] }]], use: { baseURL: site.url } },
      env: {
        PLANTED: JSON.stringify(C),
        PLAYWRIGHT_JSON_OUTPUT_NAME: 'report.json',
        [KEY_VARIABLE]: REPORT_KEY,
        ...env,
      },
    },
  );
}

const bodies = ({ attachments }, name) =>
  attachments.filter((it) => it.name.includes(name)).map(({ body }) => Buffer.from(body, 'base64'));

function unsealed(result, name) {
  const before = process.env[KEY_VARIABLE];
  process.env[KEY_VARIABLE] = REPORT_KEY;
  const values = bodies(result, name).flatMap(unseal);
  if (before === undefined) delete process.env[KEY_VARIABLE];
  else process.env[KEY_VARIABLE] = before;
  return values.map(({ value }) => value);
}

test("scripted tests' credentials are masked and told to the reporter, and the page's own text stays", async ({
  site,
  launch,
}, info) => {
  const relay = await startRelay(await launch());
  const { output, results } = await run(info, site, { DECISION_BROKER_URL: relay.url }).finally(relay.stop);
  const failed = Object.entries(results()).filter(([, { status }]) => status !== 'passed');
  expect(failed.map(([title]) => title).sort(), output).toEqual(['failed before our fixtures', 'failed by a hook']);
  const kept = Object.fromEntries(relay.kept.map(({ test, sightings }) => [test.title, sightings]));
  const names = (title) => kept[title].map(({ control }) => control.name || control.text);

  expect(names('options')).toEqual(Array(5).fill('See ••••'));
  expect(names('contexts of its own')).toEqual(Array(5).fill('See ••••'));
  expect(names('signing in and out').slice(0, 6)).toEqual([...Array(5).fill('See ••••'), 'See dark']);

  const told = unsealed(results()['password fields'], CREDENTIALS);
  expect(told).toEqual(expect.arrayContaining([C.byLabel, C.gone, C.byKeyboard, C.byKeys, C.byHandle]));
  expect(told.filter((value) => /plain-note|dark/.test(value))).toEqual([]);

  expect(names('a page that is only passed through')).toEqual(['See ••••']);
  const blank = 'a blank page that the test has written to';
  expect(names(blank)).toEqual(['', 'See ••••', 'See ••••']);
  expect(unsealed(results()[blank], CREDENTIALS)).toEqual(expect.arrayContaining([C.onBlank, C.byLabel]));

  expect(names('typing what the page shows').slice(3)).toEqual(['Annotations', '••••', '••••', '••••', 'Annotations']);
  expect(kept['typing what the page shows'].at(-1).step.locator).toContain('Annotations');
  expect(unsealed(results()['typing what the page shows'], SHOWN_BEFORE)).toEqual(['Annotations']);
  expect(names('typing what an earlier test left')).toEqual(['Note', '••••']);
  expect(unsealed(results()['typing what an earlier test left'], SHOWN_BEFORE)).toEqual([]);

  expect(unsealed(results()['failed before our fixtures'], CREDENTIALS)).toContain(C.inFixture);
  const hook = results()['failed by a hook'];
  expect(unsealed(hook, CREDENTIALS)).toContain(C.inHook);
  expect(bodies(hook, 'app-errors').join()).toBe('["the page threw: no ••••"]');
  expect(bodies(hook, 'failed-step').join()).toContain('"name":"••••"');
  const { actions } = relay.kept.find(({ test }) => test.title === 'signing in and out').effects;
  const texts = actions.flatMap(({ effects }) => effects.map(({ name, path }) => name || path));
  expect(texts).toEqual(expect.arrayContaining(['no ••••', '/users/••••']));
  const sent = JSON.stringify([relay.kept, relay.asked]) + bodies(hook, 'failed-step').join();
  expect(Object.values(C).filter((value) => sent.includes(value))).toEqual(['dark']);
});

test('with sightings off, options and headers still tell credentials', async ({ site }, info) => {
  const { output, results } = await run(info, site, { DECISION_BROKER_SIGHTINGS: 'off' }, ['-g', 'options|signing']);
  expect(
    Object.values(results()).map(({ status }) => status),
    output,
  ).toEqual(['passed', 'passed']);
  const names = ['stateCookie', 'stateStorage', 'extraHeader', 'httpPassword', 'basic', 'httpOnly', 'bearer'];
  expect(unsealed(results()['signing in and out'], CREDENTIALS)).toEqual(
    expect.arrayContaining(names.map((name) => C[name])),
  );
});

test.describe(() => {
  test.use({ decider: 'literal' });

  test('an intent tells twins apart by ids that are in storage', async ({ intent, page, show }) => {
    const traces = () => test.info().attachments.filter(({ name }) => name === 'intent-trace');
    const ids = ['3f2b8c1e-7a4d-4e9b-b6c5-d1a2e3f4a5b6', '9d0e4a7c-2b1f-4c38-a7e6-5f8b9c0d1e2f'];
    const buttons = ids.map((id, at) => `<button onclick="out.textContent = 'Opened ${at}'">Open ${id}</button>`);
    await show(`${buttons.join('')}<p id="out"></p><script>localStorage.orders = '${JSON.stringify(ids)}'</script>`);
    for (const at of [1, 0]) {
      await intent(`Click "Open ${ids[at]}"`);
      await expect(page.locator('#out')).toHaveText(`Opened ${at}`);
    }
    const kept = traces().map(({ body }) => body.toString());
    expect(kept[0]).toContain('Open {credential-1}');
    expect(ids.filter((id) => kept.join().includes(id))).toEqual([]);
  });
});

test('an intent learns what its own click has stored before it tells of the page', async ({ intent, show, jev }) => {
  const [stored, cookie] = [random('stored by a click'), random('a cookie by a click')];
  const signIn = `sessionStorage.a = '${stored}'; document.cookie = 'b=${cookie}'; out.textContent = 'Has ${stored} and ${cookie}'`;
  await show(`<button onclick="${signIn}">Sign in</button><p id="out"></p>`);
  jev.judge = following(['"Sign in"']);
  await intent('Sign in');
  expect(jev.requests.at(-1).body.state.page).toContain('Has •••• and ••••');
});
