/** `fix` on 30 and 300 failures: of one renamed button, and of one for every ten tests. */
import { progress } from './report.mjs';
import { launch } from './rig.mjs';
import { nameOf, openSuite, range, reportGrowth } from './projects.mjs';

const SIZES = [30, 300];
const TESTS_PER_SPEC = 10;
/** More than the cores, since each edited test is then watched for a second. */
const WORKERS = 4;
/** One page serves all the tests of a worker, which halves their time. */
const FIXTURES = `import { test as base } from '@decision-broker/playwright';
export const test = base.extend({
  tab: [async ({ browser }, use, { project }) => use(await browser.newPage(project.use)), { scope: 'worker' }],
});
export const refresh = (tab) => tab.getByRole('button', { name: 'Refresh list' }).click();
`;
/** For each spec, the name of the button that is renamed. */
const CAUSES = { 'one cause': () => 'Refresh list', 'a cause for every ten': nameOf };

const titleOf = (spec, at) => nameOf(spec * TESTS_PER_SPEC + at);
const pageOf = (spec) =>
  `<h1>Area ${spec}</h1>\n<button id="refresh">Refresh list</button>\n<button id="act">${nameOf(spec)}</button>\n`;

function specOf(spec) {
  const tests = range(TESTS_PER_SPEC).map(
    (at) => `test('${titleOf(spec, at)}', async ({ tab }) => {
  await tab.goto('/area-${spec}.html');
  ${at % 2 === 0 ? 'await refresh(tab);\n  await act(tab);' : 'await act(tab);\n  await refresh(tab);'}
});
`,
  );
  const act = `const act = (tab) => tab.getByRole('button', { name: '${nameOf(spec)}' }).click();\n`;
  return ["import { refresh, test } from './fixtures';\n", act, ...tests].join('\n');
}

/** What a red run leaves for `fix`. A real one would start a worker for each failure, and take many minutes. */
function redRun(specs, renamed) {
  const contexts = specs.flatMap((tests, spec) =>
    tests.map(({ id, file, line, title }) => [
      `test-results/${id}/error-context.md`,
      `- Name: ${file} >> ${title}\n- Location: e2e/${file}:${line}:1\n  - waiting for ${renamed(spec)}\n> 1 | click()\n`,
    ]),
  );
  const lastRun = { status: 'failed', failedTests: specs.flat().map(({ id }) => id) };
  return { ...Object.fromEntries(contexts), 'test-results/.last-run.json': JSON.stringify(lastRun) };
}

async function costsOf(defer, size) {
  const suite = await openSuite(defer, await launch(defer), { workers: WORKERS, fullyParallel: true });
  const specs = range(size / TESTS_PER_SPEC);
  const fileOf = (spec) => `area-${spec}.spec.ts`;
  const writePages = (textOf) => specs.forEach((spec) => suite.write({ [`app/area-${spec}.html`]: textOf(spec) }));
  writePages(pageOf);
  suite.write({ 'e2e/fixtures.ts': FIXTURES });
  for (const spec of specs) suite.write({ [`e2e/${fileOf(spec)}`]: specOf(spec) });
  suite.commit('Add the suite');
  await suite.playwright(['test'], new RegExp(` ${size} passed`), { WAIT_MS: 10_000 });
  const { suites } = JSON.parse(suite.read('test-results/report.json'));
  const tests = specs.map((spec) => suites.find(({ file }) => file === fileOf(spec)).specs);

  const costs = {};
  for (const [title, renamed] of Object.entries(CAUSES)) {
    progress(`\`fix\` on ${size} failures with ${title}`, SIZES.indexOf(size), SIZES.length);
    writePages((spec) => pageOf(spec).replace(renamed(spec), (name) => name.replace(' ', ' this ')));
    suite.write(redRun(tests, renamed));
    costs[title] = await suite.command(['fix', '--sample', '1'], new RegExp(`: ${size} with a proven patch`));
  }
  return costs;
}

export async function failures(defer) {
  const costs = [];
  for (const size of SIZES) costs.push(await costsOf(defer, size));
  for (const title of Object.keys(costs[0]))
    reportGrowth(
      `\`fix\` on ${SIZES.join(' and ')} failures, with ${title}`,
      costs.map((cost) => cost[title]),
    );
}
