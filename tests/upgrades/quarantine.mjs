/** `make bench-quarantine`: the injected faults, over a history of flakes in the same tests. `APPS` chooses the apps. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, startBroker } from '../support/broker.mjs';
import { FLAKES } from './faults/flakes.mjs';
import { chosenApps, faultsOf, forEachApp, inRounds } from './harness/catalogue.mjs';
import { titled } from './harness/config.mjs';
import { withHost } from './harness/host.mjs';
import { PATIENT } from './harness/record.mjs';
import { createWorkspace } from './harness/workspace.mjs';

/** One refusal keeps a run red, so each failure is counted as if it were its run's only one. */
function knownIn(workspace) {
  const { verdicts } = JSON.parse(readFileSync(join(workspace.output, 'verdicts.json'), 'utf8'));
  return verdicts.filter(({ summary }) => summary.includes('known flake')).flatMap(({ tests }) => tests);
}

async function measure(app, broker) {
  const workspace = createWorkspace(app, join(ROOT, '.scratch/upgrades/quarantine', app));
  const faults = await faultsOf(app);
  const only = (titles) => ['--grep', titles.map((title) => titled(title).source).join('|')];
  const row = { app, flakes: 0, 'flakes known': 0, faults: 0, 'in a flaky test': 0, 'faults known': 0 };

  await withHost(app, 'old', async (host) => {
    const run = async (env, args) => {
      const outcomes = await workspace.run({ host, broker, env, args, options: { base: 'main', quarantine: true } });
      return outcomes.filter(({ passed }) => !passed).map(({ title }) => title);
    };
    const onBranch = (name, env, args) => {
      workspace.branch(name, { 'notes.js': `export const name = '${name}';\n` });
      return run(env, args);
    };
    const broken = only(faults.map((fault) => fault.test));
    const flaked = {};
    for (const flake of Object.keys(FLAKES)) flaked[flake] = await run({ APP_FLAKE: flake }, broken);
    const [red] = await run(PATIENT, broken);
    if (red) throw new Error(`${app}: "${red}" must pass on the old version`);

    for (const [flake, titles] of Object.entries(flaked).filter(([, titles]) => titles.length > 0)) {
      row.flakes += (await onBranch(flake, { APP_FLAKE: flake }, only(titles))).length;
      row['flakes known'] += knownIn(workspace).length;
    }
    for (const [at, round] of inRounds(faults).entries()) {
      const failed = await onBranch(`faults-${at + 1}`, { APP_FAULTS: round.map((fault) => fault.id).join() });
      row.faults += failed.length;
      row['in a flaky test'] += failed.filter((title) => Object.values(flaked).flat().includes(title)).length;
      for (const { test } of knownIn(workspace)) {
        row['faults known']++;
        console.log(`excused: ${app}, ${round.find((fault) => fault.test === test)?.id}`);
      }
    }
  });
  return row;
}

const broker = await startBroker();
const rows = await forEachApp(chosenApps(), (app) => measure(app, broker)).finally(() => broker.stop());
console.table(rows);
const total = (column) => rows.reduce((sum, row) => sum + row[column], 0);
process.exitCode = total('faults known') === 0 && total('flakes known') > 0 ? 0 : 1;
