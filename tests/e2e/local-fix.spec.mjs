/** `fix` on a laptop, where no CI names the run. */
import { applied } from '../fix/patches.mjs';
import { createProject } from '../fix/project.mjs';
import { expect, test } from '../support/fixtures.mjs';

test.use({ decider: 'literal' });

const NAMES = ['Save', 'Send'];
const CONTROLS = `\uFEFF${NAMES.map((name) => `export const ${name} = (page) => page.getByRole('button', { name: '${name} it' });\r\n`).join('')}`;
const SPEC = `import { test } from '@decision-broker/playwright';
import { Save, Send } from './my contrôls';
${NAMES.map((name) => `test('${name}', async ({ page }) => {\n  await page.goto('/');\n  await ${name}(page).click();\n});\n`).join('')}`;
const PAGE = NAMES.map((name) => `<p><button id="${name}">${name} it</button></p>\n`).join('');

test('fix puts its patches on the run that failed', async ({ page, broker, site }, info) => {
  const project = createProject(info.outputPath('suite'), { broker, config: { use: { baseURL: site.url } } });
  site.pages['/'] = () => project.read('app/index.html');
  project.write({ 'app/index.html': PAGE, 'e2e/my contrôls.ts': CONTROLS, 'e2e/notes.spec.ts': SPEC });
  project.commit('Add the notes');
  expect((await project.playwright(['test'], { WAIT_MS: 10_000 })).code).toBe(0);
  project.write({ 'app/index.html': PAGE.replaceAll(' it', ' now') });
  const [, url] = /This run: (\S+)/.exec((await project.playwright(['test'], { WAIT_MS: 1500 })).output);

  const all = await project.command(['fix', '--format', 'json']);
  expect(all.stderr).toContain(`to see the verdicts: ${url}\n`);
  expect(JSON.parse(all.stdout).patches).toMatchObject([{ tests: [{ title: 'Save' }, { title: 'Send' }] }]);
  await page.goto(url);
  const diffs = await page.locator('.patch pre code').allTextContents();
  await page.getByRole('link', { name: 'Runs' }).click();
  await expect(page.locator('tbody .tag')).toHaveText(['failed', 'passed']);
  expect(applied(project.folder, 'e2e/my contrôls.ts', CONTROLS, diffs)).toBe(CONTROLS.replaceAll(' it', ' now'));
});
