/** Secrets, from a real page and a real runner to everything that is sent or kept. */
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { AdminService, BrokerClient } from '@decision-broker/playwright/client';
import { startLlm } from '../stand-ins/llm.mjs';
import { following } from '../stand-ins/solver.mjs';
import { BINARY, run } from '../support/broker.mjs';
import { expect, failure, showOn, test } from '../support/fixtures.mjs';
import { createRepository } from '../support/repository.mjs';
import { exported, series } from '../support/series.mjs';
import { cleanEnvironment } from '../support/suite.mjs';

const KEY = 'mk7Hq2Zr9XwB4nT6vLc8Jd';
const TRACES_OF_KEY = /mk7H|Zr9X|B4nT|c8Jd/i;

/** What the model was asked, what the store holds, and what the test's report got. */
async function everythingKept(jev, store) {
  const stored = [];
  const attached = test.info().attachments.filter(({ name }) => name === 'intent-trace');
  // The store compresses pages, so its bytes do not show them.
  const client = new BrokerClient();
  for (const { body } of attached) {
    const { steps, end } = await client.call(AdminService.method.getTrace, { attemptId: JSON.parse(body).attemptId });
    stored.push(...[...steps, end ?? []].flat().map(({ page, menu }) => page + JSON.stringify(menu)));
  }
  client.close();
  const file = store.replace('sqlite://', '');
  stored.push(...[file, `${file}-wal`].filter(existsSync).map((path) => readFileSync(path, 'latin1')));
  return [JSON.stringify(jev.requests), ...stored, ...attached.map(({ body }) => body.toString())].join('\n');
}

test('a secret that the page splits, regroups, shortens or shouts goes nowhere', async ({
  intent,
  show,
  jev,
  store,
}) => {
  const digits = Array.from('073364', (digit) => `<div>${digit}</div>`).join('');
  await show(`<button onclick="shown.append(later.content)">Reveal</button><div id="shown"></div><template id="later">
    <p><span>${KEY.slice(0, 11)}</span><span>${KEY.slice(11)}</span></p>
    <ul><li>${KEY.slice(0, 5)}<li>${KEY.slice(5)}</ul>
    <p>Loud ${KEY.toUpperCase()}</p><p>Short ${KEY.slice(0, 4)}…${KEY.slice(-4)}</p>
    <p>Grouped ${KEY.match(/.{1,4}/g).join('-')}</p><div style="display:flex">${digits}</div></template>`);
  jev.judge = following(['"Reveal"']);
  await intent('Reveal them', { secrets: { key: KEY, code: '073364' } });

  const { page, history } = jev.requests.at(-1).body.state;
  expect(page).toContain(`Loud {key}\nShort {part of key}\nGrouped {key}${'\n{part of code}'.repeat(6)}`);
  expect(JSON.stringify(history)).not.toMatch(/"[07364]\\?"/);
  expect(await everythingKept(jev, store)).not.toMatch(TRACES_OF_KEY);
});

