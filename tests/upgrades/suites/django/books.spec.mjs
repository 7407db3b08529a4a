import { expect, test } from '../../fixtures.mjs';
import { ChangeForm, ChangeList, GenrePicker, MESSAGE } from './pages.mjs';

const BOOKS = '/admin/shop/book/';
const AMBER_BRIDGE = '/admin/shop/book/1/change/';

test('searches for a book', async ({ page }) => {
  await page.goto(BOOKS);
  await new ChangeList(page).search('Silent Harbour');
  await page.getByRole('link', { name: 'Silent Harbour' }).click();
  await expect(page.locator('#id_title')).toHaveValue('Silent Harbour');
});

test('filters by format', async ({ page }) => {
  const list = new ChangeList(page);
  await page.goto(BOOKS);
  await list.filter('format', 'Hardback');
  await expect(list.paginator).toContainText('15 books');
});

test('filters the books that are out of print', async ({ page }) => {
  await page.goto(BOOKS);
  await page.click('#changelist-filter a[title="No"]');
  await expect(page.getByText('11 books')).toBeVisible();
});

test('edits the stock in the list', async ({ page }) => {
  await page.goto(BOOKS);
  await new ChangeList(page).row('Broken Garden').locator('.field-stock input').fill('12');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.locator(MESSAGE)).toHaveText('1 book was changed successfully.');
});

test('marks a book as out of print', async ({ page }) => {
  const list = new ChangeList(page);
  await page.goto(BOOKS);
  await list.row('Amber Garden').getByRole('checkbox').check();
  await list.row('Crimson Bridge').getByRole('checkbox').check();
  await list.runAction('Mark selected books as out of print');
  await expect(page.getByText('2 books are now out of print.')).toBeVisible();
});

test('renames a book', async ({ page }) => {
  const form = new ChangeForm(page);
  await page.goto(AMBER_BRIDGE);
  await form.field('Title').fill('Paper Moons');
  await form.saveButton.click();
  await expect(page.getByText('was changed successfully')).toBeVisible();
});

test('saves and keeps editing', async ({ page }) => {
  await page.goto(AMBER_BRIDGE);
  await page.fill('#id_stock', '40');
  await page.click('[name=_continue]');
  await expect(page.locator(MESSAGE)).toContainText('You may edit it again below');
});

test('shows the price of a book', async ({ page }) => {
  await page.goto(AMBER_BRIDGE);
  await expect(page.locator('.field-price > div > input')).toHaveValue('5.50');
});

test('chooses a genre', async ({ page }) => {
  const genres = new GenrePicker(page);
  await page.goto(AMBER_BRIDGE);
  await genres.available.selectOption('Poetry');
  await genres.choose.click();
  await expect(genres.chosen.locator('option')).toHaveText(['Biography', 'Poetry']);
});

test('chooses every genre', async ({ page }) => {
  const genres = new GenrePicker(page);
  await page.goto(AMBER_BRIDGE);
  await genres.chooseAll.click();
  await expect(genres.chosen.locator('option')).toHaveCount(8);
});

test('removes a genre', async ({ page }) => {
  const genres = new GenrePicker(page);
  await page.goto(AMBER_BRIDGE);
  await genres.chosen.selectOption('Biography');
  await genres.remove.click();
  await expect(genres.available.locator('option')).toHaveCount(8);
});

test('narrows the available genres', async ({ page }) => {
  const genres = new GenrePicker(page);
  await page.goto(AMBER_BRIDGE);
  await genres.filter.pressSequentially('Poe');
  await expect(genres.available.locator('option')).toHaveText(['Poetry']);
});
