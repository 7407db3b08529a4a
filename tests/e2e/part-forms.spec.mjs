/** What the client makes of parts by itself, whatever the broker does. */
import { Link } from '../../client-sdk/dist/link.js';
import { expect, failure, test } from '../support/fixtures.mjs';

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
    const { open } = Link;
    Link.open = (start) => open({ ...start, verifiedParts: [] });
    const parts = [{ aim: 'Click "Save"', verify: () => true }, 'Expect "Saved"'];
    const error = await failure(intent(parts)).finally(() => (Link.open = open));
    expect(error).toMatchObject({
      outcome: 'unverified',
      message: expect.stringContaining('without asking for the `verify` of part 1'),
    });
  });
});
