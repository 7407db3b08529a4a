/** Lets git see the source files that it does not track yet, through a copy of the index. */
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join, resolve } from 'node:path';
import { sayOnce } from '../playwright/notices.js';
import { readGit } from '../run/git.js';
import { orNothing } from '../util/errors.js';
import { isWithin } from '../util/folders.js';

const MAX_FILES = 200;
const MAX_FILE_BYTES = 256 << 10;
/** What runs and builds leave behind, and what may hold secrets. */
const NEVER = [
  '**/.*',
  '**/.*/**',
  '**/node_modules/**',
  '**/test-results*/**',
  '**/playwright-report*/**',
  '**/*blob-report*/**',
  '**/coverage/**',
  '**/dist/**',
  '**/build/**',
  '**/venv/**',
  '**/*.env',
  '**/*.env.*',
  '**/env.*',
  '**/*[._]local.*',
  '**/local_settings.*',
  '**/*secret.*',
  '**/*secrets.*',
  '**/*credentials.*',
].map((pattern) => `:(top,glob,icase,exclude)${pattern}`);
/** Any other file, such as a `storageState`, is read only if it is a tracked one that was moved. */
const SOURCE_ENDINGS = `js jsx ts tsx mjs cjs mts cts vue svelte astro html htm css scss sass less
  mdx erb ejs hbs njk jinja j2 twig liquid pug haml heex cshtml razor py rb php go rs java kt cs ex po ftl`.split(
  /\s+/,
);
const TRANSLATION = /(^|\/)(locales?|i18n|l10n|lang|translations)\//;
const RENAMES = ['diff', '-z', '--name-only', '--find-renames', '--diff-filter=R', '-O/dev/null', 'HEAD', '--'];

function isSource(path: string): boolean {
  return SOURCE_ENDINGS.includes(extname(path).slice(1)) || TRANSLATION.test(path);
}

function git(folder: string, args: string[], variables?: NodeJS.ProcessEnv): string {
  const output = readGit(folder, args, undefined, variables);
  if (output === undefined) throw new Error(`git ${args[0]} failed`);
  return output.replace(/\r?\n$/, '');
}

function candidatesIn(folder: string, outputs: string[]): string[] {
  // CI builds a commit, so with no other edit, what is untracked there is the job's own.
  if (process.env.CI && !git(folder, ['status', '--porcelain', '--untracked-files=no'])) return [];
  const list = ['ls-files', '-z', '--others', '--exclude-standard', '--full-name', '--', ':/', ...NEVER];
  const paths = git(folder, list).split('\0').filter(Boolean);
  if (paths.length === 0) return [];
  const root = resolve(git(folder, ['rev-parse', '--show-toplevel']));
  // A folder that holds the whole checkout is not just a run's.
  const own = outputs.flatMap((it) => orNothing(() => fs.realpathSync(it)) ?? []).filter((it) => !isWithin(root, it));
  const isFit = (path: string): boolean => {
    const stats = orNothing(() => fs.lstatSync(join(root, path)));
    return (
      Boolean(stats?.isFile() && stats.size <= MAX_FILE_BYTES) && !own.some((it) => isWithin(join(root, path), it))
    );
  };
  return [...paths.filter(isSource), ...paths.filter((path) => !isSource(path))].filter(isFit).slice(0, MAX_FILES);
}

/** Gives the variables with which git uses the copy, and keeps any new object beside it. */
function copyIndex(folder: string, scratch: string): NodeJS.ProcessEnv {
  const placeOf = (name: string): string => resolve(folder, git(folder, ['rev-parse', '--git-path', name]));
  const [index, copy] = [placeOf('index'), join(scratch, 'index')];
  fs.writeFileSync(copy, fs.readFileSync(index));
  // By the index's own time, git tells which files may have changed within the same second.
  const { atime, mtime } = fs.statSync(index);
  fs.utimesSync(copy, atime, mtime);
  fs.mkdirSync(join(scratch, 'info'));
  fs.writeFileSync(join(scratch, 'info/alternates'), placeOf('objects'));
  return { GIT_INDEX_FILE: copy, GIT_OBJECT_DIRECTORY: scratch };
}

function addToCopy(folder: string, candidates: string[], scratch: string): NodeJS.ProcessEnv {
  const variables = copyIndex(folder, scratch);
  const withPaths = (command: string[], paths: string[]): void => {
    if (paths.length > 0) git(folder, [...command, '--', ...paths.map((it) => `:(top,literal)${it}`)], variables);
  };
  withPaths(['add', '--intent-to-add'], candidates);
  const moved = git(folder, RENAMES, variables).split('\0');
  const unwanted = candidates.filter((path) => !isSource(path) && !moved.includes(path));
  withPaths(['rm', '--cached', '--force', '--quiet'], unwanted);
  return variables;
}

/** Git sees those files if `read` gives it the variables. None under `outputs` is read. */
export function withUntracked<T>(folder: string, outputs: string[], read: (variables?: NodeJS.ProcessEnv) => T): T {
  let scratch: string | undefined;
  let variables: NodeJS.ProcessEnv | undefined;
  // Outside a repository there are none.
  const candidates = orNothing(() => candidatesIn(folder, outputs)) ?? [];
  try {
    if (candidates.length > 0) scratch = fs.mkdtempSync(join(tmpdir(), 'decision-broker-index-'));
    if (scratch) variables = addToCopy(folder, candidates, scratch);
  } catch (error) {
    sayOnce(`untracked files are left out of the change: ${(error as Error).message}`);
  }
  try {
    return read(variables);
  } finally {
    if (scratch) fs.rmSync(scratch, { recursive: true, force: true });
  }
}
