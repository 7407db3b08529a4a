import { expect, test } from '../../fixtures.mjs';
import { Explorer, PageEditor, Sidebar } from './pages.mjs';

const NEWS = '/admin/pages/3/';
const EDIT_FERRY = '/admin/pages/4/edit/';

test('greets the editor', async ({ page }) => {
  await page.goto('/admin/');
  await expect(page.locator('main h1')).toHaveText('Welcome to the Harbour News Wagtail CMS');
});

test('opens the account menu', async ({ page }) => {
  await page.goto('/admin/');
  await new Sidebar(page).accountButton.click();
  await expect(page.getByText('Log out')).toBeVisible();
});

test('searches for a page', async ({ page }) => {
  await page.goto('/admin/');
  await new Sidebar(page).search('indoors');
  await expect(page.locator('#page-results').getByTitle('Edit this page')).toHaveText('Market moves indoors');
});

test('shows that a page is live', async ({ page }) => {
  await page.goto(NEWS);
  await expect(new Explorer(page).row('Regatta results').locator('.status-tag')).toContainText('live');
});

test('selects a page', async ({ page }) => {
  await page.goto(NEWS);
  await new Explorer(page).row('Lighthouse reopens').locator('input[aria-label="Select page"]').check();
  await expect(page.getByText('1 page selected')).toBeVisible();
});

test('offers to unpublish from the listing', async ({ page }) => {
  await page.goto(NEWS);
  await new Explorer(page).openMenu('Lighthouse reopens');
  await page.getByRole('link', { name: "Unpublish page 'Lighthouse reopens'" }).click();
  await expect(page.getByRole('button', { name: 'Yes, unpublish it' })).toBeVisible();
});

test('edits a page from the listing', async ({ page }) => {
  await page.goto(NEWS);
  await new Explorer(page).row('Regatta results').hover();
  await page.getByRole('link', { name: "Edit 'Regatta results'" }).click();
  await expect(page).toHaveURL(/pages\/7\/edit\/$/);
});

test('publishes a page', async ({ page }) => {
  const editor = new PageEditor(page);
  await page.goto(EDIT_FERRY);
  await editor.summary.fill('Boats leave earlier');
  await editor.publish();
  await expect(editor.message).toContainText('has been published');
});
