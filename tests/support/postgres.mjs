/** A PostgreSQL server of the tests' own, on loopback. */
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { run } from './broker.mjs';
import { freePort } from './ports.mjs';

export function findPostgres() {
  const debian = existsSync('/usr/lib/postgresql')
    ? readdirSync('/usr/lib/postgresql').map((it) => `/usr/lib/postgresql/${it}/bin`)
    : [];
  const isWhole = (folder) => ['initdb', 'postgres', 'psql'].every((name) => existsSync(join(folder, name)));
  return [...debian, ...process.env.PATH.split(delimiter)].find(isWhole);
}

export async function startPostgres() {
  const [bin, folder, port] = [findPostgres(), mkdtempSync(join(tmpdir(), 'decision-broker-pg-')), await freePort()];
  // PostgreSQL refuses to run as root.
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  const options = { cwd: folder, env: {}, ...(process.getuid() === 0 && { uid: id('-u'), gid: id('-g') }) };
  if (options.uid) chownSync(folder, options.uid, options.gid);
  execFileSync(
    join(bin, 'initdb'),
    ['--pgdata', 'data', '--username', 'broker', '--auth', 'trust', '--encoding', 'UTF8', '--no-sync'],
    options,
  );

  const urlOf = (database) => `postgres://broker@127.0.0.1:${port}/${database}`;
  let child;
  const server = {
    folder,
    /** How to run a program as the server's user. */
    options,
    async start() {
      const settings = [`port=${port}`, 'listen_addresses=127.0.0.1', 'unix_socket_directories=', 'fsync=off'];
      child = spawn(join(bin, 'postgres'), ['-D', 'data', ...settings.flatMap((it) => ['-c', it])], {
        ...options,
        stdio: ['ignore', 'ignore', 'pipe'],
      });
      let log = '';
      await new Promise((resolve, reject) => {
        child.stderr.on(
          'data',
          (chunk) => (log = (log + chunk).slice(-4000)).includes('ready to accept connections') && resolve(),
        );
        child.on('exit', () => reject(new Error(`PostgreSQL did not start: ${log}`)));
      });
    },
    /** SIGQUIT stops it as a crash would. */
    async stop(signal = 'SIGINT') {
      if (child.kill(signal)) await once(child, 'exit');
    },
    async remove() {
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
    async createDatabase() {
      const name = `test_${randomUUID().slice(0, 8)}`;
      await sql(urlOf('postgres'), `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
  };
  await server.start();
  return server;
}

/** Runs a statement on either kind of store, and returns its rows as lines with `|` between columns. */
export async function sql(store, statement) {
  const { code, stdout, stderr } = store.startsWith('sqlite://')
    ? await run('sqlite3', ['-cmd', '.timeout 5000', store.slice('sqlite://'.length), statement])
    : await run(join(findPostgres(), 'psql'), [
        '--no-psqlrc',
        '--tuples-only',
        '--no-align',
        '--command',
        statement,
        store,
      ]);
  if (code !== 0) throw new Error(`${statement}: ${code} ${stderr}`);
  return stdout.trim();
}
