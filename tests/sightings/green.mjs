/** An inner suite of tests/e2e/sightings.spec.mjs: every way to make a step, and to type. */
import { Button, Input, test as ours } from '@decision-broker/playwright';
import { test as base, expect, mergeTests } from '@playwright/test';

const theirs = base.extend({
  home: [
    async ({ page }, use) => {
      await page.goto('/');
      await page.getByText('Shop').hover();
      await use();
    },
    { auto: true },
  ],
});
const test = mergeTests(theirs, ours);

class Orders {
  constructor(page) {
    this.page = page;
  }

  remove(name) {
    return this.page.getByRole('listitem').filter({ hasText: name }).getByRole('button').click();
  }
}

ours.describe('shared', () => {
  let page;
  ours.beforeAll(async ({ browser }) => {
    page = await browser.newPage();
    await page.goto('/');
    await page.getByLabel('Password').fill('typed-in-a-hook-91');
  });
  ours.afterAll(() => page.close());
  ours('a shared page', () => page.locator('#echo').click());
});

test('kinds', async ({ page }) => {
  for (const name of ['Tea', 'Jam']) await new Orders(page).remove(name);
  await page.click('#save');
  await page.mainFrame().hover('text=Save');
  await page.getByTestId('save').describe('the save button').dblclick();
  await page.getByLabel('Note').clear();
  await page.getByRole('heading').waitFor();
  await expect.soft(page.locator('input')).toHaveCount(2);
  await expect(page.getByRole('heading')).toContainText('Sh');
  await expect(page.locator('#save')).not.toBeDisabled();
  await expect(page.getByText('Nothing')).toBeHidden();
  await page.getByRole('heading').textContent();
  await new Button(page, 'save', 'Save').click();
  await new Input(page, page.getByLabel('Note'), 'Note').expectValue('');
  await page.locator('#save').dragTo(page.getByRole('heading'));
  await page.getByRole('link', { name: 'Next' }).click();
  await expect(page.getByRole('button')).toHaveText('Pay');
});

test('frames, popups and contexts', async ({ page, browser }) => {
  await page.goto('/frames');
  await page.frameLocator('iframe').getByRole('button').click();
  await page.frames()[1].click('button');
  const [popup] = await Promise.all([page.waitForEvent('popup'), page.getByText('Open').click()]);
  await popup.getByRole('button').click();
  const own = await (await browser.newContext()).newPage();
  for (const name of ['One', 'Two']) {
    await own.setContent(`<button>${name}</button>`);
    await own.getByRole('button').click();
  }
  await own.context().close();
});

test('steps side by side', async ({ page }) => {
  await Promise.all([
    expect(page.locator('li')).toHaveCount(2),
    page.getByRole('button', { name: 'Remove' }).first().click(),
    expect(page.getByRole('heading')).toBeVisible(),
    page.getByLabel('Note').waitFor(),
  ]);
});

test('an element that is late', async ({ page }) => {
  await page.goto('/late');
  await page.locator('button').click();
});

test('a strict page with a fake clock', async ({ page }) => {
  const heard = [];
  page.on('console', (message) => heard.push(message.text())).on('pageerror', (error) => heard.push(error));
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await page.goto('/strict');
  await page.getByRole('button').click();
  expect(await page.evaluate(() => Object.keys(globalThis).filter((key) => /^__(?!pw)/.test(key)))).toEqual([]);
  expect(heard).toEqual([]);
});

test('typing', async ({ page, intent }) => {
  await page.getByLabel('Note').fill('Typed Later');
  await page.fill('input', 'by-page-fill-2');
  await page.getByLabel('Note').pressSequentially('in-turn-3');
  await page.keyboard.type('by-keyboard-4');
  await page.keyboard.insertText('inserted-5');
  for (const key of '86420') await page.keyboard.press(key);
  await page.getByLabel('Note').fill('long '.repeat(100));
  page.once('dialog', (dialog) => dialog.accept('prompted-6'));
  await page.evaluate(() => globalThis.prompt());
  await intent('Type {note} into "Note"', {
    inputs: { note: 'an-input-7' },
    secrets: { unused: 'a-secret-8' },
    routes: 'off',
  });
  await page.goto('/memory');
  for (const link of await page.getByRole('link').all()) await expect(link).toBeVisible();
  await page.goto('/notes/typed-later');
  await page.getByRole('button').click();
});

test('caught failures', async ({ page }) => {
  await page.getByText('Accept cookies').click({ timeout: 50 }).catch(String);
  let tries = 0;
  const isThird = () => expect(page.locator('li')).toHaveCount(Math.min(++tries, 3), { timeout: 50 });
  await expect(isThird).toPass({ intervals: [1] });
});

test.describe(() => {
  test.afterEach(() => expect(1).toBe(2));
  test('failed by a hook', ({ page }) => page.click('#save'));
});

test.describe(() => {
  test.use({ sightings: false });
  test('switched off', ({ page }) => page.click('#save'));
});
