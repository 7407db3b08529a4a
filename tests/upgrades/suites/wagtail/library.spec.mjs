import { expect, test } from '../../fixtures.mjs';

const ADD_BUTTON = '.actionbutton a';

test('searches the images', async ({ page }) => {
  await page.goto('/admin/images/');
  await page.getByPlaceholder('Search images').fill('pier');
  await page.keyboard.press('Enter');
  await expect(page.locator('a.image-choice')).toHaveCount(1);
});

test('starts to add a document', async ({ page }) => {
  await page.goto('/admin/documents/');
  await page.click(ADD_BUTTON);
  await expect(page).toHaveURL(/documents\/multiple\/add\/$/);
});

test('adds an advert', async ({ page }) => {
  await page.goto('/admin/snippets/news/advert/add/');
  await page.fill('#id_text', 'Fresh crab daily');
  await page.fill('#id_weight', '12');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.locator('.messages')).toContainText("Advert 'Fresh crab daily' created");
});

test('adds a user', async ({ page }) => {
  await page.goto('/admin/users/');
  await page.getByRole('link', { name: 'Add a user' }).click();
  await page.getByLabel('Username').fill('mpatel');
  await page.getByLabel('Email').fill('maya@example.com');
  await page.getByLabel('First Name').fill('Maya');
  await page.getByLabel('Last Name').fill('Patel');
  for (const field of ['#id_password1', '#id_password2']) await page.fill(field, 'seven-green-anchors');
  await page.click('#tab-label-roles');
  await page.getByRole('button', { name: 'Add user' }).click();
  await expect(page.locator('.messages')).toContainText("User 'mpatel' created");
});

test('has a column for the access level', async ({ page }) => {
  await page.goto('/admin/users/');
  await expect(page.locator('th.level')).toHaveText('Level');
});

test('lists the groups', async ({ page }) => {
  await page.goto('/admin/groups/');
  await expect(page.locator('#group-results td.title')).toHaveText(['Editors', 'Moderators']);
});
