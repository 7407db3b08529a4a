/** Notices what goes wrong in the app: refused requests, uncaught exceptions, and scripts that do not load. */
import type { BrowserContext, Page, Request, WebError } from '@playwright/test';
import { TroubleKind } from '../broker/gen/decision_broker/v1/page_pb.js';
import { frameOf, isAppRequest } from './sites.js';

/** Of each kind, so that a failing poll cannot crowd out an exception. */
const MAX_OF_A_KIND = 8;
const MAX_UNCLAIMED = 20;

export interface Trouble {
  kind: TroubleKind;
  /** Not masked yet. */
  subject: string;
  httpStatus: number;
  earlier: boolean;
}

type Listener = (page: Page, trouble: Trouble) => void;

const watches = new WeakMap<BrowserContext, TroubleWatch>();

export class TroubleWatch {
  /** What each tab has met since it last navigated, for an attempt that has not begun. */
  private readonly unclaimed = new WeakMap<Page, Trouble[]>();
  private readonly listeners = new Set<Listener>();

  static of(context: BrowserContext): TroubleWatch {
    const watch = watches.get(context) ?? new TroubleWatch(context);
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

  /** The troubles of `pages`. Both lists grow, until `stop` is called. */
  follow(pages: Page[]): { troubles: Trouble[]; stop: () => void } {
    const troubles: Trouble[] = [];
    const add = (trouble: Trouble): void => {
      const kin = troubles.filter((known) => known.kind === trouble.kind && known.earlier === trouble.earlier);
      const isKnown = kin.some((known) => known.subject === trouble.subject && known.httpStatus === trouble.httpStatus);
      if (!isKnown && kin.length < MAX_OF_A_KIND) troubles.push(trouble);
    };
    for (const trouble of pages.flatMap((page) => this.unclaimed.get(page) ?? [])) add({ ...trouble, earlier: true });
    const listener: Listener = (page, trouble) => pages.includes(page) && add(trouble);
    this.listeners.add(listener);
    return { troubles, stop: () => this.listeners.delete(listener) };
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
    const trouble = { httpStatus, earlier: false };
    if (type === 'script')
      this.note(page, {
        ...trouble,
        kind: TroubleKind.SCRIPT,
        subject: isAppRequest(request) ? pathname : host + pathname,
      });
    else if (/^(document|xhr|fetch)$/.test(type) && isAppRequest(request))
      this.note(page, { ...trouble, kind: TroubleKind.REQUEST, subject: `${request.method()} ${pathname}` });
  }

  private note(page: Page | null | undefined, trouble: Trouble): void {
    if (!page) return;
    this.unclaimed.set(page, [...(this.unclaimed.get(page) ?? []), trouble].slice(-MAX_UNCLAIMED));
    for (const listener of this.listeners) listener(page, trouble);
  }
}
