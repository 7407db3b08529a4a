/** Installs other people's apps from their registries, outside the repository's files, and runs them on loopback. */
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT, run } from '../support/broker.mjs';
import { freePort } from '../support/ports.mjs';

const INSTALL_MS = 900_000;
const START_MS = 120_000;
const HOME = process.env.REAL_APPS_DIR ?? join(ROOT, '.scratch/real-apps');

/** Runs a program to its end, and throws with its output if it fails. */
export async function must(program, args, options) {
  const result = await run(program, args, { timeout: INSTALL_MS, ...options });
  if (result.code !== 0) throw new Error(`${program} ${args.join(' ')} ended with ${result.code}:\n${result.output}`);
  return result.stdout;
}

const INSTALLERS = {
  async pip(folder, packages) {
    await must('python3', ['-m', 'venv', folder]);
    await must(join(folder, 'bin/pip'), ['install', '--quiet', '--disable-pip-version-check', ...packages]);
  },
  async npm(folder, packages) {
    writeFileSync(join(folder, 'package.json'), '{ "private": true }');
    await must('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', ...packages], { cwd: folder });
  },
};

/** The folder that holds one version of an app. It is installed on first use, and again when its packages change. */
export async function install(app, version) {
  const packages = app.packages(version);
  const digest = createHash('sha256').update(packages.join()).digest('hex').slice(0, 8);
  const folder = join(HOME, `${app.name}-${version}-${digest}`);
  const marker = join(folder, '.installed');
  if (existsSync(marker)) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await INSTALLERS[app.registry](folder, packages);
  writeFileSync(marker, '');
  return folder;
}

/** Starts a server with none of this process's environment, waits until `url` answers, and returns how to stop it. */
export async function serve(program, args, { cwd, env, url }) {
  const child = spawn(program, args, { cwd, env: { PATH: process.env.PATH, HOME: cwd, ...env } });
  const closed = once(child, 'close');
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (log = (log + chunk).slice(-8000)));
  const stop = async () => {
    child.kill('SIGKILL');
    await closed;
  };
  const deadline = Date.now() + START_MS;
  while (child.exitCode === null && Date.now() < deadline) {
    const response = await fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(START_MS) }).catch(() => {});
    if (response) return stop;
    await sleep(100);
  }
  await stop();
  throw new Error(`${program} did not start:\n${log}`);
}

/** Installs one version of an app, and starts it in a scratch folder. */
export async function launch({ app, version }) {
  const installed = await install(app, version);
  const folder = mkdtempSync(join(tmpdir(), `${app.name}-`));
  const running = await app.start({ version, installed, folder, port: await freePort() });
  const stop = async () => {
    await running.stop();
    rmSync(folder, { recursive: true, force: true });
  };
  return { running, stop };
}
