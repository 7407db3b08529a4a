/** A suite runs green, the pages change, and the verdicts come from its sightings alone. */
import { readFileSync } from 'node:fs';
import { expect, test } from '../support/fixtures.mjs';
import { REPORTER, createRepository } from '../support/repository.mjs';
import { runSuite } from '../support/suite.mjs';

const form = (button) =>
  `<h1>Note</h1><form><input aria-label="Title">${button}<button>Save and continue</button></form>`;
const list = (...names) =>
  `<ul>${names.map((name) => `<li>${name} <button class="bin">Delete</button>`).join('')}</ul>`;
const BEFORE = form('<button type="button">Save</button>');
const SAVE = `getByRole('button', { name: 'Save', exact: true }).click()`;
const saving = (after, category, says) => ({
  before: BEFORE,
  step: `page.${SAVE}`,
  after: form(after),
  category,
  says,
});

const CASES = {
  renamed: saving(
    '<button type="button">Submit</button>',
    'stale_test',
    /another name.*"Save".*After: button "Submit"/,
  ),
  removed: saving('', 'regression', /is gone/),
  disabled: saving('<button type="button" disabled>Save</button>', 'regression', /is disabled/),
  hidden: saving('<button type="button" hidden>Save</button>', 'regression', /is hidden/),
  covered: saving('<button type="button">Save</button><p style="position:fixed;inset:0"></p>', 'regression', /covered/),
  untranslated: saving('<button type="button">note.save</button>', 'regression', /no text for people/),
  close: saving(
    '<button type="button">Discard</button><button type="button">Keep</button>',
    'stale_test',
    /"Keep".*Jev/,
  ),
  wrapped: {
    before: '<div class="bar"><a href="/a">All</a><a href="/b">Mine</a></div>',
    step: `page.locator('.bar > a[href="/b"]').hover()`,
    after: '<div class="bar"><span><a href="/a">All</a></span><span><a href="/b">Mine</a></span></div>',
    category: 'stale_test',
    says: /another place.*After: link "Mine"/,
  },
  'other-row': {
    before: list('Ann', 'Bob'),
    step: `page.locator('li', { hasText: 'Bob' }).locator('.bin').click()`,
    after: list('Ann', 'Cyd'),
    category: 'regression',
    says: /is gone/,
  },
  namesake: {
    before: '<a href="/orders">Orders</a><p>Welcome</p><hr><h2>Orders</h2>',
    step: `expect(page.getByRole('heading', { name: 'Orders' })).toBeVisible()`,
    after: '<a href="/orders">Orders</a><p>Welcome</p><hr>',
    category: 'regression',
    says: /is gone/,
  },
  'other-text': {
    before: '<p id="result">Payment succeeded</p>',
    step: `expect(page.getByText('Payment succeeded')).toBeVisible()`,
    after: '<p id="result">Payment failed</p>',
    category: 'regression',
    says: /other text.*After: element "Payment failed"/,
  },
};

const SUITE = `import { test, expect } from '@decision-broker/playwright';
${Object.entries(CASES)
  .map(([name, { step }]) => `test('${name}', async ({ page }) => { await page.goto('/${name}'); await ${step}; });`)
  .join('\n')}`;

test('a failed step is set beside its last sighting', async ({ broker, jev, site }, info) => {
  test.slow();
  const { folder, commit } = createRepository(info.outputPath('suite'), { 'notes.spec.mjs': SUITE });
  commit('Add the suite');
  const runOn = (age, timeout) => {
    for (const [name, pages] of Object.entries(CASES)) site.pages[`/${name}`] = pages[age];
    const config = {
      reporter: [['line'], [REPORTER]],
      expect: { timeout },
      use: { baseURL: site.url, actionTimeout: timeout },
    };
    const env = { DECISION_BROKER_URL: broker.url };
    return runSuite(folder, {}, { config, env });
  };
  jev.judge = ({ question }) => Object.keys(question.criteria).find((name) => question.criteria[name].includes('Keep'));

  const green = await runOn('before', 10_000);
  expect(green.output).toContain(`${Object.keys(CASES).length} passed`);
  commit('Change nothing that git knows of');
  await runOn('after', 1200);

  const { verdicts } = JSON.parse(readFileSync(`${folder}/test-results/verdicts.json`, 'utf8'));
  for (const [name, { category, says }] of Object.entries(CASES)) {
    const verdict = verdicts.find(({ tests }) => tests.some((one) => one.test === name));
    const shown = verdict.evidence.find(({ before }) => before);
    expect.soft([name, verdict.category, shown?.detail]).toEqual([name, category, expect.stringMatching(says)]);
    expect.soft(verdict.confidence).not.toBe('high');
  }
  expect(jev.requests).toHaveLength(1);
  expect(Object.values(jev.requests[0].body.questions)[0].criteria.none).toBe('None of these');
});
