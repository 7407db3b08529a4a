/** Follows a browser context's requests, to tell those that an action caused from the page's own polling. */
import { EventEmitter, once } from 'node:events';
import type { BrowserContext, Frame, Page, Request } from '@playwright/test';
import { frameOf, isAppRequest, typeOf } from './sites.js';

const AWAITED_TYPES = /^(document|xhr|fetch|script|stylesheet)$/;
/** A request this recent may be something that the test set off just before the attempt. */
const YOUNG_MS = 2000;
/** A request made this often within one action is polling. */
const POLLING_AFTER = 3;
const MAX_TRACKED = 500;

/** What the app answered to an action's navigation or submit. */
export interface Answer {
  submitted: boolean;
  status: number;
  request: string;
}

const networks = new WeakMap<BrowserContext, Network>();

export class Network {
  answer: Answer = { submitted: false, status: 0, request: '' };
  /** The test's own code is running. Its requests are waited for, but are neither polling nor an action's answer. */
  isPaused = false;
  private readonly pending = new Map<Request, { since: number; key: string; isTests: boolean }>();
  private readonly background = new Set<string>();
  private readonly events = new EventEmitter();
  private counts = new Map<string, number>();
  private since = 0;
  private pages: Page[] = [];
  private acted?: Frame;

  static of(context: BrowserContext): Network {
    const network = networks.get(context) ?? new Network(context);
    networks.set(context, network);
    return network;
  }

  private constructor(context: BrowserContext) {
    context.on('request', (request) => this.onStart(request));
    context.on('response', (response) => this.onResponse(response.request(), response.status()));
    context.on('requestfinished', (request) => this.onEnd(request));
    context.on('requestfailed', (request) => this.onEnd(request));
  }

  /** Starts an attempt on `pages`, a list that may grow. */
  follow(pages: Page[]): void {
    [this.pages, this.isPaused] = [pages, false];
    this.since = performance.now() - YOUNG_MS;
  }

  /** Starts an action in `frame`. What is pending from before it is no longer waited for. */
  begin(frame: Frame): void {
    [this.acted, this.since, this.counts] = [frame, performance.now(), new Map<string, number>()];
    this.clear();
  }

  /** Forgets the answer. */
  clear(): void {
    this.answer = { submitted: false, status: 0, request: '' };
  }

  get busy(): boolean {
    return this.young().length > 0;
  }

  /** Waits for young requests to end. A GET that outlasts `ms` is a stream or a long poll, and is not waited for again. */
  async idle(ms: number): Promise<void> {
    if (!this.busy) return;
    const signal = AbortSignal.timeout(Math.max(Math.ceil(ms), 0));
    while (this.busy && !signal.aborted) await once(this.events, 'end', { signal }).catch(() => undefined);
    for (const [request, { key }] of this.young())
      if (request.method() === 'GET' && !request.isNavigationRequest()) this.ignore(key);
  }

  private young(): [Request, { key: string }][] {
    return Array.from(this.pending).filter(([request, { since, key }]) => {
      const frame = frameOf(request);
      const isOurs = !frame || (this.pages.includes(frame.page()) && !frame.isDetached() && !frame.page().isClosed());
      return since >= this.since && isOurs && !this.background.has(key);
    });
  }

  private ignore(key: string): void {
    if (this.background.size < MAX_TRACKED) this.background.add(key);
  }

  private onStart(request: Request): void {
    if (!AWAITED_TYPES.test(typeOf(request))) return;
    // Numbers in a query or body are often timestamps; those in a path name a resource.
    const [path, query = ''] = request.url().split('?');
    const key = `${request.method()} ${path} ${`${query} ${request.postData()?.slice(0, 200)}`.replace(/[\d.]+/g, '')}`;
    const count = (this.counts.get(key) ?? 0) + (this.isPaused ? 0 : 1);
    if (this.counts.size < MAX_TRACKED) this.counts.set(key, count);
    if (count >= POLLING_AFTER && this.acted && !request.isNavigationRequest()) this.ignore(key);
    if (this.pending.size >= MAX_TRACKED) this.pending.delete(this.pending.keys().next().value as Request);
    this.pending.set(request, { since: performance.now(), key, isTests: this.isPaused });
  }

  private onEnd(request: Request): void {
    if (this.pending.delete(request)) this.events.emit('end');
  }

  private onResponse(request: Request, status: number): void {
    const [tracked, frame] = [this.pending.get(request), frameOf(request)];
    if (!tracked || !this.acted || tracked.since < this.since || (frame && !this.pages.includes(frame.page()))) return;
    if (tracked.isTests) return;
    const writes = !/^(GET|HEAD|OPTIONS)$/.test(request.method());
    const isOwn = !frame || frame === this.acted || !frame.parentFrame();
    if (
      !isOwn ||
      !(request.isNavigationRequest() || (writes && isAppRequest(request) && !this.background.has(tracked.key)))
    )
      return;
    this.answer.submitted ||= writes;
    if (status <= this.answer.status) return;
    this.answer = { ...this.answer, status, request: `${request.method()} ${new URL(request.url()).pathname}` };
  }
}
