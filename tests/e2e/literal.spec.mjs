import { expect, failure, test } from '../support/fixtures.mjs';

test.use({ decider: 'literal' });

test('with no key, explicit instructions drive the app', async ({ page, intent, app, broker: _ }) => {
  await page.goto(`${app.url}/sign-up`);
  const secrets = { password: 'correct horse' };
  await intent('Fill in the form, then click Create account', {
    inputs: { name: 'Ada', email: 'ada@example.com' },
    secrets,
  });
  const result = await intent('Open General, type {name} into Name, then click Save Changes. Expect "Profile saved"', {
    inputs: { name: 'Ada Lovelace' },
  });
  await intent('Choose Dark in Roast, check Monthly newsletter, and click Save Preferences');
  expect(result).toMatchObject({ steps: 3, modelCalls: 0, costUsd: 0, healed: [] });
  expect(app.store.users).toMatchObject([
    { name: 'Ada Lovelace', password: 'correct horse', roast: 'Dark', newsletter: true },
  ]);
});

test('it stops at what it would have to guess, naming near matches and the cure', async ({ page, intent, show }) => {
  await show(`<button onclick="say('draft')">Save draft</button><button onclick="say('copy')">Save copy</button>`);
  const error = await failure(intent('Save my work'));
  expect(error.outcome).toBe('stopped');
  expect(error.message).toContain('model key');
  expect((await failure(intent('Click Save'))).message).toMatch(/Near matches: .*Save draft.*Save copy/);
  await expect(page.locator('#said')).toBeEmpty();
});

test('it waits for a control that is late, and answers a dialog only when told to', async ({ page, intent, show }) => {
  await show(
    `<button hidden onclick="say(confirm('Sure?'))">Delete</button><script>setTimeout(() => document.querySelector('button').hidden = false, 600)</script>`,
  );
  await intent('Click Delete, then accept the dialog');
  expect((await failure(intent('Click Delete'))).message).toContain('a dialog asks "Sure?"');
  await expect(page.locator('#said')).toHaveText('truefalse');
});

test('it does not pass a submit that the browser blocked', async ({ intent, show }) => {
  await show('<form><input aria-label="City" required><button>Send</button></form>');
  expect(await failure(intent('Click Send'))).toMatchObject({
    outcome: 'unverified',
    message: expect.stringContaining('blocked the submit'),
  });
});

test('it opens a custom dropdown and a supplied URL', async ({ page, intent, show, site }) => {
  site.pages['/help'] = '<h1>Help</h1>';
  await show(`<button aria-haspopup="listbox" onclick="list.hidden = false">Size</button>
    <ul id="list" role="listbox" hidden><li role="option" onclick="say('L'); list.hidden = true">Large</li></ul>`);
  await intent('Choose Large in Size');
  await expect(page.locator('#said')).toHaveText('L');
  await intent('Open {help}. Expect "Help"', { urls: { help: `${site.url}/help` } });
  await expect(page).toHaveURL(/help$/);
});

test("the page's title and address can be expected", async ({ show, intent }) => {
  await show('<title>Orders | Shop</title><h1>Invoices</h1>');
  await intent('Expect the title "Orders"');
  await intent('Check that the page title is "Orders | Shop", then expect the URL to be "/"');
  for (const aim of ['Expect the title to be "Orders"', 'Expect the title "Invoices"']) {
    expect((await failure(intent(aim))).message).toContain(`the page's title is "Orders | Shop"`);
  }
});
