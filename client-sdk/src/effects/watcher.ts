/** Listens to a browser context for all that actions do beyond the page. It never blocks or alters a request. */
import { EventEmitter, once } from 'node:events';
import type { BrowserContext, Page, Request, Response } from '@playwright/test';
import { Channel } from '../broker/gen/decision_broker/v1/page_pb.js';
import { unreported } from '../playwright/unreported.js';
import { orNothing } from '../util/errors.js';
import { within } from '../util/time.js';
import { EffectLog } from './log.js';
import { Network } from './network.js';
import { tellsOfFailure } from './operation.js';
import { PageErrors } from './page-errors.js';
import { PollingDetector } from './polling.js';
import {
  addressOf,
  isRefused,
  mayBeRetried,
  mayRecur,
  savedFile,
  sentMessage,
  sentRead,
  sentRequest,
  type Sent,
} from './sent.js';
import { wasAborted, type Sites } from './sites.js';

/** How long a failed write counts as under way, so that the page can try it again. */
const RETRY_MS = 2200;
const READ_MS = 1000;
const MAX_ANSWER_BYTES = 1 << 20;
/** An answer this short comes with its headers, and the page has read it after `UNREAD_MS` if it is going to. */
const SHORT_BYTES = 16 << 10;
const UNREAD_MS = 200;

/** Hears of all that a context's pages do, plain reads included, and makes no intent wait. */
export interface EffectListener {
  onSent(sent: Sent, request?: Request): void;
  onResponse(sent: Sent, response: Response): void;
  onNavigated(page: Page): void;
  onDialog(type: string): void;
  onThrown(error: Error, page: Page | undefined): void;
}

const watchers = new WeakMap<BrowserContext, Watcher>();

export class Watcher {
  readonly network = new Network();
  readonly errors = new PageErrors();
  /** Rises when a followed write is sent or answered. */
  version = 0;
  private readonly polling = new PollingDetector();
  private readonly logs = new Set<EffectLog>();
  private readonly listeners = new Set<EffectListener>();
  private readonly sent = new WeakMap<Request, Sent>();
  /** The latest request of each thing that a log has taken. */
  private readonly followed = new WeakMap<Sent, Request>();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private followsNetwork = false;
  /** The followed writes that have an answer, whose body or retry is yet to come. */
  private readonly finishing = new Set<Request>();

  static of(context: BrowserContext): Watcher {
    const watcher = watchers.get(context) ?? new Watcher(context);
    watchers.set(context, watcher);
    return watcher;
  }

  private constructor(private readonly context: BrowserContext) {
    context.on('request', (request) => this.onRequest(request));
    context.on('response', (response) => this.onResponse(response));
    context.on('requestfailed', (request) => this.onFailed(request));
    context.on('weberror', (thrown) => {
      this.errors.onException(thrown);
      this.tell((listener) => listener.onThrown(thrown.error(), thrown.page() ?? undefined));
    });
    // A listener for `dialog` would keep Playwright from dismissing one.
    context.on('dialogclosed', (dialog) => this.tell((listener) => listener.onDialog(dialog.type())));
    context.on('page', (page) => this.onPage(page));
    for (const page of context.pages()) this.onPage(page);
  }

  /** Only intents wait for requests, and the ends of those cost a message each. */
  followNetwork(): Network {
    if (!this.followsNetwork) this.context.on('requestfinished', (request) => void this.onFinished(request));
    this.followsNetwork = true;
    return this.network;
  }

  /** Follows `pages`, a list that may grow, until the log is stopped. */
  follow(pages: Page[], sites?: Sites): EffectLog {
    const log: EffectLog = new EffectLog(pages, sites, {
      onAction: () => this.polling.nextTurn(),
      onStop: () => this.logs.delete(log) && this.polling.nextTurn(),
    });
    this.logs.add(log);
    return log;
  }

