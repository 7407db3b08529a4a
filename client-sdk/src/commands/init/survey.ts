/** Finds the configurations and the test code, by reading alone: a suite need not be installed, or able to start. */
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import * as t from '@babel/types';
import { CONFIG_FILES } from '../../broker/local/home.js';
import { realPath } from '../../codemod/source/repository.js';
import { bare } from '../../codemod/source/syntax.js';
import { settingOf } from './config-values.js';
import { shown, type Draft } from './draft.js';
import { foldersAbove, isWithin } from '../../util/folders.js';
import { dependsOnPlaywright, OTHER_RUNNERS } from './installation.js';

const PLAYWRIGHT_IMPORT = /\b(?:from|import|require)[\s(]*['"`](?!\.)[^'"`\n]*playwright/;
/** `test` by name from a package, as in `import { test } from 'name'`. */
const TEST_IMPORT = /\{[^{}]{0,500}?\btest\b[^{}]{0,500}\}\s*(?:from|=\s*require\()\s*['"]([^.'"][^'"]*)['"]/g;
const CONFIG_NAME = /^playwright\b.*\bconfig\b|\bplaywright\.config\./;
const DECLARES_CONFIG = /\b(defineConfig|PlaywrightTestConfig)\b[^;'"]*['"]@?playwright\/test['"]/;
const DEFAULT_EXPORT = /\bexport\s+default\b|\bmodule\.exports\s*=|\bexport\s*=|\bas default\b/;

export interface SuiteSurvey {
  /** One that others import comes before them. */
  configs: string[];
  /** The folders that hold a configuration or its tests. */
  configured: string[];
  /** The scripts that load Playwright or a package for it, directly or not. */
  testCode: string[];
}

/** The one that `playwright test` takes in the folder. */
export function defaultConfigIn(folder: string): string | undefined {
  return CONFIG_FILES.map((name) => join(folder, name)).find((file) => existsSync(file));
}

function isConfig(file: string, text: string): boolean {
  if (CONFIG_FILES.includes(basename(file))) return true;
  const isNamed = CONFIG_NAME.test(basename(file)) && !/\.(d|spec|test)\.\w+$/.test(file);
  // One for component tests is made with another package's `defineConfig`.
  if (text.includes('@playwright/experimental-ct')) return false;
  return DEFAULT_EXPORT.test(text) && (isNamed || DECLARES_CONFIG.test(text));
}

function testFoldersOf(draft: Draft, config: string): string[] {
  return settingOf(draft.original.suite(), config, 'testDir').flatMap(({ kind, path }) => {
    const { node } = bare(path);
    return kind === 'written' && t.isStringLiteral(node) ? [realPath(resolve(dirname(config), node.value))] : [];
  });
}

/** Among a configuration's tests, a package that is not installed may be one for Playwright too. */
function loadsPlaywright(draft: Draft, file: string, testFolders: string[]): boolean {
  const text = draft.repository.roughTextOf(file);
  if (PLAYWRIGHT_IMPORT.test(text)) return true;
  return Array.from(text.matchAll(TEST_IMPORT)).some(([, name = '']) => {
    if (OTHER_RUNNERS.test(name) || draft.original.suite().imports.resolve(file, name)) return false;
    return dependsOnPlaywright(file, name) ?? testFolders.some((folder) => isWithin(file, folder));
  });
}

/** `places` are real paths in the repository. Fixtures outside them count if a script inside loads them. */
export function surveyOf(draft: Draft, places: string[]): SuiteSurvey {
  const { repository, original } = draft;
  const scripts = repository.scripts().filter((file) => !/\.d\.[cm]?ts$/.test(file));
  const inside = scripts.filter((file) => places.some((place) => isWithin(file, place)));
  const own = inside.filter((file) => isConfig(file, repository.roughTextOf(file)));
  const nearest = places.flatMap((place) => {
    if (own.some((config) => isWithin(config, place))) return [];
    return foldersAbove(place, repository.root).map(defaultConfigIn).find(Boolean) ?? [];
  });
  const users = (config: string): number => original.importersOf(config).length;
  const configs = [...new Set([...own, ...nearest.map(realPath)])].sort((one, other) => users(other) - users(one));

  const testFolders = own.flatMap((config) => testFoldersOf(draft, config));
  for (const folder of testFolders.filter((each) => !repository.holds(join(each, 'any'))))
    draft.note(folder, `these tests lie outside ${shown(repository.root)}. Run \`init\` in a folder that holds them`);
  const isChosen = (file: string): boolean => [...places, ...testFolders].some((place) => isWithin(file, place));
  const testCode = scripts
    .filter((file) => loadsPlaywright(draft, file, testFolders))
    .flatMap((file) => {
      const chosen = original.importersOf(file).filter(isChosen);
      return chosen.length > 0 ? [file, ...chosen] : [];
    });
  return {
    configs,
    configured: [...configs.map(dirname), ...testFolders],
    testCode: [...new Set(testCode)].filter((file) => !configs.includes(file)).sort(),
  };
}
