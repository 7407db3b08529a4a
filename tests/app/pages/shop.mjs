import { action, dollars, field, html } from '../html.mjs';
import { PRODUCTS } from '../store.mjs';

function card(product) {
  return html`<div class="card">
    <div class="title">${product.name}</div>
    <p>${product.notes}</p>
    <div>${dollars(product.cents)}</div>
    <form method="post" action="/cart/${product.id}/add" data-background><button>Add to cart</button></form>
  </div>`;
}

function cartRow({ product, quantity }) {
  return html`<tr>
    <td>${product.name}</td>
    <td>
      <form method="post" action="/cart/${product.id}/quantity">
        <input type="number" name="quantity" min="1" value="${quantity}" aria-label="Quantity" />
        <button>Update</button>
      </form>
    </td>
    <td>${dollars(product.cents * quantity)}</td>
    <td>${action(`/cart/${product.id}/remove`, 'Remove')}</td>
  </tr>`;
}

function orderRow(order) {
  return html`<tr>
    <td><a href="/orders/${order.number}">Order #${order.number}</a></td>
    <td>${order.items}</td>
    <td>${dollars(order.cents)}</td>
    <td>${order.state}</td>
    <td>${order.state === 'Open' && action(`/orders/${order.number}/cancel`, 'Cancel order')}</td>
  </tr>`;
}

const lineOf = (user, id) => user.cart.find((line) => line.product.id === id);

export const signedIn = {
  'GET /shop': ({ query, fault }) => {
    const search = fault('search-ignored') ? '' : (query.get('q') ?? '').toLowerCase();
    const found = PRODUCTS.filter((product) => product.name.toLowerCase().includes(search));
    return {
      title: 'Our coffee',
      body: html`<form><input type="search" name="q" placeholder="Search coffee" value="${query.get('q') ?? ''}" /></form>
        <p>Showing ${found.length} of ${PRODUCTS.length} coffees</p>
        <div class="cards">${found.map(card)}</div>`,
    };
  },

  'POST /cart/:id/add': ({ user, id, fault }) => {
    const product = fault('wrong-product-added') ? PRODUCTS[0] : PRODUCTS.find((it) => it.id === id);
    if (lineOf(user, product.id)) lineOf(user, product.id).quantity++;
    else user.cart.push({ product, quantity: 1 });
    return { say: 'added' };
  },

  'GET /cart': ({ store, user }) => ({
    title: 'Your cart',
    body:
      user.cart.length === 0
        ? html`<p>Your cart is empty.</p>`
        : html`<table data-testid="cart">
              <tbody>
                ${user.cart.map(cartRow)}
              </tbody>
            </table>
            <form method="post" action="/cart/coupon">${field('Coupon code', 'code')}<button>Apply coupon</button></form>
            <p data-testid="total">Total: ${dollars(store.total(user))}</p>
            <a href="/checkout"><button>Go to checkout</button></a>`,
  }),

  'POST /cart/:id/quantity': ({ user, id, form, fault }) => {
    if (!fault('quantity-ignored')) lineOf(user, id).quantity = Number(form.quantity);
    return { to: '/cart', status: 'cartUpdated' };
  },

  'POST /cart/:id/remove': ({ user, id, fault }) => {
    user.cart = fault('remove-empties-cart') ? [] : user.cart.filter((line) => line.product.id !== id);
    return { to: '/cart', status: 'cartUpdated' };
  },

  'POST /cart/coupon': ({ user, form }) => {
    if (form.code !== 'WELCOME10') return { to: '/cart', alert: 'couponUnknown' };
    user.coupon = true;
    return { to: '/cart', status: 'couponApplied' };
  },

  'GET /checkout': ({ store, user, paymentOrigin }) => ({
    title: 'Checkout',
    body: html`<p>To pay: ${dollars(store.total(user))}</p>
      <iframe title="Card payment" src="${paymentOrigin}/pay/${user.id}"></iframe>`,
  }),

  'GET /orders': ({ user }) => ({
    title: 'Your orders',
    body: html`<table data-testid="orders">
      <tbody>
        ${user.orders.map(orderRow)}
      </tbody>
    </table>`,
  }),

  'GET /orders/:id': ({ user, id, messages }) => {
    const order = user.orders.find((it) => String(it.number) === id);
    return {
      title: messages.paid,
      body: html`<p>Order #${order.number}: ${order.items}</p><p>Charged ${dollars(order.cents)}</p>`,
    };
  },

  'POST /orders/:id/cancel': ({ user, id, fault }) => {
    if (!fault('cancel-skipped')) user.orders.find((order) => String(order.number) === id).state = 'Cancelled';
    return { to: '/orders', status: 'cancelled' };
  },
};
