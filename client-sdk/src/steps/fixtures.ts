/** The fixtures that watch a test's scripted steps and its app's errors. None of them needs a browser. */
import type { test as plain, TestInfo } from '@playwright/test';
import { AppErrors } from '../effects/app-errors.js';
import { conversion } from '../codemod/conversion-protocol.js';
import { Scribe } from '../codemod/worker/conversion/recorder.js';
import { credentialListener, readUsed } from '../masking/sources/calls.js';
import { listenToDeeds } from '../intent/action-events.js';
import { trialFolder } from '../codemod/repair-protocol.js';
import { trackLocators } from '../codemod/worker/repair/tracking.js';
import { Trial } from '../codemod/worker/repair/trial.js';
import { contextOf } from '../playwright/calls.js';
import { IN_ALL_HOOKS } from '../playwright/names.js';
import { learning as base } from '../masking/sources/fixtures.js';
import { typingListener } from '../masking/sources/password-fields.js';
import { Recording } from './recording.js';
import { areStepsWatched, listenToSteps } from '../playwright/steps.js';
import { configuredSecrets } from '../masking/sources/typed.js';
import { beginTelling, expectToTell, tellReporter } from './secrets-for-reporter.js';

export interface SightingFixtures {
  /** Whether scripted steps leave sightings, and failed ones a description of their page. Default: true. */
  sightings: boolean;
}

/** A fixture with a timeout of its own takes nothing of the test's. Every wait in it has a shorter bound. */
const FIXTURE_MS = 60_000;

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
        listenToSteps(playwright, trialFolder() ? { onCall: trackLocators } : {}),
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
      const folder = trialFolder();
      const secrets = await configuredSecrets(info);
      const trial = folder ? new Trial(folder, info, testIdAttribute, secrets) : undefined;
      const recording = isOn(sightings) ? new Recording(info, testIdAttribute, secrets, trial) : undefined;
      if (recording) recordings.set(info, recording);
      const converting = conversion();
      const scribe = converting && new Scribe(converting, info, testIdAttribute, secrets);
      const stops = [
        ...(scribe ? [listenToSteps(playwright, scribe), listenToDeeds((deed) => scribe.onDeed(deed))] : []),
        listenToSteps(playwright, { onCall: (call) => appErrors.watch(call.isReported ? contextOf(call) : undefined) }),
        listenToSteps(playwright, trial ?? {}),
        listenToSteps(playwright, recording ?? {}),
      ];
      await use(appErrors);
      for (const stop of stops) stop();
      await readUsed();
      await tellReporter(info, secrets);
      await appErrors.close(info, secrets);
      await recording?.close().catch(warn);
      await trial?.close();
      await scribe?.close();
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
