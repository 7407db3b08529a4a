/** An inner suite of tests/e2e/credentials.spec.mjs. Each test meets credentials, which `/echo` then shows. */
import { expect, test } from '@decision-broker/playwright';

const C = JSON.parse(process.env.PLANTED);

async function see(page, ...names) {
  await page.goto(`/echo?${names}`);
  for (const button of await page.getByRole('button').all()) await expect(button).toBeVisible();
}

test.describe(() => {
  test.use({
    storageState: 'state.json',
    extraHTTPHeaders: { 'x-tenant': C.extraHeader },
    httpCredentials: { username: 'ann', password: C.httpPassword },
  });
  test('options', ({ page }) => see(page, 'stateCookie', 'stateStorage', 'extraHeader', 'httpPassword', 'basic'));
});

test('signing in and out', async ({ page }) => {
  await see(page, 'httpOnly', 'scriptCookie', 'local', 'session', 'bearer', 'theme');
  await page.goto('/signed-in');
  await page.getByText('Ready').click();
  await page.goto('/signed-out');
});

test('contexts of its own', async ({ page, browser, playwright, request, baseURL }) => {
  const proxy = { server: baseURL, username: 'ann', password: C.proxyPassword };
  await (await browser.newContext({ proxy })).close();
  const other = await browser.newPage();
  await other.goto('/echo');
  await other.evaluate((value) => sessionStorage.setItem('key', value), C.closedStorage);
  await other.close();
  const api = await playwright.request.newContext();
  await api.get('/set-cookie?apiCookie');
  await api.dispose();
  await request.get('/set-cookie?fixtureCookie', { headers: { 'x-anything': C.ownHeader } });
  await see(page, 'proxyPassword', 'closedStorage', 'apiCookie', 'fixtureCookie', 'ownHeader');
  expect(browser.contexts().flatMap((context) => context.pages())).toEqual([page]);
});

test('password fields', async ({ page }) => {
  await page.goto('/fields');
  await page.getByLabel('Nota').fill('plain-note-1');
  await page.getByLabel('Contraseña').fill(C.byLabel);
  await page.locator('#gone').fill(C.gone);
  await page.locator('#late').fill('plain-note-2');
  await page.frameLocator('iframe').locator('input').focus();
  await page.keyboard.insertText(C.byKeyboard);
  await page.locator('#keys').focus();
  for (const key of C.byKeys) await page.keyboard.press(key);
  await (await page.$('#handle')).fill(C.byHandle);
});

test('a page that is only passed through', async ({ page }) => {
  await page.goto('/passing');
  await page.goto('/signed-out');
  await see(page, 'inPassing');
});

test('a blank page that the test has written to', async ({ page }) => {
  await page.setContent(`<input type="password" value="${C.onBlank}"><input id="again">`);
  await page.locator('#again').fill(C.byLabel);
  await see(page, 'onBlank', 'byLabel');
});

test('typing what the page shows', async ({ page }) => {
  await page.goto('/tabs');
  await page.getByLabel('Note').fill('Annotations\nmy own words');
  await page.getByLabel('Key').fill(C.shownPassword);
  await page.getByLabel('Note').fill('configured-9');
  for (const tab of await page.getByRole('tab').all()) await tab.hover();
  await page.getByRole('tab', { name: 'Annotations' }).click();
});

test('typing what an earlier test left', async ({ page }) => {
  await page.goto('/tabs?kept');
  await page.getByLabel('Note').fill('my own words');
  await page.getByRole('tab', { name: 'my own words' }).click();
});

test('a dialog that stays open', async ({ page }) => {
  await page.goto('/echo');
  await Promise.all([page.waitForEvent('dialog'), page.evaluate(() => void setTimeout(globalThis.alert))]);
});

test.describe(() => {
  test.beforeAll(async ({ browser }) => {
    const page = await browser.newPage();
    await page.goto('/throws');
    await expect(page.getByRole('button')).toHaveText('Other', { timeout: 200 });
  });
  test('failed by a hook', () => undefined);
});

const signingIn = test.extend({
  storageState: async ({ browser, baseURL }, use) => {
    const page = await browser.newPage({ baseURL });
    await page.goto('/fields');
    await page.locator('#keys').fill(C.inFixture);
    expect('signed out').toBe('signed in');
    await use(undefined);
  },
});
signingIn('failed before our fixtures', () => undefined);
