import { defineConfig } from '@playwright/test';
import { build, launchOptions } from './support/browser.mjs';

export default defineConfig({
  outputDir: '../test-results',
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  build,
  timeout: 90_000,
  reporter: process.env.CI ? 'list' : 'dot',
  // The tests' own steps are of no interest to the brokers that they start.
  use: { launchOptions, sightings: false },
  projects: [
    { name: 'unit', testDir: 'unit' },
    { name: 'e2e', testDir: 'e2e' },
    { name: 'sqlite', testDir: 'stores', use: { storeKind: 'sqlite' } },
    { name: 'postgres', testDir: 'stores', use: { storeKind: 'postgres' }, grepInvert: /@one-store/ },
    { name: 'real', testDir: 'real', timeout: 300_000, workers: 1 },
    { name: 'install', testDir: 'install', timeout: 900_000, fullyParallel: false },
    { name: 'deploy', testDir: 'deploy' },
  ],
});
