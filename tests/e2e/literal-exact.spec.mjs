/** What the literal decider's checks need from a real page. The rules themselves are tested in the engine. */
import { expect, failure, test } from '../support/fixtures.mjs';

test.use({ decider: 'literal' });

const SAVE = 'Click Save, then expect "Saved"';

/** A page whose Save button runs `script`. `soon(work)` does the work before the page has settled. */
const saving = (
  script,
) => `<nav><a href="/searches">Saved searches</a></nav><p id="count">No notes</p><div id="note"></div>
  <button id="save">Save</button>
  <script>
    const soon = (work) => setTimeout(work);
    const toast = (text) => document.body.appendChild(Object.assign(document.createElement('div'), { textContent: text }));
    save.onclick = () => { ${script} };
  </script>`;

const FADING = {
  'is removed while the page changes too': `const shown = toast('Saved'); count.textContent = 'One note'; soon(() => shown.remove())`,
  'is emptied': `note.textContent = 'Saved'; count.textContent = 'One note'; soon(() => (note.textContent = ''))`,
  'is hidden': `note.textContent = 'Saved'; count.textContent = 'One note'; soon(() => (note.hidden = true))`,
};

for (const [how, script] of Object.entries(FADING)) {
  test(`a toast counts if it ${how}`, async ({ page, show, intent }) => {
    await show(saving(script));
    expect(await intent(SAVE)).toMatchObject({ steps: 1 });
    await expect(page.getByText('Saved', { exact: true })).toBeHidden();
  });
}

test('neither a toast that was replaced nor a link that was there counts', async ({ show, intent }) => {
  await show(saving(`note.textContent = 'Saved'; soon(() => (note.textContent = 'Fehler beim Speichern'))`));
  const { message } = await failure(intent(SAVE));
  expect(message).toContain('"Saved" only in "Saved searches"');
  expect(message).toContain('showed: Fehler beim Speichern');
});

test('a box and a select have to keep what they were set to', async ({ page, show, intent }) => {
  await show(`<label><input type="checkbox" onclick="return false"> Terms</label><button onclick="say('sent')">Send</button>
    <select aria-label="Language"><option>C#</option><option>C++</option></select>`);
  const error = await failure(intent('Choose "C++", check Terms, then click Send'));
  expect(error).toMatchObject({ outcome: 'stopped', message: expect.stringContaining('still not checked') });
  await expect(page.getByLabel('Language')).toHaveValue('C++');
  await expect(page.locator('#said')).toBeEmpty();
});

test('an input is not the end of a longer address', async ({ page, show, intent }) => {
  const row = (email) => `<tr><td>${email}</td><td><button onclick="say('${email}')">Remove</button></td></tr>`;
  await show(`<table>${['jo.ann@acme.com', 'ann@acme.com', 'ann@acme.com.au'].map(row).join('')}</table>`);
  await intent('Click Remove for {email}', { inputs: { email: 'ann@acme.com' } });
  await expect(page.locator('#said')).toHaveText('ann@acme.com');
});
