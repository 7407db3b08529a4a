import type { Page } from '@playwright/test';

interface Wrapping {
  _wrapApiCall<T>(work: () => Promise<T>, options: { internal: boolean }): Promise<T>;
}

/**
 * Runs Playwright calls without making steps of them. A step for `fill` would put the typed secret in every report, and
 * each decision is a step already. Playwright has no public way to do this, and `canHideCalls` checks the private one.
 */
export function unreported<T>(page: Page, work: () => Promise<T>): Promise<T> {
  return (page as unknown as Wrapping)._wrapApiCall(work, { internal: true });
}
