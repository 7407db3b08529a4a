import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

function onPath(names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name)));
}

const firstThatExists = (paths) => paths.find((path) => path && existsSync(path));

/** `CHROMIUM_PATH`, a Chromium on `PATH`, or Playwright's own download. */
export function findChromium() {
  // The headless shell opens a page in half the time.
  const names = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
  return firstThatExists([process.env.CHROMIUM_PATH, ...onPath(names), chromium.executablePath()]);
}

/** A stock Firefox, for the channel `moz-firefox`: `FIREFOX_PATH`, one on `PATH`, or that of macOS. */
export function findFirefox() {
  const onMac = '/Applications/Firefox.app/Contents/MacOS/firefox';
  return firstThatExists([process.env.FIREFOX_PATH, ...onPath(['firefox-esr', 'firefox']), onMac]);
}

export const launchOptions = { executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] };

/** Playwright then loads the client as it does under node_modules, and not through Babel, which costs each process a second. */
export const build = { external: ['**/client-sdk/dist/**', '**/client-sdk/entry/**'] };
