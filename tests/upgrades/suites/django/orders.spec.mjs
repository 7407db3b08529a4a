import { expect, test } from '../../fixtures.mjs';
import { ChangeForm, ChangeList, MESSAGE } from './pages.mjs';

const ORDERS = '/admin/shop/order/';
const FIRST_ORDER = '/admin/shop/order/1/change/';

test('narrows the orders to a day', async ({ page }) => {
  await page.goto(ORDERS);
  await page.locator('.toplinks li', { hasText: 'March 5' }).getByRole('link').click();
  await expect(new ChangeList(page).titles).toHaveText(['Noah Fischer']);
});

test('adds a line', async ({ page }) => {
  await page.goto(FIRST_ORDER);
  await page.getByRole('link', { name: 'Add another Line' }).click();
  await expect(page.locator('.dynamic-line_set')).toHaveCount(4);
});

test('removes a line', async ({ page }) => {
  await page.goto(FIRST_ORDER);
  const line = page.locator('tr.has_original').filter({ has: page.locator('.original', { hasText: 'Golden River' }) });
  await line.getByRole('checkbox').check();
  await page.getByRole('button', { name: 'Save and continue editing' }).click();
  await expect(page.locator('tr.has_original .original')).toHaveText(['Amber Bridge', 'Silent Garden']);
});

test('picks a delivery date', async ({ page }) => {
  await page.goto(FIRST_ORDER);
  await page.locator('.field-deliver_on').getByTitle('Choose a Date').click();
  await page.locator('#calendarbox1').getByRole('link', { name: '12', exact: true }).click();
  await expect(page.getByLabel('Deliver on')).toHaveValue('2024-03-12');
});

test('deletes an order', async ({ page }) => {
  await page.goto(FIRST_ORDER);
  await new ChangeForm(page).deleteLink.click();
  await page.getByRole('button', { name: 'Yes, I’m sure' }).click();
  await expect(page.locator(MESSAGE)).toContainText('was deleted successfully');
});

test('asks before deleting', async ({ page }) => {
  await page.goto(`${ORDERS}1/delete/`);
  await expect(page.locator('#content > h1')).toHaveText('Are you sure?');
});
