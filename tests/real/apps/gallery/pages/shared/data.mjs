const CUSTOMERS = ['Ada Lovelace', 'Grace Hopper', 'Alan Turing', 'Edsger Dijkstra', 'Barbara Liskov'];
const MATERIALS = ['Oak', 'Pine', 'Steel', 'Glass', 'Wool', 'Linen', 'Clay', 'Brass', 'Slate', 'Walnut'];
const THINGS = ['lamp', 'stool', 'shelf', 'tray', 'vase', 'bench', 'clock', 'frame', 'desk', 'mirror', 'bowl', 'chest'];

/** Some totals equal another order's number, as figures on a real page do. */
export const ORDERS = Array.from({ length: 40 }, (_, at) => ({
  number: at + 1,
  customer: CUSTOMERS[at % CUSTOMERS.length],
  total: 12 + ((at * 19) % 40) * 19,
}));

export const PRODUCTS = THINGS.flatMap((thing) => MATERIALS.map((material) => `${material} ${thing}`)).map(
  (product, at) => ({ product, price: 20 + ((at * 7) % 60), stock: 40 + ((at * 13) % 50) }),
);

export const COUNTRIES = ['Denmark', 'Finland', 'New Zealand', 'Nigeria', 'Norway', 'Poland', 'Portugal', 'Spain'];
