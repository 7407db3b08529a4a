/** The entry point of the code that runs in each document. It reads and guards; Playwright does the acting. */
import { noteListeners } from './abilities.js';
import { nodesFor } from './action-target.js';
import { blankPart } from './blank.js';
import { busyEntry, isMoving, noteUse, type UsedControl } from './busy.js';
import { clickTargetOf, type ClickElement } from './click-target.js';
import { isPassword } from './describe.js';
import { isInside, withoutNumbers } from './dom.js';
import { withDomCache } from './dom-cache.js';
import { markForms } from './forms.js';
import { scroll } from './scroll.js';
import { selectorOf } from './selector.js';
import { readTree } from './tree.js';
import {
  READER_KEY,
  type Confinement,
  type LocalTarget,
  type ReadOptions,
  type DocumentReading,
  type ClickTarget,
  type Typing,
} from './types.js';
import { planTyping, valueOf } from './typing.js';
import { descend, walk, type TreeEntry, type WalkOptions } from './walk.js';
import { Watch } from './watch.js';

const GUARDED_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'dblclick',
  'contextmenu',
  'keydown',
  'beforeinput',
];

export class DocumentReader {
  private readonly watch = new Watch();
  private readonly roots = new Set<Document | ShadowRoot>([document]);
  private readonly typed = new WeakMap<Element, string>();
  private readonly boxes = new WeakSet<Element>();
  /** The fields that the last action typed into. */
  private filled: Element[] = [];
  private used?: UsedControl;
  private options: WalkOptions = { testIdAttribute: 'data-testid' };
  private confinement: Confinement = { avoid: [], ignore: [] };
  private attempt: { id: number; elements?: Set<Element> } = { id: -1 };
  private entries: TreeEntry[] = [];
  private readAt = 0;
  private guard?: () => boolean;
  private swallowing = false;

  readonly noteListeners = noteListeners;
  /** CSS that finds the element, and perhaps others. */
  readonly selector = selectorOf;

  constructor() {
    this.watch.add(document);
    for (const type of GUARDED_EVENTS) addEventListener(type, (event) => this.onEvent(event), true);
  }

  /** A `DocumentReading` or `null` as JSON, which crosses to the worker far faster than an object does. */
  read({ testIdAttribute, attempt, unlessLoading }: ReadOptions, confinement: Confinement): string {
    if (unlessLoading && document.readyState === 'loading') return 'null';
    const began = performance.now();
    const onShadowRoot = (root: ShadowRoot): void => {
      this.roots.add(root);
      this.watch.add(root);
    };
    if (this.attempt.id !== attempt) this.attempt = { id: attempt };
    for (const root of this.roots) if (!root.isConnected) this.roots.delete(root);
    [this.options, this.confinement, this.guard, this.swallowing] = [
      { testIdAttribute, onShadowRoot, apart: new Set(confinement.ignore) },
      confinement,
      undefined,
      false,
    ];
    this.entries = withDomCache(() => readTree(this.options, confinement, this.attempt));
    markForms(this.entries, testIdAttribute);
    this.readAt = this.watch.version;
    this.watch.ignore(confinement.ignore);
    for (const { node, element } of this.entries) {
      node.ignored = this.watch.isIgnored(element);
      if (node.name && this.watch.isRestless(element, node.name)) node.restless = true;
      if (node.editable) [node.typed, node.isBox] = [this.typed.get(element), this.boxes.has(element)];
      if (this.watch.refused.has(element)) node.validationMessage = (element as HTMLInputElement).validationMessage;
    }
    const working = this.used && busyEntry(this.used, this.entries);
    if (working) working.node.busy = true;
    const isReadable = this.filled.length > 0 && this.filled.every((field) => field.isConnected);
    const inputs = Array.from(this.roots).flatMap((root) => Array.from(root.querySelectorAll('input')));
    const reading: DocumentReading = {
      ...this.watch.pageEvents,
      nodes: this.entries.map((entry) => entry.node),
      title: document.title,
      loading: document.readyState === 'loading',
      blank: blankPart(),
      passwords: inputs.filter(isPassword).map((input) => input.value),
      working: working !== undefined,
      moving: isMoving(),
      readBack: isReadable ? this.filled.map(valueOf) : undefined,
      tookMs: performance.now() - began,
    };
    return JSON.stringify(reading, function (key, value: unknown) {
      const isBlank = value === false || (value === '' && key !== 'title');
      return isBlank && !Array.isArray(this) ? undefined : value;
    });
  }

  element(index: number): Element | null {
    return this.entries[index]?.element ?? null;
  }

  /** The indices of the nodes that may stand for the element, the nearest first. */
  nodesFor(element: Element): number[] {
    return nodesFor(element, this.entries);
  }

  /** Starts a new record of page events. */
  begin(): void {
    this.watch.begin();
    [this.filled, this.used] = [[], undefined];
  }

  /** Like `aim`, without the guard. */
  locate(target: LocalTarget): Element | null {
    const element = this.element(target.node);
    if (element && !element.isConnected) this.followRedraw(target);
    return this.watch.version === this.readAt || this.stillMeans(target) ? this.element(target.node) : null;
  }

