/** What the Jev stand-in knows: how each part of each scenario is done. The broker never sees this. */

const visit = (name) => `Click link "${name}"`;
const press = (name, place = '') => new RegExp(`^Click (button|menuitem) "${name}".*${place}`);
const fill = (name, value) => [new RegExp(`^Fill \\w+ "${name}"`), value];
const signIn = (password) => [fill('Email', 'email'), fill('Password', password), press('Sign in')];
const invite = (...more) => [fill('Their email', 'guest'), ...more, press('Send invitation')];
const CARD = {
  holder: 'Name on card',
  card: 'Card number',
  expiry: 'Expiry',
  cvc: 'Security code',
  street: 'Street',
  city: 'City',
  region: 'Region',
  postcode: 'Postcode',
  country: 'Country',
};

const fillAll = (...inputs) => inputs.map((input) => fill(CARD[input], input));

/** What shows once a button has done its work. */
const MESSAGES = {
  'Save Changes': 'Profile saved',
  'Save Preferences': 'Preferences saved',
  'Add to cart': 'Added',
  'Sign in': '/team',
  'Send invitation': 'Invitation sent',
  'Make admin': 'Role changed',
  'Change password': 'Password changed',
  Update: 'Cart updated',
  Remove: 'Cart updated',
  'Apply coupon': 'Coupon applied',
};

const SOLUTIONS = [
  [
    /^Register/,
    () => [
      visit('Create an account'),
      fill('Name', 'name'),
      fill('Email', 'email'),
      fill('Password', 'password'),
      press('Create account'),
    ],
    'account is ready',
  ],
  [/^(?:Get into my account|Come back in).*\{(\w+)\}$/, signIn, '/team'],
  [/^(?:Try to get in|Try the old).*\{(\w+)\}/, signIn, 'Wrong email or password'],
  [/^(Leave my account|Log off)/, () => ['opens menu', press('Sign out')], 'signed out'],
  [
    /^(Call me|Make my display name)/,
    () => [visit('General'), fill('Name', 'name'), /^Click button "(Save Changes|Update Profile)"/],
    'Profile saved',
  ],
  [
    /^Move my account/,
    () => [visit('General'), fill('Email', 'address'), /^Click button "(Save Changes|Update Profile)"/],
    'Profile saved',
  ],
  [
    /^I like my coffee dark/,
    () => [visit('General'), 'Select option "Dark"', 'Check checkbox "Monthly', press('Save Preferences')],
    'Preferences saved',
  ],
  [
    /^Swap my password/,
    () => [
      visit('Security'),
      fill('Current password', 'old'),
      fill('New password', 'new'),
      fill('Repeat new password', 'new'),
      press('Change password'),
    ],
    'Password changed',
  ],
  [
    /^Get rid of my account/,
    () => [
      visit('Security'),
      fill('Confirm with your password', 'password'),
      press('Delete account'),
      'Accept confirm',
    ],
    'been deleted',
  ],
  [/^Ask \{guest\} to join as an admin/, () => invite('Check radio "Admin"'), 'Invitation sent'],
  [/^Ask \{guest\} to join/, () => invite(), 'Invitation sent'],
  [/^Ask \{guest\} a second time/, () => invite(), 'an invitation already'],
  [/^Take back/, () => [press('Revoke', '{guest}')], 'Invitation revoked'],
  [/^(\w+) has left/, (name) => [press('Remove', name), 'Accept confirm'], 'Member removed'],
  [/^Give (\w+) admin/, (name) => [press('Make admin', name)], 'Role changed'],
  [/^Get a bag of the (\w+)/, (name) => [visit('Shop'), press('Add to cart', name)], 'Added'],
  [/^Get the (\w+) as well/, (name) => [press('Add to cart', name)], 'Added'],
  [/^Look for/, () => [fill('Search coffee', 'term'), 'Press Enter'], 'Showing 1 of'],
  [
    /^I need \{bags\} bags of (\w+)/,
    (name) => [[new RegExp(`^Fill spinbutton "Quantity".*${name}`), 'bags'], press('Update', name)],
    'Cart updated',
  ],
  [/^I no longer want the (\w+)/, (name) => [press('Remove', name)], 'Cart updated'],
  [/^Redeem/, () => [fill('Coupon code', 'code'), press('Apply coupon')], 'Coupon applied'],
  [/^Head for the till/, () => [visit('Cart'), press('Go to checkout')], 'Card payment'],
  [
    /^Pay with my card/,
    () => [...Object.entries(CARD).map(([input, label]) => fill(label, input)), press('Pay now')],
    'Thank you',
  ],
  [/^Call off the (\w+)/, (name) => [visit('Orders'), press('Cancel order', name)], 'Order cancelled'],
  [/^(?:Find|The log should mention) my (\w+)/, () => [visit('Activity')], /Changed the password|Signed in/],
  [/^I should be listed as the owner/, () => [], '| Owner'],
  [/^The cart should come to (\S+)/, () => [], 'Total: $28.50'],
  [/^Show me my cart/, () => [visit('Cart')], 'Your cart'],
  [/^Show me my team/, () => [visit('Team')], 'Your team'],
  [/^Fill in the card details/, () => fillAll('holder', 'card', 'expiry', 'cvc')],
  [/^Fill in the address/, () => fillAll('street', 'city', 'region', 'postcode', 'country')],
  [/^Confirm the order/, () => [press('Pay now')], 'Thank you'],
  [/^Revoke both/, () => [press('Revoke'), press('Revoke')], 'Invitation revoked'],
  [/^Add Night Shift to my cart twice/, () => [press('Add to cart'), press('Add to cart')], 'Added'],
  [/^Check that (\w+) is listed as an admin/, () => [], (name) => `${name} | Admin`],
  [/^(?:The cart should show|Confirm the page shows|Expect) "(.*)"$/, () => [], (text) => text],

  [/^Open (\w+)$/, (name) => [visit(name)]],
  [
    /^type \{(\w+)\} into "?(.+?)"?(?: for (\w+))?$/i,
    (input, name, place = '') => [[new RegExp(`^Fill \\w+ "${name}".*${place}`), input]],
  ],
  [
    /^click "?(.+?)"?(?: for (\w+))?( twice)?$/i,
    (name, place, twice) => Array(twice ? 2 : 1).fill(press(name, place)),
    (name) => MESSAGES[name],
  ],
  [/^Choose (\w+) in/, (option) => [`Select option "${option}"`]],
  [/^Check "?([\w ]+)"?$/, (name) => [new RegExp(`^Check \\w+ "${name}"`)]],
];

export function solutionFor(task) {
  for (const [pattern, steps, shows] of SOLUTIONS) {
    const match = pattern.exec(task);
    if (!match) continue;
    const words = match.slice(1);
    return { steps: steps(...words), shows: typeof shows === 'function' ? shows(...words) : shows };
  }
  throw new Error(`no solution is known for: ${task}`);
}
