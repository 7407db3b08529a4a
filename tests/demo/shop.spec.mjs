import { expect, test } from '@decision-broker/playwright';

test.beforeEach(async ({ page, intent }, { testId }) => {
  await page.goto('/sign-up');
  await intent('Fill in the form, then click Create account', {
    inputs: { name: 'Ada', email: `${testId}@example.com` },
    secrets: { password: 'correct horse' },
    verify: () => expect(page.getByText('Your account is ready')).toBeVisible(),
  });
});

test('rename the account', async ({ page, intent }) => {
  await intent('Open General, type {name} into Name, then click Save Changes', {
    inputs: { name: 'Ada Lovelace' },
    verify: () => expect(page.getByText('Profile saved')).toBeVisible(),
  });
});

test('prefer a dark roast', async ({ page, intent }) => {
  await intent('Open General, choose Dark in Roast, then click Save Preferences', {
    verify: () => expect(page.getByText('Preferences saved')).toBeVisible(),
  });
});

test('put an espresso in the cart', async ({ page, intent }) => {
  await intent('Open Shop, click "Add to cart" for Summit Espresso, then open Cart', {
    verify: () => expect(page.getByTestId('total')).toHaveText('Total: $15.00'),
  });
});
