/** `fix` on one test whose button was renamed, against a run of that test. */
import { figure, median, progress, report } from './report.mjs';
import { launch } from './rig.mjs';
import { openSuite, range } from './projects.mjs';

const TARGET = 3;
const ROUNDS = 3;
/** The action timeout. It is Playwright's default for assertions. */
const WAIT_MS = 5000;
const PAGE = `<h1>Profile</h1>
<label>Name <input id="name"></label>
<button type="button" onclick="fetch('/profile', { method: 'POST' }).then(() => (note.textContent = 'Saved'))">Save changes</button>
<p id="note" role="status"></p>
`;
const SPEC = `import { expect, test } from '@decision-broker/playwright';

test('saves the profile', async ({ page }) => {
  await page.goto('/profile.html');
  await page.getByLabel('Name').fill('Ada Lovelace');
  await page.getByRole('button', { name: 'Save changes' }).click();
  await expect(page.getByRole('status')).toHaveText('Saved');
});
`;

export async function fix(defer) {
  const suite = await openSuite(defer, await launch(defer));
  suite.write({ 'app/profile.html': PAGE, 'e2e/profile.spec.ts': SPEC });
  suite.commit('Add the profile');
  // This fills Playwright's cache of compiled files.
  await suite.playwright(['test'], /1 passed/, { WAIT_MS });

  const rounds = [];
  for (const round of range(ROUNDS)) {
    progress('`fix` on one stale test', round, ROUNDS);
    suite.write({ 'app/profile.html': PAGE });
    const passing = await suite.playwright(['test'], /1 passed/, { WAIT_MS });
    suite.edit('app/profile.html', 'Save changes', 'Update profile');
    const failing = await suite.playwright(['test'], /1 failed/, { WAIT_MS });
    rounds.push([passing, failing, await suite.command(['fix'], /1 with a proven patch/, { WAIT_MS })]);
  }
  const [passing, failing, fixing] = range(3).map((at) => median(rounds.map((round) => round[at].seconds)));
  const working = fixing - WAIT_MS / 1000;
  report(
    fixing <= TARGET * passing,
    `\`fix\` on one stale test takes at most ${TARGET} times a passing run of it`,
    `${figure(fixing)} s against ${figure(passing)} s: ${figure(fixing / passing)} times`,
    `against its failing run of ${figure(failing)} s, with an action timeout of ${WAIT_MS / 1000} s: ${figure(fixing / failing)} times`,
    `without that timeout, which the unedited test must wait out: ${figure(working / passing)} times the passing run`,
  );
}
