import { expect, test } from '../../fixtures.mjs';
import { PackagePage } from './pages';

let detail: PackagePage;

test.beforeEach(async ({ page }) => {
  detail = new PackagePage(page);
  await detail.goto('invoice-kit');
});

test('shows the readme', async ({ page }) => {
  await expect(page.locator('#how-to-use-invoice-kit')).toBeVisible();
});

test('shows the licence', async () => {
  await expect(detail.sidebar).toContainText('License: MIT');
});

test('offers the tarball', async () => {
  await expect(detail.downloadButton).toBeEnabled();
});

test('offers to copy the yarn command', async ({ page }) => {
  await page.getByTestId('installListItem-yarn').getByRole('button', { name: 'Copy to clipboard' }).click();
  await expect(page.getByText('yarn add invoice-kit')).toBeVisible();
});

test('heads the distribution', async ({ page }) => {
  await expect(page.getByText('Latest Distribution')).toBeVisible();
});

test('follows a dependency', async ({ page }) => {
  await detail.openTab('Dependencies');
  await page.getByRole('button', { name: 'date-ranges@^1.1.0' }).click();
  await expect(detail.title).toHaveText('date-ranges');
});

test('counts the dependencies', async ({ page }) => {
  await detail.openTab('Dependencies');
  await expect(page.locator('.dep-tag')).toHaveCount(3);
});

test('opens an older version', async ({ page }) => {
  await detail.goto('money-format');
  await detail.openTab('Versions');
  await page.getByRole('link', { name: '1.4.2' }).click();
  await expect(page.getByText('License: ISC')).toBeVisible();
});
