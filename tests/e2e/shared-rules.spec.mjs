/** The rules that both the reporter and the broker must have. The engine's own tests read the same files. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Repository } from '../../client-sdk/dist/reporter/change.js';
import { comparisonIn, controlOf, matcherIn } from '../../client-sdk/dist/reporter/playwright-text.js';
import { forBroker } from '../../client-sdk/dist/reporter/record.js';
import { startLlm } from '../stand-ins/llm.mjs';
import { BINARY, ROOT, run } from '../support/broker.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { createRepository } from '../support/repository.mjs';
import { cleanEnvironment } from '../support/suite.mjs';

const cases = (name) => JSON.parse(readFileSync(join(ROOT, 'tests/cases', `${name}.json`), 'utf8'));
const FAILED = { test: 'buys', status: 'failed', steps: [], page: [], appErrors: [], typed: [] };

test('masking', () => {
  const { texts, fields } = cases('masking');
  for (const { typed, text, masked } of texts) expect(forBroker({ ...FAILED, typed, error: text }).error).toBe(masked);
  for (const { selector, isHidden } of fields) {
    const [step] = forBroker({ ...FAILED, steps: [{ action: 'toHaveValue', selector, actual: 'shown' }] }).steps;
    expect(step.actual, selector).toBe(isHidden ? '••••' : 'shown');
  }
});

test("reading Playwright's errors and locators", () => {
  const { errors, locators } = cases('playwright');
  for (const { error, ...read } of errors) {
    const message = stripVTControlCharacters(error);
    expect({ matcher: matcherIn(message), ...comparisonIn(message) }).toEqual(read);
  }
  for (const { locator, name, role } of locators)
    expect(controlOf(locator)).toMatchObject({ name, ...(role && { controlType: role }) });
});

for (const { title, commands, base, has, lacks } of cases('git')) {
  test(`reading git: ${title}`, async ({ launch }, info) => {
    const record = JSON.stringify(FAILED);
    const repository = createRepository(info.outputPath('repository'), { 'app.js': 'START\n', 'record.json': record });
    repository.commit('Begin');
    for (const [command, ...args] of commands) {
      if (command === 'edit') repository.edit('app.js', ...args);
      else repository.git(command, ...args);
    }
    const reporters = new Repository(repository.folder);
    const { diff, description } = reporters.since(reporters.forkPoint(base));

    // What the command read shows in what the LLM is told.
    const llm = await startLlm();
    const broker = await launch({ config: '[llm]\nprovider = "openai"\nmodel = "m"', env: llm.env });
    const env = { ...cleanEnvironment, DECISION_BROKER_URL: broker.url };
    await run(BINARY, ['verdict', 'record.json', '--base', base], { cwd: repository.folder, env });

    for (const change of [diff + description, JSON.stringify(llm.requests)]) {
      for (const text of has) expect(change).toContain(text);
      for (const text of lacks) expect(change).not.toContain(text);
    }
  });
}
