/** What a suite's folder really resolves: which Playwright, and whether our package. */
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { OURS } from '../../codemod/source/our-import.js';
import { addCommandOf, isSupported, OLDEST_SUPPORTED } from '../../playwright/version.js';
import { orNothing, readJson } from '../../util/errors.js';
import { foldersAbove } from '../../util/folders.js';

export const OTHER_RUNNERS = /^(vitest|@vitest\/.*|node:test|bun:test|@jest\/globals|ava|uvu|tape?|mocha|qunit)(\/|$)/;
const RUNNER = '@playwright/test';
const LOCKS = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};

interface PackageManifest {
  version?: string;
  scripts?: Record<string, unknown>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

/** What keeps a suite from running with our package. */
export interface Shortfall {
  problem: string;
  /** To be run in the folder of the suite's package.json. */
  command: string;
}

export interface Installation {
  /** The version that the folder resolves, if any. */
  version?: string;
  shortfalls: Shortfall[];
}

export function manifestIn(folder: string): PackageManifest {
  return (readJson(join(folder, 'package.json')) ?? {}) as PackageManifest;
}

function dependenciesOf({ dependencies, devDependencies, peerDependencies }: PackageManifest): Record<string, string> {
  return { ...peerDependencies, ...dependencies, ...devDependencies };
}

function playwrightAskedFor(manifest: PackageManifest): string | undefined {
  const all = dependenciesOf(manifest);
  return all[RUNNER] ?? all.playwright;
}

/** The folder of the nearest package.json that asks for Playwright. */
export function packageAbove(folder: string, top: string): string | undefined {
  return foldersAbove(folder, top).find((each) => playwrightAskedFor(manifestIn(each)) !== undefined);
}

/** The real folder of a package, as a file in `folder` resolves it. */
function packageFrom(folder: string, name: string): string | undefined {
  const found = orNothing(() => createRequire(join(folder, 'any.js')).resolve(`${name}/package.json`));
  // A package need not export its package.json.
  const byFolder = (): string | undefined =>
    foldersAbove(folder)
      .map((each) => join(each, 'node_modules', name))
      .find((each) => existsSync(join(each, 'package.json')));
  return found ? dirname(found) : byFolder();
}

/** Whether the package that an import names is one for Playwright's runner. Nothing if it is not found. */
export function dependsOnPlaywright(file: string, specifier: string): boolean | undefined {
  const name = /^(@[^/]+\/)?[\w-][^/]*/.exec(specifier)?.[0];
  if (name?.includes('playwright')) return true;
  const folder = name && packageFrom(dirname(file), name);
  if (!folder) return undefined;
  // Many a package only tests itself with Playwright.
  return playwrightAskedFor({ ...manifestIn(folder), devDependencies: {} }) !== undefined;
}

function managerOf(folder: string): string {
  const locks = foldersAbove(folder).flatMap((each) =>
    Object.entries(LOCKS).filter(([lock]) => existsSync(join(each, lock))),
  );
  return locks[0]?.[1] ?? 'npm';
}

export function installationOf(folder: string, top: string): Installation {
  const manager = managerOf(folder);
  const add = addCommandOf(manager);
  const runner = packageFrom(folder, RUNNER);
  const playwright = runner ?? packageFrom(folder, 'playwright');
  const version = playwright && manifestIn(playwright).version;
  const asked = playwrightAskedFor(manifestIn(packageAbove(folder, top) ?? folder));
  const ours = packageFrom(folder, OURS);
  const ourRunner = ours && packageFrom(ours, RUNNER);

  const shortfalls: Shortfall[] = [];
  const lack = (problem: string, command: string): void => void shortfalls.push({ problem, command });
  const needed = `${OLDEST_SUPPORTED} or later is needed`;
  if (!version && asked)
    lack(`Playwright is not installed. Its package.json asks for ${asked}, and ${needed}`, `${manager} install`);
  else if (!version) lack('Playwright is not installed', `${add} ${RUNNER}`);
  else if (!isSupported(version)) lack(`Playwright ${version} is not supported: ${needed}`, `${add} ${RUNNER}@latest`);
  else if (!runner) lack(`our package needs ${RUNNER} beside playwright`, `${add} ${RUNNER}@${version}`);
  if (!ours) {
    const problem = `${OURS} does not resolve from here, so the edited tests cannot load it. \`make packages\` in a clone of decision-broker packs it`;
    lack(problem, `${add} /path/to/decision-broker/packages/*.tgz`);
  } else if (runner && ourRunner !== runner) {
    const other = ourRunner ? `another copy of Playwright (${manifestIn(ourRunner).version})` : 'no Playwright';
    const problem = `${OURS} resolves ${other}, and a run can load only the suite's. Install both in one package`;
    lack(problem, `${add} ${RUNNER}@${version} /path/to/decision-broker/packages/*.tgz`);
  }
  return { version, shortfalls };
}
