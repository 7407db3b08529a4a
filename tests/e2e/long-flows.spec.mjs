import { setTimeout as sleep } from 'node:timers/promises';
import { exact, following } from '../stand-ins/solver.mjs';
import { expect, failure, optionsOf, test } from '../support/fixtures.mjs';

const historyOf = (jev) => jev.requests.at(-1).body.state.history;

test('parts go in order, stay finished, and cost one call a page', async ({ intent, show, jev }) => {
  await show(['A', 'B', 'C'].map((it) => `<button onclick="say('${it}')">Do ${it}</button>`).join(''));
  jev.judge = exact((task) => ({ steps: [`"Do ${task.at(-1)}"`] }));
  expect(await intent(['First C', 'Next A', 'Last B'])).toMatchObject({ steps: 3, modelCalls: 4 });
  const judged = jev.requests.map((request) => Object.keys(request.body.questions).join(' '));
  expect(judged).toEqual([
    'next part_1',
    'next part_1 next_part_2 part_2',
    'next part_2 next_part_3 done',
    'next done',
  ]);
});

test('a part that names inputs types only those', async ({ page, intent, show, jev }) => {
  await show(`<input aria-label="Password" oninput="say(value)">`);
  jev.judge = following([['Fill', 'old']]);
  await intent('Sign in with {new}', { inputs: { old: 'first', new: 'second' } });
  await expect(page.locator('#said')).toHaveText('second');
});

test('a slow save is waited for, and its toast stays in the history after it has gone', async ({
  intent,
  show,
  site,
  jev,
}) => {
  site.pages['/save'] = () => sleep(1200, 'ok');
  await show(`<button onclick="fetch('/save', { method: 'POST' }).then(() => {
      const toast = document.body.appendChild(document.createElement('p')); toast.textContent = 'All saved'; setTimeout(() => toast.remove(), 10);
    })">Save</button>`);
  jev.judge = following(['"Save"'], 'All saved');
  expect(await intent('Save')).toMatchObject({ steps: 1 });
  expect(historyOf(jev)).toEqual(['1. Click button "Save" -> showed briefly, now gone: All saved']);
  expect(jev.requests[1].body.state.page).not.toContain('All saved');
  expect(optionsOf(jev.requests[1]).join()).not.toContain('Save');
});

test("the browser's validation message is reported, and the submit can then be made", async ({ intent, show, jev }) => {
  await show(
    `<form onsubmit="say('sent'); return false"><input aria-label="City" required><button>Send</button></form>`,
  );
  jev.judge = following(['"Send"', 'Fill', '"Send"'], 'sent');
  await intent('Send {city}', { inputs: { city: 'Oslo' } });
  expect(historyOf(jev)[0]).toMatch(/the browser blocked the submit \(textbox "City": Please fill/);
});

test('on a page that never goes quiet, what did nothing is still told and withheld', async ({
  intent,
  show,
  site,
  jev,
}) => {
  site.pages['/poll'] = () => sleep(30, 'ok');
  site.pages['/stream'] = () => new Promise(() => {});
  await show(`<p>Now <span id="clock"></span></p><p id="ticks"></p><div id="spin">*</div><button>Dud</button><button onclick="say('done')">Real</button>
    <script>let n = 0; setInterval(() => { clock.textContent = new Date().toISOString().slice(11, 23); ticks.textContent = 'Up ' + n++; spin.style.rotate = n + 'deg'; }, 20);
    (async () => { for (;;) await fetch('/poll?t=' + Date.now()); })(); fetch('/stream')</script>`);
  jev.judge = following(['"Dud"', '"Real"'], 'done');
  // Were each of the three observations to wait out its five seconds, the attempt would time out.
  await intent('Press on', { timeout: 14_000 });
  expect(historyOf(jev)).toEqual([
    '1. Click button "Dud" -> the page did not change',
    '2. Click button "Real" -> showed: done',
  ]);
  expect(optionsOf(jev.requests[1]).join()).not.toContain('Dud');
});

test('a page whose clock the test has stopped can still be driven', async ({ page, intent, show, jev }) => {
  await page.clock.install({ time: 0 });
  await show(`<button>Dud</button><button onclick="say('done')">Real</button>`);
  await page.clock.pauseAt(100_000);
  jev.judge = following(['"Dud"', '"Real"'], 'done');
  expect(await intent('Press on')).toMatchObject({ steps: 2 });
});

test('text that is faded out or folded away is not seen', async ({ intent, show, jev }) => {
  await show(
    `<p style="opacity:0">Saved</p><div style="height:0;overflow:hidden">Paid</div><details><summary>More</summary>Sent</details>`,
  );
  jev.judge = following([]);
  await intent('Look');
  expect(jev.requests[0].body.state.page).toBe('button "More"');
});

test("a 5xx for the action is `app_error`, unless allowed or somebody else's", async ({ intent, show, site, jev }) => {
  site.pages['/broken'] = (_, response) => ((response.statusCode = 503), 'Down');
  const markup = `<a href="/broken">Report</a><button onclick="fetch('/broken', { method: 'POST' })">Save</button>
    <button onclick="fetch('/broken'); fetch('${site.otherOrigin}/broken', { method: 'POST', mode: 'no-cors' })">Track</button>`;
  for (const [name, request] of [
    ['Report', 'GET'],
    ['Save', 'POST'],
  ]) {
    await show(markup);
    jev.judge = following([`"${name}"`]);
    expect(await failure(intent(name))).toMatchObject({
      outcome: 'app_error',
      message: expect.stringContaining(`${request} /broken with 503`),
    });
  }
  await intent('Save anyway', { allowErrors: true });
  jev.judge = following(['"Track"']);
  await intent('Track');
});
