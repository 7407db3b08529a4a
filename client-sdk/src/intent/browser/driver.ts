/** The worker's whole part in an attempt: observe, mask, act. */
import { stripVTControlCharacters } from 'node:util';
import type { MessageInitShape } from '@bufbuild/protobuf';
import type { Frame, Page } from '@playwright/test';
import { Verb, type Action } from '../../broker/gen/decision_broker/v1/attempt_pb.js';
import {
  ActionStatus,
  Manner,
  type Observation,
  type ObservationSchema,
} from '../../broker/gen/decision_broker/v1/page_pb.js';
import type { Network } from '../../effects/network.js';
import type { PageError, PageErrors } from '../../effects/page-errors.js';
import { Watcher } from '../../effects/watcher.js';
import type { PageEvents } from '../../in-page/types.js';
import type { Masker } from '../../masking/masker.js';
import { learnFrom } from '../../masking/sources/intents.js';
import { notePassword } from '../../masking/sources/passwords.js';
import { isHandlerDue, runHandlers } from '../../playwright/locator-handlers.js';
import { onTestAction } from '../../playwright/test-actions.js';
import { unreported } from '../../playwright/unreported.js';
import type { Settings } from '../options.js';
import type { Verified } from '../verifier.js';
import { Actor, StaleTargetError, type Performed } from './act.js';
import { maskFlashed, maskNodes, maskText } from './observation.js';
import { hasLostCharacters } from './read-back.js';
import { Settler, signature } from './settle.js';
import { call, emptySnapshot, prepareToRead, type Snapshot } from './snapshot.js';
import { AttemptTabs } from './tabs.js';
import { AttemptWrites } from './writes.js';

/** How long an action that seems to have done nothing gets to show an effect. */
const LATE_EFFECT_MS = 700;
/** How long a search field gets to show suggestions, which pages delay until typing stops. */
const SUGGESTIONS_MS = 600;
/** How many overlays in a row are left to locator handlers before one observation. */
const MAX_OVERLAYS = 3;
const EDITS = [Verb.FILL, Verb.CHECK, Verb.UNCHECK, Verb.SELECT, Verb.DRAG, Verb.UPLOAD];

export type MaskedObservation = Exclude<MessageInitShape<typeof ObservationSchema>, Observation>;

/** The last action that was performed. */
interface LastAction extends Performed {
  verb: Verb;
  status: ActionStatus;
  detail: string;
  /** The text of the alert that it closed. */
  alert: string[];
  /** The page that it was performed on. */
  before: Snapshot;
  /** What it had done when a part's `verify` began, which may submit forms or reload the page itself. */
  pageEvents?: PageEvents;
}

interface Pace {
  isBrisk: boolean;
  isNew: boolean;
}

let attempts = 0;

function originOf(url: string | undefined): string {
  return url && URL.canParse(url) ? new URL(url).origin : 'null';
}

/** The first line of a Playwright error. The rest of its call log may quote a value. */
function explain(error: unknown): string {
  const message = stripVTControlCharacters(error instanceof Error ? error.message : String(error));
  if (message.includes('intercepts pointer events')) return 'something covers it';
  return (message.split('\n')[0] ?? '').replace(/^\w+\.\w+: (Error: )?/, '');
}

/** Whether the field that the action typed into holds less than was typed. */
function isCutShort({ typed, before }: LastAction, { readBack, nodes }: Snapshot): boolean {
  if (!typed || !readBack) return false;
  const old = new Set(before.nodes.map((node) => node.name));
  const appeared = nodes.flatMap(({ name }) => (name && !old.has(name) ? [name] : []));
  return hasLostCharacters(typed, readBack, appeared);
}

function hasSuggestions(before: Snapshot, after: Snapshot): boolean {
  const options = ({ nodes }: Snapshot): string =>
    nodes.flatMap((node) => (node.role === 'option' ? [node.name] : [])).join();
  return options(before) !== options(after) || Math.abs(after.nodes.length - before.nodes.length) > 3;
}

