/** Lines that say what is switched off, each once in a run. */
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installedVersion } from './version.js';

export const NOTICE = 'decision-broker: ';
/** The runner loads the test files before it starts its workers, which inherit this. */
const SAID_VARIABLE = 'DECISION_BROKER_SAID';

function isSaidByAnotherWorker(id: string, outputDir: string): boolean {
  try {
    mkdirSync(outputDir, { recursive: true });
    writeFileSync(join(outputDir, `.decision-broker-said-${id}`), '', { flag: 'wx' });
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EEXIST';
  }
}

/** What only a worker can find out needs the project's `outputDir`, which Playwright empties for each run. */
export function sayOnce(line: string, outputDir?: string): void {
  const id = createHash('sha256').update(line).digest('hex').slice(0, 8);
  const said = process.env[SAID_VARIABLE] ?? '';
  if (said.includes(id)) return;
  process.env[SAID_VARIABLE] = `${said} ${id}`;
  if (!outputDir || !isSaidByAnotherWorker(id, outputDir)) console.warn(NOTICE + line);
}

/** `lack` completes "Playwright 1.99 …". */
export function hookMessage(lack: string, consequence: string): string {
  return `Playwright ${installedVersion()} ${lack}, so ${consequence}. Upgrade @decision-broker/playwright, or go back to the Playwright that you had`;
}
