/** A model that takes every way of sending that it is offered still sends one request. */
import { expect, failure, test } from '../support/fixtures.mjs';

const SEND = `<script>send = (body = 'lamp') => { say('Sending. '); fetch('/order', { method: 'POST', body }); return false }</script>`;

/** Takes each step in turn, and passes over those that are not on offer. */
function greedy(steps) {
  return ({ id, question, state }) => {
    if (question.type === 'noul') return 0.6;
    const names = Object.keys(question.criteria);
    if (!id.startsWith('next')) return names[0];
    const offered = (step) => names.find((name) => question.criteria[name].includes(step));
    const left = steps.slice(state.history?.length ?? 0);
    return left.map(offered).find(Boolean) ?? 'finish';
  };
}

const form = (buttons) =>
  `<form onsubmit="return send(event.submitter?.value)"><input aria-label="Item" value="lamp">${buttons}</form>`;
const PAGES = {
  'Enter, then the button': [
    form('<button type="button">Help</button><button>Order</button>'),
    ['Press Enter', '"Order"'],
    1,
  ],
  'a link': ['<a href="#" onclick="return send()">Order</a>', ['"Order"', '"Order"'], 1],
  'twin buttons': ['<button onclick="send()">Order</button> '.repeat(2), ['1 of 2', '2 of 2'], 1],
  'two buttons of one form': [form('<button>Buy</button><button>Order</button>'), ['"Buy"', '"Order"'], 1],
  'a button that asks first': [
    `<button onclick="confirm('Sure?') && send()">Order</button>`,
    ['button "Order"', 'Accept', 'button "Order"', 'Accept'],
    1,
  ],
  'buttons that send other values': [
    form('<button name="do" value="keep">Keep</button><button name="do" value="buy">Order</button>'),
    ['"Keep"', '"Order"'],
    2,
  ],
};

for (const [title, [markup, steps, requests]] of Object.entries(PAGES)) {
  test(`${title}: ${requests} sent`, async ({ show, site, jev, intent }) => {
    site.pages['/order'] = '';
    jev.judge = greedy(steps);
    await show(SEND + markup);
    await intent('Order the second lamp', { verify: () => true });
    expect(site.hits.filter((hit) => hit === 'POST /order')).toHaveLength(requests);
  });
}

test('a write that has no answer yet is not sent again', async ({ show, site, jev, intent }) => {
  site.pages['/order'] = () => new Promise(() => {});
  jev.judge = greedy(['"Order"', '"Order"']);
  await show(`${SEND}<button onclick="send()">Order</button>`);
  await intent('Order the lamp', { verify: () => true });
  expect(site.hits.filter((hit) => hit === 'POST /order')).toHaveLength(1);
});

test.describe('with `limits.part_completion` above the score of a part', () => {
  test.use({ brokerConfig: '[limits]\npart_completion = 0.7' });
  test('the later parts send nothing', async ({ show, site, jev, intent }) => {
    jev.judge = greedy(['"Pay"']);
    await show(`${SEND}<p>Total $99</p><button onclick="send()">Pay</button>`);
    const error = await failure(intent('Get the discount, then click Pay', { verify: () => true }));
    expect(error.message).toContain('at 0.60, below 0.70');
    expect(site.hits).toEqual(['GET /']);
  });
});
