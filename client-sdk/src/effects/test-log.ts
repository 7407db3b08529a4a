/** All that a test's pages did, in any context. Each effect belongs to the latest action before it. Nothing is masked yet. */
import type { BrowserContext, Page, Request, Response } from '@playwright/test';
import { Channel } from '../broker/gen/decision_broker/v1/page_pb.js';
import { EffectKind } from '../broker/gen/decision_broker/v1/sighting_pb.js';
import { AnswerReader, type ReadAnswer } from './answers.js';
import { isNoise } from './noise.js';
import { PollingDetector, type SeriesRequest } from './polling.js';
import { addressOf, gistOf, isRefused, mayRecur, type Sent } from './sent.js';
import { ownerOf } from './sites.js';
import { Watcher, type EffectListener } from './watcher.js';

/** Reads have a bound of their own, so that they cannot crowd out a write. */
const MAX_READS = 300;
const MAX_OTHERS = 200;
/** Of one address within one action. */
const MAX_ALIKE = 4;
const MAX_SCRIPTS = 5;
const SCRIPT = /https?:\/\/[^\s)]+?(?=:\d+:\d+)/g;

export interface LoggedEffect {
  kind: EffectKind;
  /** Counted from 0. */
  action: number;
  at: number;
  path?: string;
  name?: string;
  isForeign?: boolean;
  isDuplicate?: boolean;
  sent?: Sent;
  inSeries?: SeriesRequest;
  answer?: ReadAnswer;
  scripts?: string[];
}

/** A context that an earlier test or hook has used. */
const used = new WeakSet<BrowserContext>();

function kindOf({ channel, operation, isNavigation }: Sent): EffectKind {
  if (channel === Channel.DOWNLOAD) return EffectKind.DOWNLOAD;
  if (channel === Channel.SOCKET) return EffectKind.MESSAGE;
  if (operation.kind === 'write') return EffectKind.WRITE;
  return isNavigation ? EffectKind.DOCUMENT : EffectKind.READ;
}

/** An app may keep its route after the `#`. */
export function routeOf({ pathname, hash }: URL): string {
  return pathname + (/^#!?\/[^?&=]*/.exec(hash)?.[0] ?? '');
}

export class TestLog implements EffectListener {
  readonly effects: LoggedEffect[] = [];
  readonly answers: AnswerReader;
  isCut = false;
  lacksReads = false;
  private action = -1;
  private reads = 0;
  /** Its turns are the test's actions, and not an intent's. */
  private readonly polling = new PollingDetector();
  private readonly bySent = new WeakMap<Sent, LoggedEffect>();
  private readonly byAddress = new Map<string, LoggedEffect[]>();
  private readonly routes = new WeakMap<Page, string>();
  /** For each context, the function that stops listening to it. */
  private readonly contexts = new Map<BrowserContext, () => void>();

  constructor(readsAtOnce: () => boolean) {
    this.answers = new AnswerReader(readsAtOnce);
  }

  watch(context: BrowserContext): void {
    if (this.contexts.has(context)) return;
    this.lacksReads ||= used.has(context);
    used.add(context);
    this.contexts.set(context, Watcher.of(context).listen(this));
  }

  /** With `isSame`, the latest action is made once more, and keeps its number. */
  begin(isSame = false): void {
    if (!isSame) this.action++;
    this.polling.nextTurn();
  }

  stop(): void {
    for (const stop of this.contexts.values()) stop();
  }

  onSent(sent: Sent, request?: Request): void {
    if (isNoise(sent, request)) return;
    const kind = kindOf(sent);
    const loadsPage = sent.isNavigation && !sent.frame?.parentFrame();
    const owner = loadsPage ? 'app' : ownerOf(sent.url.href, [sent.page?.url() ?? '']);
    if (owner === 'unwatched') return;
    const address = addressOf(sent);
    const inSeries = mayRecur(sent)
      ? this.polling.note(address, `${sent.hiddenLength || sent.payload}`, sent.at)
      : undefined;
    const alike = this.byAddress.get(address) ?? [];
    const own = alike.filter(({ action }) => action === this.action);
    if (own.length >= MAX_ALIKE || (inSeries?.recurs && alike.some((effect) => effect.inSeries?.recurs))) return;
    const isTwin = ({ sent: earlier }: LoggedEffect): boolean =>
      earlier?.payload !== undefined &&
      !isRefused(earlier) &&
      !earlier.answer?.isAborted &&
      gistOf(earlier) === gistOf(sent);
    const isRequest = sent.channel === Channel.UNSPECIFIED;
    const effect = this.add({
      kind,
      path: isRequest ? (owner === 'other' ? sent.url.hostname : '') + sent.url.pathname : '',
      name: kind === EffectKind.DOWNLOAD ? sent.payload : sent.operation.name,
      isForeign: owner === 'other',
      isDuplicate: kind === EffectKind.WRITE && own.some(isTwin),
      sent,
      inSeries,
    });
    if (!effect) return;
    this.bySent.set(sent, effect);
    this.byAddress.set(address, [...alike, effect]);
  }

  onResponse(sent: Sent, response: Response): void {
    const effect = this.bySent.get(sent);
    if (effect?.inSeries) Object.assign(effect.inSeries, { answeredAt: sent.answer?.at, isRefused: isRefused(sent) });
    if (!effect || !sent.page || sent.isNavigation || effect.inSeries?.recurs) return;
    const address = addressOf(sent).replace(/[^/ ]*\d[^/ ]*/g, '');
    this.answers.add(response, sent.page, address, (answer) => (effect.answer = answer));
  }

  onNavigated(page: Page): void {
    if (!/^https?:/.test(page.url())) return;
    const path = routeOf(new URL(page.url()));
    if (this.routes.get(page) !== path) this.add({ kind: EffectKind.NAVIGATION, path });
    this.routes.set(page, path);
  }

  onDialog(type: string): void {
    // Whether a page may ask before it is left depends on the browser's own state.
    if (type !== 'beforeunload') this.add({ kind: EffectKind.DIALOG, name: type });
  }

  onThrown({ message, stack = '' }: Error, page: Page | undefined): void {
    const isKnown = this.effects.some(({ kind, name }) => kind === EffectKind.EXCEPTION && name === message);
    const urls = (stack.replace(message, '').match(SCRIPT) ?? []).filter((url) => URL.canParse(url));
    if (isKnown || (urls[0] && ownerOf(urls[0], [page?.url() ?? '']) === 'unwatched')) return;
    const scripts = [...new Set(urls.map((url) => new URL(url).pathname))].slice(0, MAX_SCRIPTS);
    this.add({ kind: EffectKind.EXCEPTION, name: message, scripts });
  }

  private add(what: Omit<LoggedEffect, 'action' | 'at'>): LoggedEffect | undefined {
    if (this.action < 0) return undefined;
    const isRead = what.kind === EffectKind.READ;
    if (isRead ? this.reads >= MAX_READS : this.effects.length - this.reads >= MAX_OTHERS) {
      this[isRead ? 'lacksReads' : 'isCut'] = true;
      return undefined;
    }
    if (isRead) this.reads++;
    const effect = { ...what, action: this.action, at: performance.now() };
    this.effects.push(effect);
    return effect;
  }
}