  /** Returns the function that stops listening. */
  listen(listener: EffectListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  get isFinishing(): boolean {
    return this.finishing.size > 0;
  }

  /** Resolves when a followed write is sent, answered or over, or after `ms`. */
  async changed(ms: number): Promise<void> {
    const waiting = new AbortController();
    await within(ms, once(this.events, 'change', { signal: waiting.signal }));
    waiting.abort();
  }

  private noteChange(sent: Sent): void {
    if (sent.operation.kind !== 'write' || sent.inSeries?.recurs) return;
    this.version++;
    this.events.emit('change');
  }

  /** An error in an event's handler would fail the test. */
  private tell(event: (listener: EffectListener) => void): void {
    for (const listener of this.listeners) orNothing(() => event(listener));
  }

  private onPage(page: Page): void {
    // A popup has its address by the time that it is announced.
    this.tell((listener) => listener.onNavigated(page));
    page.on('framenavigated', (frame) => frame.parentFrame() ?? this.tell((listener) => listener.onNavigated(page)));
    page.on('download', (download) => this.add(savedFile(download)));
    page.on('websocket', (socket) =>
      socket.on('framesent', ({ payload }) => this.add(sentMessage(page, socket.url(), payload))),
    );
  }

  /** Returns whether it is another try at something that was refused. */
  private add(sent: Sent, request?: Request): boolean {
    if (sent.operation.kind === 'upkeep') return false;
    this.tell((listener) => listener.onSent(sent, request));
    if (mayRecur(sent))
      sent.inSeries = this.polling.note(addressOf(sent), `${sent.hiddenLength || sent.payload}`, sent.at);
    const takers = Array.from(this.logs, (log) => log.add(sent)).filter(Boolean);
    if (takers.length === 0) return false;
    if (request) this.followed.set(sent, request);
    this.noteChange(sent);
    const tries = takers.flatMap((taken) => (typeof taken === 'object' ? (this.followed.get(taken) ?? []) : []));
    for (const earlier of tries) this.forget(earlier);
    return tries.length > 0;
  }

  private onRequest(request: Request): void {
    this.errors.onRequest(request);
    const origin = request.redirectedFrom();
    const redirected = origin && this.sent.get(origin);
    let isRetry = false;
    if (redirected?.operation.kind === 'write' && request.method() !== 'GET') {
      // A 307 sends the same write on to another address, whose answer is the one that counts.
      redirected.answer = undefined;
      this.sent.set(request, redirected);
    } else {
      const sent = sentRequest(request);
      if (sent?.channel === Channel.UNSPECIFIED) this.sent.set(request, sent);
      if (sent) isRetry = this.add(sent, request);
      else if (this.listeners.size > 0) this.onRead(request);
    }
    if (this.followsNetwork) this.network.onStart(request, isRetry);
  }

  private onRead(request: Request): void {
    const read = orNothing(() => sentRead(request));
    if (!read) return;
    this.sent.set(request, read);
    this.tell((listener) => listener.onSent(read, request));
  }

  private onResponse(response: Response): void {
    const [request, status] = [response.request(), response.status()];
    if (status >= 400) this.errors.onFailure(request, status);
    const location = /^30[123]$/.test(`${status}`) ? response.headers().location : undefined;
    const redirectedTo =
      location && URL.canParse(location, request.url()) ? new URL(location, request.url()) : undefined;
    this.noteAnswer(request, { status, redirectedTo });
    const sent = this.sent.get(request);
    if (sent) this.tell((listener) => listener.onResponse(sent, response));
    if (this.followsNetwork && mayNeverFinish(response)) setTimeout(() => this.end(request), UNREAD_MS).unref();
  }

  private onFailed(request: Request): void {
    const isAborted = wasAborted(request);
    if (!isAborted) this.errors.onFailure(request, 0);
    // An answer stands even if its body then breaks off.
    if (!this.sent.get(request)?.answer) this.noteAnswer(request, { status: 0, isAborted });
    this.end(request);
  }

  private noteAnswer(request: Request, answer: Omit<NonNullable<Sent['answer']>, 'at'>): void {
    const sent = this.sent.get(request);
    if (!sent) return;
    sent.answer = { ...answer, at: performance.now() };
    if (sent.inSeries) Object.assign(sent.inSeries, { answeredAt: sent.answer.at, isRefused: isRefused(sent) });
    if (!this.followed.has(sent)) return;
    if (mayBeRetried(sent) && sent.operation.kind === 'write') {
      this.finishing.add(request);
      setTimeout(() => this.forget(request), RETRY_MS).unref();
    }
    this.noteChange(sent);
  }

  private async onFinished(request: Request): Promise<void> {
    const sent = this.sent.get(request);
    const isReadable = sent?.page && this.followed.has(sent) && sent.operation.kind === 'write' && !sent.isNavigation;
    if (isReadable && sent.page && sent.answer && sent.answer.status < 300) {
      const answer = sent.answer;
      this.finishing.add(request);
      const body = await within(
        READ_MS,
        unreported(sent.page, () => jsonOf(request)),
      ).catch(() => undefined);
      if (body && tellsOfFailure(body)) this.noteAnswer(request, { ...answer, hasErrors: true });
      this.forget(request);
    }
    this.end(request);
  }

  private end(request: Request): void {
    if (!this.finishing.has(request)) this.network.onEnd(request);
  }

  private forget(request: Request): void {
    this.network.onEnd(request);
    if (this.finishing.delete(request)) this.events.emit('change');
  }
}

/** Chromium ends a request whose answer it may not store only when the page reads the body. */
function mayNeverFinish(response: Response): boolean {
  const { 'cache-control': caching = '', 'content-length': length } = response.headers();
  return /no-store/i.test(caching) && Number(length) <= SHORT_BYTES;
}

async function jsonOf(request: Request): Promise<string | undefined> {
  const response = await request.response();
  const { 'content-type': type = '', 'content-length': length } = response?.headers() ?? {};
  return /json|^text\/plain|^$/.test(type) && !(Number(length) > MAX_ANSWER_BYTES) ? response?.text() : undefined;
}
