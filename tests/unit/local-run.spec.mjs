/** A run's id, branch and commit outside CI. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { ROOT, run } from '../support/broker.mjs';
import { createRepository } from '../support/repository.mjs';
import { cleanEnvironment, runSuite } from '../support/suite.mjs';

test("a worker that starts after midnight is in its runner's run", async ({}, info) => {
  const { folder } = createRepository(info.outputPath('suite'));
  const files = {
    'a.spec.cjs': `const day = process.env.TEST_WORKER_INDEX ? '2030-01-02' : '2030-01-01';
      Date.prototype.toISOString = () => day + 'T00:00:00.000Z';
      const { test } = require('@decision-broker/playwright');
      const { currentRun } = require(${JSON.stringify(join(ROOT, 'client-sdk/dist/run/identity.js'))});
      test('notes its run', () => require('node:fs').writeFileSync('id', currentRun().id));`,
  };
  const env = { DECISION_BROKER_LOCAL_RUN: 'local-of-another-runner-0' };
  const { code, output } = await runSuite(folder, files, { env, config: { use: { sightings: false } } });
  expect(code, output).toBe(0);
  expect(readFileSync(join(folder, 'id'), 'utf8')).toMatch(/^local-.*-2030-01-01-\d+$/);
});

test("the branch and commit are git's, before the first commit, beside a tag of the same name, and detached", async ({}, info) => {
  const { folder, git, commit } = createRepository(info.outputPath('repository'));
  const script = `const { branch, commit } = require(${JSON.stringify(join(ROOT, 'client-sdk/dist/run/identity.js'))}).currentRun();
    console.log(JSON.stringify([branch, commit]))`;
  const found = async () =>
    JSON.parse((await run(process.execPath, ['-e', script], { cwd: folder, env: cleanEnvironment })).stdout);
  expect(await found()).toEqual(['main', '']);
  commit('Begin');
  const head = git('rev-parse', 'HEAD').trim();
  git('tag', 'main');
  expect(await found()).toEqual(['main', head]);
  git('checkout', '--quiet', '--detach');
  expect(await found()).toEqual(['', head]);
});