export class Driver {
  readonly writes: AttemptWrites;
  private readonly tabs: AttemptTabs;
  private readonly network: Network;
  private readonly settler: Settler;
  private readonly actor: Actor;
  private readonly home: string;
  private readonly isForeign: (frame: Frame) => boolean;
  /** The title that each tab had when it was last observed. */
  private readonly titles = new WeakMap<Page, string>();
  private snapshot: Snapshot;
  private lastAction?: LastAction;
  private prepared?: Promise<unknown>;
  private readonly watched: ReturnType<PageErrors['follow']>;

  constructor(
    settings: Settings,
    aim: string,
    private readonly masker: Masker,
  ) {
    const { page, within, avoid, ignore, testIdAttribute, baseURL, sites } = settings;
    this.home = originOf(page.url()) === 'null' ? originOf(baseURL) : originOf(page.url());
    const origins = (settings.origins ?? [page.url(), baseURL]).map(originOf).filter((origin) => origin !== 'null');
    const trustsStart = !settings.origins && originOf(page.url()) === 'null' ? page.url() : undefined;
    this.isForeign = (frame) => {
      // A blank or srcdoc frame holds what its parent put there.
      const parent = frame.url().startsWith('about:') ? frame.parentFrame() : null;
      if (parent) return this.isForeign(parent);
      return !origins.includes(originOf(frame.url())) && !(frame === page.mainFrame() && frame.url() === trustsStart);
    };
    this.tabs = new AttemptTabs(page, Object.keys(settings.files).length > 0);
    const watcher = Watcher.of(page.context());
    this.network = watcher.followNetwork();
    this.network.follow(this.tabs.pages);
    this.watched = watcher.errors.follow(this.tabs.pages, sites);
    this.writes = new AttemptWrites(watcher, watcher.follow(this.tabs.pages, sites), (text) => this.mask(text));
    const scope = { within, avoid, ignore, testIdAttribute, attempt: attempts++, isForeign: this.isForeign };
    this.settler = new Settler(this.tabs, watcher, scope);
    this.actor = new Actor(this.tabs, settings, aim, this.isForeign);
    this.snapshot = { ...emptySnapshot(page), nodes: [{ depth: 0, role: 'document' }] };
  }

  get page(): Page {
    return this.tabs.current;
  }

  /** The last observation, unmasked. */
  get observed(): Snapshot {
    return this.snapshot;
  }

  /** Hands the pages back to the test. Errors are still noted, since `verify` may meet more. */
  release(): Promise<void> {
    return this.tabs.release();
  }

  /** Writes are followed until their own log is stopped. */
  close(): Promise<void> {
    this.watched.stop();
    return this.release();
  }

  /** Masked. */
  get pageErrors(): PageError[] {
    const firstLine = (subject: string): string => this.mask(subject).split('\n')[0] ?? '';
    return this.watched.errors.map((error) => ({ ...error, subject: firstLine(error.subject) }));
  }

  /** The page's address, as observations give it. */
  get url(): string {
    return this.mask(this.address(this.page.url()));
  }

  /** What can be done before the broker has said how to observe. */
  prepare(): void {
    this.prepared = this.tabs.unlessFrozen(unreported(this.page, () => prepareToRead(this.page)));
  }

  async observe(isBrisk: boolean): Promise<MaskedObservation> {
    await this.prepared;
    const snapshot = await this.readUncovered(() => (isBrisk ? this.settler.readAtOnce() : this.settler.settle()));
    await this.learn();
    return this.seen(snapshot);
  }

  /** Learns the credentials that the browser now holds. */
  learn(): Promise<unknown> {
    return learnFrom(this.page, Boolean(this.tabs.dialog));
  }

