/** Runs one suite green on the base, then across the upgrade and with each fault, and keeps the failures' records. */
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../../support/broker.mjs';
import { faultsOf, inRounds } from './catalogue.mjs';
import { withHost } from './host.mjs';
import { createWorkspace } from './workspace.mjs';

export const RECORD = 'step-records.json';
export const UPGRADE = 'upgrade';
/** No step of a green run waits this long for nothing. */
export const PATIENT = { APP_WAIT_MS: '20000' };

export const recordsIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith(RECORD))
    .map((path) => ({ path: join(folder, path), record: JSON.parse(readFileSync(join(folder, path), 'utf8')) }));

/** `nameOf` gives a failed test's folder. */
function keep(output, folder, nameOf) {
  mkdirSync(folder, { recursive: true });
  cpSync(join(output, 'verdicts.json'), join(folder, 'verdicts.json'));
  for (const { path, record } of recordsIn(output))
    if (record.status !== 'passed') cpSync(dirname(path), join(folder, nameOf(record.test)), { recursive: true });
}

/** Leaves the suite's sightings with the broker. */
export async function runGreen(workspace, host, broker) {
  const failure = (await workspace.run({ host, broker, env: PATIENT })).find((test) => !test.passed);
  if (failure)
    throw new Error(`${workspace.suite}: "${failure.title}" must pass on the old version:\n${failure.error}`);
}

/** Leaves `kept/RUN/CASE/step-records.json`, and `kept/RUN/verdicts.json` as the reporter wrote it. */
export async function recordApp(app, broker, kept) {
  rmSync(kept, { recursive: true, force: true });
  const workspace = createWorkspace(app, join(ROOT, '.scratch/upgrades/work', app));
  const rounds = inRounds(await faultsOf(app));

  await withHost(app, 'old', async (host) => {
    await runGreen(workspace, host, broker);
    for (const [at, faults] of rounds.entries()) {
      const name = `faults-${at + 1}`;
      workspace.branch(name);
      await workspace.run({ host, broker, env: { APP_FAULTS: faults.map((fault) => fault.id).join() } });
      keep(workspace.output, join(kept, name), (title) => faults.find((fault) => fault.test === title).id);
    }
  });

  await withHost(app, 'new', async (host) => {
    workspace.branch(UPGRADE);
    await workspace.run({ host, broker });
    keep(workspace.output, join(kept, UPGRADE), (title) => title.replace(/\W+/g, '-'));
  });
}
