/** Which Playwright runs us, and whether we support it. Nothing here loads Playwright. */
import { orNothing } from '../util/errors.js';

/** The same as the peer dependency in package.json. */
export const OLDEST_SUPPORTED = '1.63.0';

const UPGRADES: Record<string, string> = { pnpm: 'pnpm add -D', yarn: 'yarn add -D', bun: 'bun add -D' };

/** Of the `@playwright/test` that this package imports. Empty if there is none. */
export function installedVersion(): string {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the peer is optional
  return orNothing(() => (require('@playwright/test/package.json') as { version: string }).version) ?? '';
}

export function isSupported(version = installedVersion()): boolean {
  const release = /^\d+\.\d+\.\d+/.exec(version)?.[0];
  return release !== undefined && release.localeCompare(OLDEST_SUPPORTED, 'en', { numeric: true }) >= 0;
}

export function unsupportedMessage(version = installedVersion()): string {
  const add = UPGRADES[process.env.npm_config_user_agent?.split('/')[0] ?? ''] ?? 'npm install --save-dev';
  return (
    `Playwright ${version} is not supported; ${OLDEST_SUPPORTED} or later is needed. Scripted tests run as plain ` +
    `Playwright, no step, error or page is recorded, and \`intent\` throws. Upgrade with \`${add} @playwright/test@latest\``
  );
}
