/** The reporter, `init` and `convert`, each on a suite and on one ten times as large. */
import { build } from '../../support/browser.mjs';
import { REPORTER } from '../../support/repository.mjs';
import { figure, progress } from './report.mjs';
import { launch } from './rig.mjs';
import { nameOf, openSuite, range, reportGrowth } from './projects.mjs';

const SIZES = [50, 500];
const TESTS_PER_SPEC = 10;
/** Playwright starts a new worker after each failure, unless it was expected. So they are, until this reporter runs. */
const UNEXPECTING = `export default class {
  printsToStdio = () => false;
  onTestEnd = (test) => void (test.expectedStatus = 'passed');
  onEnd = () => ({ status: 'failed' });
}`;
const FIXTURES = `import { test as base } from '@playwright/test';
export { expect } from '@playwright/test';
export const test = base.extend<{ currency: string }>({ currency: 'EUR' });
`;
const OPENINGS = [
  ['spec.ts', "import { expect, test } from '@playwright/test';"],
  ['spec.ts', "import { expect, test } from '../fixtures';"],
  ['spec.mjs', 'import { test, expect } from "@playwright/test";'],
  ['test.js', "const { test, expect } = require('@playwright/test');"],
];

/** It needs no browser. */
function checkingTest(at, isFailing) {
  const name = nameOf(at);
  const checks = [
    `expect('${name}').toContain('${isFailing ? nameOf(at + 1) : name.slice(2)}');`,
    `expect({ name: '${name}', count: ${at} }).toMatchObject({ count: ${at + Number(isFailing)} });`,
    `expect('${name}'.split(' ')).toHaveLength(${isFailing ? 4 : 3});`,
  ];
  const steps = range(1 + (at % 3)).map(
    (step) => `  await test.step('${nameOf(at + step)}', () => {\n    ${checks[(at + step) % 3]}\n  });\n`,
  );
  return `test${isFailing ? '.fail' : ''}('${name} ${at}', async () => {\n${steps.join('')}});\n`;
}

function formTest(at) {
  return `test('${nameOf(at)}', async ({ page }) => {
  await page.goto('/form-${at}.html');
  await page.getByLabel('Title').fill('${nameOf(at + 7)}');
  await page.getByRole('button', { name: '${nameOf(at)}' }).click();
  await expect(page.getByRole('status')).toHaveText('Done');
});
`;
}

const formOf = (at) =>
  `<label>Title <input></label><button onclick="note.textContent = 'Done'">${nameOf(at)}</button><p id="note" role="status"></p>`;

/** `testsOf` gives the tests of each spec. */
async function suiteOf(defer, size, testsOf) {
  const suite = await openSuite(defer, await launch(defer), { reporter: 'dot' });
  const specs = range(size).map((at) => {
    const [ending, opening] = OPENINGS[at % OPENINGS.length];
    return [`e2e/area-${at % Math.ceil(size / 10)}/case-${at}.${ending}`, [`${opening}\n`, ...testsOf(at)].join('\n')];
  });
  const forms = range(size).map((at) => [`app/form-${at}.html`, formOf(at)]);
  suite.write({ 'e2e/fixtures.ts': FIXTURES, ...Object.fromEntries([...specs, ...forms]) });
  suite.git('add', '--force', 'playwright.config.mjs');
  suite.commit('Add the suite');
  return suite;
}

/** The tests run once, and their report is merged with our reporter and without. */
async function reporterCosts(defer, size) {
  const testsOf = (spec) =>
    range(TESTS_PER_SPEC).map((at) => checkingTest(spec * TESTS_PER_SPEC + at, at === spec % TESTS_PER_SPEC));
  const suite = await suiteOf(defer, size, testsOf);
  const tests = size * TESTS_PER_SPEC;
  await suite.playwright(['test', '--reporter=dot,blob'], new RegExp(` ${tests} passed`));
  suite.write({ 'node_modules/unexpecting.mjs': UNEXPECTING });
  for (const at of range(size / 10)) suite.edit(`app/form-${at}.html`, nameOf(at), nameOf(at + 1));
  const merge = (reporters, expected) => {
    const config = { testDir: 'e2e', build, reporter: reporters.map((name) => [name]) };
    suite.write({ 'blob.config.mjs': `export default ${JSON.stringify(config)};` });
    return suite.playwright(['merge-reports', '--config', 'blob.config.mjs', 'blob-report'], expected);
  };
  const [red, silence] = ['./node_modules/unexpecting.mjs', /building final report\nfinished building report/];
  return {
    green: [await merge([REPORTER], silence), await merge(['null'], silence)],
    'a tenth red': [await merge([red, REPORTER], /\nVerdicts\n/), await merge([red], silence)],
  };
}

async function initCost(defer, size) {
  const suite = await suiteOf(defer, size, (at) => range(1 + (at % 9)).map((more) => formTest(at + more)));
  return suite.command(['init', '--write'], new RegExp(`${size} of ${size} files with tests use`));
}

/** Every spec is read and run, and one in ten has a browser's actions to plan. No conversion is tried. */
async function convertCost(defer, size) {
  const suite = await suiteOf(defer, size, (at) => [at % 10 === 0 ? formTest(at) : checkingTest(at, false)]);
  const expected = new RegExp(`trial 1: ${size} of ${size} passed`);
  return suite.command(['convert', 'e2e', '--max-trials', '1'], expected);
}

async function atEachSize(defer, title, costOf) {
  const costs = [];
  for (const size of SIZES) {
    progress(title, costs.length, SIZES.length);
    costs.push(await costOf(defer, size));
  }
  return costs;
}

export async function commands(defer) {
  const merges = await atEachSize(defer, 'The reporter', reporterCosts);
  for (const kind of Object.keys(merges[0])) {
    const [ours, plain] = [0, 1].map((side) => merges.map((merge) => merge[kind][side]));
    const both = (key) => plain.map((cost) => figure(cost[key])).join(' and ');
    const baseline = `without the reporter: ${both('seconds')} s, ${both('megabytes')} MB`;
    reportGrowth(`\`merge-reports\` with the reporter on 500 and 5,000 tests, ${kind}`, ours, baseline);
  }
  reportGrowth('`init` on 50 and 500 specs', await atEachSize(defer, '`init`', initCost));
  reportGrowth('`convert` on 50 and 500 specs', await atEachSize(defer, '`convert`', convertCost));
}
