import { launchOptions } from '../support/browser.mjs';

export default {
  testMatch: ['scenarios.bench.mjs', 'replays.bench.mjs'],
  outputDir: '../../.scratch/bench',
  reporter: './scenarios-reporter.mjs',
  fullyParallel: true,
  workers: 2,
  timeout: 180_000,
  use: { launchOptions },
};
