/** Learns credentials for an intent, which may run where no fixture watches its context. */
import type { Page } from '@playwright/test';
import { optionsOf } from '../../playwright/contexts.js';
import { unreported } from '../../playwright/unreported.js';
import { readCookies, readPage, watchHeaders } from './browser.js';
import { noteGiven } from './options.js';

export function watchContextOf(page: Page): void {
  noteGiven(optionsOf(page.context()));
  watchHeaders(page.context());
}

/** Call it after a page is read, and before what was read is masked. A page with a dialog would not answer. */
export function learnFrom(page: Page, hasDialog = false): Promise<unknown> {
  return unreported(page, () => Promise.all([readCookies(page.context()), hasDialog || readPage(page)]));
}
