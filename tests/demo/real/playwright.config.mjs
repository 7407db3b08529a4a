import { launchOptions } from '../../support/browser.mjs';

export default {
  outputDir: '../../../.scratch/demo-real',
  reporter: '../steps-reporter.mjs',
  workers: 1,
  use: { launchOptions, baseURL: process.env.APP_URL },
};
