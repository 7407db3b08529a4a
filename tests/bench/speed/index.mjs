/** `make bench`: each figure beside its baseline from the same run. Arguments choose rows, as in `replay memory`. */
import { cpus } from 'node:os';
import { fleet } from './fleet.mjs';
import { pages } from './pages.mjs';
import { gateway, uncached } from './paid.mjs';
import { memory, replay } from './replay.mjs';
import { print } from './report.mjs';
import { scaling } from './scaling.mjs';
import { sightings } from './sightings.mjs';
import { sizing } from './sizing.mjs';
import { startUp } from './start-up.mjs';

const ROWS = { replay, gateway, uncached, fleet, scaling, pages, sizing, memory, sightings, 'start-up': startUp };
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
