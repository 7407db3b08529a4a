/** Installs the product as a user would, outside the checkout, and runs an intent with it. */
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ROOT, run } from '../support/broker.mjs';
import { expect, test as base } from '../support/fixtures.mjs';
import { runSuite } from '../support/suite.mjs';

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
const PLAYWRIGHT = `@playwright/test@${createRequire(import.meta.url)('@playwright/test/package.json').version}`;

async function must(cwd, program, ...args) {
  const result = await run(program, args, { cwd, timeout: 800_000 });
  expect(result.code, result.output).toBe(0);
  return result.stdout;
}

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
  await runsAnIntent(folder, launch, PLAYWRIGHT, `git+file://${repository}`);
});

test('from packages, with the oldest Playwright that is supported', async ({ folder, launch }) => {
  await must(
    ROOT,
    'cargo',
    'package',
    '--workspace',
    '--exclude=decision-broker-load',
    '--locked',
    '--allow-dirty',
    '--no-verify',
    '--target-dir',
    folder,
  );
  await must(ROOT, 'npm', 'pack', '--pack-destination', folder);
  const named = (pattern, where = folder) =>
    join(
      where,
      readdirSync(where).find((name) => pattern.test(name)),
    );
  const crates = join(folder, 'package');
  for (const crate of readdirSync(crates).filter((name) => name.endsWith('.crate')))
    await must(folder, 'tar', 'xmzf', join(crates, crate));

  const patches = ['decision-broker-proto', 'decision-broker-engine'].flatMap((crate) => [
    '--config',
    `patch.crates-io.${crate}.path=${JSON.stringify(named(new RegExp(`^${crate}`)))}`,
  ]);
  await must(
    folder,
    'cargo',
    'install',
    '--locked',
    '--path',
    named(/^decision-broker-\d/),
    ...patches,
    '--root',
    folder,
    ...REUSE,
  );
  await runsAnIntent(folder, launch, '@playwright/test@1.63', named(/\.tgz$/));
});
