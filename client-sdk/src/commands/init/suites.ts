/** Each suite's Playwright, what it lacks, and the command that comes next. */
import { basename, dirname, join, sep } from 'node:path';
import { forShell } from '../shell.js';
import { shown, type Draft } from './draft.js';
import { installationOf, manifestIn, packageAbove } from './installation.js';
import { REPORTER } from './reporter.js';
import { defaultConfigIn } from './survey.js';
import { inSuite } from '../../run/suite-path.js';

export interface SuiteState {
  /** A line for each configuration. */
  versions: string[];
  /** What to run once the edits are made. */
  next: string;
}

function inFolder(folder: string, command: string): string {
  return shown(folder) === '.' ? command : `cd ${forShell(shown(folder))} && ${command}`;
}

function noteScripts(draft: Draft, home: string): void {
  for (const [name, script] of Object.entries(manifestIn(home).scripts ?? {})) {
    if (typeof script !== 'string' || !/playwright test\b[^&|;]*--reporter\b/.test(script) || script.includes(REPORTER))
      continue;
    draft.note(
      join(home, 'package.json'),
      `the script "${name}" has --reporter, which replaces the configured ones. Add ",${REPORTER}" to it`,
    );
  }
}

function runOf(config: string, home: string): string {
  const isFound =
    dirname(config) === home &&
    basename(config).startsWith('playwright.config.') &&
    (defaultConfigIn(home) ?? config) === config;
  return inFolder(home, `npx playwright test${isFound ? '' : ` --config ${forShell(inSuite(home, config))}`}`);
}

/** `importers` are the edited files. Each loads our package from its own folder, which may be in another package. */
export function examineSuites(draft: Draft, configs: string[], importers: string[]): SuiteState {
  const { root } = draft.repository;
  const homeOf = (file: string): string => packageAbove(dirname(file), root) ?? dirname(file);
  const cures: string[] = [];
  const examine = (file: string): string | undefined => {
    const { version, shortfalls } = installationOf(dirname(file), root);
    for (const { problem, command } of shortfalls) {
      draft.note(file, `${problem}. Run \`${command}\``);
      cures.push(inFolder(homeOf(file), command));
    }
    return version;
  };
  // First the one that is likeliest to be run: by its name, by being no other's base, and by its depth.
  const rankOf = (config: string): number => {
    const isBase = draft.original.importersOf(config).length > 1;
    const kind = basename(config).startsWith('playwright.config.') ? 0 : isBase ? 2 : 1;
    return 1000 * kind + config.split(sep).length;
  };
  const ordered = configs.toSorted((one, other) => rankOf(one) - rankOf(other));
  const versions = ordered.map((config) => `${shown(config)}: Playwright ${examine(config) ?? 'is not installed'}`);

  const homes = new Set(configs.map(homeOf));
  for (const home of homes) noteScripts(draft, home);
  for (const file of importers) {
    const home = packageAbove(dirname(file), root) ?? root;
    if (!homes.has(home) && !homes.has(homeOf(file))) examine(file);
    homes.add(home);
  }
  const [first = root] = ordered;
  return { versions, next: cures[0] ?? runOf(first, homeOf(first)) };
}
