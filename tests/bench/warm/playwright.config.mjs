import { build, launchOptions } from '../../support/browser.mjs';

export default {
  testMatch: 'times.bench.mjs',
  globalSetup: '../../real/install-all.mjs',
  outputDir: '../../../.scratch/bench-warm',
  reporter: 'json',
  workers: 1,
  timeout: 240_000,
  build,
  use: { launchOptions },
};
