/** The example app's scripted tests with our import, against the same tests with Playwright's own. */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startRelay } from '../../sightings/relay.mjs';
import { ROOT, startBroker } from '../../support/broker.mjs';
import { createShopRepository } from '../../support/repository.mjs';
import { wholeNumber } from '../../support/settings.mjs';
import { figure, median, report } from './report.mjs';
import { OURS, PLAIN, installCopy, ratioOf, takeTurns, timeGreen } from './suites.mjs';

const TARGET = 1.1;

/** The same tests twice: in `ours/` with the one changed import, and in `plain/` as they were. */
function createSuite(folder, copies) {
  const repository = createShopRepository(folder);
  const source = repository.read('e2e/shop.spec.mjs');
  if (!source.includes(`from '${PLAIN}'`)) throw new Error('the import of the plain tests has changed');
  for (const [name, from] of Object.entries({ plain: PLAIN, ours: OURS })) {
    mkdirSync(join(folder, name));
    for (let copy = 0; copy < copies; copy++)
      writeFileSync(join(folder, `${name}/${copy}.spec.mjs`), source.replace(`from '${PLAIN}'`, `from '${from}'`));
  }
  installCopy(repository);
  repository.commit('Copy the tests');
  return repository;
}

export async function sightings(defer) {
  const [count, copies] = [wholeNumber('ROUNDS', 4, 1), wholeNumber('COPIES', 2, 1)];
  const folder = join(ROOT, '.scratch/bench-sightings');
  defer(() => rmSync(folder, { recursive: true, force: true }));
  const repository = createSuite(folder, copies);
  const broker = await startBroker();
  defer(() => broker.stop());
  const relay = await startRelay(broker);
  defer(relay.stop);

  const measure = async (testDir) => {
    const times = await timeGreen(() => repository.run(relay, { config: { testDir, reporter: 'dot' }, wait: 20_000 }));
    const kept = relay.kept.splice(0);
    const actions = kept.flatMap((request) => request.effects?.actions ?? []);
    const effects = actions.flatMap((action) => action.effects).length;
    return { ...times, effects, sightings: kept.flatMap((request) => request.sightings).length };
  };
  const rounds = await takeTurns('sightings', count, [
    async () => ({ plain: await measure('plain') }),
    async () => {
      repository.commit('Start a round');
      const [taken, known] = [await measure('ours'), await measure('ours')];
      if (taken.sightings === 0 || taken.effects === 0 || known.sightings > 0)
        throw new Error(`the runs did not take the sightings that they should: ${JSON.stringify({ taken, known })}`);
      return { taken, known };
    },
  ]);

  const seconds = (kind) => figure(median(rounds.map((round) => round[kind].ms)) / 1000);
  const line = (kind) =>
    `${seconds(kind)} s, against ${seconds('plain')} s: ${ratioOf(rounds, kind, 'plain').text}; CPU ${ratioOf(rounds, kind, 'plain', 'cpu').text}`;
  const [{ taken }] = rounds;
  report(
    ratioOf(rounds, 'taken', 'plain').ratio <= TARGET,
    `A green scripted suite that takes every sighting takes at most ${TARGET} times Playwright's own \`test\``,
    `${taken.sightings} sightings and ${taken.effects} effects in ${line('taken')}`,
    `once the broker has them from this commit, ${line('known')}`,
  );
}
