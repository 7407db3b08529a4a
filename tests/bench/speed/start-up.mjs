/** What a run pays before its first test: loading the package, and starting a broker of its own. */
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { BINARY, ROOT, run, startBroker } from '../../support/broker.mjs';
import { freePort } from '../../support/ports.mjs';
import { REPORTER, createRepository } from '../../support/repository.mjs';
import { runSuite } from '../../support/suite.mjs';
import { wholeNumber } from '../../support/settings.mjs';
import { figure, median, report } from './report.mjs';
import { OURS, PLAIN, installCopy, ratioOf, takeTurns, timeGreen } from './suites.mjs';

const TARGET = { load: 1.2, ownBroker: 1.1 };
/** A load is short, so its time varies more than a run's. */
const LOADS_A_ROUND = 3;

const specFrom = (from) => `import { expect, test } from '${from}';
  test('save', async ({ page }) => {
    await page.setContent('<button onclick="this.disabled = true">Save</button>');
    await page.getByRole('button').click();
    await expect(page.getByRole('button')).toBeDisabled();
  });`;

function lineOf(rounds, own, baseline) {
  const ms = (kind) => figure(median(rounds.map((round) => round[kind].ms)));
  return `${ms(own)} ms, against ${ms(baseline)} ms: ${ratioOf(rounds, own, baseline).text}`;
}

async function loading({ folder }, count) {
  const load = (kind, names) => async () => {
    const script = names.map((name) => `require('${name}')`).join();
    return { [kind]: await timeGreen(() => run(process.execPath, ['--eval', script], { cwd: folder })) };
  };
  const loads = [load('plain', [PLAIN]), load('ours', [OURS]), load('both', [OURS, REPORTER])];
  const rounds = await takeTurns('loading', count * LOADS_A_ROUND, loads);
  report(
    ratioOf(rounds, 'ours', 'plain').ratio <= TARGET.load,
    `A process that loads the package takes at most ${TARGET.load} times one that loads Playwright alone`,
    lineOf(rounds, 'ours', 'plain'),
    `with the reporter too, ${lineOf(rounds, 'both', 'plain')}`,
  );
}

async function starting(repository, count, broker) {
  const { folder } = repository;
  const bin = join(folder, 'node_modules/.bin');
  mkdirSync(bin);
  symlinkSync(BINARY, join(bin, 'decision-broker'));
  const env = {
    PATH: bin + delimiter + process.env.PATH,
    NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'default-port.cjs'))}`,
  };
  const measure = (name, reporter, more) =>
    timeGreen(() =>
      runSuite(folder, {}, { config: { testMatch: `${name}.spec.mjs`, reporter }, env: { ...env, ...more } }),
    );
  const ours = async (named) => {
    repository.commit('Have the sightings taken again');
    const figures = await measure('ours', [['dot'], [REPORTER]], named && { DECISION_BROKER_URL: named.url });
    const notices = figures.output.match(/decision-broker: .*/g) ?? [];
    if (notices.length !== (named ? 0 : 1) || notices.some((notice) => !notice.includes('started a local broker')))
      throw new Error(`the run did not use the broker that it should:\n${figures.output}`);
    return figures;
  };
  const first = await ours();
  const rounds = await takeTurns('one-test runs', count, [
    async () => ({ plain: await measure('plain', 'dot') }),
    async () => ({ running: await ours(broker) }),
    async () => ({ own: await ours() }),
  ]);
  report(
    ratioOf(rounds, 'own', 'running').ratio <= TARGET.ownBroker,
    `A one-test run that starts its own broker takes at most ${TARGET.ownBroker} times one with a running broker`,
    lineOf(rounds, 'own', 'running'),
    `against Playwright without our import and reporter, ${lineOf(rounds, 'own', 'plain')}`,
    `the project's first run, which creates the store, took ${figure(first.ms)} ms`,
  );
}

export async function startUp(defer) {
  const count = wholeNumber('ROUNDS', 7, 1);
  const folder = join(ROOT, '.scratch/bench-start-up');
  defer(() => rmSync(folder, { recursive: true, force: true }));
  const repository = createRepository(folder, {
    'plain.spec.mjs': specFrom(PLAIN),
    'ours.spec.mjs': specFrom(OURS),
    // Whatever listens at this machine's default address must not serve the run.
    'default-port.cjs': `require('./node_modules/${OURS}/client-sdk/dist/broker/address.js').DEFAULT_URL = 'http://127.0.0.1:${await freePort()}';`,
  });
  installCopy(repository);
  repository.commit('Add the tests');
  const broker = await startBroker();
  defer(() => broker.stop());
  await loading(repository, count);
  await starting(repository, count, broker);
}
