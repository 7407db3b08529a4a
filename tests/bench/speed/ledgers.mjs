/** Ledgers of any size. */
import { sql } from '../../support/postgres.mjs';

/** The past month: 1,000 tests and five calls to an attempt, with each day's account. */
export const fillLedger = ({ store }, rows) =>
  sql(
    store,
    `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < ${rows - 1})
    INSERT INTO ledger SELECT 'call' || i, 0, 0, date('now', '-' || (1 + i * 29 / ${rows}) || ' days'), 'default', 'run ' || (i / 5000),
      'test ' || (i / 5 % 1000), 'attempt' || (i / 5), 'jev-1.14.0', 'settled', 1000, 0, 42000, 0 FROM n;
    INSERT INTO accounts SELECT project, 'day/' || day, SUM(cost), unixepoch() * 1000 FROM ledger WHERE at_ms = 0 GROUP BY project, day;`,
  );
