/** Tells the tests' own code, which may be edited, from the app's. */
import { readFileSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { Sources } from '../codemod/source/index.js';
import type { Listing } from '../codemod/trials/reports.js';
import { inSuite } from '../run/suite-path.js';
import { isWithin } from '../util/folders.js';
import { listedByGit, rootOf } from './git.js';

const TEST_FOLDER = /(^|\/)(([\w-]+[_-])?(tests?|e2e)|e2e[_-][\w-]+|specs?|cypress|playwright|__tests__)\//i;
const APP_FOLDER = /(^|\/)(src|apps?|lib|public|static|assets|components|client|server|web|frontend|packages)\//i;
const USES_PLAYWRIGHT = /["']@(playwright\/|decision-broker\/playwright)|\.getBy[A-Z][A-Za-z]+\(|page\.locator\(/;
const MAKES_A_PAGE = /<\/[a-z][a-z0-9]*>|document\.[a-z]|\.(innerHTML|textContent) =/;

/** For each file that a pattern of `testPaths` matches, whether the last of them names test code. */
function byOption(root: string, patterns: string[]): Map<string, boolean> {
  const verdicts = new Map<string, boolean>();
  for (const pattern of patterns) {
    const path = pattern.replace(/^!?(\.\/)?|\/$/g, '');
    const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
    const files = listedByGit(root, [...list, '--', `:(glob)${path}`, `:(glob)${path}/**`]);
    for (const file of files ?? []) verdicts.set(file, !pattern.startsWith('!'));
  }
  return verdicts;
}

/** The suite's source, in which only test code can be edited. */
export function openTestCode({ rootDir, configFile, options, tests }: Listing): Sources {
  const root = rootOf(rootDir);
  const loaded = new Set([...tests.map((test) => test.spec), configFile ?? []].flat());
  const specs = new Set([...loaded].map((file) => realpathSync(file)));
  const declared = byOption(root, [options.testPaths ?? []].flat());

  const looksLikeTestCode = (file: string): boolean => {
    if (declared.has(file) || specs.has(file)) return declared.get(file) ?? true;
    const [path, code] = [inSuite(root, file), readFileSync(file, 'utf8')];
    if (USES_PLAYWRIGHT.test(code)) return true;
    if (MAKES_A_PAGE.test(code)) return false;
    if (TEST_FOLDER.test(path)) return true;
    // The folders above the tests' own say nothing of a file that lies among the tests.
    const nearPath = isWithin(file, rootDir) ? inSuite(dirname(rootDir), file) : path;
    // A test may start the app by importing it, so being loaded is not enough.
    return !APP_FOLDER.test(nearPath) && sources.importersOf(file).some((importer) => specs.has(importer));
  };
  const known = new Map<string, boolean>();
  const isEditable = (file: string): boolean => {
    if (declared.has(file) || specs.has(file)) return looksLikeTestCode(file);
    const drivesPages = (): boolean => /["']@playwright\//.test(readFileSync(file, 'utf8'));
    const answer = known.get(file) ?? (drivesPages() || sources.importersOf(file).every(looksLikeTestCode));
    known.set(file, answer);
    return answer;
  };
  const sources: Sources = Sources.open(root, isEditable);
  return sources;
}
