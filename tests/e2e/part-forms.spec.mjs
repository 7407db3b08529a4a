/** What the client makes of parts by itself, whatever the broker does. */
import { Verb } from '@decision-broker/playwright/client';
import { Driver } from '../../client-sdk/dist/intent/browser/driver.js';
import { AttemptConnection } from '../../client-sdk/dist/broker/attempt-stream.js';
import { Masker } from '../../client-sdk/dist/masking/masker.js';
import { resolveOptions } from '../../client-sdk/dist/intent/options.js';
import { expect, failure, showOn, test } from '../support/fixtures.mjs';

test('a malformed part is refused, with its number and the cure', async ({ intent }) => {
  for (const [aim, problem] of [
    [{ aim: 'Save' }, 'an array of strings and { aim, verify } objects'],
    [['Save', 3], 'part 2 of the aim must be a string or { aim, verify }'],
    [[{ aim: 'Save', verfy: () => true }], 'part 1 of the aim has the key `verfy`'],
    [[{ verify: () => true }], 'needs an `aim`'],
    [[{ aim: 'Save', verify: Promise.resolve() }], 'has a `verify` that is no function'],
  ])
    expect(await failure(intent(aim))).toMatchObject({ name: 'TypeError', message: expect.stringContaining(problem) });
});

test.describe('with a broker that knows nothing of parts with a verify', () => {
  test.use({ decider: 'literal' });

  test('the attempt fails, and says why', async ({ show, intent }) => {
    await show(`<button onclick="say('Saved')">Save</button>`);
    // An older broker skips the field.
    const { open } = AttemptConnection;
    AttemptConnection.open = (start) => open({ ...start, verifiedParts: [] });
    const parts = [{ aim: 'Click "Save"', verify: () => true }, 'Expect "Saved"'];
    const error = await failure(intent(parts)).finally(() => (AttemptConnection.open = open));
    expect(error).toMatchObject({
      outcome: 'unverified',
      message: expect.stringContaining('without asking for the `verify` of part 1'),
    });
  });
});

test('what a verify sends and opens is not the doing of the action before it', async ({ page, site }) => {
  site.pages['/save'] = '';
  await showOn(
    page,
    site,
    `<button onclick="fetch('/save', { method: 'POST' }).then(() => say('Saved'))">Save</button>`,
  );
  const driver = new Driver(await resolveOptions({ page }, {}, {}), 'Save', new Masker({}, {}, [], 'Save'));
  const pace = { isBrisk: false, isNew: false };
  const node = (await driver.observe(false)).tree.nodes.findIndex(({ name }) => name === 'Save');
  await driver.perform({ verb: Verb.CLICK, argument: {}, seek: [], target: { node, scope: node, anchors: [] } }, pace);
  const verify = async () => {
    await page.evaluate("fetch('/missing', { method: 'POST' }).then(() => alert('Probed'))");
    return { passed: true, detail: '' };
  };
  const seen = await driver.lookAfter(verify, { verb: Verb.LOOK_AGAIN, argument: {} }, pace);
  await driver.close();
  expect(site.hits).toContain('POST /missing');
  expect(seen).toMatchObject({
    dialog: undefined,
    partVerification: { passed: true },
    lastAction: { httpStatus: 200, writes: { requests: [{ path: '/save' }] } },
  });
});
