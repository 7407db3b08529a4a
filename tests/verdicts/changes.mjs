/**
 * Real changes to the example app, each with the test that it breaks. They are model-written and model-labelled.
 * An edit is `[file, old text, new text]`. A change is labelled by the cause of the step at which its test fails.
 */
const [ACCOUNT, SETTINGS, TEAM, SHOP] = ['account', 'settings', 'team', 'shop'].map((name) => `pages/${name}.mjs`);
const [LAYOUT, MESSAGES, STORE, SCRIPT] = ['layout.mjs', 'messages.json', 'store.mjs', 'public/app.js'];

const stale = (test, description, ...edits) => ({ kind: 'deliberate', truth: 'stale_test', test, description, edits });
const broken = (test, description, ...edits) => ({ kind: 'accidental', truth: 'regression', test, description, edits });
const both = (change) => ({ ...change, kind: 'both' });

const RENAME_SAVE = [SETTINGS, 'Save Changes', 'Update Profile'];
const DROP_NAME = [SETTINGS, 'user.name = form.name', 'user.name = form.fullName ?? user.name'];
const WRONG_DISCOUNT = [STORE, '(sum * percent) / 100', '(sum * percent) / 1000'];
const WRONG_ROLE = [TEAM, ': form.role;', ": (form.access ?? 'Member');"];

