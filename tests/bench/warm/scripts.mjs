/** Each scenario as an ordinary Playwright test would script it: the baseline for a warm test's time. */
import { expect } from '@playwright/test';

const link = (scope, name) => scope.getByRole('link', { name, exact: true }).click();
const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
const row = (page, name) => page.getByRole('row', { name });
const sees = (page, text) => expect(page.getByText(text)).toBeVisible();
const confirmNext = (page) => page.once('dialog', (dialog) => dialog.accept());

async function submit(scope, fields, button) {
  for (const [label, value] of Object.entries(fields)) await scope.getByLabel(label, { exact: true }).fill(`${value}`);
  await press(scope, button);
}

const signIn = (page, email, password) => submit(page, { Email: email, Password: password }, 'Sign in');
const invite = (page, guest) => submit(page, { 'Their email': guest }, 'Send invitation');

async function signOut(page) {
  await page.getByTestId('user-menu').click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await sees(page, 'signed out');
}

async function saveProfile(page, fields) {
  await link(page, 'General');
  await submit(page, fields, 'Save Changes');
  await sees(page, 'Profile saved');
}

async function addToCart(page, name) {
  const added = page.waitForResponse(/\/add$/);
  await press(page.locator('.card', { hasText: name }), 'Add to cart');
  await added;
}

export const SCRIPTS = {
  'sign up': async (page, { name, email, password }) => {
    await link(page, 'Create an account');
    await submit(page, { Name: name, Email: email, Password: password }, 'Create account');
    await sees(page, 'account is ready');
  },
  'sign in': async (page, { email, password }) => {
    await signIn(page, email, password);
    await sees(page, 'Your team');
  },
  'a wrong password is refused': async (page, { email, guess }) => {
    await signIn(page, email, guess);
    await sees(page, 'Wrong email or password');
  },
  'sign out': signOut,
  'rename the account': (page, { name }) => saveProfile(page, { Name: name }),
  'change the email': (page, { address }) => saveProfile(page, { Email: address }),
  'set preferences': async (page) => {
    await link(page, 'General');
    await page.getByLabel('Roast').selectOption('Dark');
    await page.getByLabel('Monthly newsletter').check();
    await press(page, 'Save Preferences');
    await sees(page, 'Preferences saved');
  },
  'change the password, sign out and back in': async (page, { name, email, old, new: next }) => {
    await saveProfile(page, { Name: name });
    await link(page, 'Security');
    await submit(
      page,
      { 'Current password': old, 'New password': next, 'Repeat new password': next },
      'Change password',
    );
    await sees(page, 'Password changed');
    await signOut(page);
    await signIn(page, email, old);
    await sees(page, 'Wrong email or password');
    await signIn(page, email, next);
    await link(page, 'Activity');
    await sees(page, 'Changed the password');
  },
  'delete the account': async (page, { password }) => {
    await link(page, 'Security');
    confirmNext(page);
    await submit(page, { 'Confirm with your password': password }, 'Delete account');
    await sees(page, 'been deleted');
  },
  'invite a member': async (page, { guest }) => {
    await invite(page, guest);
    await sees(page, 'Invitation sent');
  },
  'invite an admin': async (page, { guest }) => {
    await page.getByLabel('Admin').check();
    await invite(page, guest);
    await sees(page, 'Invitation sent');
  },
  'a duplicate invitation is refused': async (page, { guest }) => {
    await invite(page, guest);
    await sees(page, 'Invitation sent');
    await invite(page, guest);
    await sees(page, 'an invitation already');
  },
  'revoke an invitation': async (page, { guest }) => {
    await press(page.getByRole('listitem').filter({ hasText: guest }), 'Revoke');
    await sees(page, 'Invitation revoked');
  },
  'remove a member': async (page) => {
    confirmNext(page);
    await press(row(page, 'Linus'), 'Remove');
    await sees(page, 'Member removed');
  },
  'promote a member': async (page) => {
    await press(row(page, 'Margaret'), 'Make admin');
    await sees(page, 'Role changed');
  },
  'add to the cart': async (page) => {
    await link(page, 'Shop');
    await addToCart(page, 'Summit');
    await sees(page, 'Added');
  },
  'search the shop': async (page, { term }) => {
    await page.getByPlaceholder('Search coffee').fill(term);
    await page.keyboard.press('Enter');
    await sees(page, 'Showing 1 of');
  },
  'change a quantity': async (page, { bags }) => {
    await submit(row(page, 'Highland'), { Quantity: bags }, 'Update');
    await sees(page, 'Cart updated');
  },
  'remove from the cart': async (page) => {
    await press(row(page, 'Harbour'), 'Remove');
    await sees(page, 'Cart updated');
  },
  'redeem a coupon': async (page, { code }) => {
    await submit(page, { 'Coupon code': code }, 'Apply coupon');
    await sees(page, 'Coupon applied');
  },
  'check out in a third-party frame': async (
    page,
    { holder, card, expiry, cvc, street, city, region, postcode, country },
  ) => {
    await link(page, 'Shop');
    await addToCart(page, 'Summit');
    await addToCart(page, 'Harbour');
    await link(page, 'Cart');
    await press(page, 'Go to checkout');
    const payment = { 'Name on card': holder, 'Card number': card, Expiry: expiry, 'Security code': cvc };
    const address = { Street: street, City: city, Region: region, Postcode: postcode, Country: country };
    await submit(page.getByTitle('Card payment').contentFrame(), { ...payment, ...address }, 'Pay now');
    await sees(page, 'Thank you');
  },
  'cancel an order': async (page) => {
    await link(page, 'Orders');
    await press(row(page, 'Summit'), 'Cancel order');
    await sees(page, 'Order cancelled');
  },
  'find a sign-in in the log': (page) => link(page, 'Activity'),
  // The verifier is the whole of these tests.
  'only check: the owner is listed': () => {},
  'only check: the total is right': () => {},
};
