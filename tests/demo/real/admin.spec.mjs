import { expect, test } from '@decision-broker/playwright';

const { TITLE, STOCK, PASSWORD, BROKEN } = process.env;

test(`set the stock of ${TITLE} to ${STOCK}`, async ({ page, intent }) => {
  await page.goto('/admin/login/?next=/admin/');
  await intent('Type "admin" into Username and {password} into Password, then click "Log in"', {
    secrets: { password: PASSWORD },
    verify: () => expect(page.getByRole('heading', { name: 'Site administration' })).toBeVisible(),
  });

  if (BROKEN) {
    const refuseWrites = (route) =>
      route.request().method() === 'POST' ? route.fulfill({ status: 500 }) : route.fallback();
    await page.route('**/shop/book/', refuseWrites);
  }

  await intent('Click Books, type {stock} into Stock for {title}, then click Save', {
    inputs: { title: TITLE, stock: STOCK },
    verify: () => expect(page.getByRole('row', { name: TITLE }).locator('.field-stock input')).toHaveValue(STOCK),
  });
});