  /** Performs the action, and observes what came of it. */
  async perform(action: Action, { isBrisk, isNew }: Pace): Promise<MaskedObservation> {
    const before = this.snapshot;
    if (action.verb !== Verb.LOOK_AGAIN) this.lastAction = await this.act(action, before, isNew);
    const settle = (): Promise<Snapshot | undefined> =>
      isBrisk ? this.settler.readAtOnce() : this.settleAfter(action, before);
    const snapshot = await this.readUncovered(settle);
    await this.learn();
    if (!this.lastAction) return this.seen(snapshot);
    const { verb, status, detail, alert, manner, dateOrder } = this.lastAction;
    const seen = this.seen(snapshot);
    const pageEvents = this.lastAction.pageEvents ?? snapshot;
    const flashed = new Set([...(pageEvents?.flashed ?? []), ...(snapshot?.flashed ?? [])]);
    const { answer } = this.writes.log;
    const submitted = Boolean(pageEvents?.submitted) || answer.submitted;
    const maySubmit = [Verb.CLICK, Verb.PRESS, Verb.SHORTCUT].includes(verb);
    const [target, destination] = (this.lastAction.exportLocators ?? []).map(
      (locator) => locator && { ...locator, selector: this.masker.markup(locator.selector) },
    );
    const lastAction = {
      status: snapshot?.intercepted ? ActionStatus.STALE : status,
      detail: this.mask(detail),
      flashed: maskFlashed(this.masker, [...alert, ...flashed]),
      submitted,
      stirred: pageEvents?.stirred,
      httpStatus: answer.status,
      httpRequest: this.mask(answer.request),
      blockedByValidation: maySubmit && Boolean(pageEvents?.refusedByValidation) && !submitted,
      lostCharacters: snapshot && !snapshot.intercepted && isCutShort(this.lastAction, snapshot),
      manner,
      dateOrder,
      target,
      destination,
      writes: { ...this.writes.report(), sentForm: pageEvents?.submitted },
    };
    return { ...seen, lastAction };
  }

  /** Looks again after a part's `verify`. What that does to the app is not the last action's doing. */
  async lookAfter(verify: () => Promise<Verified>, look: Action, pace: Pace): Promise<MaskedObservation> {
    if (this.lastAction && !this.tabs.dialog) this.lastAction.pageEvents ??= this.snapshot;
    const { log } = this.writes;
    this.network.isPaused = true;
    const stopListening = onTestAction(this.page, () => void (log.isPaused = true));
    try {
      const partVerification = await this.tabs.runTestCode(verify);
      return { ...(await this.perform(look, pace)), partVerification };
    } finally {
      stopListening();
      log.isPaused = this.network.isPaused = false;
    }
  }

  /** The page, if texts have appeared on it since the last observation. They are reported as having flashed. */
  async lookForNewTexts(): Promise<MaskedObservation | undefined> {
    const known = new Set(this.snapshot.flashed);
    const isNew = (text: string): boolean => !known.has(text);
    const appeared = await unreported(this.page, () => call<string[]>(this.page.mainFrame(), 'appeared'));
    if (!appeared?.some(isNew)) return undefined;
    const snapshot = await unreported(this.page, () => this.settler.read());
    await this.learn();
    const seen = this.seen(snapshot);
    const flashed = maskFlashed(this.masker, snapshot?.flashed.filter(isNew) ?? []);
    return { ...seen, lastAction: { status: ActionStatus.DONE, flashed } };
  }

  private async act(action: Action, before: Snapshot, isNew: boolean): Promise<LastAction> {
    const alert = this.tabs.dialog?.type() === 'alert' ? [this.tabs.dialog.message()] : [];
    const lastAction = { verb: action.verb, status: ActionStatus.DONE, detail: '', alert, before };
    const { log } = this.writes;
    if (action.verb === Verb.WAIT) log.clearAnswer();
    else {
      this.network.begin();
      log.begin(action.target && before.places[action.target.node]?.frame);
    }
    let typed: string | undefined;
    try {
      const act = (): Promise<Performed | void> => this.actor.perform(action, before, isNew);
      // The test's own actions are reported as any of its code is.
      const performed = await this.tabs.unlessFrozen(action.verb === Verb.RUN ? act() : unreported(this.page, act));
      typed = performed?.typed;
      // The field may be gone by the next observation.
      if (performed?.typed && before.nodes[action.target?.node ?? -1]?.password) this.addPasswords([performed.typed]);
      return { ...lastAction, ...performed, detail: performed?.remark ?? '' };
    } catch (error) {
      // A button that closes its own window takes the page away before the click returns.
      if (before.page.isClosed()) return lastAction;
      return error instanceof StaleTargetError
        ? { ...lastAction, status: ActionStatus.STALE }
        : { ...lastAction, status: ActionStatus.FAILED, detail: explain(error) };
    } finally {
      const isEdit = typed !== undefined || EDITS.includes(action.verb);
      const edit = isEdit ? { label: String(action.argument.value ?? ''), value: typed ?? '' } : undefined;
      if (action.verb !== Verb.WAIT) log.end(edit);
    }
  }

