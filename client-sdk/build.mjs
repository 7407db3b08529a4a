// The client is compiled to CommonJS only, which ESM imports too, so a suite that mixes both gets one copy of it.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { resolve } = createRequire(import.meta.url);

/** The runner and every worker load these, and their 130 files take several times as long as two. */
const BUNDLED = [
  {
    file: 'protobuf.js',
    imports: /(?<= = require\(")@bufbuild\/protobuf(\/codegenv2)?(?="\))/g,
    contents: `export * from '@bufbuild/protobuf';
      export { enumDesc, fileDesc, messageDesc, serviceDesc } from '@bufbuild/protobuf/codegenv2';`,
    credit: '@bufbuild/protobuf, Apache 2.0 and BSD 3-Clause licences, copyright Buf Technologies, Inc. and Google Inc',
  },
  {
    file: 'grpc.js',
    imports: /(?<= = require\(")@grpc\/grpc-js(?="\))/g,
    contents: `module.exports = require('@grpc/grpc-js');`,
    credit: '@grpc/grpc-js, Apache 2.0 licence, copyright gRPC authors; and js-sdsl, MIT licence, copyright Zilong Yao',
  },
];

/** Our own modules stay apart, so that each has one copy whichever entry point loads it. */
function bundleDependencies(folder) {
  const scripts = readdirSync(here('dist'), { recursive: true }).filter((path) => path.endsWith('.js'));
  for (const script of scripts.map((path) => join(here('dist'), path))) {
    const pathTo = (file) => `./${relative(dirname(script), join(folder, file)).replaceAll(sep, '/')}`;
    const redirect = (code, { imports, file }) => code.replace(imports, pathTo(file));
    writeFileSync(script, BUNDLED.reduce(redirect, readFileSync(script, 'utf8')));
  }
  for (const { file, contents, credit } of BUNDLED) {
    buildSync({
      stdin: { contents, resolveDir: here('.') },
      outfile: join(folder, file),
      bundle: true,
      minifyWhitespace: true,
      platform: 'node',
      target: 'node20',
      // Only gRPC's own services load this, and a client has none.
      external: ['@grpc/proto-loader'],
      banner: { js: `/* Includes ${credit}. */` },
    });
  }
  cpSync(resolve('@grpc/grpc-js/LICENSE'), join(folder, 'LICENSE-APACHE'));
}

rmSync(here('dist'), { recursive: true, force: true });
execFileSync(process.execPath, [resolve('typescript/bin/tsc'), '--project', here('.')], { stdio: 'inherit' });
chmodSync(here('dist/cli.js'), 0o755);
bundleDependencies(here('dist/bundled'));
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
