import { launchOptions } from '../support/browser.mjs';

export default {
  outputDir: '../../.scratch/demo',
  reporter: './steps-reporter.mjs',
  use: { launchOptions, baseURL: process.env.APP_URL },
};
