/** Tells the reporter what only the worker knows, for the masking of a test's record. */
import type { TestInfo } from '@playwright/test';
import { CREDENTIALS, SHOWN_BEFORE, seal } from './attachments.js';
import { credentials } from './masking/credentials.js';
import type { Memory } from './masking/masker.js';
import { HIDDEN } from './masking/spans.js';
import { echoesOfTyped } from './reporter/masking.js';
import { formsOf, maskOfSecrets } from './sightings/masking.js';
import { shownTexts, wasShownBefore } from './sightings/shown.js';
import { takeRecentlyTyped, typedSoFar } from './sightings/typed.js';
import { passwordsSoFar } from './credentials/passwords.js';

/** A shorter secret is masked only where it stands alone. */
const MIN_SECRET = 3;
/** For a passing test, in characters. Its record has no error and no page, and a run has thousands of them. */
const MAX_WHEN_PASSED = 16 << 10;

/** The reporter has the same environment, and so knows these. */
let atStart: Set<string> | undefined;

export function beginTelling(): void {
  atStart ??= new Set(credentials());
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
  const attach = async (name: string, values: string[], isSecret: (value: string) => boolean): Promise<void> => {
    const memory: Memory = values.map((value) => ({ value, mask: HIDDEN, secret: isSecret(value) }));
    if (memory.length > 0) await info.attach(name, { contentType: 'application/octet-stream', body: seal(memory) });
  };
  await attach(CREDENTIALS, credentialsFor(hasFailed, typed), (value) => value.length >= MIN_SECRET);
  await attach(SHOWN_BEFORE, shownBefore(hasFailed, typed, configured), () => false);
}
