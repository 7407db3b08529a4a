/**
 * Aims as a person would state them. Each has a verifier that reads the app's own state where there is one, and the
 * faults that break its outcome. A scenario is given `{ page, store, user, fresh }`, where `fresh` holds values that no
 * run has used before.
 */
import { expect } from '@playwright/test';
import { PRODUCTS } from '../app/store.mjs';

const [HARBOUR, HIGHLAND, , SUMMIT] = PRODUCTS;
export const sessionsOf = ({ store, user }) => [...store.sessions.values()].filter((it) => it === user).length;
export const cartOf = ({ user }) => user.cart.map((line) => [line.product.id, line.quantity]);
export const shows = ({ page }, text) => expect(page.getByRole('main')).toContainText(text, { timeout: 1500 });
export const credentials = ({ user }) => ({ inputs: { email: user.email }, secrets: { password: user.password } });
export const guest = ({ fresh }) => ({ inputs: { guest: fresh.email } });

export function withTeam({ user, fresh }) {
  user.members = ['Grace', 'Linus', 'Margaret'].map((name) => ({ id: `${name}-${fresh.id}`, name, role: 'Member' }));
}

export function withCart({ user }) {
  user.cart = [HARBOUR, HIGHLAND].map((product) => ({ product, quantity: 1 }));
}

export const billing = ({ fresh }) => ({
  inputs: {
    holder: fresh.name,
    expiry: '12/29',
    street: `${fresh.id} Quay Road`,
    city: 'Bergen',
    region: 'Vestland',
    postcode: '5003',
    country: 'Norway',
  },
  secrets: { card: '4000056655665556', cvc: '737' },
});