  /** Reads the page, and again if the test's locator handlers then had work. That work is not the last action's doing. */
  private async readUncovered(read: () => Promise<Snapshot | undefined>): Promise<Snapshot | undefined> {
    let snapshot = await unreported(this.page, read);
    for (let round = 0; snapshot && round < MAX_OVERLAYS; round++) {
      const { page } = snapshot;
      if (!(await this.tabs.unlessFrozen(unreported(page, () => isHandlerDue(page))))) break;
      if (this.lastAction) this.lastAction.pageEvents ??= snapshot;
      const wasPaused = [this.writes.log.isPaused, this.network.isPaused] as const;
      this.writes.log.isPaused = this.network.isPaused = true;
      try {
        await this.tabs.runTestCode(() => unreported(page, () => runHandlers(page)));
      } finally {
        [this.writes.log.isPaused, this.network.isPaused] = wasPaused;
      }
      const covered = signature(snapshot);
      snapshot = await unreported(this.page, () => this.settler.settle());
      // A handler may be on something that always shows.
      if (snapshot && signature(snapshot) === covered) break;
    }
    return snapshot;
  }

  private address(url: string): string {
    return originOf(url) === this.home && this.home !== 'null' ? url.slice(url.indexOf('/', 'https://'.length)) : url;
  }

  private async settleAfter(action: Action, before: Snapshot): Promise<Snapshot | undefined> {
    // A replay may be waiting for a write, which need not show on the page.
    const since = action.verb === Verb.LOOK_AGAIN ? this.writes.reportedVersion : undefined;
    if (action.argument.case === 'waitMs') return this.settler.settle(before, action.argument.value, since);
    if (this.lastAction?.status !== ActionStatus.DONE || action.argument.value === 'Escape')
      return this.settler.settle();
    if (action.verb !== Verb.FILL) return this.settler.settle(before, LATE_EFFECT_MS);
    let filled = await this.settler.settle();
    const { role = '', password } = before.nodes[action.target?.node ?? 0] ?? {};
    const maySuggest = /^(combobox|searchbox)$/.test(role) || (this.lastAction.manner === Manner.KEYS && !password);
    if (!maySuggest) return filled;
    // A button that clears the field may come first, and is no suggestion.
    const until = performance.now() + SUGGESTIONS_MS;
    while (filled && !hasSuggestions(before, filled) && performance.now() < until)
      filled = await this.settler.settle(filled, until - performance.now());
    return filled;
  }

  private addPasswords(passwords: string[]): void {
    this.masker.addPasswords(passwords);
    passwords.forEach(notePassword);
  }

  private mask(text: string): string {
    return maskText(this.masker, text);
  }

  private seen(snapshot: Snapshot | undefined): MaskedObservation {
    this.snapshot = snapshot ?? this.snapshot;
    const { url, title, nodes, passwords, page } = this.snapshot;
    this.addPasswords(passwords);
    this.titles.set(page, title);
    const { dialog, chooser, pages, current } = this.tabs;

    const foreign = current.frames().some(this.isForeign);
    const masked = maskNodes(this.masker, nodes);
    const texts = [title, dialog?.message(), ...masked.flatMap((node) => [node.name, node.value])];
    return {
      url: this.mask(this.address(url)),
      title: this.mask(title),
      tree: { nodes: masked },
      shortInputs: this.masker.shortInputs(texts),
      troubles: this.pageErrors,
      dialog: dialog
        ? { kind: dialog.type(), message: this.mask(dialog.message()), foreign }
        : chooser && { kind: 'file' },
      tabs: pages.map((tab) => ({
        title: this.mask(this.titles.get(tab) || this.address(tab.url())),
        current: tab === current,
      })),
    };
  }
}
