/** The fixtures that watch a test's scripted steps and its app's errors. None of them needs a browser. */
import type { test as plain, TestInfo } from '@playwright/test';
import { AppErrors } from '../effects/app-errors.js';
import { credentialListener, readUsed } from '../masking/sources/calls.js';
import { learning as base, FIXTURE_MS } from '../masking/sources/fixtures.js';
import { typingListener } from '../masking/sources/password-fields.js';
import { contextOf } from '../playwright/calls.js';
import { IN_ALL_HOOKS } from '../playwright/names.js';
import { areStepsWatched, listenToSteps, type StepListener } from '../playwright/steps.js';
import { configuredSecrets } from '../run/reporter-options.js';
import type { Recording } from './recording.js';
import { beginTelling, expectToTell, tellReporter } from './secrets-for-reporter.js';
import { trial } from './trial-hooks.js';
import { UnreportedReads } from './unreported-reads.js';

export interface SightingFixtures {
  /** Whether scripted steps leave sightings, and failed ones a description of their page. Default: true. */
  sightings: boolean;
}

/** Hooks and other fixtures can fail a test to the very end, so its sightings are held until the worker has moved on. */
let held: Recording[] = [];
const recordings = new WeakMap<TestInfo, Recording>();
const sending = new Set<Promise<unknown>>();

function warn(error: unknown): void {
  console.warn(`decision-broker: a test's sightings were lost (${String(error)})`);
}

/** No test waits for the broker's answer. */
function sendHeld(running?: TestInfo): void {
  for (const recording of held.filter(({ info }) => info !== running)) {
    const sent: Promise<unknown> = recording
      .keep()
      .catch(warn)
      .then(() => sending.delete(sent));
    sending.add(sent);
  }
  held = held.filter(({ info }) => info === running);
}

function record(...given: ConstructorParameters<typeof Recording>): Recording {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- The runner loads the specs too, and records nothing.
  const loaded = require('./recording.js') as { Recording: typeof Recording };
  return new loaded.Recording(...given);
}

function isOn(option: unknown): boolean {
  const variable = process.env.DECISION_BROKER_SIGHTINGS?.trim().toLowerCase() || 'on';
  if (variable !== 'on' && variable !== 'off') throw new Error('DECISION_BROKER_SIGHTINGS must be `on` or `off`');
  if (typeof option !== 'boolean') throw new TypeError('decision-broker: the option `sightings` must be true or false');
  return option && variable === 'on' && areStepsWatched();
}

const watching = base.extend<SightingFixtures & { _scriptedSteps: AppErrors }>({
  sightings: [true, { option: true, box: true }],
  // Every browser comes from this fixture, so not even a worker's own sign-in is typed unseen.
  playwright: [
    async ({ playwright }, use) => {
      beginTelling();
      const stops = [
        listenToSteps(playwright, credentialListener),
        listenToSteps(playwright, typingListener),
        listenToSteps(playwright, trial?.listener ?? {}),
      ];
      await use(playwright);
      for (const stop of stops) stop();
      sendHeld();
      await Promise.all(sending);
    },
    { scope: 'worker', box: true, timeout: FIXTURE_MS },
  ],
  _scriptedSteps: [
    async ({ playwright, sightings, testIdAttribute }, use, info) => {
      expectToTell();
      sendHeld(info);
      const appErrors = new AppErrors();

      const secrets = await configuredSecrets(info);
      const hooks = trial?.beginTest(info, testIdAttribute, secrets);
      const recording = isOn(sightings) ? record(info, testIdAttribute, secrets, hooks?.examiner) : undefined;
      if (recording) recordings.set(info, recording);
      const reads = new UnreportedReads();
      const listeners: StepListener[] = [
        reads,
        ...(hooks?.listeners ?? []),
        { onCall: (call) => appErrors.watch(call.isReported ? contextOf(call) : undefined) },
        recording ?? {},
      ];
      const stops = listeners.map((listener) => listenToSteps(playwright, listener));
      await use(appErrors);
      for (const stop of stops) stop();
      await readUsed();
      await tellReporter(info, secrets);
      await appErrors.close(info, secrets);
      await reads.close(info, secrets).catch(warn);
      await recording?.close().catch(warn);
      await hooks?.close();
      if (recording) held.push(recording);
    },
    { auto: IN_ALL_HOOKS, box: true, timeout: FIXTURE_MS },
  ],
  // This also puts the fixture above before every other that uses the page, in whichever order tests are merged.
  context: [
    async ({ _scriptedSteps: appErrors, context }, use, info) => {
      appErrors.watch(context);
      await use(context);
      await recordings.get(info)?.beforeContextCloses().catch(warn);
    },
    { scope: 'test', box: true, timeout: FIXTURE_MS },
  ],
});

export const test = watching as unknown as ReturnType<typeof plain.extend<SightingFixtures>>;
