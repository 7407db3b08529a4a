/** Which Playwright runs us, and whether we support it. Nothing here loads Playwright. */
import { orNothing } from '../util/errors.js';

/** The same as the peer dependency in package.json. */
export const OLDEST_SUPPORTED = '1.57.0';

const UPGRADES: Record<string, string> = { pnpm: 'pnpm add -D', yarn: 'yarn add -D', bun: 'bun add -D' };

/** Of the `@playwright/test` that this package imports. Empty if there is none. */
export function installedVersion(): string {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the peer is optional
  return orNothing(() => (require('@playwright/test/package.json') as { version: string }).version) ?? '';
}

/** The first release that has each. */
const SINCE = {
  /** `browser.on('context')`. */
  contextEvent: '1.60.0',
  /** `Reporter.preprocess`. */
  preprocess: '1.62.0',
  /** A call's `signal`, and its timeout beside its parameters. By then, each try of a call also marks its element anew. */
  callOptions: '1.62.0',
  /** `context.on('dialogclosed')`. */
  dialogEvent: '1.63.0',
};

/** In a form that sorts as text. `localeCompare` would first load a collation, in every process. */
function releaseOf(version: string): string {
  return /^\d+\.\d+\.\d+/.exec(version)?.[0].replace(/\d+/g, (number) => number.padStart(10, '0')) ?? '';
}

function isAtLeast(oldest: string, version: string): boolean {
  return releaseOf(version) >= releaseOf(oldest);
}

export function isSupported(version = installedVersion()): boolean {
  return isAtLeast(OLDEST_SUPPORTED, version);
}

export function playwrightHas(feature: keyof typeof SINCE, version = installedVersion()): boolean {
  return isAtLeast(SINCE[feature], version);
}

/** What verdicts and trials must do without on a supported version, if anything. */
export function lackMessage(version = installedVersion()): string | undefined {
  if (playwrightHas('dialogEvent', version)) return undefined;
  return `Playwright ${version} does not tell of alerts and confirms, so verdicts and trials do not compare them. ${SINCE.dialogEvent} and later do`;
}

export function addCommandOf(packageManager = ''): string {
  return UPGRADES[packageManager] ?? 'npm install --save-dev';
}

export function unsupportedMessage(version = installedVersion()): string {
  const add = addCommandOf(process.env.npm_config_user_agent?.split('/')[0]);
  return (
    `Playwright ${version} is not supported; ${OLDEST_SUPPORTED} or later is needed. Scripted tests run as plain ` +
    `Playwright, no step, error or page is recorded, and \`intent\` throws. Upgrade with \`${add} @playwright/test@latest\``
  );
}
