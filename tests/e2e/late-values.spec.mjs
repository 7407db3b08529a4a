/** Inputs, secrets and URLs that are known only in the middle of a test. */
import { exact } from '../stand-ins/solver.mjs';
import { expect, failure, showOn, test } from '../support/fixtures.mjs';
import { exported, series } from '../support/series.mjs';

/** The app makes a code when asked for one, and the test reads it as it would from a mailbox. */
async function openSignIn(page, site, code) {
  const mailbox = [];
  site.pages['/send'] = () => String(mailbox.push(code));
  site.pages[`/invite/${code}`] = '<h1>Welcome aboard</h1>';
  await showOn(
    page,
    site,
    `<button onclick="fetch('/send', { method: 'POST' }).then(() => say('Sent.'))">Send</button>
    <input aria-label="Code" oninput="say('Got ' + this.value)">`,
  );
  return mailbox;
}

series('a secret that is a function', (shared) => {
  const signIn = async ({ page, site, intent }, code) => {
    const mailbox = await openSignIn(page, site, code);
    shared.jev.judge = exact(() => ({ steps: ['"Send"', 'Fill textbox "Code"'] }));
    const verify = () => expect(page.locator('#said')).toHaveText(`Sent.Got ${code}`);
    return intent('Sign in with the mailed {code}', { secrets: { code: async () => mailbox.pop() }, verify });
  };

  test('is called once, when it is to be typed, and masked from then on', async ({ page, site, intent }) => {
    await signIn({ page, site, intent }, 'zq-4471');
    expect(JSON.stringify(shared.jev.requests)).not.toContain('zq-4471');
    expect(shared.jev.requests.at(-1).body.state.page).toContain('Got {code}');
  });

  test('is replayed', async ({ page, site, intent }) => {
    expect(await signIn({ page, site, intent }, 'kx-9902')).toMatchObject({ modelCalls: 0, healed: [] });
  });

  test('is exported', async ({ page, site }) => {
    const mailbox = await openSignIn(page, site, 'vw-1200');
    await (await exported(shared.broker)).route(page, { code: async () => mailbox.pop() });
    await expect(page.locator('#said')).toHaveText('Sent.Got vw-1200');
  });
});

series('an input that is a function, and that names a row', (shared) => {
  const pay = async ({ page, site, intent }, number) => {
    const row = (it) =>
      `<tr><td>${it}<td><button onclick=&quot;say('Paid ${it}')&quot;>Pay</button>`.replaceAll("'", "\\'");
    await showOn(
      page,
      site,
      `<button onclick="self.made = '${number}'; list.innerHTML = '${row('old-one')}${row(number)}'">Create</button><table id="list"></table>`,
    );
    shared.jev.judge = exact((part) => ({ steps: [part === 'Create one' ? '"Create"' : 'in row "{number}"'] }));
    const verify = () => expect(page.locator('#said')).toHaveText(`Paid ${number}`);
    return intent(['Create one', 'Pay {number}'], { inputs: { number: () => page.evaluate('self.made') }, verify });
  };

  test('is called when the decider cannot go on without it', async ({ page, site, intent }) => {
    await pay({ page, site, intent }, 'first-invoice');
  });

  test('is called when the route looks for it', async ({ page, site, intent }) => {
    expect(await pay({ page, site, intent }, 'second-invoice')).toMatchObject({ modelCalls: 0, healed: [] });
  });
});

test.describe('without a key', () => {
  test.use({ decider: 'literal' });

  for (const [title, urlsOf] of [
    ['a URL may be a function', (link) => ({ invite: link })],
    ['all of `urls` may be one function', (link) => () => ({ invite: link() })],
  ]) {
    test(title, async ({ page, site, broker: _broker, intent }) => {
      const mailbox = await openSignIn(page, site, 'abc');
      await intent('Click Send, then open {invite}', { urls: urlsOf(() => `${site.url}/invite/${mailbox[0]}`) });
      await expect(page.getByRole('heading')).toHaveText('Welcome aboard');
    });
  }

  test('all of `inputs` may be one function', async ({ page, site, broker: _broker, intent }) => {
    const mailbox = await openSignIn(page, site, 'abcd');
    await intent('Click Send, then type {code} into Code', { inputs: () => ({ code: mailbox[0] }) });
    await expect(page.locator('#said')).toHaveText('Sent.Got abcd');
  });

  test('a function that has no value fails the attempt, and says which', async ({ show, intent }) => {
    await show('<input aria-label="Code">');
    const error = await failure(intent('Type {code} into Code', { inputs: { code: () => undefined } }));
    expect(error.message).toBe('intent: {code} has no value: inputs.code is undefined; give it a string');
  });
});
