/** A red attempt leads with what the app did, and a page's errors are reported whatever the outcome. */
import { following } from '../stand-ins/solver.mjs';
import { expect, failure, showOn, test } from '../support/fixtures.mjs';
import { series } from '../support/series.mjs';

const headOf = (error) => error.message.split('\n')[0];
const saving = (script) =>
  `<button onclick="${script}">Save</button><button>Save draft</button><p id="note" role="alert"></p>`;
const loadScript = `document.body.append(Object.assign(document.createElement('script'), { src: '/chunk.js' }))`;

for (const [title, markup, lead] of [
  ['a refused write', saving(`fetch('/api/save', { method: 'POST' })`), 'the app answered POST /api/save with 404'],
  ['a failed read', saving(`fetch('/api/list?token=abc')`), 'the app answered GET /api/list with 404'],
  ['an exception', saving(`null.save()`), 'the page threw "TypeError: Cannot read properties of null'],
  ['an alert', saving(`note.textContent = 'Card declined'`), 'an alert says "Card declined"'],
  ['a script that does not load', saving(loadScript), 'the script /chunk.js failed to load (404)'],
  [
    'a script that had not loaded',
    `<script src="/app.js"></script>${saving('')}`,
    'before the attempt, the script /app.js',
  ],
]) {
  test(`a stop leads with ${title}`, async ({ show, jev, intent }) => {
    await show(markup);
    jev.judge = following(['"Save"'], 'Stored');
    const head = headOf(await failure(intent('Save the form')));
    expect(head).toContain(`intent stopped: ${lead}`);
    expect(head).toContain('in the part "Save the form"');
  });
}

test('a failed `verify` leads with the request that failed', async ({ show, jev, intent }) => {
  await show(saving(`fetch('/api/save', { method: 'PUT' }); say('Saved')`));
  jev.judge = following(['"Save"']);
  const error = await failure(intent('Save', { verify: () => false }));
  expect(headOf(error)).toMatch(
    /^intent unverified: the app answered PUT \/api\/save with 404\. Then completion was claimed/,
  );
});

test('a missing control is set beside the nearest ones, usable or not', async ({ show, jev, intent }) => {
  await show(`<a href="/a">Help</a><button>Publish later</button><button disabled>Publish post</button>`);
  jev.judge = following(['"Publish post"']);
  expect(headOf(await failure(intent('Publish the post')))).toContain(
    'Nearest controls: button "Publish post" (disabled); button "Publish later"',
  );
});

test('a secret in an exception is masked', async ({ show, jev, intent }) => {
  await show(saving(`throw new Error('bad key s3cr3t-key')`));
  jev.judge = following(['"Save"'], 'Stored');
  const error = await failure(intent('Save', { secrets: { key: 's3cr3t-key' } }));
  expect(headOf(error)).toContain('bad key {key}');
});

for (const [title, script, warning] of [
  ['an exception', `setTimeout(() => { throw new Error('boom') })`, 'the page threw "Error: boom"'],
  ['a script that does not load', loadScript, 'the script /chunk.js failed to load (404)'],
]) {
  series(`${title} in an attempt that otherwise passes`, (shared) => {
    const save = async ({ page, site, intent }, options) => {
      await showOn(page, site, saving(`${script}; say('Stored')`));
      shared.jev.judge = following(['"Save"'], 'Stored');
      return intent('Save', options);
    };

    test('is reported', async ({ page, site, intent }) => {
      expect((await save({ page, site, intent })).warnings).toEqual([warning]);
      expect(test.info().annotations).toContainEqual(
        expect.objectContaining({ type: 'warning', description: warning }),
      );
    });

    test('fails a replay under `failOnPageError`', async ({ page, site, intent }) => {
      const error = await failure(save({ page, site, intent }, { failOnPageError: true }));
      expect(headOf(error)).toBe(`intent app_error: ${warning}, and \`failOnPageError\` is set`);
    });
  });
}

test('an exception from before the attempt is not held against it', async ({ show, jev, intent }) => {
  await show(`<script>throw new Error('early')</script>${saving(`say('Stored')`)}`);
  jev.judge = following(['"Save"'], 'Stored');
  expect(await intent('Save', { failOnPageError: true })).not.toHaveProperty('warnings');
});
