import { launchOptions } from '../support/browser.mjs';

export default {
  testMatch: 'real.bench.mjs',
  globalSetup: './install-all.mjs',
  outputDir: '../../.scratch/bench-real',
  reporter: './reporter.mjs',
  fullyParallel: true,
  workers: 2,
  timeout: 240_000,
  use: { launchOptions },
};
