import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

/** The files that a git command lists from `folder` with `-z`, by their full paths. `undefined` if git failed. */
export function listedByGit(folder: string, args: string[]): string[] | undefined {
  const settings = { cwd: folder, encoding: 'utf8', timeout: 60_000, maxBuffer: 64 << 20 } as const;
  const { status, stdout } = spawnSync('git', args, settings);
  // A search that finds nothing ends with 1.
  if (status !== 0 && status !== 1) return undefined;
  return stdout.split('\0').flatMap((path) => (path ? [resolve(folder, path)] : []));
}

/** The root of the repository that holds `folder`, or else the working directory. */
export function rootOf(folder: string): string {
  const settings = { cwd: folder, encoding: 'utf8', timeout: 60_000 } as const;
  const { status, stdout } = spawnSync('git', ['rev-parse', '--show-toplevel'], settings);
  return status === 0 ? resolve(stdout.replace(/\r?\n$/, '')) : process.cwd();
}