test("a secret with an apostrophe or a line break is masked in `verify`'s error", async ({
  intent,
  page,
  show,
  jev,
}) => {
  const secrets = { quip: `qu'ix "zot"`, poem: 'vorpal wabe\nmimsy tove' };
  await show('<textarea>other\nlines</textarea>');
  for (const verify of [
    () => expect(page.getByText(secrets.quip)).toBeVisible({ timeout: 1 }),
    () => expect(page.getByText(secrets.poem)).toBeVisible({ timeout: 1 }),
    () => expect(page.locator('textarea')).toHaveValue(secrets.poem, { timeout: 1 }),
    () => expect(secrets).toEqual({}),
  ]) {
    jev.judge = following([]);
    const { message } = await failure(intent('Look', { secrets, verify }));
    expect(message).toMatch(/\{(part of )?(quip|poem)\}/);
    expect(message).not.toMatch(/'ix|zot|vorpal|wabe|mimsy|tove/);
  }
});

for (const [title, given] of [
  ['a URL', (url) => url],
  ['a URL that is a function', (url) => () => url],
]) {
  test(`a token in ${title} goes nowhere, in that attempt or the next`, async ({ intent, show, site, jev, store }) => {
    site.pages[`/join/${KEY}`] = '<h1>Join</h1><script>document.write(location.href)</script>';
    await show('<h1>Home</h1>');
    jev.judge = following(['{invite}']);
    await intent('Open {invite}', { urls: { invite: given(`${site.url}/join/${KEY}?token=plum-pear&tab=team`) } });
    jev.judge = following([]);
    await intent('Look around');

    const kept = await everythingKept(jev, store);
    expect(kept).toContain('/join/{part of invite}?token={part of invite}&tab=team');
    expect(kept).toContain('/join/{earlier part of invite}');
    expect(kept).not.toMatch(TRACES_OF_KEY);
    expect(kept).not.toContain('plum-pear');
  });
}

test.describe('without a key', () => {
  test.use({ decider: 'literal' });

  for (const secret of ['password', 'admin', 'Secret123', 'wrong-password']) {
    test(`the secret ${secret} leaves a sign-in page usable`, async ({ intent, page, show, site }) => {
      site.pages['/admin/'] = '<h1>Site administration</h1><p>Wrong password</p><a href="/">Change password</a>';
      await show(`<label>Password <input type="password"></label><label>Client secret <input></label>
        <select aria-label="Role"><option>Guest<option>Admin</select><a href="/admin/">Admin area</a>`);
      const secrets = { word: secret };
      await intent('Type {word} into Password, then choose "Admin" in Role', { secrets });
      await expect(page.getByLabel('Password')).toHaveValue(secret);
      await intent('Click "Admin area", then expect "Wrong password"');
      await intent('Click "Change password"');
      await expect(page.getByLabel('Client secret')).toBeVisible();
    });
  }
});

series('a route over a page that shortens a secret', (shared) => {
  const open = (page, site) =>
    showOn(
      page,
      site,
      `<input aria-label="Key" id="key"><button onclick="say('Saved key ' + key.value.slice(0, 5) + '… for you')">Save</button>`,
    );
  const save = async ({ page, site, intent }, key) => {
    await open(page, site);
    shared.jev.judge = following([['"Key"', 'key'], '"Save"']);
    return intent('Save {key}', { secrets: { key } });
  };

  test('is recorded', async ({ page, site, intent }) => {
    await save({ page, site, intent }, KEY);
  });

  test('is replayed with another', async ({ page, site, intent }) => {
    expect(await save({ page, site, intent }, 'pw5Tn8Ks3Ye6Rb')).toMatchObject({ modelCalls: 0, healed: [] });
  });

  test('is exported without it', async ({ page, site }) => {
    const { code, route } = await exported(shared.broker);
    expect(code).not.toMatch(TRACES_OF_KEY);
    await open(page, site);
    await route(page, { key: 'zz9Plural7Alpha' });
    await expect(page.locator('#said')).toHaveText('Saved key zz9Pl… for you');
  });
});

test("a scripted test's secrets, and all that it typed, stay out of its record and its verdict", async ({
  launch,
}, info) => {
  const long = Array.from({ length: 60 }, (_, at) => `jq${at}vz`).join('');
  const markup = `<label>Token <input oninput="echo.textContent = value.slice(150)"></label><p id="echo"></p>
    <input id="a" type="password"><input id="b" type="password"><label>Note <input oninput="noted.append(value.toUpperCase().replace(/(....)(...)/, '$1-$2-'))"></label><label>Memo <input></label>
    <p>XYLO-PHONE-8</p><div>48</div><div>29</div><div>15</div><p id="noted">Noted </p>`;
  const repository = createRepository(info.outputPath('repository'), {
    'page.html': markup,
    'keys.spec.mjs': `import { Input, expect, test } from '@decision-broker/playwright';
      test('keys', async ({ page }) => {
        await page.setContent(${JSON.stringify(markup)});
        await page.getByLabel('Token').fill('${long}');
        await page.locator('#a').describe('First box').fill('xylophone8');
        await expect(page.locator('#a').describe('First box')).toHaveValue('xylophone8');
        await new Input(page, page.locator('#b').describe('Second box'), 'Second').fill('glockenspiel');
        await page.getByLabel('Note').fill('marimba77');
        await page.getByLabel('Memo').fill('${long.replaceAll('jq', 'wk')}');
        await page.keyboard.type('482915');
        expect(await page.getByLabel('Memo').inputValue()).toBe('');
      });`,
  });
  repository.commit('Add the keys');
  const llm = await startLlm();
  const broker = await launch({ config: '[llm]\nprovider = "openai"\nmodel = "gpt-6-luna"', env: llm.env });
  repository.git('checkout', '--quiet', '-b', 'topic');
  repository.edit('.gitignore', 'blob*', 'blobs');
  repository.commit('Ignore less');
  await repository.run(broker, { options: { base: 'main' } });
  const env = { ...cleanEnvironment, DECISION_BROKER_URL: broker.url };
  await run(BINARY, ['verdict', 'test-results', '--base', 'main'], { cwd: repository.folder, env });

  const folder = readdirSync(join(repository.folder, 'test-results')).find((name) => name.startsWith('steps-'));
  const record = JSON.parse(repository.read(`test-results/${folder}/step-records.json`));
  const details = record.steps.flatMap((step) => step.detail ?? []);
  expect(details).toEqual(Array(6).fill('••••'));
  expect(record.page.join('\n')).toContain('Noted');
  expect(record.page.join('\n')).not.toMatch(/"(48|29|15)"/);
  expect(JSON.stringify(record)).not.toMatch(/jq\d|wk\d|xylo|glocken|mari-?mba/i);
  expect(llm.requests.length).toBeGreaterThan(0);
  expect(JSON.stringify(llm.requests)).not.toMatch(/jq\d|wk\d|xylo|glocken|mari-?mba/i);
});

test('a key that the aim spells out is typed, and is not sent', async ({ page, show, jev, intent }) => {
  const key = `ghp_${'x7k2'.repeat(9)}`;
  await show(`<input aria-label="Token">`);
  jev.judge = following(['Fill']);
  await intent(`Type "${key}" into Token`);
  await expect(page.getByLabel('Token')).toHaveValue(key);
  expect(jev.requests[0].raw).toContain('{credential-1}');
  expect(jev.requests.map(({ raw }) => raw).join()).not.toContain('x7k2');
});
