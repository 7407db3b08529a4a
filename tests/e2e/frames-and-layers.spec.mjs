import { setTimeout as sleep } from 'node:timers/promises';
import { following } from '../stand-ins/solver.mjs';
import { expect, optionsOf, test } from '../support/fixtures.mjs';

test('frames: cross-origin, nested and still loading', async ({ page, intent, site, jev, broker: _ }) => {
  site.pages['/'] =
    `<button>Pay</button><iframe title="Bank" src="${site.otherOrigin}/bank" width="500" height="300"></iframe>`;
  site.pages['/bank'] = `<iframe title="Card" src="/card"></iframe>`;
  site.pages['/card'] = () =>
    sleep(1500, `<form action="/paid"><input name="n" aria-label="Number"><button>Pay</button></form>`);
  site.pages['/paid'] = 'Accepted';
  await page.goto(site.url, { waitUntil: 'domcontentloaded' });
  jev.judge = following(
    ['Fill textbox "Number" in frame "Card" in frame "Bank"', 'button "Pay" in frame "Card"'],
    'Accepted',
  );
  await intent('Pay with {card}', { inputs: { card: '4242' } });
  expect(site.hits).toContain('GET /paid?n=4242');
});

test('a new tab is followed, and the first can be switched back to', async ({ page, intent, show, site, jev }) => {
  site.pages['/terms'] = `<title>Terms</title><button onclick="this.after('Agreed')">Agree</button>`;
  await show(
    `<title>Shop</title><a href="/terms" target="_blank">Terms</a><button onclick="say('back')">Go on</button>`,
  );
  jev.judge = following(['link "Terms"', '"Agree"'], 'Agreed');
  const result = await intent('Agree to the terms');
  await expect(result.page).toHaveTitle('Terms');

  jev.judge = following(['link "Terms"', 'Switch to browser tab 1 "Shop"', '"Go on"'], 'back');
  expect((await intent('Read the terms before going on')).page).toBe(page);
});

test('a popup that closes itself hands back to its opener', async ({ page, intent, show, site, jev }) => {
  site.pages['/consent'] = `<button onclick="opener.say('allowed'); window.close()">Allow</button>`;
  await show(`<button onclick="window.open('/consent', 'c', 'popup')">Connect</button>`);
  jev.judge = following(['"Connect"', '"Allow"'], 'allowed');
  expect((await intent('Connect the account')).page).toBe(page);
});

const LAYERS = {
  'a modal dialog': `<dialog id="d"><button onclick="d.close()">Accept cookies</button></dialog><script>d.showModal()</script>`,
  'a banner with a backdrop': `<div id="d"><div style="position:fixed;inset:0"></div>
    <div style="position:fixed;bottom:0"><button onclick="d.remove()">Accept cookies</button></div></div>`,
};
for (const [title, layer] of Object.entries(LAYERS)) {
  test(`what ${title} covers is off the menu until it has gone`, async ({ page, intent, show, jev }) => {
    await show(`<button onclick="say('bought')">Buy</button>${layer}`);
    jev.judge = following(['"Accept cookies"', '"Buy"']);
    await intent('Buy it');
    expect(optionsOf(jev.requests[0]).join()).not.toContain('Buy');
    await expect(page.locator('#said')).toHaveText('bought');
  });
}

test('a click that a small banner blocks is reported, and can be made again', async ({ page, intent, show, jev }) => {
  await show(
    `<button onclick="say('bought')">Buy</button><div style="position:fixed;top:0;left:0;padding:40px"><button onclick="parentNode.remove()">Got it</button></div>`,
  );
  jev.judge = (asked) => following(asked.state.history ? ['"Got it"', '"Buy"'] : ['"Buy"'])(asked);
  await intent('Buy it');
  expect(jev.requests[1].body.state.history).toEqual(['1. Click button "Buy" -> failed; something covers it']);
  await expect(page.locator('#said')).toHaveText('bought');
});

test('Escape closes a menu that hides the page', async ({ page, intent, show, jev }) => {
  await show(
    `<main id="m" aria-hidden="true"><button onclick="say('saved')">Save</button></main><script>onkeydown = () => m.ariaHidden = false</script>`,
  );
  jev.judge = following(['Press Escape', '"Save"']);
  await intent('Save');
  await expect(page.locator('#said')).toHaveText('saved');
});

test("a test's own dialog handler is left to answer", async ({ page, intent, show, jev }) => {
  await show(`<button onclick="say(confirm('Sure?'))">Delete</button>`);
  page.on('dialog', (dialog) => dialog.accept());
  jev.judge = following(['"Delete"'], 'true');
  expect(await intent('Delete it')).toMatchObject({ steps: 1 });
});
