/** Learns credentials from a worker's calls, and reads its browsers before a call can take one away. */
import type { APIRequestContext, BrowserContext, Frame, Page } from '@playwright/test';
import { contextOf, unseen, type Call } from '../../playwright/calls.js';
import { hasOwnCookies } from '../../playwright/contexts.js';
import type { StepListener } from '../../playwright/steps.js';
import { readApi, readContext, readCookies, readPage, watchHeaders } from './browser.js';
import { noteGiven } from './options.js';

const MAX_OPEN = 100;
/** These may sign out, or leave an origin and its storage. */
const LEAVING = /^(click|dblclick|tap|goto|reload|goBack|goForward|setContent)$/;
const SUBMITTING = /^(press|keyboardPress)$/;

/** What the running test has used and not closed. */
const contexts = new Set<BrowserContext>();
const apis = new Set<APIRequestContext>();

function quietly(owner: object, read: () => Promise<unknown>): Promise<unknown> {
  return unseen(owner as Page, read).catch(() => undefined);
}

function onApiCall(api: APIRequestContext, method: string): Promise<unknown> | void {
  if (!hasOwnCookies(api) || !/^(fetch|dispose)$/.test(method)) return;
  const read = apis.has(api) ? quietly(api, () => readApi(api)) : undefined;
  if (method === 'dispose') return apis.delete(api) ? read : undefined;
  if (apis.size < MAX_OPEN) apis.add(api);
}

/** Only a call that closes something or removes cookies waits. */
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
  if (method === 'close') return quietly(page, () => readPage(page));
  if (isReported && (LEAVING.test(method) || (SUBMITTING.test(method) && params.key === 'Enter')))
    void quietly(page, () => readPage(page));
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
