/** Tells the reporter what only the worker knows, for the masking of a test's record. */
import type { TestInfo } from '@playwright/test';
import { credentials } from '../masking/credentials.js';
import { echoesOfTyped } from '../masking/records.js';
import { formsOf, maskOfSecrets } from '../masking/sightings.js';
import { onNews } from '../masking/sources/events.js';
import { passwordsSoFar } from '../masking/sources/passwords.js';
import { shownTexts, wasShownBefore } from '../masking/sources/shown.js';
import { takeRecentlyTyped, typedSoFar } from '../masking/sources/typed.js';
import { HIDDEN } from '../masking/spans.js';
import { runningTest } from '../playwright/test-clock.js';
import { CREDENTIALS, SHOWN_BEFORE, seal } from '../run/attachments.js';

/** A shorter secret is masked only where it stands alone. */
const MIN_SECRET = 3;
/** For a passing test, in characters. Its record has no error and no page, and a run has thousands of them. */
const MAX_WHEN_PASSED = 16 << 10;

/** The reporter has the same environment, and so knows these. */
let atStart: Set<string> | undefined;
/** `tellReporter` will be called at the end of the running test or hook. */
let isExpected = false;
let toldEarly = new Set<string>();

function sealed(values: string[], areSecret: boolean): { contentType: string; body: Buffer } {
  const memory = values.map((value) => ({ value, mask: HIDDEN, secret: areSecret && value.length >= MIN_SECRET }));
  return { contentType: 'application/octet-stream', body: seal(memory) };
}

/** A worker's own sign-in may fail the test before any fixture of ours is set up, so what it meets is told at once. */
function tellEarly(): void {
  const info = runningTest();
  if (isExpected || !info) return;
  const fresh = credentialsFor(true, []).filter((value) => !toldEarly.has(value));
  // Unlike `attach`, this makes no step.
  if (fresh.length > 0) info.attachments.push({ name: CREDENTIALS, ...sealed(fresh, true) });
  for (const value of fresh) toldEarly.add(value);
}

/** When the worker starts. */
export function beginTelling(): void {
  atStart ??= new Set(credentials());
  onNews(tellEarly);
}

export function expectToTell(): void {
  isExpected = true;
}

function credentialsFor(hasFailed: boolean, typed: string[]): string[] {
  const learned = credentials().filter((value) => !atStart?.has(value));
  const isTyped = new Set(typed);
  const known = [...new Set([...passwordsSoFar().reverse(), ...learned.reverse()])];
  let room = hasFailed ? Infinity : MAX_WHEN_PASSED;
  return known.filter((value) => isTyped.has(value) || (room -= value.length) >= 0);
}

function shownBefore(hasFailed: boolean, typed: string[], configured: string[]): string[] {
  const echoes = hasFailed ? echoesOfTyped(typed, shownTexts(), []) : [];
  const shown = [...new Set([...typed.flatMap(formsOf), ...echoes])].filter(wasShownBefore);
  const mask = shown.length > 0 ? maskOfSecrets([...configured, ...typedSoFar().secrets]) : String;
  return shown.filter((text) => mask(text) === text);
}

export async function tellReporter(info: TestInfo, configured: string[]): Promise<void> {
  const [hasFailed, typed] = [info.errors.length > 0 || info.status !== info.expectedStatus, takeRecentlyTyped()];
  const [known, shown] = [credentialsFor(hasFailed, typed), shownBefore(hasFailed, typed, configured)];
  isExpected = false;
  // The next test's sign-in may type the same password again.
  toldEarly = new Set(credentials());
  for (const password of passwordsSoFar()) toldEarly.delete(password);
  // An empty list says that nothing that was typed is a password.
  if (known.length > 0 || typed.length > 0) await info.attach(CREDENTIALS, sealed(known, true));
  if (shown.length > 0) await info.attach(SHOWN_BEFORE, sealed(shown, false));
}