export const CHANGES = [
  stale('profile', 'Call the profile button Update Profile', RENAME_SAVE),
  stale('profile', 'Friendlier message after saving', [MESSAGES, 'Profile saved', 'Your details are up to date']),
  stale('profile', 'Rename General to Account in the navigation', [LAYOUT, '>General</a>', '>Account</a>']),
  stale('sign in', 'New heading for the team page', [TEAM, "'Your team'", "'People'"]),
  stale('sign in', 'Use the login test id', [ACCOUNT, 'data-testid="sign-in"', 'data-testid="login"']),
  stale('sign in', 'Ask for a passphrase', [
    ACCOUNT,
    "${field('Password', 'password', 'password')}\n        <button data",
    "${field('Passphrase', 'password', 'password')}\n        <button data",
  ]),
  stale('sign in', 'Drop the header row from the members table', [
    TEAM,
    '<tr><th>Person</th><th>Access</th><th></th><th></th></tr>',
    '',
  ]),
  stale('wrong password', 'Do not say which credential is wrong', [
    MESSAGES,
    'Wrong email or password',
    'We could not sign you in',
  ]),
  stale('sign out', 'Say log out', [LAYOUT, '>Sign out<', '>Log out<']),
  stale('sign out', 'Reword the goodbye', [MESSAGES, 'You have signed out', 'See you soon']),
  stale('sign out', '', [LAYOUT, 'data-testid="user-menu"', 'data-testid="account-menu"']),
  stale('preferences', 'The newsletter is weekly now', [SETTINGS, 'Monthly newsletter', 'Weekly newsletter']),
  stale('preferences', 'Disable preferences during the migration', [
    SETTINGS,
    '<button>Save Preferences',
    '<button disabled>Save Preferences',
  ]),
  stale('invitation', 'Shorter invitation button', [TEAM, 'Send invitation', 'Invite']),
  stale('invitation', 'Show the role of an invitation as a label', [TEAM, 'Invited as ${', 'Role: ${']),
  stale('invitation', 'Withdraw, not revoke', [TEAM, "'Revoke'", "'Withdraw'"]),
  stale('search', 'New search placeholder', [SHOP, 'Search coffee', 'Find a bean']),
  stale('search', 'Count results differently', [
    SHOP,
    'Showing ${found.length} of ${PRODUCTS.length} coffees',
    '${found.length} found',
  ]),
  stale('cart', 'We say basket', [SHOP, 'Add to cart', 'Add to basket']),
  stale('cart', 'Label the sum as subtotal', [SHOP, 'Total: ${', 'Subtotal: ${']),
  stale('cart', 'Rename the card class to product', [SHOP, 'class="card"', 'class="product"']),
  stale('cart', 'Summit is now called Alpine', [STORE, 'Summit Espresso', 'Alpine Espresso']),
  stale('cart', 'Raise the price of espresso', [STORE, 'cents: 1500', 'cents: 1700']),

  broken('profile', 'Tidy the profile handler', DROP_NAME),
  broken('profile', 'Log more', [
    SETTINGS,
    "store.log(user, 'Updated the profile')",
    "store.audit(user, 'Updated the profile')",
  ]),
  broken('profile', 'Simplify toasts', [SCRIPT, 'document.body.append(element);', '']),
  broken('profile', 'Reformat', [SETTINGS, 'Save Changes', 'Save Chagnes']),
  broken('sign in', 'Trim passwords', [
    ACCOUNT,
    'user?.password === form.password',
    'user?.password === form.password.trim().slice(1)',
  ]),
  broken('sign in', 'Hide inactive members', [
    TEAM,
    'user.members.map(memberRow)',
    'user.members.slice(1).map(memberRow)',
  ]),
  broken('wrong password', 'Simplify the password check', [ACCOUNT, 'if (!matches)', 'if (!user)']),
  broken('sign out', 'Tidy sessions', [ACCOUNT, 'store.sessions.delete(token)', 'store.sessions.has(token)']),
  broken('sign out', 'Use pointer events', [SCRIPT, "addEventListener('click'", "addEventListener('clik'"]),
  broken('preferences', 'Read the newsletter box strictly', [
    SETTINGS,
    "'newsletter' in form",
    'form.newsletter === true',
  ]),
  broken('invitation', 'Prepare for access levels', WRONG_ROLE),
  broken('invitation', 'Speed up revoking', [TEAM, 'invitation.id !== id', 'invitation.id === id']),
  broken('search', 'Faster search', [SHOP, 'product.name.toLowerCase().includes', 'product.name.includes']),
  broken('cart', 'Round discounts', WRONG_DISCOUNT),
  broken('cart', 'Use a shared formatter', [
    SHOP,
    'Total: ${dollars(store.total(user))}',
    'Total: ${store.total(user)}',
  ]),
  broken('cart', 'Coupons ignore case', [SHOP, "form.code !== 'WELCOME10'", "form.code.toLowerCase() !== 'WELCOME10'"]),

  both(stale('profile', 'Rename the profile button, and tidy discounts', RENAME_SAVE, WRONG_DISCOUNT)),
  both(
    stale(
      'invitation',
      'Shorter invitation button, and access levels',
      [TEAM, 'Send invitation', 'Invite'],
      WRONG_ROLE,
    ),
  ),
  both(broken('cart', 'Rename the profile button, and tidy discounts', RENAME_SAVE, WRONG_DISCOUNT)),
  both(
    broken(
      'profile',
      'Say Save Changes now, and tidy the handler',
      [SETTINGS, 'Save Changes', 'Save Changes now'],
      DROP_NAME,
    ),
  ),
  both(
    broken(
      'invitation',
      'Reformat the invitation row',
      [
        TEAM,
        '<div>Invited as ${invitation.role}</div>',
        '<div>\n      Invited as\n      ${invitation.role}\n    </div>',
      ],
      WRONG_ROLE,
    ),
  ),
  both(
    broken(
      'cart',
      'Comment on the total',
      [SHOP, '<p data-testid="total">', '<!-- Total: $13.50 with a coupon --><p class="sum" data-testid="total">'],
      WRONG_DISCOUNT,
    ),
  ),
  both(
    broken(
      'profile',
      'Reword the profile message',
      [MESSAGES, 'Profile saved', 'Details stored'],
      [SETTINGS, "store.log(user, 'Updated the profile')", "store.audit(user, 'Updated the profile')"],
    ),
  ),
];
