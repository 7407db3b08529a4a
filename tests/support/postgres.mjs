/** A PostgreSQL server of the tests' own, on loopback. */
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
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

export async function startPostgres({ isDurable = false } = {}) {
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
      const settings = [`port=${port}`, 'listen_addresses=127.0.0.1', 'unix_socket_directories=', `fsync=${isDurable}`];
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
    async createDatabase(settings = '') {
      const name = `test_${randomUUID().slice(0, 8)}`;
      await sql(urlOf('postgres'), `CREATE DATABASE ${name} ${settings}`);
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

/** Runs the statements in a transaction that stays open, with its locks, until the returned function commits it. */
export async function holding(store, statements) {
  const flags = ['--no-psqlrc', '--quiet', '--set', 'ON_ERROR_STOP=1', store];
  const child = spawn(join(findPostgres(), 'psql'), flags, { stdio: ['pipe', 'pipe', 'inherit'], timeout: 60_000 });
  const exited = once(child, 'exit');
  child.stdin.write(`BEGIN; ${statements};\n\\echo held\n`);
  await Promise.race([once(child.stdout, 'data'), exited.then(() => Promise.reject(new Error(statements)))]);
  return () => (child.stdin.end('COMMIT;\n'), exited);
}

/** pgbouncer before `store`, in transaction mode and otherwise as it comes. */
export async function startPooler({ folder, options }, store) {
  const [url, port] = [new URL(store), await freePort()];
  const file = join(folder, `pgbouncer-${port}.ini`);
  writeFileSync(`${file}.users`, `"${url.username}" ""\n`);
  writeFileSync(
    file,
    `[databases]\n* = host=127.0.0.1 port=${url.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\n` +
      `unix_socket_dir =\nauth_type = trust\nauth_file = ${file}.users\npool_mode = transaction\ndefault_pool_size = 4\n`,
  );
  const env = { PATH: `${process.env.PATH}${delimiter}/usr/sbin` };
  const child = spawn('pgbouncer', [file], { ...options, env, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-4000)).includes('process up') && resolve());
    child.on('error', reject).on('exit', () => reject(new Error(`pgbouncer did not start: ${log}`)));
  });
  url.port = port;
  return { url: url.href, stop: () => child.kill('SIGKILL') };
}
