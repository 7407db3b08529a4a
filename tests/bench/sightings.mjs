/** `make bench-sightings`: the example app's scripted tests with sightings, against the same tests without. */
import { copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { startRelay } from '../sightings/relay.mjs';
import { ROOT, startBroker } from '../support/broker.mjs';
import { createShopRepository } from '../support/repository.mjs';
import { figure, median, print, progress, report, timed } from './speed/report.mjs';

const ROUNDS = Number(process.env.ROUNDS || 7);
const COPIES = Number(process.env.COPIES || 4);
const TARGET = 1.05;
if (![ROUNDS, COPIES].every((count) => Number.isInteger(count) && count > 0))
  throw new Error('ROUNDS and COPIES must be whole numbers, 1 or more');

/** In clock ticks, of the processes that have ended: the runner, its worker and the browser. Only Linux tells. */
function childrenCpu() {
  if (!existsSync('/proc/self/stat')) return NaN;
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ');
  return Number(fields[13]) + Number(fields[14]);
}

/** The same tests twice: in `ours/` with the one changed import, and in `plain/` as they were. */
function createSuite(folder) {
  const repository = createShopRepository(folder);
  const plain = "import { expect, test as base } from '@playwright/test'";
  const source = repository.read('e2e/shop.spec.mjs');
  if (!source.includes(plain)) throw new Error('the import of the plain tests has changed');
  for (const name of ['plain', 'ours']) mkdirSync(join(folder, name));
  for (let copy = 0; copy < COPIES; copy++) {
    copyFileSync(join(folder, 'e2e/shop.spec.mjs'), join(folder, `plain/${copy}.spec.mjs`));
    const ours = source.replace(plain, plain.replace('@playwright/test', '@decision-broker/playwright'));
    writeFileSync(join(folder, `ours/${copy}.spec.mjs`), ours);
  }
  // A copy, as users have. Playwright would compile a linked package as if it were the suite's own code.
  const installed = join(folder, 'node_modules/@decision-broker/playwright');
  rmSync(installed);
  for (const path of ['package.json', 'client-sdk/dist', 'client-sdk/entry'])
    cpSync(join(ROOT, path), join(installed, path), { recursive: true });
  repository.commit('Copy the tests');
  return repository;
}

const folder = join(ROOT, '.scratch/bench-sightings');
const repository = createSuite(folder);
const broker = await startBroker();
const relay = await startRelay(broker);

async function measure(testDir, env) {
  const cpuBefore = childrenCpu();
  const ms = await timed(async () => {
    const { code, output } = await repository.run(relay, { env, config: { testDir, reporter: 'dot' }, wait: 20_000 });
    if (code !== 0) throw new Error(`the suite is not green:\n${output}`);
  });
  const sightings = relay.kept.splice(0).flatMap((request) => request.sightings).length;
  return { ms, cpu: childrenCpu() - cpuBefore, sightings };
}

try {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    progress(`round ${round + 1} of ${ROUNDS}`, round, ROUNDS);
    repository.commit('Start a round');
    const runs = [
      async () => ({ plain: await measure('plain') }),
      async () => ({ off: await measure('ours', { DECISION_BROKER_SIGHTINGS: 'off' }) }),
      async () => ({ taken: await measure('ours'), known: await measure('ours') }),
    ];
    const figures = {};
    for (const run of round % 2 ? runs.reverse() : runs) Object.assign(figures, await run());
    if (figures.taken.sightings === 0 || figures.known.sightings + figures.off.sightings > 0)
      throw new Error(`the runs did not take the sightings that they should: ${JSON.stringify(figures)}`);
    rounds.push(figures);
  }

  const { sightings } = rounds[0].taken;
  const seconds = figure(median(rounds.map(({ off }) => off.ms)) / 1000);
  print(`${cpus().length} cores of ${cpus()[0].model}, at a load of ${figure(loadavg()[1])}.`);
  print(`${sightings} sightings in a run, which takes ${seconds} s with them off. Medians of ${ROUNDS} rounds.`);
  const compare = (title, mode, baseline) => {
    const ratios = (kind) => rounds.map((round) => round[mode][kind] / round[baseline][kind]);
    const line = (values) =>
      `${median(values).toFixed(3)} times (${Math.min(...values).toFixed(2)} to ${Math.max(...values).toFixed(2)})`;
    report(median(ratios('ms')) <= TARGET, title, `time: ${line(ratios('ms'))}`, `CPU:  ${line(ratios('cpu'))}`);
  };
  compare('Every sighting is taken, against sightings off', 'taken', 'off');
  compare('The broker has them from this commit, against sightings off', 'known', 'off');
  compare("Every sighting is taken, against Playwright's own `test`", 'taken', 'plain');
} finally {
  relay.stop();
  await broker.stop();
  rmSync(folder, { recursive: true, force: true });
}
