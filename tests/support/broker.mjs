/** Runs the real binary, with nothing of this process's environment. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { KEY } from '../stand-ins/jev.mjs';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BINARY =
  process.env.BROKER_BINARY ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'debug/decision-broker');

export const COMMAND = join(ROOT, 'client-sdk/dist/cli.js');
export const jevEnvironment = (jev) => (jev ? { TYPESAFE_BASE_URL: jev.url, TYPESAFE_API_KEY: KEY } : {});

/** Runs a program to its end. */
export function run(program, args, options = {}) {
  return new Promise((resolve) => {
    execFile(program, args, { timeout: 120_000, maxBuffer: 1 << 26, ...options }, (error, stdout, stderr) => {
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr, output: stdout + stderr });
    });
  });
}

export const cli = (args, env = {}) => run(BINARY, args, { env, cwd: tmpdir() });

export async function startBroker({ jev, config, env, store, args = [], binary = BINARY, grpc = '127.0.0.1:0' } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'decision-broker-'));
  if (config) writeFileSync(join(folder, 'broker.toml'), config);
  const flags = [
    '--grpc',
    grpc,
    '--http',
    '127.0.0.1:0',
    ...(config ? ['--config', 'broker.toml'] : []),
    ...(store ? ['--store', store] : []),
    ...args,
  ];
  const child = spawn(binary, ['serve', ...flags], {
    cwd: folder,
    env: { ...jevEnvironment(jev), ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'close');
  const broker = {
    folder,
    child,
    exited,
    log: '',
    /** Runs a command against this broker. */
    cli: (args, env) => cli(args, { DECISION_BROKER_URL: broker.url, ...env }),
    async spend(args = [], env = {}) {
      const { stdout, stderr } = await broker.cli(['spend', '--format', 'json', ...args], env);
      return stdout ? JSON.parse(stdout) : Promise.reject(new Error(stderr));
    },
    metrics: async (token) =>
      (await fetch(`${broker.httpUrl}/metrics`, { headers: token && { authorization: `Bearer ${token}` } })).text(),
    token: async (...args) => (await broker.cli(['token', 'create', ...args])).stdout.trim(),
    async stop(signal = 'SIGKILL') {
      child.kill(signal);
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
  const [, grpcPort, httpPort] = await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      broker.log += chunk;
      const listening = /listening.*?grpc\W+[\d.]+:(\d+).*?http\W+[\d.]+:(\d+)\D/.exec(broker.log);
      if (listening) resolve(listening);
    });
    exited.then(() => broker.stop().then(() => reject(new Error(`the broker did not start: ${broker.log}`))), reject);
  });
  return Object.assign(broker, { url: `http://127.0.0.1:${grpcPort}`, httpUrl: `http://127.0.0.1:${httpPort}` });
}

/** For the demo and the benchmarks, never for tests: the user's own way to Jev, if there is one. */
export function usersJevEnvironment() {
  const wanted = ([name, value]) =>
    value && /^(TYPESAFE_(API_KEY|BASE_URL)|(HTTPS|NO)_PROXY|SSL_CERT_(FILE|DIR))$/i.test(name);
  return Object.fromEntries(Object.entries(process.env).filter(wanted));
}
