import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

/** `CHROMIUM_PATH`, a Chromium on `PATH`, or Playwright's own download. */
export function findChromium() {
  // The headless shell opens a page in half the time.
  const names = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [process.env.CHROMIUM_PATH, ...onPath, chromium.executablePath()].find((path) => path && existsSync(path));
}

export const launchOptions = { executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] };

/** Playwright then loads the client as it does under node_modules, and not through Babel, which costs each process a second. */
export const build = { external: ['**/client-sdk/dist/**'] };
