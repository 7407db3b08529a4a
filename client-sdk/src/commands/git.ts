import { resolve } from 'node:path';
import { readGit, runGit } from '../run/git.js';
import { inSuite } from '../run/suite-path.js';
import { forShell } from './shell.js';

const MAX_LIST_BYTES = 64 << 20;

/** The files that a git command lists from `folder` with `-z`, by their full paths. `undefined` if git failed. */
export function listedByGit(folder: string, args: string[]): string[] | undefined {
  const { status, output } = runGit(folder, args, MAX_LIST_BYTES);
  // A search that finds nothing ends with 1.
  if (status !== 0 && status !== 1) return undefined;
  const paths = output.toString().split('\0');
  return paths.flatMap((path) => (path ? [resolve(folder, path)] : []));
}

/** The root of the repository that holds `folder`, or else the working directory. */
export function rootOf(folder: string): string {
  const root = readGit(folder, ['rev-parse', '--show-toplevel']);
  return root === undefined ? process.cwd() : resolve(root.replace(/\r?\n$/, ''));
}

/** A patch has its paths from the repository's root, and git applies only those below the folder that it runs in. */
export function applyCommand(folder: string): string {
  const root = inSuite('.', rootOf(folder));
  return root === '' ? 'git apply' : `git -C ${forShell(root)} apply`;
}
