/** Installs the product from its git URL, with Cargo and npm, and runs an intent with it. */
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ROOT } from '../support/broker.mjs';
import { expect, test as base } from '../support/fixtures.mjs';
import { runSuite } from '../support/suite.mjs';
import { NEWEST, must } from './installing.mjs';

const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target');
// With the settings and the files of the tests' own build, the dependencies are not compiled a second time.
const REUSE = [
  '--debug',
  '--features',
  'tokio/test-util',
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
  /** Hard links to the build. Cargo moves the binary out of its target folder, and other tests need theirs. */
  target: async ({}, use) => {
    const target = mkdtempSync(join(TARGET, 'install-'));
    await must(TARGET, 'cp', '-al', 'debug', target);
    for (const own of ['.cargo-lock', 'decision-broker.d']) rmSync(join(target, 'debug', own), { force: true });
    await use(target);
    rmSync(target, { recursive: true, force: true });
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

test('from a git URL', async ({ folder, target, launch }) => {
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
    '--target-dir',
    target,
    ...REUSE,
  );
  await runsAnIntent(folder, launch, `@playwright/test@${NEWEST}`, `git+file://${repository}`);
});
