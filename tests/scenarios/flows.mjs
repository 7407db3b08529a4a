/**
 * Ordinary aims of four or five parts, in the form of `scenarios.mjs`. `namesGestures` marks those whose every part names
 * its gesture and control. `repeats` is how many of its writes the aim asks to be sent again.
 */
import { expect } from '@playwright/test';
import { billing, cartOf, credentials, guest, SCENARIOS, sessionsOf, shows, withCart, withTeam } from './scenarios.mjs';

const named = ({ fresh }) => ({ inputs: { name: fresh.name } });
const bagsAndCode = () => ({ inputs: { bags: 3, code: 'WELCOME10' } });
const rolesOf = ({ user }) => user.members.map((it) => `${it.name} ${it.role}`);
const expectCart = (world, lines) => expect(Object.fromEntries(cartOf(world))).toEqual(lines);

function expectReworkedCart(world) {
  expectCart(world, { highland: 3 });
  return shows(world, 'Total: $44.55');
}

const GOALS = {
  'fill a basket': {
    aim: 'Get a bag of the Summit espresso. Get the Harbour as well. Get the Highland as well. Show me my cart. The cart should show "Total: $43.50".',
    verify: (world) => (expectCart(world, { summit: 1, harbour: 1, highland: 1 }), shows(world, 'Total: $43.50')),
    faults: ['wrong-product-added', 'total-skips-a-line'],
  },
  'fill in the address and pay': {
    arrange: withCart,
    aim: 'Head for the till. Fill in the card details. Fill in the address. Confirm the order.',
    options: (world) => ({ ...billing(world), origins: [world.app.paymentOrigin] }),
    verify: (world) => {
      const { inputs, secrets } = billing(world);
      expect(world.user.orders).toMatchObject([{ cents: 2850, billing: { ...inputs, ...secrets } }]);
    },
    faults: ['charge-wrong-amount', 'payment-500'],
  },
  'tidy the team': {
    arrange: (world) => (withTeam(world), SCENARIOS['revoke an invitation'].arrange(world)),
    aim: 'Revoke both invitations. Give Margaret admin rights. Check that Margaret is listed as an admin. Linus has left, so take him off the team.',
    verify: (world) => {
      expect(world.user.invitations).toEqual([]);
      expect(rolesOf(world)).toEqual(['Grace Member', 'Margaret Admin']);
    },
    faults: ['revoke-skipped', 'role-not-stored', 'wrong-member-removed'],
  },
  'settle in': {
    aim: 'Call me {name} from now on. I like my coffee dark, and I want the newsletter. Show me my team. Ask {guest} to join the team.',
    options: ({ fresh }) => ({ inputs: { name: fresh.name, guest: fresh.email } }),
    verify: ({ user, fresh }) =>
      expect(user).toMatchObject({
        name: fresh.name,
        roast: 'Dark',
        newsletter: true,
        invitations: [{ email: fresh.email }],
      }),
    faults: ['profile-500', 'newsletter-ignored'],
  },
  'rework the cart': {
    start: '/cart',
    arrange: withCart,
    aim: 'I need {bags} bags of Highland. Confirm the page shows "Total: $61.50". I no longer want the Harbour blend. Redeem my voucher {code}.',
    options: bagsAndCode,
    verify: expectReworkedCart,
    faults: ['quantity-ignored', 'coupon-wrong-amount'],
  },
  'buy two bags': {
    start: '/shop',
    aim: 'Look for {term}. Add Night Shift to my cart twice. Show me my cart. Redeem my voucher {code}.',
    options: () => ({ inputs: { term: 'decaf', code: 'WELCOME10' } }),
    repeats: 1,
    verify: (world) => (expectCart(world, { night: 2 }), shows(world, 'Total: $25.20')),
    faults: ['wrong-product-added'],
  },
  'sign in to cancel an order': {
    signedOut: true,
    arrange: SCENARIOS['cancel an order'].arrange,
    aim: 'Get into my account as {email} with {password}. Call off the Summit order. Find my latest visit in the history of the account. Log off.',
    options: credentials,
    verify: (world) => {
      expect(world.user.orders.map((it) => it.state)).toEqual(['Open', 'Cancelled']);
      expect(sessionsOf(world)).toBe(0);
    },
    faults: ['sign-in-500', 'cancel-skipped'],
  },
};

const GESTURES = {
  'type a profile': {
    aim: 'Open General. Type {name} into Name, type {address} into Email, then click Save Changes.',
    options: ({ fresh }) => ({ inputs: { name: fresh.name, address: fresh.email } }),
    verify: ({ user, fresh }) => expect(user).toMatchObject({ name: fresh.name, email: fresh.email }),
    faults: ['email-not-stored', 'profile-500'],
  },
  'choose preferences': {
    aim: 'Open General. Choose Dark in Roast. Check "Monthly newsletter". Click Save Preferences.',
    verify: SCENARIOS['set preferences'].verify,
    faults: ['newsletter-ignored'],
  },
  'click to fill a basket': {
    aim: 'Open Shop. Click "Add to cart" for Summit twice. Click "Add to cart" for Harbour. Open Cart.',
    repeats: 1,
    verify: (world) => expectCart(world, { summit: 2, harbour: 1 }),
    faults: ['wrong-product-added'],
  },
  'type credentials and shop': {
    signedOut: true,
    aim: 'Type {email} into Email, type {password} into Password, then click "Sign in". Open Shop. Click "Add to cart" for Highland.',
    options: credentials,
    verify: (world) => expectCart(world, { highland: 1 }),
    faults: ['sign-in-500', 'wrong-product-added'],
  },
  'type an invitation, expect it and promote': {
    arrange: withTeam,
    aim: 'Type {guest} into "Their email". Check Admin. Click Send invitation. Expect "Invited as Admin". Click "Make admin" for Grace.',
    options: guest,
    verify: (world) => {
      expect(world.user.invitations).toMatchObject([{ email: world.fresh.email, role: 'Admin' }]);
      expect(rolesOf(world)).toEqual(['Grace Admin', 'Linus Member', 'Margaret Member']);
    },
    faults: ['invitation-wrong-role', 'role-not-stored'],
  },
  'type a name and shop': {
    aim: 'Open General. Type {name} into Name, then click Save Changes. Open Shop. Click "Add to cart" for Summit.',
    options: named,
    verify: (world) => (expect(world.user.name).toBe(world.fresh.name), expectCart(world, { summit: 1 })),
    faults: ['profile-500', 'profile-not-stored'],
  },
  'type a new password': {
    aim: 'Open Security. Type {old} into "Current password". Type {new} into "New password". Type {new} into "Repeat new password". Click "Change password".',
    options: ({ user, fresh }) => ({ secrets: { old: user.password, new: fresh.password } }),
    verify: ({ user, fresh }) => expect(user.password).toBe(fresh.password),
    faults: ['password-not-stored'],
  },
  'click to rework the cart': {
    start: '/cart',
    arrange: withCart,
    aim: 'Type {bags} into Quantity for Highland, then click Update for Highland. Click Remove for Harbour. Type {code} into "Coupon code", then click Apply coupon.',
    options: bagsAndCode,
    verify: expectReworkedCart,
    faults: ['quantity-ignored', 'remove-empties-cart'],
  },
};

export const FLOWS = {
  ...GOALS,
  ...Object.fromEntries(Object.entries(GESTURES).map(([title, flow]) => [title, { ...flow, namesGestures: true }])),
};
