import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';
import { build, launchOptions } from './support/browser.mjs';

export default defineConfig({
  outputDir: '../test-results',
  fullyParallel: true,
  forbidOnly: true,
  // A test waits about as long as it computes. `freePort` has ranges for ten workers.
  workers: Math.min(2 * availableParallelism(), 10),
  build,
  timeout: 180_000,
  reporter: process.env.CI ? 'list' : 'dot',
  // The tests' own steps are of no interest to the brokers that they start.
  use: { launchOptions, sightings: false },
  // The longest tests first, so that no core is idle at the end.
  projects: [
    { name: 'install', testDir: 'install', timeout: 900_000, fullyParallel: false },
    { name: 'real', testDir: 'real', timeout: 300_000, workers: 1 },
    { name: 'e2e', testDir: 'e2e' },
    { name: 'sqlite', testDir: 'stores', use: { storeKind: 'sqlite' } },
    { name: 'postgres', testDir: 'stores', use: { storeKind: 'postgres' }, grepInvert: /@one-store/ },
    { name: 'unit', testDir: 'unit' },
    { name: 'deploy', testDir: 'deploy' },
  ],
});
