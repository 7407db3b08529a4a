import { randomUUID } from 'node:crypto';

export const PRODUCTS = [
  { id: 'harbour', name: 'Harbour Blend', notes: 'Cocoa and toasted almond, for every morning.', cents: 1200 },
  { id: 'highland', name: 'Highland Filter', notes: 'Blackcurrant and lime, best brewed slowly.', cents: 1650 },
  { id: 'night', name: 'Night Shift Decaf', notes: 'Caramel and red apple, without the caffeine.', cents: 1400 },
  { id: 'summit', name: 'Summit Espresso', notes: 'Dark cherry and molasses, made for milk.', cents: 1500 },
];

/** The app's state, all in memory. */
export class Store {
  users = [];
  sessions = new Map();
  faults = new Set();
  nextOrder = 1001;

  createUser({ name, email, password }) {
    const user = { id: randomUUID(), name, email, password, roast: 'Medium', newsletter: false, coupon: false };
    Object.assign(user, { members: [], invitations: [], cart: [], orders: [], activity: [] });
    if (!this.faults.has('sign-up-not-stored')) this.users.push(user);
    return user;
  }

  find(email) {
    return this.users.find((user) => user.email === email);
  }

  startSession(user) {
    const token = randomUUID();
    this.sessions.set(token, user);
    return token;
  }

  log(user, what) {
    if (!this.faults.has('activity-missing')) user.activity.unshift({ what, at: new Date() });
  }

  total(user) {
    const lines = this.faults.has('total-skips-a-line') ? user.cart.slice(0, -1) : user.cart;
    const sum = lines.reduce((cents, line) => cents + line.product.cents * line.quantity, 0);
    const percent = this.faults.has('coupon-wrong-amount') ? 1 : 10;
    return user.coupon ? sum - Math.round((sum * percent) / 100) : sum;
  }
}
