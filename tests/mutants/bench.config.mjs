import { availableParallelism } from 'node:os';
import { launchOptions } from '../support/browser.mjs';

/** Keeps the real apps on loopback, without the cost of intercepting their every request. */
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';

export default {
  testMatch: 'mutants.bench.mjs',
  globalSetup: './install.mjs',
  outputDir: '../../.scratch/bench-mutants',
  reporter: './reporter.mjs',
  fullyParallel: true,
  // A run spends much of its time waiting for an effect that a mutant took away.
  workers: Number(process.env.WORKERS) || 3 * availableParallelism(),
  timeout: 240_000,
  use: { launchOptions: { ...launchOptions, args: [...launchOptions.args, LOOPBACK_ONLY] } },
};
