/** The note in Playwright's output folder from which a later command, outside CI, learns which run that was. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ciRun } from '../util/ci.js';
import { currentRun } from './identity.js';

export const RUN_NOTE = '.decision-broker-run';

export function noteRun(folder: string): void {
  if (ciRun().id === undefined) writeFileSync(join(folder, RUN_NOTE), currentRun().id);
}
