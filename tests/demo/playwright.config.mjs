import { launchOptions } from '../support/browser.mjs';

export default {
  testMatch: 'shop.spec.mjs',
  outputDir: '../../.scratch/demo',
  reporter: './steps-reporter.mjs',
  use: { launchOptions, baseURL: process.env.APP_URL },
};
