/** A scratch git repository with a Playwright suite in it, whose only trace of the product is the reporter. */
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './broker.mjs';
import { cleanEnvironment, runSuite } from './suite.mjs';

export const REPORTER = '@decision-broker/playwright/reporter';

export function createRepository(folder, files = {}) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, 'node_modules/@decision-broker'), { recursive: true });
  symlinkSync(ROOT, join(folder, 'node_modules/@decision-broker/playwright'));
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: folder,
      env: cleanEnvironment,
      encoding: 'utf8',
    });
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  const write = (file, text) => writeFileSync(join(folder, file), text);
  git('init', '--quiet', '--initial-branch', 'main');
  for (const [file, text] of Object.entries({
    ...files,
    'package.json': '{}',
    '.gitignore': 'node_modules\ntest-results\nblob*\nplaywright.config.mjs\n',
  }))
    write(file, text);
  return {
    folder,
    git,
    read,
    commit: (message) => (
      git('add', '.'),
      git('commit', '--quiet', '--allow-empty', '--allow-empty-message', '--message', message)
    ),
    edit(file, from, to) {
      if (!read(file).includes(from)) throw new Error(`${file} does not hold ${from}`);
      write(
        file,
        read(file).replace(from, () => to),
      );
    },
    async run(broker, { options, env, args, config, wait = 4000 } = {}) {
      const settings = {
        reporter: [['dot'], [REPORTER, options ?? {}]],
        expect: { timeout: wait },
        use: { actionTimeout: wait },
        ...config,
      };
      const result = await runSuite(
        folder,
        {},
        { args, config: settings, env: { DECISION_BROKER_URL: broker.url, ...env } },
      );
      return { ...result, verdicts: () => JSON.parse(read('test-results/verdicts.json')).verdicts };
    },
  };
}

/** The example app and its plain tests, committed on main. `judge` makes one change on a branch, and runs its test. */
export function createShopRepository(folder) {
  const repository = createRepository(folder);
  cpSync(join(ROOT, 'tests/app'), join(folder, 'app'), { recursive: true });
  cpSync(join(ROOT, 'tests/verdicts/shop.plain.mjs'), join(folder, 'e2e/shop.spec.mjs'));
  repository.commit('Add the shop');
  const judge = (broker, { test, description, edits }, wait) => {
    repository.git('checkout', '--quiet', '-B', 'change', 'main');
    for (const [file, from, to] of edits) repository.edit(`app/${file}`, from, to);
    repository.commit(description);
    return repository.run(broker, { options: { base: 'main' }, args: ['--grep', `${test}$`], wait });
  };
  return { ...repository, judge };
}
