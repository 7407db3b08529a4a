/** The worker's whole part in an attempt: observe, mask, act. */
import { stripVTControlCharacters } from 'node:util';
import type { MessageInitShape } from '@bufbuild/protobuf';
import type { Frame, Page } from '@playwright/test';
import { Verb, type Action } from '../gen/decision_broker/v1/attempt_pb.js';
import {
  ActionStatus,
  type NodeSchema,
  type Observation,
  type ObservationSchema,
} from '../gen/decision_broker/v1/page_pb.js';
import type { RawNode } from '../in-page/types.js';
import type { Masker } from '../mask.js';
import type { Settings } from '../options.js';
import { Actor, Stale } from './act.js';
import { Network } from './network.js';
import { Settler } from './settle.js';
import { emptySnapshot, type Snapshot } from './snapshot.js';
import { Stage } from './stage.js';
import { unreported } from './unreported.js';

/** How long an action that seems to have done nothing gets to show an effect. */
const LATE_EFFECT_MS = 700;
/** How long a search field gets to show suggestions, which pages delay until typing stops. */
const SUGGESTIONS_MS = 600;
const MAX_TEXT = 4000;
const TEXT_FIELDS = ['url', 'placeholder', 'testId', 'hint', 'popup'] as const;

export type Seen = Exclude<MessageInitShape<typeof ObservationSchema>, Observation>;

/** The last action that was performed. */
interface Deed {
  verb: Verb;
  status: ActionStatus;
  detail: string;
  /** The text of the alert that it closed. */
  alert: string[];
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

export class Driver {
  private readonly stage: Stage;
  private readonly network: Network;
  private readonly settler: Settler;
  private readonly actor: Actor;
  private readonly home: string;
  private readonly isForeign: (frame: Frame) => boolean;
  /** The title that each tab had when it was last observed. */
  private readonly titles = new WeakMap<Page, string>();
  private snapshot: Snapshot;
  private deed?: Deed;

  constructor(
    settings: Settings,
    aim: string,
    private readonly masker: Masker,
  ) {
    const { page, within, avoid, testIdAttribute, baseURL } = settings;
    this.home = originOf(page.url()) === 'null' ? originOf(baseURL) : originOf(page.url());
    const origins = (settings.origins ?? [page.url(), baseURL]).map(originOf).filter((origin) => origin !== 'null');
    const trustsStart = !settings.origins && originOf(page.url()) === 'null' ? page.url() : undefined;
    this.isForeign = (frame) => {
      // A blank or srcdoc frame holds what its parent put there.
      const parent = frame.url().startsWith('about:') ? frame.parentFrame() : null;
      if (parent) return this.isForeign(parent);
      return !origins.includes(originOf(frame.url())) && !(frame === page.mainFrame() && frame.url() === trustsStart);
    };
    this.stage = new Stage(page, Object.keys(settings.files).length > 0);
    this.network = Network.of(page.context());
    this.network.follow(this.stage.pages);
    const scope = { within, avoid, testIdAttribute, attempt: attempts++, isForeign: this.isForeign };
    this.settler = new Settler(this.stage, this.network, scope);
    this.actor = new Actor(this.stage, this.network, settings, aim, this.isForeign);
    this.snapshot = { ...emptySnapshot(page), nodes: [{ depth: 0, role: 'document' }] };
  }

  get page(): Page {
    return this.stage.current;
  }

  release(): Promise<void> {
    return this.stage.release();
  }

  /** The page's address, as observations give it. */
  get url(): string {
    return this.mask(this.address(this.page.url()));
  }

  async observe(isBrisk: boolean): Promise<Seen> {
    return this.seen(await unreported(this.page, () => (isBrisk ? this.settler.glance() : this.settler.settle())));
  }

  /** Performs the action, and observes what came of it. */
  async perform(action: Action, isBrisk: boolean): Promise<Seen> {
    const before = this.snapshot;
    if (action.verb !== Verb.LOOK_AGAIN) this.deed = await this.act(action, before);
    const settle = (): Promise<Snapshot | undefined> =>
      isBrisk ? this.settler.glance() : this.settleAfter(action, before);
    const snapshot = await unreported(this.page, settle);
    if (!this.deed) return this.seen(snapshot);
    const { verb, status, detail, alert } = this.deed;
    const seen = this.seen(snapshot);
    const submitted = Boolean(snapshot?.submitted) || this.network.answer.submitted;
    const maySubmit = verb === Verb.CLICK || verb === Verb.PRESS;
    const lastAction = {
      status: snapshot?.intercepted ? ActionStatus.STALE : status,
      detail: this.mask(detail),
      flashed: [...alert, ...(snapshot?.flashed ?? [])].map((text) => this.mask(text)),
      submitted,
      stirred: snapshot?.stirred,
      httpStatus: this.network.answer.status,
      httpRequest: this.mask(this.network.answer.request),
      blockedByValidation: maySubmit && Boolean(snapshot?.refusedByValidation) && !submitted,
    };
    return { ...seen, lastAction };
  }

