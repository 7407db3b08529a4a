/** Decides when the page is ready to be observed: young requests have ended, it shows something, and the tree holds still. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import type { Network } from '../../effects/network.js';
import type { Watcher } from '../../effects/watcher.js';
import { call, takeSnapshot, type Scope, type Snapshot } from './snapshot.js';
import type { AttemptTabs } from './tabs.js';

const SETTLE_MS = 5000;
/** How long the control that was just used may say that it is busy. */
const WORKING_MS = 20_000;
/** What is left of `SETTLE_MS` for a page that has once failed to hold still. */
const RESTLESS_SETTLE_MS = 400;
/** How long a page that has stopped loading gets to show something. */
const BLANK_MS = 3000;
const STILL_MS = 50;
/** How much of that a reading counts for. The rest leaves time for a frame. */
const MAX_READING_MS = 30;
/** A timer may fire so much too soon. */
const EARLY_MS = 2;
/** For so long a page is read again as soon as it changes. */
const EAGER_MS = 1000;
/** How long a document is left to load unread. One that is streamed may never end. */
const PARSING_MS = 2000;
/** CSS transitions and frames change what is shown without any event in the main document. */
const LOOK_AGAIN_MS = 200;
const UNREADABLE_MS = 10_000;

/** Equal for snapshots that differ only in focus, scrolling, what changes by itself and what the test ignores. */
export function signature({ url, nodes }: Snapshot): string {
  const lasting = nodes
    .filter((node) => !node.restless && !node.ignored)
    .map((node) => ({ ...node, focused: undefined, moreAbove: undefined, moreBelow: undefined }));
  return url + JSON.stringify(lasting).replace(/\d+:\d\d:\d\d/g, '');
}

function parsed(page: Page): Promise<unknown> {
  // Playwright may not have heard of the new document yet.
  const waiting = page.waitForLoadState('domcontentloaded', { timeout: LOOK_AGAIN_MS });
  return Promise.all([waiting.catch(() => undefined), sleep(5)]);
}

export class Settler {
  private settleMs = SETTLE_MS;
  private hasGivenUpOnBusy = false;
  /** The page as it was last handed out. */
  private last?: Snapshot;
  private readonly network: Network;

  constructor(
    private readonly tabs: AttemptTabs,
    private readonly watcher: Watcher,
    private readonly scope: Scope,
  ) {
    this.network = watcher.followNetwork();
  }

  /**
   * The settled page, or `undefined` if a dialog froze it. While it looks like `unlike`, a change is awaited for up
   * to `ms`, since an effect may come late. So it is until the watcher's version is no longer `since`.
   */
  async settle(unlike?: Snapshot, ms = 0, since?: number): Promise<Snapshot | undefined> {
    const until = performance.now() + ms;
    const old = unlike && signature(unlike);
    // Only a look again, which has `since`, goes on with the flashed texts of the reading before it.
    const hasNoted = since !== undefined;
    const hasNews = (): boolean => since !== undefined && since !== this.watcher.version;
    for (;;) {
      const snapshot = await this.still();
      const left = until - performance.now();
      if (!snapshot || left <= 0 || this.tabs.chooser || snapshot.intercepted || snapshot.refusedByValidation)
        return snapshot;
      const isNew = (text: string): boolean =>
        !(hasNoted && unlike?.flashed.includes(text)) && !unlike?.nodes.some((node) => node.name?.includes(text));
      if (signature(snapshot) !== old || snapshot.flashed.some(isNew) || hasNews()) return snapshot;
      await this.change(Math.min(left, LOOK_AGAIN_MS));
    }
  }

  /** The page as soon as it has loaded, whether or not it holds still. */
  readAtOnce(): Promise<Snapshot | undefined> {
    return this.still(true);
  }

  private async still(isBrisk = false): Promise<Snapshot | undefined> {
    const began = performance.now();
    let before: string | undefined;
    let stillSince = began;
    let blankSince: number | undefined;
    for (;;) {
      await this.tabs.unlessFrozen(this.network.idle(began + SETTLE_MS - performance.now()));
      const askedAt = performance.now();
      const snapshot = await this.read(askedAt - began < PARSING_MS);
      if (!snapshot) return undefined;
      if (snapshot.nodes.length === 0) {
        before = undefined;
        await this.tabs.unlessFrozen(parsed(snapshot.page));
        continue;
      }
      const now = signature(snapshot);
      const spent = performance.now() - began;
      // The page could not change while it was read.
      if (now !== before) stillSince = performance.now() - Math.min(snapshot.tookMs ?? 0, MAX_READING_MS);
      const hasHeldStill = now === before && askedAt - stillSince >= STILL_MS - EARLY_MS;
      const isLoading = this.network.busy || snapshot.loading || snapshot.page !== this.tabs.current;
      if (this.mayYetRender(snapshot)) {
        if (blankSince === undefined || (isLoading && spent < SETTLE_MS)) blankSince = spent;
        if (spent - blankSince < BLANK_MS) {
          before = undefined;
          await sleep(STILL_MS);
          continue;
        }
      }
      if (
        !isLoading &&
        (isBrisk || hasHeldStill) &&
        !snapshot.moving &&
        !snapshot.nodes.some((node) => node.busy && !node.ignored)
      )
        return (this.last = snapshot);
      const isAwaited = snapshot.working && !this.hasGivenUpOnBusy;
      const limit = isAwaited ? WORKING_MS : isLoading ? SETTLE_MS : this.settleMs;
      if (spent >= limit && before !== undefined) {
        this.hasGivenUpOnBusy ||= isAwaited;
        if (!isLoading) this.settleMs = RESTLESS_SETTLE_MS;
        return (this.last = snapshot);
      }
      const isNew = now !== before;
      before = now;
      if (isBrisk && this.network.busy) continue;
      const left = hasHeldStill ? STILL_MS : Math.ceil(stillSince + STILL_MS - performance.now());
      // Only the first pause after a change ends at another, so that a page that never rests is not read all the time.
      await (isNew && spent < EAGER_MS ? this.change(left) : sleep(Math.max(left, 0)));
    }
  }

  /** A page is blank between two routes, and before its first render. One that stays so is waited for only once. */
  private mayYetRender({ blank, page, url }: Snapshot): boolean {
    if (!blank || (!this.last && url === 'about:blank')) return false;
    const hasMoved = this.last?.page !== page || this.last.url !== url;
    // Deleting the last row may empty `main` for good.
    return hasMoved || (blank === 'page' && this.last?.blank !== 'page');
  }

  /** A navigation can pull the document away in mid-read, so a failed read is tried again. */
  async read(unlessLoading = false): Promise<Snapshot | undefined> {
    const until = performance.now() + UNREADABLE_MS;
    for (;;) {
      if (this.tabs.dialog) return undefined;
      try {
        return await this.tabs.unlessFrozen(takeSnapshot(this.tabs.current, this.scope, unlessLoading));
      } catch (error) {
        await sleep(STILL_MS / 2);
        if (this.tabs.current.isClosed() || performance.now() > until) throw error;
      }
    }
  }

  private async change(ms: number): Promise<void> {
    // The worker keeps the time too, since a test may have stopped the page's clock.
    const inPage = call(this.tabs.current.mainFrame(), 'changed', ms).catch(() => undefined);
    await Promise.race([inPage, this.watcher.changed(ms)]);
  }
}