  /** The target's element if it still means what it meant when read. It is then guarded until the action lands. */
  aim(target: LocalTarget, typed: string): Element | null {
    this.begin();
    const [element, entry] = [this.locate(target), this.entries[target.node]];
    if (!element || !entry) return null;
    this.used = noteUse(entry, target.node);
    if (typed || !this.boxes.has(element)) this.typed.set(element, typed);
    this.watch.neighbourhood = element.parentElement;
    const version = this.watch.version;
    this.guard = () => this.watch.version === version || this.stillMeans(target);
    return element;
  }

  /** Plans how to type the value into the field, and has the field read back from then on. */
  planTyping(field: Element, value: string): Typing {
    const { typing, fields } = planTyping(field, value);
    const name = this.typed.get(field) ?? '';
    this.filled = fields;
    this.boxes.delete(field);
    for (const box of typing.manner === 'boxes' ? fields : []) {
      this.boxes.add(box);
      this.typed.set(box, name);
    }
    return typing;
  }

  /** One of the boxes of that plan. */
  box(at: number): Element | null {
    return this.filled[at] ?? null;
  }

  /** The element that takes a click for the target at this index. */
  clickElement(index: number): Element | null {
    return this.findClickTarget(index)?.element ?? null;
  }

  clickTarget(index: number): ClickTarget {
    const { manner = 'plain', position } = this.findClickTarget(index) ?? {};
    return { manner, position };
  }

  /** The texts that have appeared since the last action. */
  appeared(): string[] {
    return this.watch.pageEvents.flashed;
  }

  /** Resolves when the document changes, or after `ms`. */
  changed(ms: number): Promise<void> {
    return this.watch.version === this.readAt ? this.watch.changed(ms) : Promise.resolve();
  }

  /** Scrolls by a screen, or until one of `texts` shows. False if they never did. */
  scroll(element: Element, direction: 1 | -1, texts: string[], ms: number): Promise<boolean> {
    return scroll(this.watch, element, direction, texts, ms);
  }

  private findClickTarget(index: number): ClickElement | undefined {
    const entry = this.entries[index];
    return entry && clickTargetOf(entry.element, entry.node.role === 'text' ? entry.node.name : undefined);
  }

  /** A list can re-sort in the moment between the last check and the click, so the first event checks once more. */
  private onEvent(event: Event): void {
    if (!event.isTrusted) return;
    if (this.guard && !this.guard()) this.swallowing = this.watch.pageEvents.intercepted = true;
    this.guard = undefined;
    if (!this.swallowing) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** A page that redraws itself unchanged has new elements in the old places. */
  private followRedraw(target: LocalTarget): void {
    const fresh = readTree(this.options, this.confinement, this.attempt);
    const exact = new Set([target.node, ...target.anchors]);
    const same = ({ node }: TreeEntry, at: number): boolean => {
      const [now, then] = [node.name ?? '', this.entries[at]?.node.name ?? ''];
      return (
        node.role === this.entries[at]?.node.role &&
        (exact.has(at) ? now === then : withoutNumbers(now) === withoutNumbers(then))
      );
    };
    if (fresh.length === this.entries.length && fresh.every(same)) this.entries = fresh;
  }

  /** Frameworks reuse an element for other data, so being attached is not enough. */
  private stillMeans({ node, scope, anchors }: LocalTarget): boolean {
    const [target, around] = [this.entries[node], this.entries[scope]];
    if (!target?.element.isConnected || !around || !isInside(target.element, around.element)) return false;
    // A drop zone is known only by the page around it, so walking it alone would not find it.
    const isBareZone = target.node.droppable && !target.node.name && anchors.length === 0;
    if (node === 0 || isBareZone || target.element instanceof HTMLOptionElement) return true;
    const now = Array.from(descend(walk(around.element, this.options)));
    // A block may hold several runs of text.
    const isTarget = ({ element, node }: TreeEntry): boolean =>
      element === target.element &&
      node.role === target.node.role &&
      (node.role !== 'text' || node.name === target.node.name);
    const at = now.findIndex(isTarget);
    const shape = (name = ''): string => (target.node.restless ? withoutNumbers(name) : name);
    if (at < 0 || shape(now[at]?.node.name) !== shape(target.node.name)) return false;
    // A control with no name goes by the text inside it.
    const saysSame = ({ element }: TreeEntry): boolean => element.textContent === target.element.textContent;
    // Where several twins share the scope, only the texts since the one before belong to this one.
    const isTwin = (other: TreeEntry): boolean =>
      (['role', 'name', 'hint'] as const).every((field) => other.node[field] === target.node[field]) &&
      Boolean(other.node.name || (other.node.clickable && other.node.testId === target.node.testId && saysSame(other)));
    const own = now.filter(isTwin).length > 1 ? now.slice(now.slice(0, at).findLastIndex(isTwin) + 1, at) : now;
    return anchors.every((anchor) => own.some((inner) => inner.node.name === this.entries[anchor]?.node.name));
  }
}

(globalThis as Record<symbol, unknown>)[Symbol.for(READER_KEY)] ??= new DocumentReader();