  private async act(action: Action, before: Snapshot): Promise<Deed> {
    const alert = this.stage.dialog?.type() === 'alert' ? [this.stage.dialog.message()] : [];
    const deed = { verb: action.verb, status: ActionStatus.DONE, detail: '', alert };
    try {
      const act = (): Promise<string | void> => this.actor.perform(action, before);
      // The test's own actions are reported as any of its code is.
      const remark = await this.stage.unlessFrozen(action.verb === Verb.RUN ? act() : unreported(this.page, act));
      return { ...deed, detail: remark ?? '' };
    } catch (error) {
      // A button that closes its own window takes the page away before the click returns.
      if (before.page.isClosed()) return deed;
      return error instanceof Stale
        ? { ...deed, status: ActionStatus.STALE }
        : { ...deed, status: ActionStatus.FAILED, detail: explain(error) };
    }
  }

  private address(url: string): string {
    return originOf(url) === this.home && this.home !== 'null' ? url.slice(url.indexOf('/', 'https://'.length)) : url;
  }

  private async settleAfter(action: Action, before: Snapshot): Promise<Snapshot | undefined> {
    if (action.argument.case === 'waitMs') return this.settler.settle(before, action.argument.value);
    if (this.deed?.status !== ActionStatus.DONE || action.argument.value === 'Escape') return this.settler.settle();
    if (action.verb !== Verb.FILL) return this.settler.settle(before, LATE_EFFECT_MS);
    const filled = await this.settler.settle();
    const suggests = /^(combobox|searchbox)$/.test(before.nodes[action.target?.node ?? 0]?.role ?? '');
    return suggests && filled?.nodes.length === before.nodes.length
      ? this.settler.settle(filled, SUGGESTIONS_MS)
      : filled;
  }

  /** Text is cut only after masking, so that no part of a value survives. */
  private mask(text: string): string {
    return Buffer.from(this.masker.text(text).slice(0, MAX_TEXT)).toString();
  }

  private seen(snapshot: Snapshot | undefined): Seen {
    this.snapshot = snapshot ?? this.snapshot;
    const { url, title, nodes, passwords, page } = this.snapshot;
    this.masker.addPasswords(passwords);
    this.titles.set(page, title);
    const { dialog, chooser, pages, current } = this.stage;

    const foreign = current.frames().some(this.isForeign);
    return {
      url: this.mask(this.address(url)),
      title: this.mask(title),
      tree: { nodes: nodes.map((node) => this.maskNode(node)) },
      dialog: dialog
        ? { kind: dialog.type(), message: this.mask(dialog.message()), foreign }
        : chooser && { kind: 'file' },
      tabs: pages.map((tab) => ({
        title: this.mask(this.titles.get(tab) || this.address(tab.url())),
        current: tab === current,
      })),
    };
  }

  private maskNode({ password, typed, ...raw }: RawNode): MessageInitShape<typeof NodeSchema> {
    const node = { ...raw };
    for (const field of TEXT_FIELDS) if (raw[field]) node[field] = this.mask(raw[field]);
    const isChoice = /^(option|radio|menuitemradio)$/.test(raw.role);
    if (raw.name) node.name = isChoice ? this.masker.value(raw.name) : this.mask(raw.name);
    const isField = Boolean(raw.inputType || raw.editable) || raw.role === 'combobox';
    if (raw.value)
      node.value = isField
        ? this.masker.value(raw.value, { typed, password }).slice(0, MAX_TEXT)
        : this.mask(raw.value);
    if (raw.validationMessage) {
      // The browser quotes the value, or a part of it, in its message.
      const isMasked = (quoted: string): boolean =>
        node.value !== raw.value && quoted.length > 1 && Boolean(raw.value?.includes(quoted));
      node.validationMessage = this.mask(
        raw.validationMessage.replace(/'([^']+)'/g, (all, quoted: string) => (isMasked(quoted) ? 'The value' : all)),
      );
    }
    return node;
  }
}
