/** A suite's source, opened for edits. */
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { Sources } from '../../client-sdk/dist/codemod/source/index.js';
import { createRepository } from './repository.mjs';

/** `«before→after»` */
export const MARK = /«([^]*?)→([^]*?)»/g;

export function repositoryOf(files) {
  const repository = createRepository(test.info().outputPath('my suite'));
  const at = (path) => join(repository.folder, path);
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), text);
  }
  const apply = (diff) =>
    execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd: repository.folder, input: diff });
  return { ...repository, at, apply, sources: Sources.open(repository.folder, () => true) };
}

export function edited(outcome) {
  expect(outcome).toMatchObject({ kind: 'edited' });
  return outcome.sources;
}
