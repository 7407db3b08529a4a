import { expect, test } from '../../fixtures.mjs';
import { Header, PackageList, PackagePage } from './pages';

test.beforeEach(({ page }) => new PackageList(page).goto());

test('searches for a package', async ({ page }) => {
  await new Header(page).search.fill('money');
  await page.getByRole('option', { name: 'money-format' }).click();
  await expect(page).toHaveURL(/detail\/money-format$/);
});

test('opens a package from the list', async ({ page }) => {
  await page.getByRole('link', { name: 'money-format' }).click();
  await expect(new PackagePage(page).title).toHaveText('money-format');
});

test('lists the packages by name', async ({ page }) => {
  const names = ['date-ranges', 'invoice-kit', 'money-format', 'tax-tables'];
  await expect(page.locator('.package-link .package-title')).toHaveText(names);
});

test('offers a tarball in the list', async ({ page }) => {
  await expect(new PackageList(page).card('tax-tables').getByTitle('Tarball')).toBeEnabled();
});

test('shows the latest version in the list', async ({ page }) => {
  await expect(new PackageList(page).card('date-ranges').getByText('v1.1.0')).toBeVisible();
});

test('signs in and out', async ({ page }) => {
  const header = new Header(page);
  await header.signIn('ada', 'analytical-engine');
  await header.accountButton.click();
  await page.getByRole('menuitem', { name: 'Logout' }).click();
  await expect(header.loginButton).toBeVisible();
});

test('switches to German', async ({ page }) => {
  await page.getByTestId('header').getByTitle('Clear').click();
  await page.getByRole('menuitem', { name: 'German' }).click();
  await expect(new Header(page).loginButton).toHaveText('Einloggen');
});
