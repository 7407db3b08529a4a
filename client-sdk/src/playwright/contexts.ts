/** What Playwright keeps to itself about a context. These only read, and give nothing where a field is missing. */
import type { APIRequestContext, BrowserContext } from '@playwright/test';

/**
 * Whether `request.newContext` made it. The others share a browser context's cookies, and their `storageState` opens pages.
 * Without the private field that tells, none is taken to.
 */
export function hasOwnCookies(api: APIRequestContext): boolean {
  return (api as { _request?: unknown })._request !== undefined;
}

/** The options that the context and its browser were made with. */
export function optionsOf(context: BrowserContext): unknown[] {
  return [context, context.browser()].map((owner) => (owner as { _options?: unknown } | null)?._options);
}
