/** Bundles each library's page once, and keeps the result with the installed packages. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { must } from '../../install.mjs';

const PAGES = fileURLToPath(new URL('pages', import.meta.url));
const SHARED = join(PAGES, 'shared');
const FLAGS = ['--bundle', '--minify', '--jsx=automatic', '--define:process.env.NODE_ENV="production"'];

export const LIBRARIES = readdirSync(PAGES).flatMap((file) => /^(.+)\.jsx$/.exec(file)?.[1] ?? []);

/** The path of the library's bundle. */
export async function bundle(library, installed) {
  const entry = join(PAGES, `${library}.jsx`);
  const hash = createHash('sha256').update(FLAGS.join());
  for (const file of [entry, ...readdirSync(SHARED).map((name) => join(SHARED, name))]) hash.update(readFileSync(file));
  const folder = join(installed, 'bundles');
  const path = join(folder, `${library}-${hash.digest('hex').slice(0, 12)}.js`);
  if (existsSync(path)) return path;

  // Two workers may build at once, so a bundle takes its name only when it is whole.
  const draft = `${path}.${process.pid}.js`;
  const modules = join(installed, 'node_modules');
  mkdirSync(folder, { recursive: true });
  const env = { PATH: process.env.PATH, NODE_PATH: modules };
  await must(join(modules, '.bin/esbuild'), [entry, ...FLAGS, `--outfile=${draft}`], { env });
  renameSync(draft, path);
  return path;
}
