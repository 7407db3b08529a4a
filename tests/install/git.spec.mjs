/** Installs the product from its git URL, with Cargo and npm, and runs an intent with it. */
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ROOT } from '../support/broker.mjs';
import { expect, test as base } from '../support/fixtures.mjs';
import { runSuite } from '../support/suite.mjs';
import { NEWEST, must } from './installing.mjs';

const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target');
// With the workspace's own profile and target folder, the dependencies are not compiled a second time.
const REUSE = [
  '--debug',
  '--target-dir',
  TARGET,
  '--config',
  'profile.dev.debug="line-tables-only"',
  '--config',
  'profile.dev.package."*".debug=false',
];

const test = base.extend({
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'decision-broker-install-'));
    await use(folder);
    rmSync(folder, { recursive: true, force: true });
  },
});

async function runsAnIntent(folder, launch, ...packages) {
  const suite = join(folder, 'suite');
  mkdirSync(suite);
  writeFileSync(join(suite, 'package.json'), '{}');
  await must(suite, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', ...packages);
  const broker = await launch({ binary: join(folder, 'bin/decision-broker') });
  const source = `import { test, expect } from '@decision-broker/playwright';
    test('installed', async ({ page, intent }) => {
      await page.setContent('<input aria-label="Name"><button onclick="this.after(\\'Saved\\')">Save</button>');
      await intent('Type {name} into Name, then click Save', { inputs: { name: 'Ada' }, verify: () => expect(page.getByText('Saved')).toBeVisible() });
    });`;
  const result = await runSuite(
    suite,
    { 'a.spec.ts': source },
    { modules: suite, env: { DECISION_BROKER_URL: broker.url } },
  );
  expect(result.results().installed.status, result.output).toBe('passed');
}

test('from a git URL', async ({ folder, launch }) => {
  const repository = join(folder, 'repository');
  const files = (await must(ROOT, 'git', 'ls-files', '--cached', '--others', '--exclude-standard')).trim().split('\n');
  for (const file of files.filter((it) => existsSync(join(ROOT, it))))
    cpSync(join(ROOT, file), join(repository, file), { verbatimSymlinks: true });
  await must(repository, 'git', 'init', '--quiet');
  await must(repository, 'git', 'add', '.');
  await must(
    repository,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '--quiet',
    '--message',
    'Add everything',
  );

  await must(
    folder,
    'cargo',
    'install',
    '--locked',
    '--git',
    `file://${repository}`,
    'decision-broker',
    '--root',
    folder,
    ...REUSE,
  );
  await runsAnIntent(folder, launch, `@playwright/test@${NEWEST}`, `git+file://${repository}`);
});
