/** Packs the product, and installs it into empty suites with each package manager. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { ROOT, run } from '../support/broker.mjs';

const { peerDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
export const OLDEST = /\d+\.\d+\.\d+/.exec(peerDependencies['@playwright/test'])[0];
export const NEWEST = createRequire(import.meta.url)('@playwright/test/package.json').version;
export const HOST = `${process.platform}-${process.arch}`;

const BUN = `@oven/bun-${HOST.replace('arm64', 'aarch64')}`;
const NPM_FLAGS = ['--no-audit', '--no-fund', '--prefer-offline'];

/** Each one's package, its program in there, and its arguments. */
export const MANAGERS = {
  'npm 12': { from: 'npm@12.2.3', program: 'bin/npm-cli.js', add: ['install', '--save-dev', ...NPM_FLAGS] },
  'pnpm 10': { from: 'pnpm@10.34.10', program: 'bin/pnpm.cjs', add: ['add', '--save-dev', '--prefer-offline'] },
  'yarn 1': { from: 'yarn@1.22.22', program: 'bin/yarn.js', add: ['add', '--dev', '--prefer-offline'] },
  'yarn 4': {
    from: '@yarnpkg/cli-dist@4.19.0',
    program: 'bin/yarn.js',
    add: ['add', '--dev'],
    files: { 'yarn.lock': '', '.yarnrc.yml': 'nodeLinker: node-modules\nenableTelemetry: false\n' },
  },
  bun: { from: `${BUN}@1.5.0`, program: 'bin/bun', add: ['add', '--dev'] },
};

export async function must(cwd, program, ...args) {
  const result = await run(program, args, { cwd, timeout: 800_000 });
  expect(result.code, result.output).toBe(0);
  return result.stdout;
}

function createPackage(folder, files = {}) {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries({ 'package.json': '{}', ...files }))
    writeFileSync(join(folder, name), text);
}

/** The paths of the tarballs. */
export async function pack(out, ...args) {
  const printed = await must(ROOT, process.execPath, 'client-sdk/pack.mjs', '--out', out, ...args);
  return printed.trim().split('\n');
}

export async function installWithNpm(folder, packages, files) {
  createPackage(folder, files);
  await must(folder, 'npm', 'install', '--save-dev', '--ignore-scripts', ...NPM_FLAGS, ...packages);
  return folder;
}

/** Fetches the package manager into a folder beside the suite's. */
export async function installWith({ from, program, add, files }, folder, packages) {
  const tools = await installWithNpm(`${folder}-manager`, [`manager@npm:${from}`]);
  createPackage(folder, files);
  await must(folder, join(tools, 'node_modules/manager', program), ...add, ...packages);
  return folder;
}
