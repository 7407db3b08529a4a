/** What the suites' Playwright configurations share. */
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, launchOptions } from '../../support/browser.mjs';
import { chosenFaults } from './catalogue.mjs';

const WAIT_MS = Number(process.env.APP_WAIT_MS ?? 2500);
const LOOPBACK_ONLY = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const titled = (title) => new RegExp(` ${title.replace(/\W/g, '\\$&')}$`);

export async function configFor(app) {
  const faults = await chosenFaults(app);
  return {
    globalSetup: here('set-up.mjs'),
    outputDir: join(here('../../../test-results/upgrades'), app),
    reporter: JSON.parse(process.env.APP_REPORTERS ?? '"list"'),
    projects: [{ name: app }],
    grep: faults.length > 0 ? faults.map((fault) => titled(fault.test)) : undefined,
    // The tests share the app's database.
    workers: 1,
    timeout: 120_000,
    expect: { timeout: WAIT_MS },
    build,
    use: {
      actionTimeout: WAIT_MS,
      navigationTimeout: 30_000,
      launchOptions: { ...launchOptions, args: [...launchOptions.args, ...LOOPBACK_ONLY] },
    },
  };
}
