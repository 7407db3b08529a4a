import { ERRORS } from '../stand-ins/jev.mjs';
import { exact, following } from '../stand-ins/solver.mjs';
import { expect, failure, test } from '../support/fixtures.mjs';
import { exported, routeIds, series } from '../support/series.mjs';

/** A form that says what it saved. Each run may vary it. */
function form({ button = 'Save Changes', says = `'Saved ' + who.value`, before = '', wrap = (it) => it } = {}) {
  return `<h1>Profile</h1>${before}${wrap(`<label>Name <input id="who"></label><button id="save" onclick="out.textContent = ${says}">${button}</button>`)}
    <button>Dud</button><p id="out" role="status"></p>`;
}

async function open({ page, site }, markup, path = '/users/17/profile') {
  site.pages[path] = markup;
  await page.goto(site.url + path);
}

const RENAME = ['Fill textbox "Name"', /Click button "(Save Changes|Update Profile)"/];
const rename = (intent, name = 'Ada Lovelace', options) => intent('Call me {name}', { inputs: { name }, ...options });

series('replay and heal', (shared) => {
  test('a cold run is recorded without its detours', async ({ page, site, intent }) => {
    shared.jev.judge = following(['"Dud"', 'Press Escape', ...RENAME], 'Saved {name}');
    await open({ page, site }, form());
    expect(await rename(intent)).toMatchObject({ steps: 4, modelCalls: 5 });
    expect(await routeIds(shared.broker)).toEqual([]);
  });

  test('it replays with Jev down, through other values, ids, wrappers and content, and a late target', async ({
    page,
    site,
    intent,
  }) => {
    shared.jev.onRequest = () => ERRORS.billing;
    const late = `<script>save.hidden = true; setTimeout(() => (save.hidden = false), 1500)</script>`;
    const before = `<h2>Sale</h2><p>Updated ${new Date().toISOString()}</p><a href="/sale">See more</a>`;
    await open(
      { page, site },
      form({ before, wrap: (it) => `<div><section>${it}</section></div>` }) + late,
      '/users/9b2f/profile',
    );
    expect(await rename(intent, 'Grace Hopper')).toMatchObject({ steps: 2, modelCalls: 0, costUsd: 0, healed: [] });
    await expect(page.getByRole('status')).toHaveText('Saved Grace Hopper');
    shared.jev.onRequest = undefined;
  });

  test('`route show` gives its steps and effects, and no value', async () => {
    const { stdout } = await shared.broker.cli(['route', 'show', ...(await routeIds(shared.broker))]);
    expect(stdout).toMatch(
      /\/users\/<id>\/profile.*1\. Fill textbox "Name" with \{name\}.*2\. Click button "Save Changes".*"Saved \{name\}" shows/s,
    );
    expect(stdout).not.toMatch(/Dud|Lovelace/);
  });

  const BROKEN = {
    'the evidence does not come': { says: `''` },
    'the evidence was there from the start': { says: `''`, before: '<p role="status">Saved Ada Lovelace</p>' },
    'the evidence was there from the start, and is drawn again': {
      says: `out.textContent; fetch('', { method: 'POST' }); old.className = 'shake'`,
      before: '<p id="old" role="status">Saved Ada Lovelace</p>',
    },
    'an error comes with the evidence': { says: `'Saved ' + who.value; out.after('The write failed')` },
  };
  for (const [how, variation] of Object.entries(BROKEN)) {
    test(`with no \`verify\`, there is no free completion when ${how}`, async ({ page, site, intent }) => {
      shared.jev.judge = following(RENAME, 'never shown');
      await open({ page, site }, form(variation));
      expect(await failure(rename(intent))).toMatchObject({
        outcome: 'stopped',
        message: expect.stringContaining('Departures from the route'),
      });
    });
  }

  test('of two controls that fit, neither is taken', async ({ page, site, intent }) => {
    shared.jev.judge = following(['Fill textbox "Name"', 'never offered']);
    await open(
      { page, site },
      form({ wrap: (it) => `${it}<button onclick="out.textContent = 'twin'">Save Changes</button>` }),
    );
    expect(await failure(rename(intent))).toMatchObject({ outcome: 'stopped' });
    await expect(page.getByRole('status')).toBeEmpty();
  });

  test("`routes: 'strict'` fails at a departure, with no model call", async ({ page, site, intent }) => {
    const calls = shared.jev.requests.length;
    await open({ page, site }, form({ button: 'Update Profile' }));
    const error = await failure(rename(intent, 'Ada', { routes: 'strict' }));
    expect(error).toMatchObject({
      outcome: 'route_changed',
      message: expect.stringContaining('button "Save Changes" is not there'),
    });
    expect(shared.jev.requests).toHaveLength(calls);
  });

  const RENAMED = 'button "Save Changes" is now button "Update Profile"';
  test('a heal in a test that then fails replaces nothing', async ({ page, site, intent }) => {
    shared.jev.judge = following(RENAME, 'Saved {name}');
    await open({ page, site }, form({ button: 'Update Profile' }));
    expect((await rename(intent)).healed).toEqual([RENAMED]);
    test.fail();
    expect(1).toBe(2);
  });

  test('a renamed button costs one call, and is told in the result, an annotation and the trace', async ({
    page,
    site,
    intent,
  }, info) => {
    await open({ page, site }, form({ button: 'Update Profile' }));
    expect(await rename(intent)).toMatchObject({ modelCalls: 1, healed: [RENAMED] });
    expect(info.annotations).toContainEqual({ type: 'healed', description: RENAMED });
    expect(JSON.parse(info.attachments.at(-1).body).outcome.healed).toEqual([RENAMED]);
  });

  test('after a banner that is new, the route is rejoined', async ({ page, site, intent }) => {
    shared.jev.judge = following(['"Accept cookies"']);
    await open(
      { page, site },
      form({ button: 'Update Profile' }) +
        `<dialog id="d"><button onclick="d.close()">Accept cookies</button></dialog><script>d.showModal()</script>`,
    );
    expect(await rename(intent)).toMatchObject({
      modelCalls: 1,
      healed: [expect.stringContaining('an extra step was needed: Click button "Accept cookies"')],
    });
  });

  test('when the banner has gone again, its step is dropped aloud', async ({ page, site, intent }) => {
    shared.jev.judge = following(RENAME, 'Saved {name}');
    await open({ page, site }, form({ button: 'Update Profile' }));
    expect(await rename(intent)).toMatchObject({ modelCalls: 1, healed: [expect.stringContaining('no longer taken')] });
  });

  test("`routes: 'off'` replays nothing", async ({ page, site, intent }) => {
    await open({ page, site }, form({ button: 'Update Profile' }));
    expect(await rename(intent, 'Ada Lovelace', { routes: 'off' })).toMatchObject({ modelCalls: 3 });
  });

  test('`route forget` makes the next run cold', async ({ page, site, intent }) => {
    await shared.broker.cli(['route', 'forget', ...(await routeIds(shared.broker))]);
    await open({ page, site }, form());
    expect(await rename(intent)).toMatchObject({ modelCalls: 3, healed: [] });
  });
});

