/** What Playwright's last run left in its output folders. */
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { ListedTest, Listing } from '../codemod/trials/reports.js';
import { UsageError } from '../codemod/trials/usage-error.js';
import { RUN_NOTE } from '../run/run-note.js';

export interface LastRun {
  hasPassed: boolean;
  /** The ids of the tests that failed, or that a failure kept from running. */
  failed: Set<string>;
}

/** Where a test failed. */
export interface FailurePlace {
  locator: string;
  /** The line of source, with its number. */
  statement: string;
}

function outputFolders({ projects }: Listing): string[] {
  return [...new Set(projects.map((project) => project.outputDir))].filter((folder) => existsSync(folder));
}

function newest(files: string[]): string | undefined {
  return files
    .filter((file) => existsSync(file))
    .sort((one, other) => statSync(other).mtimeMs - statSync(one).mtimeMs)[0];
}

/** The id that the broker has for it, if it ran outside CI with our reporter. */
export function readLastRunId(listing: Listing): string | undefined {
  const file = newest(outputFolders(listing).map((folder) => join(folder, RUN_NOTE)));
  return file && readFileSync(file, 'utf8').trim();
}

export function readLastRun(
  listing: Listing,
  given = process.env.PLAYWRIGHT_LAST_RUN_OUTPUT_FILE,
): LastRun | undefined {
  const candidates = given ? [given] : outputFolders(listing).map((folder) => join(folder, '.last-run.json'));
  const file = newest(candidates);
  if (!file) return undefined;
  try {
    const { status, failedTests } = JSON.parse(readFileSync(file, 'utf8').trim()) as Record<string, unknown>;
    if (!Array.isArray(failedTests)) throw new TypeError('it lists no tests');
    return { hasPassed: status === 'passed', failed: new Set(failedTests as string[]) };
  } catch {
    throw new UsageError(`${relative('.', file)} is not as Playwright writes it; run the tests again, or delete it`);
  }
}

function keyOf(line: number | string, titles: string[]): string {
  return JSON.stringify([String(line), titles.join(' › ')]);
}

/** Playwright's `error-context.md` is there whichever reporters ran. It does not name the test's project. */
function readContext(text: string): [key: string, failurePlace?: FailurePlace] {
  const titles = /^- Name: (.*)$/m.exec(text)?.[1]?.split(' >> ') ?? [];
  const line = /^- Location: .*:(\d+):\d+$/m.exec(text)?.[1] ?? '';
  const locator = /^\s*- waiting for (.+)$/m.exec(text)?.[1];
  const statement = /^> \d+ *\| .*$/m.exec(text)?.[0];
  return [keyOf(line, titles), locator && statement ? { locator, statement } : undefined];
}

/** By id, for the tests that failed at a locator, and at the same one in each project. */
export function readFailurePlaces(listing: Listing, tests: ListedTest[]): Map<string, FailurePlace> {
  const contexts = outputFolders(listing)
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name, 'error-context.md')))
    .filter((file) => existsSync(file));
  const failurePlaces = new Map<string, FailurePlace | undefined>();
  for (const file of contexts) {
    const [key, failurePlace] = readContext(readFileSync(file, 'utf8'));
    const agrees = !failurePlaces.has(key) || JSON.stringify(failurePlaces.get(key)) === JSON.stringify(failurePlace);
    failurePlaces.set(key, agrees ? failurePlace : undefined);
  }
  return new Map(
    tests.flatMap(({ id, spec, line, title }) => {
      const failurePlace = failurePlaces.get(keyOf(line, [relative(listing.rootDir, spec), title]));
      return failurePlace ? [[id, failurePlace]] : [];
    }),
  );
}
