import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { following } from '../stand-ins/solver.mjs';
import { expect, failure, test as base } from '../support/fixtures.mjs';

const test = base.extend({
  /** Every byte that the worker sends to the broker. */
  sent: async ({ broker }, use) => {
    const chunks = [];
    const tap = createServer((socket) => {
      const upstream = connect(new URL(broker.url).port, '127.0.0.1');
      socket
        .on('data', (chunk) => chunks.push(chunk))
        .pipe(upstream)
        .pipe(socket);
      for (const end of [socket, upstream]) end.on('error', () => {});
    });
    await once(tap.listen(0, '127.0.0.1'), 'listening');
    process.env.DECISION_BROKER_URL = `http://127.0.0.1:${tap.address().port}`;
    await use(() => Buffer.concat(chunks).toString());
    tap.close();
  },
});

test('no value leaves the worker, wherever the page echoes it, not even Ada Lovelace', async ({
  intent,
  show,
  sent,
  jev,
  site,
}) => {
  const [name, token] = ['Ada Lovelace', 'p&ss "w0rd"/é'];
  site.pages['/next'] = (request) => {
    const query = new URLSearchParams(request.url.split('?')[1]);
    const [who, key] = [query.get('who'), query.get('key')];
    return `<title>${who}</title><h1>Hello, ${who}!</h1><p>x${key}y ${JSON.stringify(key)}</p><p><b>Ada</b> Lovelace</p>
      <a href="/u?k=${encodeURIComponent(key)}" title="${who}"></a><img alt="${who}"><input placeholder="${who}" data-testid="${who}">`;
  };
  await show(
    `<form action="/next"><input aria-label="Who" name="who"><input aria-label="Key" name="key"><button>Send</button></form>`,
  );
  jev.judge = following([['"Who"', 'name'], ['"Key"', 'token'], '"Send"']);
  const verify = () => expect(`${name} ${token}`).toBe('');
  const error = await failure(
    intent('Send {token} for Ada Lovelace and {name}', { inputs: { name }, secrets: { token }, verify }),
  );
  jev.judge = following([]);
  await intent('Look around');

  expect(error.outcome).toBe('unverified');
  expect(sent()).toContain('Hello, {name}!');
  expect(sent()).toContain('x{token}y');
  expect(sent()).toContain('/next?who={name}&key={token}');
  expect(sent() + error.message).not.toMatch(/Lovelace|w0rd/);
});

test('a password is masked though nobody declared it, also once it is revealed', async ({
  intent,
  show,
  sent,
  jev,
}) => {
  await show(`<input id="p" aria-label="Password" type="password" value="hunter2-prefilled"><input aria-label="PIN" type="password" value="9z">
    <button onclick="p.type = 'text'; say('It is ' + p.value)">Reveal</button>`);
  jev.judge = following(['"Reveal"']);
  await intent('Reveal it');
  expect(sent()).toContain('It is ••••');
  expect(sent()).not.toContain('hunter2');
  expect(jev.requests[0].body.state.page).toContain('textbox "PIN" = ••••');
});

test('a field is matched whole, other text by whole words from four characters, and secrets always', async ({
  intent,
  show,
  jev,
}) => {
  await show('<input aria-label="Count" value="12"><p>12 Rome Romeo {city} a7xb</p>');
  jev.judge = following([]);
  await intent('Look', { inputs: { count: 12, city: 'Rome' }, secrets: { pin: '7x' } });
  expect(jev.requests[0].body.state.page).toContain('textbox "Count" = {count}\n12 {city} Romeo \\{city\\} a{pin}b');
});

test('a value that the field regroups, cuts or refuses stays masked', async ({ intent, show, sent, jev }) => {
  await show(`<form><input aria-label="Card" oninput="value = value.replace(/(\\d{4})(?=\\d)/g, '$1 ')">
    <input aria-label="Code" maxlength="6"><input aria-label="Email" type="email"><button>Send</button></form>`);
  jev.judge = following([['"Card"', 'card'], ['"Code"', 'code'], ['"Email"', 'email'], '"Send"']);
  await intent('Send it all', {
    secrets: { card: '4242424242424242', code: 'zebra-crossing' },
    inputs: { email: 'qzq' },
    // The code is cut short, which fails an attempt that has no `verify`.
    verify: () => true,
  });
  expect(jev.requests.at(-1).body.state.page).toContain('"Card" = {card}');
  expect(sent()).not.toMatch(/4242|zebra|qzq/);
});
