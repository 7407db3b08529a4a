/** The worker's calls to the broker about sightings. Losing one costs only evidence, so none of them throws. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { broker, locateBroker } from '../broker/attempt-stream.js';
import { SightingService, type RunEffects, type Sighting } from '../broker/gen/decision_broker/v1/sighting_pb.js';
import { gitFolder } from '../run/checkout.js';
import { gitCall } from '../run/git.js';
import { currentRun, type Run, type TestName } from '../run/identity.js';
import type { StepName } from './naming.js';

const FIND_MS = 3000;
const KEEP_MS = 5000;
const GIT_MS = 10_000;

let run: Promise<Run> | undefined;
/** What went wrong with the latest call. */
let lastError: string | undefined;
let hasWarned = false;
let wasLastWanted = false;

/** The commit is as the reporter gives it: empty if the working tree has edits. */
async function findRun(root: string): Promise<Run> {
  const { args, options } = gitCall(gitFolder(root), ['status', '--porcelain=v2', '--branch', '--untracked-files=no']);
  const status = await promisify(execFile)('git', args, { ...options, timeout: GIT_MS }).then(
    ({ stdout }) => stdout,
    // Git exits with a number where there is no repository. If it was cut off, there may be edits.
    ({ code }: { code?: unknown }) => (typeof code === 'number' || code === 'ENOENT' ? '' : 'unknown'),
  );
  const head = /^# branch\.oid ([\da-f]+)$/m.exec(status)?.[1];
  return { ...currentRun(), commit: /^[^#\n]/m.test(status) ? '' : (head ?? currentRun().commit) };
}

async function ask<T>(root: string, call: (run: Run) => Promise<T>): Promise<T | undefined> {
  try {
    await locateBroker();
    const answer = await call(await (run ??= findRun(root)));
    lastError = undefined;
    return answer;
  } catch (error) {
    lastError = (error as { details?: string }).details ?? (error as Error).message;
    return undefined;
  }
}

/** The broker failed the latest call. Only `isWanted`, for which no test waits, finds out when it is back. */
export function isBrokerDown(): boolean {
  return lastError !== undefined;
}

export function warnIfDown(): void {
  if (hasWarned || !isBrokerDown()) return;
  hasWarned = true;
  console.warn(
    `decision-broker: no sightings are kept, as the call to the broker failed (${lastError?.trim()}). Start one with \`decision-broker serve\`, set DECISION_BROKER_URL, or set DECISION_BROKER_SIGHTINGS=off`,
  );
}

export async function isWanted(root: string, test: TestName): Promise<boolean> {
  const answer = await ask(root, (run) => broker().call(SightingService.method.findSightings, { run, test }, FIND_MS));
  return (wasLastWanted = answer?.isWanted ?? false);
}

/** The latest answer of `isWanted`, which the next is likely to repeat. */
export function wasWanted(): boolean {
  return wasLastWanted;
}

export async function findSighting(root: string, test: TestName, step: StepName): Promise<Sighting | undefined> {
  if (isBrokerDown()) return undefined;
  const answer = await ask(root, (run) =>
    broker().call(SightingService.method.findSightings, { run, test, steps: [step] }, FIND_MS),
  );
  return answer?.sightings.find((sighting) => sighting.control);
}

/** The latest first. */
export async function findGreenEffects(root: string, test: TestName): Promise<RunEffects[]> {
  if (isBrokerDown()) return [];
  const answer = await ask(root, (run) =>
    broker().call(SightingService.method.findSightings, { run, test, withEffects: true }, FIND_MS),
  );
  return answer?.green ?? [];
}

export async function keepSightings(
  root: string,
  test: TestName,
  sightings: Sighting[],
  effects?: RunEffects,
): Promise<void> {
  await ask(root, (run) =>
    broker().call(SightingService.method.keepSightings, { run, test, sightings, effects }, KEEP_MS),
  );
}
