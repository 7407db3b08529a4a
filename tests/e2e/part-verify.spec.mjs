/** A part of an aim may have a `verify` of its own. */
import { following, exact } from '../stand-ins/solver.mjs';
import { expect, failure, showOn, test } from '../support/fixtures.mjs';
import { series } from '../support/series.mjs';

const MARKUP = `<button onclick="fetch('/save', { method: 'POST' }).then(() => say('Saved'))">Save</button>
  <button onclick="fetch('/publish', { method: 'POST' }).then(() => say('Published'))">Publish</button>`;
const SOLUTIONS = {
  'Save the draft': { steps: ['"Save"'], shows: 'Saved' },
  'Publish it': { steps: ['"Publish"'], shows: 'Published' },
};

const posts = (site) => site.hits.filter((hit) => hit.startsWith('POST'));

test.beforeEach(({ site }) => Object.assign(site.pages, { '/save': '', '/publish': '', '/probe': '' }));

series('parts with their own verify', (shared) => {
  const publish = async ({ page, site, intent }, first) => {
    shared.jev.judge = exact((task) => SOLUTIONS[task]);
    await showOn(page, site, MARKUP);
    const ran = [];
    const noting = (name, verify) => () => (ran.push(`${name} after ${posts(site).at(-1)}`), verify?.());
    const parts = [
      { aim: 'Save the draft', verify: noting('first', first) },
      { aim: 'Publish it', verify: noting('last') },
    ];
    const result = await intent(parts, { verify: noting('whole') });
    expect(ran).toEqual(['first after POST /save', 'last after POST /publish', 'whole after POST /publish']);
    return result;
  };

  test('run each once, before the next part acts', async ({ page, site, intent }) => {
    // Neither its request nor its dialog is the click's, so the next run misses neither.
    const probe = () => page.evaluate("fetch('/probe', { method: 'POST' }).then(() => alert('Probed'))");
    expect(await publish({ page, site, intent }, probe)).toMatchObject({ steps: 2 });
  });

  test('run each again on a replay', async ({ page, site, intent }) => {
    expect(await publish({ page, site, intent })).toMatchObject({ modelCalls: 0, healed: [] });
  });

  test('stop a replay when one fails', async ({ page, site, intent }) => {
    const error = await failure(publish({ page, site, intent }, () => false));
    expect(error).toMatchObject({ outcome: 'unverified', message: expect.stringContaining('it returned false') });
    expect(posts(site)).toEqual(['POST /save']);
  });
});

for (const decider of ['jev', 'literal']) {
  test.describe(decider, () => {
    test.use({ decider });

    test('no later part acts once a verify has failed', async ({ show, site, jev, intent }) => {
      await show(MARKUP);
      jev.judge = following(['"Save"'], 'Saved');
      const verify = () => Promise.reject(new Error('no draft for hunter2-secret'));
      const parts = [{ aim: 'Click "Save"', verify }, 'Click "Publish"'];
      const error = await failure(intent(parts, { secrets: { password: 'hunter2-secret' } }));
      expect(error).toMatchObject({
        outcome: 'unverified',
        message: expect.stringContaining('no draft for {password}'),
      });
      expect(posts(site)).toEqual(['POST /save']);
    });
  });
}
