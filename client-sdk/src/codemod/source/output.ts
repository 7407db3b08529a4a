/** The three ways out for edited files: a diff, the disk, and a trial. */
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { createPatch, OMIT_HEADERS } from 'diff';
import { CACHE_FOLDERS } from '../../playwright/names.js';
import { OVERLAY_VARIABLE, type OverlaidFile } from '../../playwright/overlay.js';
import { refuse, type Refused } from './refusal.js';

export interface EditedFile {
  file: string;
  /** From the repository's root. */
  path: string;
  before: string;
  after: string;
}

export interface Written {
  kind: 'written';
  files: string[];
}

function quotedForGit(path: string): string {
  const escaped = path
    .replace(/["\\]/g, '\\$&')
    .replace(/\p{Cc}/gu, (control) =>
      Array.from(Buffer.from(control), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join(''),
    );
  return escaped === path && !path.includes(' ') ? path : `"${escaped}"`;
}

function isOutsideWorkingFolder({ file, path }: Pick<EditedFile, 'file' | 'path'>): boolean {
  const [here, root] = [process.cwd() + sep, file.slice(0, -path.length)];
  return here.startsWith(root) && !file.startsWith(here);
}

/** With a `diff --git` line, git passes over a file outside its folder, and succeeds. Without, it fails there. */
export function headerOf({ file, path }: Pick<EditedFile, 'file' | 'path'>): string {
  const [from, to] = [quotedForGit(`a/${path}`), quotedForGit(`b/${path}`)];
  const opening = isOutsideWorkingFolder({ file, path }) ? '' : `diff --git ${from} ${to}\n`;
  return `${opening}--- ${from}\n+++ ${to}\n`;
}

export function diffOf({ file, path, before, after }: EditedFile): string {
  const hunks = createPatch(path, before, after, undefined, undefined, { context: 3, headerOptions: OMIT_HEADERS });
  return headerOf({ file, path }) + hunks;
}

function isUnchanged({ file, before }: EditedFile): boolean {
  return fs.existsSync(file) && fs.readFileSync(file).equals(Buffer.from(before));
}

function writeLike(model: string, file: string, text: string): void {
  const { mode, uid, gid } = fs.statSync(model);
  fs.writeFileSync(file, text, { flag: 'wx', mode: 0o600, flush: true });
  // Root, as in a container, would otherwise take the file from its owner.
  if (process.getuid?.() === 0) fs.chownSync(file, uid, gid);
  fs.chmodSync(file, mode);
}

/** Both texts of every file are on the disk before the first is renamed, so a full disk changes nothing. */
export function writeAll(files: EditedFile[]): Written | Refused {
  const beside = (file: string): string => join(dirname(file), `.decision-broker-${randomUUID()}`);
  const staged = files.map((edited) => ({ ...edited, next: beside(edited.file), previous: beside(edited.file) }));
  const moved: typeof staged = [];
  const changedOnDisk = (): Refused | undefined => {
    const changed = files.find((edited) => !isUnchanged(edited));
    return (
      changed &&
      refuse(
        'changed-on-disk',
        `${changed.path} has changed since it was read, so nothing was written: run the command again`,
      )
    );
  };
  try {
    for (const { file, before, after, next, previous } of staged.filter(isUnchanged)) {
      fs.accessSync(file, fs.constants.W_OK);
      writeLike(file, next, after);
      writeLike(file, previous, before);
    }
    const refusal = changedOnDisk();
    if (refusal) return refusal;
    for (const each of staged) {
      fs.renameSync(each.next, each.file);
      moved.push(each);
    }
    return { kind: 'written', files: files.map(({ file }) => file) };
  } catch (error) {
    for (const { file, previous } of moved) fs.renameSync(previous, file);
    return refuse('unwritable', `nothing was written: ${(error as Error).message}`);
  } finally {
    for (const file of staged.flatMap(({ next, previous }) => [next, previous])) fs.rmSync(file, { force: true });
  }
}

/** Trials that run one after another may share `cache`, since Playwright knows a compiled file by its source. */
export function trialEnvironment(
  files: [string, OverlaidFile][],
  folder: string,
  cache: string,
): Record<string, string> {
  if (files.length === 0) return {};
  const overlay = resolve(folder, 'overlay.json');
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(overlay, JSON.stringify(Object.fromEntries(files)));
  const preload = `--require "${join(__dirname, '../../playwright/preload.js').replace(/["\\]/g, '\\$&')}"`;
  return {
    [OVERLAY_VARIABLE]: overlay,
    NODE_OPTIONS: [process.env.NODE_OPTIONS, preload].filter(Boolean).join(' '),
    // Playwright keeps one compiled text for each file, and a run beside this one may be reading it.
    ...Object.fromEntries(CACHE_FOLDERS.map((variable) => [variable, resolve(cache, 'transform-cache')])),
  };
}
