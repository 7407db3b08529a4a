import { expect, test } from '../../fixtures.mjs';

test('shows the name of the site', async ({ page }) => {
  await page.goto('/admin/');
  await expect(page.locator('h1#site-name')).toHaveText('Django administration');
});

test('logs out', async ({ page }) => {
  await page.goto('/admin/');
  await page.getByRole('link', { name: 'Log out' }).click();
  await expect(page.getByRole('heading', { name: 'Logged out' })).toBeVisible();
});

test('opens the orders from the dashboard', async ({ page }) => {
  await page.goto('/admin/');
  await page.getByRole('link', { name: 'Orders' }).click();
  await expect(page.getByRole('heading', { name: 'Select order to change' })).toBeVisible();
});

test('opens the password form of a user', async ({ page }) => {
  await page.goto('/admin/auth/user/1/change/');
  await page.getByRole('link', { name: 'this form' }).click();
  await expect(page).toHaveURL(/user\/1\/password\/$/);
});
