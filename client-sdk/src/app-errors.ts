/** Watches a browser context for uncaught exceptions and 5xx responses, which count against a stale test. */
import type { BrowserContext, Response, TestInfo, WebError } from '@playwright/test';
import { APP_ERRORS } from './attachments.js';
import { isAppRequest } from './browser/sites.js';

const MAX_ERRORS = 10;

/** Returns the function that stops watching, and attaches what was seen to a test that failed. */
export function watchAppErrors(context: BrowserContext, info: TestInfo): () => Promise<void> {
  const errors = new Set<string>();
  const note = (error: string): unknown => errors.size < MAX_ERRORS && errors.add(error);
  const onError = (error: WebError): unknown => note(`the page threw: ${error.error().message.split('\n')[0]}`);
  const onResponse = (response: Response): void => {
    const request = response.request();
    if (response.status() >= 500 && isAppRequest(request))
      note(`${request.method()} ${new URL(request.url()).pathname} answered ${response.status()}`);
  };
  context.on('weberror', onError).on('response', onResponse);
  return async () => {
    context.off('weberror', onError).off('response', onResponse);
    if (errors.size > 0 && info.status !== info.expectedStatus)
      await info.attach(APP_ERRORS, { contentType: 'application/json', body: JSON.stringify([...errors]) });
  };
}