series("names that are the user's own", (shared) => {
  for (const [run, user] of ['Ada King', 'Bo Diddley', 'Cy Young', 'Di Prince'].entries()) {
    test(`run ${run + 1}`, async ({ page, site, intent }) => {
      shared.jev.judge = following([/Click button "\w+ \w+"/, '"Log out"'], 'Goodbye');
      await open(
        { page, site },
        `<header><button>Help</button><button onclick="menu.hidden = false">${user}</button></header>
        <div id="menu" hidden><button onclick="document.body.innerHTML = '<h1>Goodbye</h1><p role=status>Thanks, ${user}</p>'">Log out</button></div>`,
      );
      const { modelCalls } = await intent('Leave');
      expect(modelCalls).toBe([3, 2, 0, 0][run]);
    });
  }
});

series('an attempt with no evidence', (shared) => {
  const remove = async ({ page, site, intent }, options) => {
    shared.jev.judge = following(['"Dismiss"']);
    await open({ page, site }, `<p>Tip <button onclick="parentNode.remove()">Dismiss</button></p>`);
    return (await intent('Get rid of that', options)).modelCalls;
  };
  for (const [run, calls] of [
    [2, 2],
    [1, 0],
  ].entries()) {
    test(`completes for free only through \`verify\`, run ${run + 1}`, async ({ page, site, intent }) => {
      expect([
        await remove({ page, site, intent }),
        await remove({ page, site, intent }, { verify: () => true }),
      ]).toEqual(calls);
    });
  }
});

series('a check between two actions', (shared) => {
  const pay = async ({ page, site, intent }, total) => {
    shared.jev.judge = exact((task) =>
      task.startsWith('Expect') ? { shows: 'Total $5' } : { steps: ['"Pay"'], shows: 'Paid' },
    );
    await open({ page, site }, `<p>Total ${total}</p><button onclick="this.after('Paid')">Pay</button>`);
    return intent(['Expect "Total $5"', 'Pay'], { verify: () => true });
  };
  test('is recorded', async ({ page, site, intent }) =>
    void expect((await pay({ page, site, intent }, '$5')).modelCalls).toBe(2));
  test('is replayed', async ({ page, site, intent }) =>
    void expect((await pay({ page, site, intent }, '$5')).modelCalls).toBe(0));
  test('still fails when it does not hold', async ({ page, site, intent }) => {
    expect(await failure(pay({ page, site, intent }, '$6'))).toMatchObject({ outcome: 'stopped' });
  });
});

series('the same aim twice in a test', (shared) => {
  for (const calls of [2, 0]) {
    test(`has a route for each occurrence: ${calls} calls`, async ({ page, site, intent }) => {
      await open(
        { page, site },
        `<button onclick="out.textContent = window.sent ? 'Already invited' : 'Invited'; sent = 1">Invite</button><p id="out"></p>`,
      );
      for (const shows of ['Invited', 'Already invited']) {
        shared.jev.judge = following(['"Invite"'], shows);
        expect(await intent('Invite them')).toMatchObject({ modelCalls: calls, healed: [] });
      }
    });
  }
});

series('exported code', (shared) => {
  const name = `It's \`\${throw 1}\` */ "ok" \\`;
  const markup = `<script>say = (text) => out.append(text)</script><p>Town</p><input oninput="say(value)">
    <button onclick="say(confirm('Sure?'))">${name}</button><a href="/tab" target="_blank">More</a><p id="out"></p>`;
  test('of a route', async ({ page, site, intent }) => {
    site.pages['/tab'] = '<h1>Second tab</h1>';
    shared.jev.judge = following(['Fill', "It's", 'Accept', '"More"'], 'Second tab');
    await open({ page, site }, markup);
    await intent(['Go\u2028throw 2; with {home-town}'], { inputs: { 'home-town': 'Oslo' } });
  });
  test('keeps text as text, and handles dialogs and tabs', async ({ page, site }) => {
    site.pages['/tab'] = '<h1>Second tab</h1>';
    await open({ page, site }, markup);
    await (await exported(shared.broker)).route(page, { 'home-town': 'Bergen' });
    await expect(page.locator('#out')).toHaveText('Bergentrue');
  });
});
