import { build, launchOptions } from '../support/browser.mjs';

export default {
  testMatch: 'shop.spec.mjs',
  outputDir: '../../.scratch/demo',
  reporter: './steps-reporter.mjs',
  build,
  use: { launchOptions, baseURL: process.env.APP_URL },
};
