// The client is compiled to CommonJS only, which ESM imports too, so a suite that mixes both gets one copy of it.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

rmSync(here('dist'), { recursive: true, force: true });
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
execFileSync(process.execPath, [tsc, '--project', here('.')], { stdio: 'inherit' });
chmodSync(here('dist/cli.js'), 0o755);
buildSync({
  entryPoints: [here('src/masking/key-rules.ts')],
  outfile: here('dist/masking/key-rules.js'),
  bundle: true,
  minify: true,
  platform: 'node',
  // Only the rule for certificate files loads this, and it is given none.
  external: ['./index-B*'],
  banner: { js: '/* Includes secretlint, MIT licence, copyright (c) 2020 azu. */' },
});
const inPage = {
  bundle: true,
  minify: true,
  format: 'iife',
  banner: { js: '/* Includes dom-accessibility-api, MIT licence, copyright (c) 2020 Sebastian Silbermann. */' },
};
buildSync({ ...inPage, entryPoints: [here('src/in-page/reader.ts')], outfile: here('dist/in-page/bundle.js') });
buildSync({
  ...inPage,
  entryPoints: [here('src/steps/in-page/look.ts')],
  outfile: here('dist/steps/in-page/bundle.js'),
  globalName: 'look',
});
