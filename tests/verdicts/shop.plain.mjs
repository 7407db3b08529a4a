/** Ordinary Playwright tests of the example app. They are copied into a scratch repository, beside a copy of the app. */
import { expect, test as base } from '@playwright/test';
import { startApp } from '../app/server.mjs';

const test = base.extend({
  baseURL: async ({}, use) => {
    const app = await startApp();
    const user = app.store.createUser({ name: 'Ada', email: 'ada@example.com', password: 'correct horse' });
    user.members = ['Grace', 'Linus'].map((name) => ({ id: name, name, role: 'Member' }));
    await use(app.url);
    app.stop();
  },
});

async function signIn(page, password = 'correct horse') {
  await page.goto('/sign-in');
  await page.getByLabel('Email').fill('ada@example.com');
  await page.getByLabel('Password').fill(password);
  await page.getByTestId('sign-in').click();
}

async function visit(page, name) {
  await signIn(page);
  await page.getByRole('link', { name, exact: true }).click();
}

test('sign in', async ({ page }) => {
  await signIn(page);
  await expect(page.getByRole('heading', { name: 'Your team' })).toBeVisible();
  await expect(page.getByTestId('members').getByRole('row')).toHaveCount(4);
});

test('wrong password', async ({ page }) => {
  await signIn(page, 'not the one');
  await expect(page.getByRole('alert')).toHaveText('Wrong email or password');
});

test('sign out', async ({ page }) => {
  await signIn(page);
  await page.getByTestId('user-menu').click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(page.getByText(/signed out/i)).toBeVisible();
  await page.goto('/team');
  await expect(page).toHaveURL(/sign-in/);
});

test('profile', async ({ page }) => {
  await visit(page, 'General');
  await page.getByLabel('Name').fill('Ada Lovelace');
  await page.getByRole('button', { name: 'Save Changes' }).click();
  await expect(page.getByRole('status')).toHaveText('Profile saved');
  await page.reload();
  await expect(page.getByLabel('Name')).toHaveValue('Ada Lovelace');
});

test('preferences', async ({ page }) => {
  await visit(page, 'General');
  await page.getByLabel('Monthly newsletter').check();
  await page.getByRole('button', { name: 'Save Preferences' }).click();
  await expect(page.getByText('Preferences saved')).toBeVisible();
  await page.reload();
  await expect(page.getByLabel('Monthly newsletter')).toBeChecked();
});

test('invitation', async ({ page }) => {
  await signIn(page);
  await page.getByLabel('Their email').fill('guest@example.com');
  await page.getByRole('radio', { name: 'Admin' }).check();
  await page.getByRole('button', { name: 'Send invitation' }).click();
  await expect(page.getByRole('listitem')).toContainText('Invited as Admin');
  await page.getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByRole('listitem')).toHaveCount(0);
});

test('search', async ({ page }) => {
  await visit(page, 'Shop');
  await page.getByPlaceholder('Search coffee').fill('decaf');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Showing 1 of 4 coffees')).toBeVisible();
});

test('cart', async ({ page }) => {
  await visit(page, 'Shop');
  await page.locator('.card', { hasText: 'Summit Espresso' }).getByRole('button', { name: 'Add to cart' }).click();
  await expect(page.getByRole('status')).toHaveText('Added to your cart');
  await page.getByRole('link', { name: 'Cart', exact: true }).click();
  await expect(page.getByTestId('total')).toHaveText('Total: $15.00');
  await page.locator('#code').fill('WELCOME10');
  await page.getByRole('button', { name: 'Apply coupon' }).click();
  await expect(page.getByTestId('total')).toHaveText('Total: $13.50');
});
