/** Notes the requests by which each action asks the app to change something. It only listens, and bodies stay here. */
import type { BrowserContext, Frame, Page, Request } from '@playwright/test';
import type { Write as WireWrite } from '../broker/gen/decision_broker/v1/page_pb.js';
import type { Plain } from '../broker/plain.js';
import { operationOf } from './operation.js';
import { PollingDetector, digest, type SeriesRequest } from './polling.js';
import { frameOf, site, typeOf } from './sites.js';

const MAX_WRITES = 32;
/** A longer body is not read, and so equals no other. */
const MAX_BODY_BYTES = 1 << 20;
/** Beacons, pings and the browser's own reports have other types. */
const WRITING_TYPES = /^(document|xhr|fetch)$/;
const READING_METHODS = /^(GET|HEAD|OPTIONS|QUERY|SEARCH|REPORT|PROPFIND)$/;

/** Not masked yet. */
export type Write = Plain<WireWrite>;

interface Sent {
  url: URL;
  method: string;
  operation: string;
  /** Equal for the same body to the same address. Absent if the body cannot be seen whole. */
  content?: string;
  /** Absent for a navigation, which is never polling. */
  inSeries?: SeriesRequest;
  httpStatus: number;
  lost: boolean;
}

const watches = new WeakMap<BrowserContext, WriteWatch>();

/** The body without its random boundary, or `undefined` where the browser does not show all of it. */
function bodyOf(request: Request, contentType: string): string | undefined {
  const bytes = request.postDataBuffer();
  if (!bytes) return /^(multipart|image|audio|video)\/|octet-stream/.test(contentType) ? undefined : '';
  if (bytes.length > MAX_BODY_BYTES) return undefined;
  const body = bytes.toString('latin1');
  const boundary = /boundary=(.+)/.exec(contentType)?.[1];
  if (!boundary) return body;
  return /filename="[^"]/.test(body) ? undefined : body.replaceAll(boundary, '');
}

/** Firefox shows a body's length, and not the body. Otherwise 0. */
function hiddenLengthOf(request: Request): number {
  return request.postDataBuffer() ? 0 : Number(request.headers()['content-length']) || 0;
}

/** One attempt's view: the writes of its latest action. */
export class WriteLog {
  /** The test's own code is running, and requests are not the action's. */
  isPaused = false;
  private entries?: { sent: Sent; path: string }[];
  /** Of the last earlier action that wrote. */
  private previous: Sent[] = [];
  private acted?: Frame;
  /** The address of the page when the action began. */
  private home = '';

  constructor(
    private readonly pages: Page[],
    private readonly polling: PollingDetector,
    readonly stop: () => void,
  ) {}

  /** An action with no target goes to the frame of the one before it. */
  begin(frame: Frame | undefined): void {
    const written = this.written().map(({ sent }) => sent);
    if (written.length > 0) this.previous = written;
    this.entries = [];
    this.acted = frame ?? this.acted;
    this.home = (frame?.page() ?? this.pages.at(-1))?.url() ?? '';
    this.polling.nextTurn();
  }

  get writes(): Write[] {
    const accepted = this.previous.filter(({ httpStatus }) => httpStatus < 400).map(({ content }) => content);
    return this.written().map(({ sent: { method, operation, httpStatus, lost, content }, path }) => {
      const repeats = content !== undefined && accepted.includes(content);
      return { method, path, operation, httpStatus, lost, repeats };
    });
  }

  add(request: Request, sent: Sent): void {
    const frame = frameOf(request);
    // A popup's first request has no frame yet.
    const isOurs = frame ? this.pages.includes(frame.page()) : request.isNavigationRequest();
    const pageUrl = frame?.page().url() ?? this.home;
    if (!this.entries || !isOurs || !this.isForApp(request, frame, pageUrl)) return;
    const { hostname, pathname } = sent.url;
    const isHome = URL.canParse(pageUrl) && new URL(pageUrl).hostname === hostname;
    this.entries = [...this.written(), { sent, path: isHome ? pathname : hostname + pathname }].slice(0, MAX_WRITES);
  }

  /** A frame from another site is part of the app only while it is the one in use: a card form, and not an advert. */
  private isForApp(request: Request, frame: Frame | undefined, pageUrl: string): boolean {
    const destination = site(request.url());
    if (!frame || destination === site(pageUrl)) return true;
    const isInUse = frame === this.acted || !frame.parentFrame();
    return isInUse && (request.isNavigationRequest() || destination === site(frame.url()));
  }

  private written(): { sent: Sent; path: string }[] {
    return (this.entries ?? []).filter(({ sent }) => !sent.inSeries?.recurs);
  }
}

export class WriteWatch {
  private readonly polling = new PollingDetector();
  private readonly sent = new WeakMap<Request, Sent>();
  private readonly logs = new Set<WriteLog>();

  static of(context: BrowserContext): WriteWatch {
    const watch = watches.get(context) ?? new WriteWatch(context);
    watches.set(context, watch);
    return watch;
  }

  private constructor(context: BrowserContext) {
    context.on('request', (request) => this.onStart(request));
    context.on('response', (response) => this.onEnd(response.request(), response.status()));
    context.on('requestfailed', (request) => this.onEnd(request, 0));
  }

  /** Follows `pages`, a list that may grow, until the log is stopped. */
  follow(pages: Page[]): WriteLog {
    const log: WriteLog = new WriteLog(pages, this.polling, () => {
      this.logs.delete(log);
      this.polling.nextTurn();
    });
    this.logs.add(log);
    return log;
  }

  private onStart(request: Request): void {
    if (READING_METHODS.test(request.method()) || !WRITING_TYPES.test(typeOf(request))) return;
    // A 307 sends the same write on to another address, whose answer is the one that counts.
    const origin = request.redirectedFrom();
    const redirected = origin && this.sent.get(origin);
    if (redirected) return void this.sent.set(request, Object.assign(redirected, { httpStatus: 0 }));
    if (Array.from(this.logs).some((log) => log.isPaused)) return;
    const sent = this.read(request);
    if (!sent) return;
    this.sent.set(request, sent);
    for (const log of this.logs) log.add(request, sent);
  }

  /** `undefined` for a request that only reads or reports. */
  private read(request: Request): Sent | undefined {
    const [method, url] = [request.method(), new URL(request.url())];
    const contentType = request.headers()['content-type'] ?? '';
    const body = bodyOf(request, contentType);
    const isNavigation = request.isNavigationRequest();
    const { name, writes } = operationOf({ method, path: url.pathname, contentType, body: body ?? '', isNavigation });
    if (!writes) return undefined;
    const hiddenLength = hiddenLengthOf(request);
    const [address, payload] = [`${method} ${url.origin}${url.pathname}`, `${url.search} ${hiddenLength || body}`];
    const mayRecur = body !== undefined && !isNavigation;
    return {
      url,
      method,
      operation: name,
      content: body === undefined || hiddenLength > 0 ? undefined : digest(address + payload),
      inSeries: mayRecur ? this.polling.note(address, payload, performance.now()) : undefined,
      httpStatus: 0,
      lost: false,
    };
  }

  private onEnd(request: Request, httpStatus: number): void {
    const sent = this.sent.get(request);
    // An answer stands even if its body then breaks off.
    if (!sent || sent.httpStatus > 0) return;
    sent.httpStatus = httpStatus;
    sent.lost = httpStatus === 0;
    if (!sent.inSeries) return;
    sent.inSeries.answeredAt = performance.now();
    sent.inSeries.isRefused = sent.lost || httpStatus >= 400;
  }
}
