/** Packs the built client, and one package for each platform's binary. None of them has an install script. */
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64'];
const USAGE = `usage: node client-sdk/pack.mjs --out FOLDER [--for-registry] [--binary FILE] [${PLATFORMS.map((it) => `--${it} FILE`).join('] [')}]`;

const source = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const nameOf = (platform) => `@decision-broker/cli-${platform}`;
const forEachPlatform = (value) => Object.fromEntries(PLATFORMS.map((platform) => [nameOf(platform), value]));

/** `files` maps each path in the package to its source. */
function pack(manifest, files, out) {
  const stage = mkdtempSync(join(tmpdir(), 'decision-broker-pack-'));
  try {
    for (const [path, from] of Object.entries(files)) {
      cpSync(from, join(stage, path), { recursive: true, dereference: true });
      // A binary that has been a workflow's artifact has lost its mode.
      if (path.startsWith('bin/')) chmodSync(join(stage, path), 0o755);
    }
    writeFileSync(join(stage, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
    const command = ['pack', '--loglevel', 'error', '--pack-destination', out];
    const tarball = execFileSync('npm', command, { cwd: stage, encoding: 'utf8' }).trim();
    console.log(join(out, tarball));
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

function packBinary(platform, binary, out) {
  const [os, cpu] = platform.split('-');
  // It has no `libc`, since a released Linux binary is static and serves glibc and musl alike.
  const manifest = {
    name: nameOf(platform),
    version: source.version,
    description: `The decision-broker binary for ${platform}`,
    license: source.license,
    repository: source.repository,
    os: [os],
    cpu: [cpu],
    preferUnplugged: true,
  };
  pack(manifest, { 'bin/decision-broker': binary, LICENSE: join(ROOT, 'LICENSE') }, out);
}

function packClient(isForRegistry, out) {
  const manifest = { ...source, scripts: undefined, devDependencies: undefined };
  if (isForRegistry) {
    manifest.optionalDependencies = forEachPlatform(source.version);
  } else {
    // Yarn refuses an optional dependency that no registry has, so a tarball takes the binary from beside it.
    manifest.peerDependencies = { ...source.peerDependencies, ...forEachPlatform('*') };
    manifest.peerDependenciesMeta = { ...source.peerDependenciesMeta, ...forEachPlatform({ optional: true }) };
  }
  const paths = [...source.files, 'README.md', 'LICENSE'];
  pack(manifest, Object.fromEntries(paths.map((path) => [path, join(ROOT, path)])), out);
}

function main() {
  const { values } = parseArgs({
    options: {
      ...Object.fromEntries(['out', 'binary', ...PLATFORMS].map((name) => [name, { type: 'string' }])),
      'for-registry': { type: 'boolean' },
    },
  });
  if (!values.out) throw new Error('name a folder with --out');
  if (!existsSync(join(ROOT, 'client-sdk/dist'))) throw new Error('the client is not built: run `make client`');
  const host = `${process.platform}-${process.arch}`;
  if (values.binary && !PLATFORMS.includes(host)) throw new Error(`the broker does not run on ${host}`);
  values[host] ??= values.binary;
  for (const platform of PLATFORMS) {
    const binary = values[platform];
    if (binary && !existsSync(binary)) throw new Error(`there is no binary at ${binary}`);
    if (!binary && values['for-registry']) throw new Error(`a registry needs every platform: add --${platform}`);
  }

  const out = resolve(values.out);
  mkdirSync(out, { recursive: true });
  for (const platform of PLATFORMS.filter((it) => values[it])) packBinary(platform, values[platform], out);
  packClient(values['for-registry'], out);
}

try {
  main();
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exitCode = 1;
}
