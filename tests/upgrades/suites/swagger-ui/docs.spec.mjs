import { expect, test } from '../../fixtures.mjs';
import { AuthDialog, Operation } from './pages.mjs';

const FILTER = 'input[placeholder="Filter by tag"]';
const STAFF_KEY = 'till-4f7a19c2';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
  await page.locator('.opblock').first().waitFor({ timeout: 20_000 });
});

test('shows the name of the API', async ({ page }) => {
  await expect(page.getByRole('heading', { level: 2 })).toContainText('Bookshop');
});

test('shows the OpenAPI version', async ({ page }) => {
  await expect(page.locator('.version-stamp')).toHaveText('OAS3');
});

test('filters by tag', async ({ page }) => {
  await page.fill(FILTER, 'orders');
  await expect(page.locator('.opblock-tag')).toHaveText(['orders']);
});

test('shows the path of an operation', async ({ page }) => {
  const orders = page.locator('#operations-orders-get_orders');
  await expect(orders.locator('button > .opblock-summary-path')).toContainText('orders');
});

test('expands the delete operation', async ({ page }) => {
  await page.click('.opblock-summary-delete');
  await expect(page.getByRole('heading', { name: 'Parameters' })).toBeVisible();
});

test('expands the sales report', async ({ page }) => {
  const report = new Operation(page, 'Sales by month');
  await report.root.getByRole('button').click();
  await expect(report.root.getByText('No parameters')).toBeVisible();
});

test('expands a schema', async ({ page }) => {
  await page.locator('span.model-title', { hasText: 'Order' }).click();
  await expect(page.locator('#model-Order')).toContainText('deliveryNote');
});

test('collapses a tag', async ({ page }) => {
  await page.locator('#operations-tag-books').getByTitle('Collapse operation').click();
  await expect(page.locator('.opblock')).toHaveCount(2);
});

test('accepts a staff key', async ({ page }) => {
  const dialog = new AuthDialog(page);
  await dialog.open();
  await dialog.key.fill(STAFF_KEY);
  await dialog.authorizeButton.click();
  await expect(dialog.root.getByRole('heading', { name: 'Authorized' })).toBeVisible();
});

test('forgets a staff key', async ({ page }) => {
  const dialog = new AuthDialog(page);
  await dialog.enterKey(STAFF_KEY);
  await dialog.logoutButton.click();
  await expect(dialog.key).toBeVisible();
});

test('asks for a key from the padlock', async ({ page }) => {
  await page.locator('button.authorization__btn.unlocked').click();
  await expect(page.getByText('Available authorizations')).toBeVisible();
});

test('lists the orders for staff', async ({ page }) => {
  const dialog = new AuthDialog(page);
  await dialog.enterKey(STAFF_KEY);
  await dialog.close();
  const orders = new Operation(page, 'List orders');
  await orders.tryOut();
  await orders.execute();
  await expect(orders.status).toHaveText('200');
  await expect(orders.body).toContainText('Ada Lovelace');
});

test('finds a book', async ({ page }) => {
  const find = new Operation(page, 'Find a book');
  await find.tryOut();
  await find.parameter('id').fill('12');
  await find.execute();
  await expect(find.body).toContainText('Leaves of Grass');
});

test('removes a book after looking it up', async ({ page }) => {
  await new Operation(page, 'Find a book').tryOut();
  const remove = new Operation(page, 'Remove a book');
  await remove.tryOut();
  await remove.parameter('id').fill('31');
  await remove.execute();
  await expect(remove.status).toHaveText('200');
});

test('adds a book', async ({ page }) => {
  const add = new Operation(page, 'Add a book');
  await add.tryOut();
  await add.root.locator('textarea.body-param__text').fill('{"title":"SPQR","genre":"history"}');
  await add.execute();
  await expect(add.body).toContainText('"genre": "history"');
});

test('shows the address that was called', async ({ page, baseURL }) => {
  const list = new Operation(page, 'List books');
  await list.tryOut();
  await list.root.getByRole('combobox').selectOption('poetry');
  await list.execute();
  await expect(list.requestUrl).toHaveText(`${baseURL}/api/books?genre=poetry`);
});

test('offers the response for download', async ({ page }) => {
  const report = new Operation(page, 'Sales by month');
  await report.tryOut();
  await report.execute();
  await expect(report.root.locator('div.download-contents')).toBeVisible();
});
