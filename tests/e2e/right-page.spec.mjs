/** The model is asked about what a person would see. */
import { following } from '../stand-ins/solver.mjs';
import { expect, failure, optionsOf, test } from '../support/fixtures.mjs';

/** As Next.js has it. React gives the element that it renders into an empty `onclick`. */
const ANNOUNCER = `<next-route-announcer style="position:absolute"></next-route-announcer><script>{
  const host = document.querySelector('next-route-announcer');
  host.attachShadow({ mode: 'open' }).innerHTML =
    '<div role="alert" aria-live="assertive" style="position:absolute;width:1px;height:1px;margin:-1px;clip:rect(0 0 0 0);overflow:hidden">Billing</div>';
  host.onclick = host.shadowRoot.firstChild.onclick = () => {};
}</script>`;

const pagesOf = (jev) => jev.requests.map(({ body }) => body.state.page);

/** The one request about the page, which the stand-in then gives up on. */
async function askedAbout({ jev, intent }, aim = 'Look around', options = {}) {
  jev.judge = following(['nothing']);
  await failure(intent(aim, options));
  const [request] = jev.requests;
  return { text: request.body.state.page, options: optionsOf(request), questions: request.body.questions };
}

for (const [title, layout] of [
  ['the page', '<div id="view"></div>'],
  ['the content of a layout', '<nav><a href="/">Home</a></nav><main id="view"></main>'],
]) {
  test(`nothing is asked while ${title} has yet to render`, async ({ show, jev, intent }) => {
    await show(`${layout}${ANNOUNCER}<script>
      const render = (markup) => { view.innerHTML = ''; setTimeout(() => (view.innerHTML = markup), 500) };
      const go = () => { history.pushState(0, '', '/billing'); render('<h1>Your plan</h1>') };
      render('<button onclick="go()">Billing</button>');
    </script>`);
    jev.judge = following(['button "Billing"'], 'Your plan');
    await intent('Open billing');
    expect(pagesOf(jev)).toEqual([expect.stringContaining('button'), expect.stringContaining('Your plan')]);
  });
}

test('a page that stays blank is reported, with nothing to click', async ({ show, jev, intent }) => {
  await show(ANNOUNCER);
  const { options } = await askedAbout({ jev, intent });
  expect(options.filter((option) => /^(Click|Hover)/.test(option))).toEqual([]);
});

test('a field is named by its own page, and not by those kept hidden', async ({ page, show, jev, intent }) => {
  const form = (title, style) => `<form style="${style}"><label for="email">Email</label><input id="email">
    <span id="caption">${title} code</span><input aria-labelledby="caption"></form>`;
  const [shown, hidden] = [form('Invite', ''), form('Old', 'display:none')];
  for (const forms of [shown + hidden + hidden, hidden + hidden + shown]) {
    await show(forms);
    jev.judge = following([
      ['Fill textbox "Email"', 'email'],
      ['Fill textbox "Invite code"', 'code'],
    ]);
    await intent('Fill in the form', {
      inputs: { email: 'ada@example.com', code: 'ABCD-1' },
      routes: 'off',
      verify: () => expect(page.locator('#email:visible')).toHaveValue('ada@example.com'),
    });
  }
});

test('what is parked off the screen is not shown, unlike what can be reached', async ({ show, jev, intent }) => {
  const corner = 'position:fixed;bottom:8px;right:8px';
  await show(`<style>@keyframes in { from { transform: translateY(900px) } } body { overflow-x: hidden }</style>
    <div role="status" style="${corner};transform:translateY(200px)">Parked below</div>
    <div style="${corner}"><p style="translate:200% 0">Parked aside <button>Undo</button></p></div>
    <div style="position:fixed;top:-90px">Parked above</div>
    <div role="status" style="position:absolute;top:0;right:0;transform:translateX(120%)">Parked outside</div>
    <div role="status" style="${corner};animation:in 600s">Sliding in</div>
    <div style="position:fixed;top:0;height:40px;overflow:auto"><p style="transform:translateY(3000px)">Far row</p></div>
    <p style="position:absolute;transform:translateY(3000px)">Far down</p>
    <label><input type="checkbox" style="position:fixed;left:-999px">Gift</label>
    <span style="position:fixed;left:-999px"><input type="file" aria-label="Photo"></span>`);
  const { text, options } = await askedAbout({ jev, intent });
  expect(text + options.join()).not.toMatch(/Parked|Undo/);
  for (const shown of ['Sliding in', 'Far row', 'Far down', 'Gift', 'Photo']) expect(text).toContain(shown);
});

test.describe('without a key', () => {
  test.use({ decider: 'literal' });

  test('a toast counts only if it comes onto the screen', async ({ show, intent }) => {
    const save = async (script) => {
      await show(`<button onclick="words.textContent = 'Saved'; say('Sent'); ${script}">Save</button>
        <div id="toast" role="status" style="position:fixed;bottom:8px;transform:translateY(200px);transition:transform .2s"><p id="words"></p></div>`);
      return intent('Click "Save". Expect "Saved"', { routes: 'off', timeout: 2000 });
    };
    await save("toast.style.transform = 'none'");
    await failure(save(''));
  });
});

test('like-named fields say their form, and a button is not taken for a key', async ({ show, jev, intent }) => {
  const card = (title, field) =>
    `<div><div>${title}</div><form><label>${field}<input type="password"></label><button>${title}</button></form></div>`;
  await show(`<h1>Security</h1>${card('Change', 'Confirm New Password')}${card('Delete Account', 'Confirm Password')}`);
  const inputs = { old: 'first-value', fresh: 'second-value' };
  const { options, questions } = await askedAbout({ jev, intent }, 'Press Delete Account', { inputs });
  const field = 'textbox "Confirm Password" for "Delete Account"';
  expect(options).toContain(`Fill ${field}`);
  expect(options.filter((option) => option.startsWith('Press Delete'))).toEqual([]);
  expect(Object.values(questions).map((it) => it.instructions)).toContainEqual(
    expect.stringContaining(`goes in ${field}`),
  );
});
