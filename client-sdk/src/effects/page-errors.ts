/** Notices what goes wrong in the app: refused requests, uncaught exceptions, and scripts that do not load. */
import type { BrowserContext, Page, Request, WebError } from '@playwright/test';
import { TroubleKind, type Trouble } from '../broker/gen/decision_broker/v1/page_pb.js';
import type { Plain } from '../broker/plain.js';
import { frameOf, isAppRequest } from './sites.js';

/** Of each kind, so that a failing poll cannot crowd out an exception. */
const MAX_OF_A_KIND = 8;
const MAX_UNCLAIMED = 20;

/** Not masked yet. */
export type PageError = Plain<Trouble>;

type Listener = (page: Page, error: PageError) => void;

const watches = new WeakMap<BrowserContext, PageErrorWatch>();

export class PageErrorWatch {
  /** What each tab has met since it last navigated, for an attempt that has not begun. */
  private readonly unclaimed = new WeakMap<Page, PageError[]>();
  private readonly listeners = new Set<Listener>();

  static of(context: BrowserContext): PageErrorWatch {
    const watch = watches.get(context) ?? new PageErrorWatch(context);
    watches.set(context, watch);
    return watch;
  }

  private constructor(context: BrowserContext) {
    context.on('request', (request) => this.onRequest(request));
    context.on('weberror', (error) => this.onException(error));
    context.on(
      'response',
      (response) => response.status() >= 400 && this.onFailure(response.request(), response.status()),
    );
    context.on('requestfailed', (request) => {
      // The page itself gave up on it, or went away.
      if (!/abort|cancel/i.test(request.failure()?.errorText ?? '')) this.onFailure(request, 0);
    });
  }

  /** The errors of `pages`. Both lists grow, until `stop` is called. */
  follow(pages: Page[]): { errors: PageError[]; stop: () => void } {
    const errors: PageError[] = [];
    const add = (error: PageError): void => {
      const similar = errors.filter((known) => known.kind === error.kind && known.earlier === error.earlier);
      const isKnown = similar.some((known) => known.subject === error.subject && known.httpStatus === error.httpStatus);
      if (!isKnown && similar.length < MAX_OF_A_KIND) errors.push(error);
    };
    for (const error of pages.flatMap((page) => this.unclaimed.get(page) ?? [])) add({ ...error, earlier: true });
    const listener: Listener = (page, error) => pages.includes(page) && add(error);
    this.listeners.add(listener);
    return { errors, stop: () => this.listeners.delete(listener) };
  }

  private onRequest(request: Request): void {
    const frame = frameOf(request);
    if (request.isNavigationRequest() && frame && !frame.parentFrame()) this.unclaimed.delete(frame.page());
  }

  private onException(thrown: WebError): void {
    const { name, message } = thrown.error();
    const subject = [name, message].filter(Boolean).join(': ');
    this.note(thrown.page(), { kind: TroubleKind.EXCEPTION, subject, httpStatus: 0, earlier: false });
  }

  private onFailure(request: Request, httpStatus: number): void {
    const [page, type] = [frameOf(request)?.page(), request.resourceType()];
    const { host, pathname } = new URL(request.url());
    const error = { httpStatus, earlier: false };
    if (type === 'script')
      this.note(page, {
        ...error,
        kind: TroubleKind.SCRIPT,
        subject: isAppRequest(request) ? pathname : host + pathname,
      });
    else if (/^(document|xhr|fetch)$/.test(type) && isAppRequest(request))
      this.note(page, { ...error, kind: TroubleKind.REQUEST, subject: `${request.method()} ${pathname}` });
  }

  private note(page: Page | null | undefined, error: PageError): void {
    if (!page) return;
    this.unclaimed.set(page, [...(this.unclaimed.get(page) ?? []), error].slice(-MAX_UNCLAIMED));
    for (const listener of this.listeners) listener(page, error);
  }
}
