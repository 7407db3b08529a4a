/** Watches a test's browser contexts for uncaught exceptions and 5xx responses, which count against a stale test. */
import type { BrowserContext, Response, TestInfo, WebError } from '@playwright/test';
import { maskOfSecrets } from '../masking/sightings.js';
import { typedSoFar } from '../masking/sources/typed.js';
import { APP_ERRORS } from '../run/attachments.js';
import { isAppRequest } from './sites.js';

const MAX_ERRORS = 10;

export class AppErrors {
  private readonly errors = new Set<string>();
  private readonly contexts = new Set<BrowserContext>();

  watch(context: BrowserContext | undefined): void {
    if (!context || this.contexts.has(context)) return;
    this.contexts.add(context);
    context.on('weberror', this.onError).on('response', this.onResponse);
  }

  /** Stops watching, and attaches what was seen to a test that failed. It is masked only now, with all that is known. */
  async close(info: TestInfo, configured: string[]): Promise<void> {
    for (const context of this.contexts) context.off('weberror', this.onError).off('response', this.onResponse);
    if (this.errors.size === 0 || info.status === info.expectedStatus) return;
    const mask = maskOfSecrets([...configured, ...typedSoFar().secrets]);
    const errors = new Set(Array.from(this.errors, (error) => mask(error).split('\n')[0]));
    await info.attach(APP_ERRORS, { contentType: 'application/json', body: JSON.stringify([...errors]) });
  }

  private note(error: string): void {
    if (this.errors.size < MAX_ERRORS) this.errors.add(error);
  }

  private readonly onError = (error: WebError): void => this.note(`the page threw: ${error.error().message}`);

  private readonly onResponse = (response: Response): void => {
    const request = response.request();
    if (response.status() >= 500 && isAppRequest(request))
      this.note(`${request.method()} ${new URL(request.url()).pathname} answered ${response.status()}`);
  };
}
