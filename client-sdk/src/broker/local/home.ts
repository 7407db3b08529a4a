/** The folder in which a project's local broker keeps its store. */
import { chmodSync, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

export const HOME_NAME = '.decision-broker';
export const STORE_FILE = 'store.db';
export const LOG_FILE = 'broker.log';
const SETTINGS_FILE = 'decision-broker.toml';
const CONFIG_FILES = ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'].map((ending) => `playwright.config.${ending}`);
const PROJECT_MARKS = [...CONFIG_FILES, 'package.json', '.git'];

function nearestProject(folder: string): string | undefined {
  if (PROJECT_MARKS.some((name) => existsSync(join(folder, name)))) return folder;
  return dirname(folder) === folder ? undefined : nearestProject(dirname(folder));
}

/** Playwright tells an intent in a global set-up nothing of the configuration, but that runs in the runner itself. */
function configInArguments(): string | undefined {
  const options = { config: { type: 'string', short: 'c' } } as const;
  const { values, positionals } = parseArgs({ options, strict: false });
  const isRunner = ['test', 'test-server'].includes(positionals[0] ?? '');
  return isRunner && typeof values.config === 'string' ? resolve(values.config) : undefined;
}

/** The folder of Playwright's configuration, whichever the working folder is. */
export function projectFolder(configFile: string | undefined): string {
  const config = configFile || configInArguments();
  if (config && statSync(config, { throwIfNoEntry: false })?.isFile()) return dirname(config);
  const start = config ?? process.cwd();
  return nearestProject(start) ?? start;
}

/** The flags that close a broker to other users, and give it the project's settings, if it has any. */
export function localFlags(home: string): string[] {
  const file = join(dirname(home), SETTINGS_FILE);
  return ['--local', ...(existsSync(file) ? ['--config', file] : [])];
}

export function makeHome(home: string): void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  // One that a cache or a copy brought back may be open to others.
  if (statSync(home).mode & 0o077) chmodSync(home, 0o700);
  const ignoring = join(home, '.gitignore');
  if (!existsSync(ignoring)) writeFileSync(ignoring, '*\n');
}
