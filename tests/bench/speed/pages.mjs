/** Each web page, and the commands that read history, on a store of 3,000 attempts and on one of 300,000, both migrated from the first release. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql, startPostgres } from '../../support/postgres.mjs';
import { FOREVER, fillReleased } from '../../support/released.mjs';
import { figure, median, progress, report, timed } from './report.mjs';
import { launch } from './rig.mjs';

const RUNS = [50, 5000];
const VISITS = 31;
const PATHS = [
  '/',
  '/spend',
  '/runs',
  '/runs?branch=main',
  '/runs?result=failed',
  '/runs?q=c0ffee42',
  '/runs?q=test+599',
  '/runs?q=nothing',
  '/run?id=build+1',
  '/tests',
  '/tests?sort=flaky',
  '/test?name=shop.spec.ts › test 7',
  '/attempts/attempt-0',
  '/routes',
  '/routes?q=run+42.',
  '/routes/route-1',
  '/quarantine',
];
const COMMANDS = [
  ['history', 'test 599'],
  ['quarantine', 'failures'],
];
/** The first release recorded no failures. Each test fails in one way, which is a flake where its retry passed on main. */
const FAILURES = `INSERT INTO failures SELECT project, replace(name, 'shop.spec.ts › test ', 'f'), owner, run, job, try, commit_id,
  test, name, CASE WHEN branch = 'main' THEN branch ELSE '' END, 'click Save', '', '', '', at_ms FROM results WHERE failed > 0`;

async function visit(broker, path) {
  const response = await fetch(broker.httpUrl + path);
  if (!(await response.text()) || !response.ok) throw new Error(`${path} answered ${response.status}`);
}

async function command(broker, args) {
  const { code, stdout, output } = await broker.cli(args);
  if (code !== 0 || !stdout.includes('shop.spec.ts')) throw new Error(`${args.join(' ')} said: ${output}`);
}

const READS = [
  ...PATHS.map((path) => [path, (broker) => visit(broker, path)]),
  ...COMMANDS.map((args) => [`decision-broker ${args.join(' ')}`, (broker) => command(broker, args)]),
];

async function measure(defer, name, newStore) {
  const [brokers, migrations] = [[], []];
  for (const runs of RUNS) {
    progress(`filling ${name}`, brokers.length, RUNS.length);
    const store = await newStore(runs);
    fillReleased(store, { runs });
    migrations.push(await timed(async () => brokers.push(await launch(defer, { store, config: FOREVER }))));
    await sql(store, FAILURES);
    // As autovacuum would have by now.
    if (name === 'PostgreSQL') await sql(store, 'VACUUM ANALYZE');
  }
  const rows = [];
  for (const [path, read] of READS) {
    progress(`reading ${name}`, rows.length, READS.length);
    const times = [[], []];
    for (let round = 0; round < VISITS; round++)
      for (const [at, broker] of brokers.entries()) times[at].push(await timed(() => read(broker)));
    rows.push([path, ...times.map(median)]);
  }
  report(
    rows.every(([, small, large]) => large <= 3 * small),
    `On ${name}, each page and command takes at most three times as long with 300,000 attempts and 5,000 runs as with a hundredth of that`,
    ...rows.map(
      ([path, small, large]) => `${path}: ${figure(small)} and ${figure(large)} ms, ${figure(large / small)} times`,
    ),
    `the larger store took ${figure(migrations[1] / 1000)} s to migrate`,
  );
}

export async function pages(defer) {
  const folder = mkdtempSync(join(tmpdir(), 'decision-broker-pages-'));
  defer(() => rmSync(folder, { recursive: true, force: true }));
  await measure(defer, 'SQLite', (runs) => `sqlite://${join(folder, `${runs}.db`)}`);
  const postgres = await startPostgres();
  defer(() => postgres.remove());
  await measure(defer, 'PostgreSQL', () => postgres.createDatabase());
}
