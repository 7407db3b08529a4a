/** The model gets what it needs, and nothing that can hurt. */
import { erring, following } from '../stand-ins/solver.mjs';
import { expect, failure, optionsOf, showOn, test } from '../support/fixtures.mjs';
import { series } from '../support/series.mjs';

test('a field for which the model has no value is not typed into', async ({ page, show, jev, intent }) => {
  await show(`<input aria-label="Email"><input aria-label="Password">`);
  jev.judge = ({ id, question, state }) => {
    if (id === 'done') return state.history ? 0.97 : 0.03;
    if (id.startsWith('value')) return question.instructions.includes('"Email"') ? 'none' : 'password';
    return Object.keys(question.criteria)[0];
  };
  await intent('Enter {password}', { secrets: { password: 'hunter22' } });
  expect(Object.keys(jev.requests[0].body.questions.value_email.criteria)).toEqual(['password', 'none']);
  await expect(page.getByLabel('Email')).toBeEmpty();
  await expect(page.getByLabel('Password')).toHaveValue('hunter22');
});

test('a part that only checks is offered nothing that writes', async ({ show, jev, intent }) => {
  await show(`<input aria-label="Name" value="Bob"><input type="checkbox" aria-label="Admin"><button>Save</button>
    <select aria-label="Plan"><option>Free</select><a href="#">Reset</a><a href="/x/delete">Delete</a>
    <a href="/team">Team</a><button aria-expanded="false">Details</button>`);
  jev.judge = following(['Fill']);
  await failure(intent('Check that the name is {name}', { inputs: { name: 'Lovelace' }, actions: { Seed: () => {} } }));
  expect(optionsOf(jev.requests[0]).slice(0, -3)).toEqual([
    'Click link "Team"',
    'Click button "Details"',
    'Press Escape',
  ]);
});

for (const [title, busy] of [
  ['by its name', `this.textContent = 'Saving…'`],
  ['by a spinner', `this.disabled = true; this.innerHTML += '<i class=spinner>*</i>'`],
]) {
  test(`no question is asked while the control just used says ${title} that it is busy`, async ({
    show,
    jev,
    intent,
  }) => {
    await show(
      `<button onclick="${busy}; setTimeout(() => { this.textContent = 'Save'; say('Stored') }, 1500)">Save</button>`,
    );
    jev.judge = following(['"Save"'], 'Stored');
    expect(await intent('Save')).toMatchObject({ steps: 1, modelCalls: 2 });
  });
}

series('text that only flashed', (shared) => {
  const save = async ({ page, site, intent }, flash) => {
    const script = `note.textContent = '${flash}'; setTimeout(() => { note.textContent = ''; say('Stored') }, 20)`;
    await showOn(page, site, `<button onclick="${script}">Save</button><p id="note"></p>`);
    shared.jev.judge = following(['"Save"'], 'Stored');
    return intent('Save');
  };

  test('is said in the history to have gone', async ({ page, site, intent }) => {
    await save({ page, site, intent }, 'Checking the form');
    expect(shared.jev.requests.at(-1).body.state.history).toEqual([
      '1. Click button "Save" -> showed: Stored; showed briefly, now gone: Checking the form',
    ]);
  });

  test('need not flash again', async ({ page, site, intent }) => {
    expect(await save({ page, site, intent }, '')).toMatchObject({ modelCalls: 0, healed: [] });
  });
});

test('a wrong click is taken back, or the attempt is red', async ({ page, show, jev, intent }) => {
  const outcomes = new Set();
  for (let seed = 0; seed < 8; seed++) {
    await show(`<input id="gift" type="checkbox" aria-label="Gift"><button onclick="say(gift.checked ? 'gift' : 'plain')">Order</button>
      <button onclick="say('emptied')">Empty the cart</button>`);
    jev.judge = erring(() => ({ steps: ['"Order"'] }), seed);
    const verify = async () => (await page.locator('#said').textContent()) === 'plain';
    const passed = await intent(`Order for customer ${seed}`, { verify }).then(
      () => true,
      () => false,
    );
    expect(passed).toBe(await verify());
    if (jev.judge.slips > 0) outcomes.add(passed);
  }
  expect([...outcomes].sort()).toEqual([false, true]);
});
