import { relative, sep } from 'node:path';

/** A file as records name it: from the suite's root, with forward slashes. */
export function inSuite(rootDir: string, file: string): string {
  return relative(rootDir, file).replaceAll(sep, '/');
}
