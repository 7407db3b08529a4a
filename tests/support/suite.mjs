/** Writes a tiny Playwright suite and runs the real runner on it. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT, run } from './broker.mjs';
import { build, launchOptions } from './browser.mjs';

const { PATH, HOME, CHROMIUM_PATH, CARGO_TARGET_DIR, BROKER_BINARY } = process.env;
export const cleanEnvironment = { PATH, HOME, CHROMIUM_PATH, CARGO_TARGET_DIR, BROKER_BINARY };

/** Each failure starts a new worker and browser, which is slow on busy cores. */
const RUN_MS = 240_000;

/** Of Playwright's JSON report, or of a suite in it. */
export const specsOf = (suite) => [...(suite.specs ?? []), ...(suite.suites ?? []).flatMap(specsOf)];

export async function runSuite(folder, files, { env, config, args = [], modules = ROOT } = {}) {
  const settings = {
    testDir: '.',
    outputDir: 'test-results',
    respectGitIgnore: false,
    workers: 1,
    build,
    reporter: [['line'], ['json', { outputFile: 'report.json' }]],
    ...config,
    use: { launchOptions, ...config?.use },
  };
  for (const [name, source] of Object.entries({
    ...files,
    'playwright.config.mjs': `export default ${JSON.stringify(settings)}`,
  })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), source);
  }
  const cli = join(modules, 'node_modules/@playwright/test/cli.js');
  const result = await run(process.execPath, [cli, 'test', ...args], {
    cwd: folder,
    env: { ...cleanEnvironment, ...env },
    timeout: RUN_MS,
  });
  const report = () => JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'));
  return {
    ...result,
    results: () => Object.fromEntries(specsOf(report()).map((spec) => [spec.title, spec.tests[0].results.at(-1)])),
  };
}
