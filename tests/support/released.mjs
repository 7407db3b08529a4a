/** Stores as a release left them. `released/make.spec.mjs` made the dumps. */
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './broker.mjs';
import { findPostgres } from './postgres.mjs';

export const FOREVER = '[retention]\ntraces = "3650d"\nroutes = "3650d"\nresults = "3650d"';

const HOME = join(ROOT, 'tests/released');

/** The commits that are pinned. */
export const RELEASES = readdirSync(HOME, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);
export const FIRST_RELEASE = 'c41f75f';

export const goldenPath = (release, name) => join(HOME, release, name);
export const golden = (release, name) => readFileSync(goldenPath(release, name), 'utf8');

/** Runs a script of any length. */
export function runScript(store, input) {
  const [program, args] = store.startsWith('sqlite://')
    ? ['sqlite3', ['-bail', '-cmd', '.timeout 5000', store.slice('sqlite://'.length)]]
    : [join(findPostgres(), 'psql'), ['--no-psqlrc', '--quiet', '--set', 'ON_ERROR_STOP=1', store]];
  execFileSync(program, args, { input });
}

export function loadReleased(store, release) {
  runScript(store, golden(release, store.startsWith('sqlite://') ? 'sqlite.sql' : 'postgres.sql'));
}

const RUNS_A_DAY = 200;
const DAY_MS = 86_400_000;

/**
 * Fills a released store with runs of 60 attempts and results each, up to now. Tests are drawn in turn from 600, every
 * tenth run is red, and each run leaves a route. Run 1 is the latest.
 */
export function fillReleased(store, { runs, now = Date.now() }) {
  const dayOf = (ms) =>
    store.startsWith('sqlite://')
      ? `date(${ms} / 1000, 'unixepoch')`
      : `to_char(to_timestamp(${ms} / 1000) AT TIME ZONE 'UTC', 'YYYY-MM-DD')`;
  loadReleased(store, FIRST_RELEASE);
  runScript(
    store,
    `CREATE TABLE filling AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < ${runs * 60 - 1})
      SELECT i, 1 + i / 60 AS run, 'shop.spec.ts › test ' || (i % 600) AS test, CASE WHEN i % 600 = 7 THEN 1 ELSE 0 END AS red,
        ${now} - CAST(i / 60 AS BIGINT) * ${DAY_MS / RUNS_A_DAY} AS at_ms FROM n;
    INSERT INTO attempts SELECT 'attempt-' || i, 'default', 'build ' || run, test, 'Aim ' || (i % 600), at_ms, at_ms, 0, 3,
      CASE WHEN red = 1 THEN 'OUTCOME_KIND_STALLED' ELSE 'OUTCOME_KIND_COMPLETED' END, '', CASE WHEN i % 97 = 0 THEN 'a heal' ELSE '' END FROM filling;
    INSERT INTO decisions SELECT 'attempt-' || i, 'default', 1, at_ms, 'SOURCE_JEV', (SELECT trace FROM decisions LIMIT 1) FROM filling WHERE i % 60 = 0;
    INSERT INTO ledger SELECT 'call-' || i, 0, at_ms, ${dayOf('at_ms')}, 'default', 'build ' || run, test, 'attempt-' || i,
      'jev-1.14.0', 'settled', 1000, 0, 42000, 0 FROM filling;
    INSERT INTO results SELECT 'default', '[chromium] ' || test, 'c0ffee' || run, 'build ' || run,
      CASE WHEN run % 3 = 0 THEN 'main' ELSE 'topic-' || (run % 20) END, 1 - red, CASE WHEN red = 1 OR i % 101 = 0 THEN 1 ELSE 0 END, at_ms FROM filling;
    INSERT INTO verdicts SELECT 'default', 'build ' || run, '[chromium] ' || test, at_ms, (SELECT verdict FROM verdicts LIMIT 1) FROM filling WHERE red = 1;
    INSERT INTO routes SELECT 'route-' || run, 'default', 'main', 'Aim of run ' || run || '.', '/', 1, (SELECT MIN(body) FROM routes), at_ms FROM filling WHERE i % 60 = 0;
    DELETE FROM tallies;
    INSERT INTO tallies SELECT day, project, test, SUM(cost), 0, COUNT(*), 0, COUNT(*), 0 FROM ledger GROUP BY day, project, test;
    DELETE FROM accounts WHERE key LIKE 'day/%';
    INSERT INTO accounts SELECT project, 'day/' || day, SUM(cost), ${now} FROM ledger GROUP BY project, day;
    DROP TABLE filling;`,
  );
}