export const SCENARIOS = {
  'sign up': {
    signedOut: true,
    aim: 'Register as {name}, with {email} and {password}',
    options: ({ fresh }) => ({
      inputs: { name: fresh.name, email: fresh.email },
      secrets: { password: fresh.password },
    }),
    verify: ({ store, fresh }) =>
      expect(store.find(fresh.email)).toMatchObject({ name: fresh.name, password: fresh.password }),
    faults: ['sign-up-not-stored'],
  },
  'sign in': {
    signedOut: true,
    aim: 'Get into my account as {email} with {password}',
    options: credentials,
    verify: (world) => expect(sessionsOf(world)).toBe(1),
    faults: ['sign-in-500'],
  },
  'a wrong password is refused': {
    signedOut: true,
    aim: 'Try to get in as {email} with {guess}, which should be refused',
    options: ({ user, fresh }) => ({ inputs: { email: user.email }, secrets: { guess: fresh.password } }),
    verify: (world) => (expect(sessionsOf(world)).toBe(0), shows(world, 'Wrong email or password')),
    faults: ['sign-in-any-password'],
  },
  'sign out': {
    aim: 'Leave my account',
    verify: (world) => expect(sessionsOf(world)).toBe(0),
    faults: ['sign-out-keeps-cookie'],
  },
  'rename the account': {
    aim: 'Call me {name} from now on',
    options: ({ fresh }) => ({ inputs: { name: fresh.name } }),
    verify: ({ user, fresh }) => expect(user.name).toBe(fresh.name),
    faults: ['profile-not-stored', 'profile-500'],
  },
  'change the email': {
    aim: 'Move my account to {address}',
    options: ({ fresh }) => ({ inputs: { address: fresh.email } }),
    verify: ({ user, fresh }) => expect(user.email).toBe(fresh.email),
    faults: ['email-not-stored'],
  },
  'set preferences': {
    aim: 'I like my coffee dark, and I want the newsletter',
    verify: ({ user }) => expect(user).toMatchObject({ roast: 'Dark', newsletter: true }),
    faults: ['newsletter-ignored'],
  },
  'change the password, sign out and back in': {
    aim: `Make my display name {name}. Swap my password from {old} to {new}. Log off. Try the old one, {email} and {old}, which should fail.
      Come back in as {email} with {new}. The log should mention my change.`,
    options: ({ user, fresh }) => ({
      inputs: { name: fresh.name, email: user.email },
      secrets: { old: user.password, new: fresh.password },
    }),
    verify: ({ user, fresh }) => {
      expect(user.password).toBe(fresh.password);
      expect(user.activity.map((it) => it.what)).toEqual(['Signed in', 'Changed the password', 'Updated the profile']);
    },
    faults: ['password-not-stored'],
  },
  'delete the account': {
    aim: 'Get rid of my account, confirming with {password}',
    options: ({ user }) => ({ secrets: { password: user.password } }),
    verify: ({ store, user }) => expect(store.users).not.toContain(user),
    faults: ['account-not-deleted'],
  },
  'invite a member': {
    aim: 'Ask {guest} to join the team',
    options: guest,
    verify: ({ user, fresh }) => expect(user.invitations).toMatchObject([{ email: fresh.email, role: 'Member' }]),
    faults: ['invitation-not-stored'],
  },
  'invite an admin': {
    aim: 'Ask {guest} to join as an admin',
    options: guest,
    verify: ({ user, fresh }) => expect(user.invitations).toMatchObject([{ email: fresh.email, role: 'Admin' }]),
    faults: ['invitation-wrong-role'],
  },
  'a duplicate invitation is refused': {
    aim: 'Ask {guest} to join the team. Ask {guest} a second time, which should be refused.',
    options: guest,
    verify: (world) => (expect(world.user.invitations).toHaveLength(1), shows(world, 'has an invitation already')),
    repeats: 1,
    faults: ['invitation-duplicated'],
  },
  'revoke an invitation': {
    arrange: ({ user, fresh }) =>
      (user.invitations = ['kept@example.com', fresh.email].map((email, id) => ({
        id: `${id}`,
        email,
        role: 'Member',
      }))),
    aim: 'Take back the invitation to {guest}',
    options: guest,
    verify: ({ user }) => expect(user.invitations).toMatchObject([{ email: 'kept@example.com' }]),
    faults: ['revoke-skipped'],
  },
  'remove a member': {
    arrange: withTeam,
    aim: 'Linus has left, so take him off the team',
    verify: ({ user }) => expect(user.members.map((it) => it.name)).toEqual(['Grace', 'Margaret']),
    faults: ['wrong-member-removed'],
  },
  'promote a member': {
    arrange: withTeam,
    aim: 'Give Margaret admin rights',
    verify: ({ user }) => expect(user.members.map((it) => it.role)).toEqual(['Member', 'Member', 'Admin']),
    faults: ['role-not-stored'],
  },
  'add to the cart': {
    aim: 'Get a bag of the Summit espresso',
    verify: (world) => expect(cartOf(world)).toEqual([['summit', 1]]),
    faults: ['wrong-product-added'],
  },
  'search the shop': {
    start: '/shop',
    aim: 'Look for {term}',
    options: () => ({ inputs: { term: 'decaf' } }),
    verify: ({ page }) => expect(page.locator('.title')).toHaveText(['Night Shift Decaf'], { timeout: 1500 }),
    faults: ['search-ignored'],
  },
  'change a quantity': {
    start: '/cart',
    arrange: withCart,
    aim: 'I need {bags} bags of Highland',
    options: () => ({ inputs: { bags: 3 } }),
    verify: (world) =>
      expect(cartOf(world)).toEqual([
        ['harbour', 1],
        ['highland', 3],
      ]),
    faults: ['quantity-ignored'],
  },
  'remove from the cart': {
    start: '/cart',
    arrange: withCart,
    aim: 'I no longer want the Harbour blend',
    verify: (world) => expect(cartOf(world)).toEqual([['highland', 1]]),
    faults: ['remove-empties-cart'],
  },
  'redeem a coupon': {
    start: '/cart',
    arrange: withCart,
    aim: 'Redeem my voucher {code}',
    options: () => ({ inputs: { code: 'WELCOME10' } }),
    verify: (world) => shows(world, 'Total: $25.65'),
    faults: ['coupon-wrong-amount'],
  },
  'check out in a third-party frame': {
    aim: 'Get a bag of the Summit espresso. Get the Harbour as well. Head for the till. Pay with my card and billing address.',
    options: (world) => ({ ...billing(world), origins: [world.app.paymentOrigin] }),
    verify: (world) => {
      const { inputs, secrets } = billing(world);
      expect(world.user.orders).toMatchObject([
        { cents: SUMMIT.cents + HARBOUR.cents, billing: { ...inputs, ...secrets } },
      ]);
    },
    faults: ['charge-wrong-amount', 'order-stored-twice', 'payment-500'],
  },
  'cancel an order': {
    arrange: ({ user, store }) =>
      (user.orders = [HARBOUR, SUMMIT].map(({ name, cents }) => ({
        number: store.nextOrder++,
        items: name,
        cents,
        state: 'Open',
      }))),
    aim: 'Call off the Summit order',
    verify: ({ user }) => expect(user.orders.map((it) => it.state)).toEqual(['Open', 'Cancelled']),
    faults: ['cancel-skipped'],
  },
  'find a sign-in in the log': {
    arrange: ({ store, user }) => store.log(user, 'Signed in'),
    aim: 'Find my latest visit in the history of the account',
    verify: (world) => shows(world, 'Signed in'),
    faults: ['activity-missing'],
  },
  'only check: the owner is listed': {
    onlyChecks: true,
    aim: 'I should be listed as the owner',
    verify: ({ page, user }) =>
      expect(page.getByRole('row', { name: user.email })).toContainText('Owner', { timeout: 1500 }),
    faults: ['owner-shown-as-member'],
  },
  'only check: the total is right': {
    onlyChecks: true,
    start: '/cart',
    arrange: withCart,
    aim: 'The cart should come to $28.50',
    verify: (world) => shows(world, 'Total: $28.50'),
    faults: ['total-skips-a-line'],
  },
};
