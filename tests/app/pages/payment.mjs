/** The payment provider, which the checkout embeds from another site. */
import { field, html } from '../html.mjs';

export const open = {
  'GET /pay/:id': () => ({
    document: html`<!doctype html><title>Card payment</title><link rel="stylesheet" href="/public/app.css" />
      <form method="post">
        ${field('Name on card', 'holder')} ${field('Card number', 'card')} ${field('Expiry', 'expiry')}
        ${field('Security code', 'cvc')} ${field('Street', 'street')} ${field('City', 'city')}
        ${field('Region', 'region')} ${field('Postcode', 'postcode')} ${field('Country', 'country')}
        <button>Pay now</button>
      </form>`,
  }),

  'POST /pay/:id': ({ store, id, form, fault }) => {
    if (fault('payment-500')) throw new Error('the card network is down');
    const user = store.users.find((it) => it.id === id);
    const items = user.cart.map((line) => line.product.name).join(', ');
    const cents = store.total(user) + (fault('charge-wrong-amount') ? 100 : 0);
    const order = { number: store.nextOrder++, items, cents, state: 'Open', billing: form };
    user.orders.push(order);
    if (fault('order-stored-twice')) user.orders.push({ ...order, number: store.nextOrder++ });
    user.cart = [];
    store.log(user, 'Placed an order');
    return { document: html`<!doctype html><script>parent.postMessage({ paid: ${order.number} }, '*');</script>` };
  },
};
