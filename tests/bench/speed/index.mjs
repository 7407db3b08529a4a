/** `make bench`: each figure beside its baseline from the same run. Arguments choose rows, as in `replay memory`. */
import { cpus } from 'node:os';
import { commands } from './commands.mjs';
import { failures } from './failures.mjs';
import { fix } from './fix.mjs';
import { fleet } from './fleet.mjs';
import { pages } from './pages.mjs';
import { gateway, uncached } from './paid.mjs';
import { memory, replay } from './replay.mjs';
import { replicas } from './replicas.mjs';
import { print } from './report.mjs';
import { scaling } from './scaling.mjs';
import { sightings } from './sightings.mjs';
import { sizing } from './sizing.mjs';
import { startUp } from './start-up.mjs';
import { warm } from './warm.mjs';

const ROWS = {
  ...{ warm, sightings, 'start-up': startUp, fix, failures, commands },
  ...{ replay, gateway, uncached, memory, fleet, replicas, sizing, scaling, pages },
};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROWS);
const unknown = chosen.find((name) => !Object.hasOwn(ROWS, name));
if (unknown) throw new Error(`there is no row "${unknown}"; choose among ${Object.keys(ROWS).join(', ')}`);

print(`${cpus().length} cores of ${cpus()[0].model}. Every model here is a stand-in on loopback.`);
for (const name of chosen) {
  const cleanups = [];
  try {
    await ROWS[name]((cleanup) => cleanups.unshift(cleanup));
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}
