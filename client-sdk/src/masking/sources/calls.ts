/** Learns credentials from a worker's calls, and reads its browsers before a call can take one away. */
import type { APIRequestContext, BrowserContext, Frame, Page } from '@playwright/test';
import { contextOf, unseen, type Call } from '../../playwright/calls.js';
import { hasOwnCookies } from '../../playwright/contexts.js';
import type { StepListener } from '../../playwright/steps.js';
import type { CallOwner } from '../../playwright/unreported.js';
import { within } from '../../util/time.js';
import { readApi, readContext, readCookies, readPage, watchHeaders } from './browser.js';
import { noteGiven } from './options.js';

const MAX_OPEN = 100;
/** These would overtake a read, and the document that it asks would be gone. */
const LEAVING = /^(goto|reload|goBack|goForward|setContent)$/;
/** A read takes a few milliseconds, unless the page is stuck. The test may be leaving it for that reason. */
const LEAVING_MS = 250;
/** These may sign out, or leave an origin and its storage. */
const CLICKING = /^(click|dblclick|tap)$/;
const SUBMITTING = /^(press|keyboardPress)$/;

/** What the running test has used and not closed. */
const contexts = new Set<BrowserContext>();
const apis = new Set<APIRequestContext>();
const called = new WeakSet<Page>();

function quietly(owner: CallOwner, read: () => Promise<unknown>): Promise<unknown> {
  return unseen(owner, read).catch(() => undefined);
}

/** Nothing can have written to it: the test has not, and no other page has opened it. */
function isNew(page: Page): boolean {
  return !called.has(page) && page.url() === 'about:blank' && page.context().pages().length === 1;
}

function onApiCall(api: APIRequestContext, method: string): Promise<unknown> | void {
  if (!hasOwnCookies(api) || !/^(fetch|dispose)$/.test(method)) return;
  const read = apis.has(api) ? quietly(api, () => readApi(api)) : undefined;
  if (method === 'dispose') return apis.delete(api) ? read : undefined;
  if (apis.size < MAX_OPEN) apis.add(api);
}

/** Only a call that closes something, leaves a document or removes cookies waits. */
function onCall(call: Call): Promise<unknown> | void {
  const { type, method, params, target, isReported } = call;
  noteGiven(params);
  if (type === 'APIRequestContext') return onApiCall(target as APIRequestContext, method);
  if (type === 'Browser' && method === 'close') return readUsed();
  const context = contextOf(call);
  if (!context) return;
  if (isReported) watchHeaders(context);
  if (isReported && contexts.size < MAX_OPEN) contexts.add(context);
  if (type === 'BrowserContext') {
    if (method === 'close') contexts.delete(context);
    const isRemoving = /^(close|clearCookies|setStorageState)$/.test(method);
    return isRemoving ? quietly(context, () => readContext(context)) : undefined;
  }
  const page = type === 'Page' ? (target as Page) : (target as Frame).page();
  const isEmpty = isNew(page);
  called.add(page);
  const read = (): Promise<unknown> => quietly(page, () => readPage(page));
  if (method === 'close') return read();
  if (!isReported) return;
  if (LEAVING.test(method)) return isEmpty ? undefined : within(LEAVING_MS, read());
  if (CLICKING.test(method) || (SUBMITTING.test(method) && params.key === 'Enter')) void read();
}

export const credentialListener: StepListener = {
  onCall,
  // Before the failing page is described.
  onFailed: ({ frame }) => {
    const page = frame.page();
    void quietly(page, () => Promise.all([readPage(page), readCookies(page.context())]));
  },
};

/** Reads the contexts that were used since the last time, and are still open. */
export function readUsed(): Promise<unknown> {
  const reads = [
    ...Array.from(contexts, (context) => quietly(context, () => readContext(context))),
    ...Array.from(apis, (api) => quietly(api, () => readApi(api))),
  ];
  contexts.clear();
  apis.clear();
  return Promise.all(reads);
}
