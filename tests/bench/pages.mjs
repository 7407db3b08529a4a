/** `make bench-pages`: how long each web page takes with a small ledger, and with a million rows in it. */
import { join } from 'node:path';
import { startJev } from '../stand-ins/jev.mjs';
import { startBroker } from '../support/broker.mjs';
import { workOn } from '../support/fleet.mjs';
import { sql } from '../support/postgres.mjs';

/** A month of 1,000 tests and 200,000 attempts, with the totals that the broker would have kept beside them. */
const FILL = `
  WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 999999)
  INSERT INTO ledger SELECT 'call' || i, 0, 0, date('now', '-' || (1 + i / 34483) || ' days'), 'default', 'run ' || (i / 5000), 'test ' || (i / 5 % 1000),
    'attempt' || (i / 5), 'jev-1.14.0', 'settled', 1000, 0, 42000, 0 FROM n;
  INSERT INTO attempts SELECT attempt, project, run, test, 'An aim', unixepoch(day) * 1000, 0, 2, 'OUTCOME_KIND_COMPLETED', '', '' FROM ledger WHERE at_ms = 0 GROUP BY attempt;
  INSERT INTO tallies SELECT day, project, test, SUM(cost), 0, COUNT(*), 0, COUNT(*) / 5, 0 FROM ledger WHERE at_ms = 0 GROUP BY day, project, test;
  INSERT INTO accounts SELECT project, 'day/' || day, SUM(cost), unixepoch() * 1000 FROM ledger WHERE at_ms = 0 GROUP BY project, day;`;

const jev = await startJev();
const broker = await startBroker({ jev, config: '[retention]\ntraces = "60d"' });
try {
  const { id } = await workOn(broker, jev, { id: 'run 7' });
  const pages = { overview: '/', run: '/run?id=run+7', attempt: `/attempts/${id}`, routes: '/routes' };
  const figures = {};
  const measure = async (column) => {
    for (const [name, path] of Object.entries(pages)) {
      const times = [];
      for (let run = 0; run < 9; run++) {
        const began = performance.now();
        const response = await fetch(broker.httpUrl + path);
        if (!(await response.text()) || !response.ok) throw new Error(`${path} answered ${response.status}`);
        times.push(performance.now() - began);
      }
      figures[name] = { ...figures[name], [column]: Math.round(times.sort((a, b) => a - b)[4]) };
    }
  };
  await measure('ms, a few rows');
  await sql(`sqlite://${join(broker.folder, 'decision-broker.db')}`, FILL);
  await measure('ms, a million rows');
  console.table(figures);
} finally {
  jev.stop();
  await broker.stop();
}
