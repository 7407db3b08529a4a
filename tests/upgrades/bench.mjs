/**
 * Part of `make bench-verdicts`: the rules alone, on real apps' upgrades and injected faults. `APPS` chooses the apps.
 * `--again` judges the kept step records once more, with no browser, and `--records FOLDER` says where they are kept.
 */
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT, startBroker } from '../support/broker.mjs';
import { casesOf, freshVerdicts, reportedVerdicts } from './harness/cases.mjs';
import { chosenApps, forEachApp } from './harness/catalogue.mjs';
import { recordApp } from './harness/record.mjs';
import { report } from './harness/report.mjs';

const { values: options } = parseArgs({
  options: {
    again: { type: 'boolean' },
    records: { type: 'string', default: join(ROOT, '.scratch/upgrades/records') },
  },
});
const apps = chosenApps();
const keptOf = (app) => resolve(options.records, app);

async function recordAll() {
  const broker = await startBroker();
  await forEachApp(apps, (app) => recordApp(app, broker, keptOf(app))).finally(() => broker.stop());
}

if (!options.again) await recordAll();

const judged = [];
for (const app of apps) {
  if (!existsSync(keptOf(app))) throw new Error(`There are no records in ${keptOf(app)}: run without --again first`);
  judged.push(await casesOf(app, keptOf(app), options.again ? freshVerdicts : reportedVerdicts));
}
const isMet = report(
  judged.flatMap((one) => one.cases),
  judged.flatMap((one) => one.problems),
);
process.exitCode = isMet ? 0 : 1;
