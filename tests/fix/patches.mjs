/** Patches as `fix` makes them, and `git apply`. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sharedPatchOf } from '../../client-sdk/dist/codemod/source/patch.js';
import { cleanEnvironment } from '../support/suite.mjs';

/** Each edit is a text of the file, and what replaces it. */
export const withEdits = (text, edits) => edits.reduce((text, [from, to]) => text.replace(from, to), text);

export function patchOf(path, before, ...edits) {
  const { diff } = sharedPatchOf([{ file: `/${path}`, path, before, after: withEdits(before, edits) }]);
  return { diff, changes: edits.map(([from]) => `${from} has changed.`) };
}

/** The file after each diff in turn, or else what git says. `folder` is a repository's root. */
export function applied(folder, path, before, diffs) {
  const file = join(folder, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, before);
  for (const input of diffs) {
    const { status, stderr } = spawnSync('git', ['apply'], { cwd: folder, input, env: cleanEnvironment });
    if (status !== 0) return String(stderr);
  }
  return readFileSync(file, 'utf8');
}
