import type { APIRequestContext, BrowserContext, Page, Response } from '@playwright/test';

/** Any of Playwright's objects serves, whichever of them the calls are made on. */
export type CallOwner = Page | BrowserContext | APIRequestContext | Response;

interface Wrapping {
  _wrapApiCall<T>(work: () => Promise<T>, options: { internal: boolean }): Promise<T>;
}

/**
 * Runs Playwright calls without making steps of them. A step for `fill` would put the typed secret in every report, and
 * each decision is a step already. Playwright has no public way to do this, and `canHideCalls` checks the private one.
 */
export function unreported<T>(owner: CallOwner, work: () => Promise<T>): Promise<T> {
  return (owner as unknown as Wrapping)._wrapApiCall(work, { internal: true });
}

/**
 * The same for calls whose errors nobody reads. Playwright captures a stack before it starts `work`, and looking up each
 * frame's source map takes longer than a call to the browser does.
 */
export function unreportedWithoutStack<T>(owner: CallOwner, work: () => Promise<T>): Promise<T> {
  const { prepareStackTrace } = Error;
  const restore = (): boolean => Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  Reflect.set(Error, 'prepareStackTrace', () => '');
  try {
    return unreported(owner, () => (restore(), work()));
  } finally {
    restore();
  }
}
