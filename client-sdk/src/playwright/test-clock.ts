/** Keeps an attempt inside its test's timeout, without charging the test for time spent waiting on the broker. */
import { type TestInfo, test } from '@playwright/test';
import { orNothing } from '../util/errors.js';

/** What an attempt leaves of the test's time, so that it can fail with its own story. */
const MARGIN_MS = 1000;
/** Longer than any wait on the broker, which has its own bound. */
const WHILE_WAITING_MS = 25 * 3600 * 1000;

const starts = new WeakMap<TestInfo, number>();

/** Playwright does not say how long a test has run, so the earliest moment that we saw it stands in. */
export function noteStart(info: TestInfo): void {
  if (!starts.has(info)) starts.set(info, performance.now());
}

export function timeLeft(info: TestInfo | undefined): number {
  if (!info?.timeout) return Infinity;
  noteStart(info);
  return info.timeout - Math.min(MARGIN_MS, info.timeout / 5) - (performance.now() - (starts.get(info) ?? 0));
}

/** For each test, how many of its attempts are waiting, since when, and the timeout from before. */
const waits = new WeakMap<TestInfo, { count: number; since: number; timeout: number }>();

export async function offTheClock<T>(info: TestInfo | undefined, wait: Promise<T>): Promise<T> {
  if (!info?.timeout) return wait;
  const state = waits.get(info) ?? { count: 0, since: performance.now(), timeout: info.timeout };
  waits.set(info, state);
  if (state.count++ === 0) info.setTimeout(state.timeout + WHILE_WAITING_MS);
  try {
    return await wait;
  } finally {
    if (--state.count === 0) {
      waits.delete(info);
      info.setTimeout(Math.ceil(state.timeout + performance.now() - state.since));
    }
  }
}

export function runningTest(): TestInfo | undefined {
  return orNothing(() => test.info());
}
