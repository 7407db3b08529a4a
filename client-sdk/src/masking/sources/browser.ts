/**
 * Finds the credentials that a browser holds, through Playwright's public API. `storageState` is no way to them, since it
 * opens pages. Nothing here rejects, and the caller keeps the calls out of the report.
 */
import type { APIRequestContext, BrowserContext, Frame, Page, Response } from '@playwright/test';
import { unseen } from '../../playwright/calls.js';
import { canHideCalls } from '../../playwright/checks.js';
import { within } from '../../util/time.js';
import { noteGiven, noteHeader, noteValue } from './options.js';
import { notePassword } from './passwords.js';

/** A page that is busy or shows a dialog answers late or never. */
const READ_MS = 1000;
const MAX_FRAMES = 8;
const CREDENTIAL_HEADER = /auth|cookie|token|secret|key|session|[cx]srf|signature/i;
const SIGNING_IN = /^(document|xhr|fetch)$/;

const watched = new WeakSet<BrowserContext>();
/** Each page's read that has not been answered yet, and the time until which it is worth waiting for. */
const reading = new WeakMap<Page, { done: Promise<unknown>; until: number }>();

/** It runs in the page. */
function readDocument(): string {
  const stored = (['localStorage', 'sessionStorage'] as const).flatMap((kind) => {
    try {
      const storage = window[kind];
      const values = Object.values(storage) as string[];
      // A test may spy on `getItem`, so that is only for the entries that are named like a method.
      if (values.length < storage.length)
        values.unshift(...Object.keys(Storage.prototype).map((name) => storage.getItem(name) ?? ''));
      return values.slice(0, 500).map((value) => value.slice(0, 1 << 16));
    } catch {
      // A sandboxed document has no storage.
      return [];
    }
  });
  const fields = document.querySelectorAll<HTMLInputElement>('input[type=password i]');
  return JSON.stringify([stored, Array.from(fields, (field) => field.value)]);
}

/** A frame that has no document yet, such as a lazy one, would keep its caller waiting. */
export function framesOf(page: Page): Frame[] {
  return page
    .frames()
    .filter((frame) => frame.url() !== '')
    .slice(0, MAX_FRAMES);
}

async function readFrame(frame: Frame): Promise<void> {
  const [stored, passwords] = JSON.parse(await frame.evaluate(readDocument)) as [string[], string[]];
  stored.forEach(noteValue);
  passwords.forEach(notePassword);
}

export function readCookies(context: BrowserContext): Promise<unknown> {
  const read = context.cookies().then((cookies) => noteGiven({ cookies }));
  return within(READ_MS, read).catch(() => undefined);
}

/** Its storage and its password fields. A page that has left one read unanswered is not asked or waited for again. */
export function readPage(page: Page): Promise<unknown> {
  const earlier = reading.get(page);
  const now = performance.now();
  if (earlier && earlier.until < now) return Promise.resolve();
  const done: Promise<unknown> = Promise.allSettled(framesOf(page).map(readFrame)).then(
    () => reading.get(page)?.done === done && reading.delete(page),
  );
  const until = earlier?.until ?? now + READ_MS;
  reading.set(page, { done, until });
  return within(until - now, done);
}

export function readContext(context: BrowserContext): Promise<unknown> {
  return Promise.all([readCookies(context), ...context.pages().map(readPage)]);
}

/** Not for a browser context's `request`. */
export function readApi(api: APIRequestContext): Promise<unknown> {
  const read = async (): Promise<void> => noteGiven(await api.storageState());
  return within(READ_MS, read()).catch(() => undefined);
}

function onResponse(response: Response): void {
  const request = response.request();
  if (!SIGNING_IN.test(request.resourceType())) return;
  const note = (headers: Record<string, string>): void => {
    for (const [name, value] of Object.entries(headers)) if (CREDENTIAL_HEADER.test(name)) noteHeader(name, value);
  };
  const read = (): Promise<unknown> =>
    Promise.allSettled([request, response].map((message) => message.allHeaders().then(note)));
  // Playwright would otherwise capture a stack for each of the two.
  void (canHideCalls() ? unseen(response, read) : read());
}

/** For a cookie that is soon replaced, and a token that the app keeps only in memory. This makes no step. */
export function watchHeaders(context: BrowserContext): void {
  if (!watched.has(context)) context.on('response', onResponse);
  watched.add(context);
}
