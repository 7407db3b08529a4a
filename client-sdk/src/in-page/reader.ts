/** The entry point of the code that runs in each document. It reads and guards; Playwright does the acting. */
import { noteListeners } from './abilities.js';
import { isPassword } from './describe.js';
import { isInside, skeleton } from './dom.js';
import { scroll } from './scroll.js';
import { readTree } from './tree.js';
import {
  READER_KEY,
  type Confinement,
  type LocalTarget,
  type ReadOptions,
  type Reader,
  type Reading,
} from './types.js';
import { descend, walk, type Entry, type WalkOptions } from './walk.js';
import { Watch } from './watch.js';

const GUARDED_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'keydown', 'beforeinput'];

class DocumentReader implements Reader {
  private readonly watch = new Watch();
  private readonly roots = new Set<Document | ShadowRoot>([document]);
  private readonly typed = new WeakMap<Element, string>();
  private options: WalkOptions = { testIdAttribute: 'data-testid' };
  private confinement: Confinement = { avoid: [] };
  private attempt: { id: number; elements?: Set<Element> } = { id: -1 };
  private entries: Entry[] = [];
  private readAt = 0;
  private guard?: () => boolean;
  private swallowing = false;

  readonly noteListeners = noteListeners;

  constructor() {
    this.watch.add(document);
    for (const type of GUARDED_EVENTS) addEventListener(type, (event) => this.onEvent(event), true);
  }

  read({ testIdAttribute, attempt }: ReadOptions, confinement: Confinement): string {
    const onShadowRoot = (root: ShadowRoot): void => {
      this.roots.add(root);
      this.watch.add(root);
    };
    if (this.attempt.id !== attempt) this.attempt = { id: attempt };
    for (const root of this.roots) if (!root.isConnected) this.roots.delete(root);
    [this.options, this.confinement, this.guard, this.swallowing] = [
      { testIdAttribute, onShadowRoot },
      confinement,
      undefined,
      false,
    ];
    this.entries = readTree(this.options, confinement, this.attempt);
    this.readAt = this.watch.version;
    for (const { node, element } of this.entries) {
      if (node.name && this.watch.isRestless(element, node.name)) node.restless = true;
      if (node.editable) node.typed = this.typed.get(element);
      if (this.watch.refused.has(element)) node.validationMessage = (element as HTMLInputElement).validationMessage;
    }
    const inputs = Array.from(this.roots).flatMap((root) => Array.from(root.querySelectorAll('input')));
    const reading: Reading = {
      ...this.watch.happenings,
      nodes: this.entries.map((entry) => entry.node),
      title: document.title,
      loading: document.readyState === 'loading',
      passwords: inputs.filter(isPassword).map((input) => input.value),
    };
    return JSON.stringify(reading, (key, value: unknown) =>
      value === false || (value === '' && key !== 'title') ? undefined : value,
    );
  }

  element(index: number): Element | null {
    return this.entries[index]?.element ?? null;
  }

  begin(): void {
    this.watch.begin();
  }

  locate(target: LocalTarget): Element | null {
    const element = this.element(target.node);
    if (element && !element.isConnected) this.followRedraw(target);
    return this.watch.version === this.readAt || this.stillMeans(target) ? this.element(target.node) : null;
  }

  aim(target: LocalTarget, typed: string): Element | null {
    this.watch.begin();
    const element = this.locate(target);
    if (!element) return null;
    this.typed.set(element, typed);
    this.watch.neighbourhood = element.parentElement;
    const version = this.watch.version;
    this.guard = () => this.watch.version === version || this.stillMeans(target);
    return element;
  }

  changed(ms: number): Promise<void> {
    return this.watch.version === this.readAt ? this.watch.changed(ms) : Promise.resolve();
  }

  scroll(element: Element, direction: 1 | -1, texts: string[], ms: number): Promise<boolean> {
    return scroll(this.watch, element, direction, texts, ms);
  }

  /** A list can re-sort in the moment between the last check and the click, so the first event checks once more. */
  private onEvent(event: Event): void {
    if (!event.isTrusted) return;
    if (this.guard && !this.guard()) this.swallowing = this.watch.happenings.intercepted = true;
    this.guard = undefined;
    if (!this.swallowing) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** A page that redraws itself unchanged has new elements in the old places. */
  private followRedraw(target: LocalTarget): void {
    const fresh = readTree(this.options, this.confinement, this.attempt);
    const exact = new Set([target.node, ...target.anchors]);
    const same = ({ node }: Entry, at: number): boolean => {
      const [now, then] = [node.name ?? '', this.entries[at]?.node.name ?? ''];
      return (
        node.role === this.entries[at]?.node.role && (exact.has(at) ? now === then : skeleton(now) === skeleton(then))
      );
    };
    if (fresh.length === this.entries.length && fresh.every(same)) this.entries = fresh;
  }

  /** Frameworks reuse an element for other data, so being attached is not enough. */
  private stillMeans({ node, scope, anchors }: LocalTarget): boolean {
    const [target, around] = [this.entries[node], this.entries[scope]];
    if (!target?.element.isConnected || !around || !isInside(target.element, around.element)) return false;
    if (node === 0 || target.element instanceof HTMLOptionElement) return true;
    const now = Array.from(descend(walk(around.element, this.options)));
    const at = now.findIndex((it) => it.element === target.element && it.node.role === target.node.role);
    const shape = (name = ''): string => (target.node.restless ? skeleton(name) : name);
    if (at < 0 || shape(now[at]?.node.name) !== shape(target.node.name)) return false;
    // Where several twins share the scope, only the texts since the one before belong to this one.
    const isTwin = (it: Entry): boolean =>
      (['role', 'name', 'hint'] as const).every((field) => it.node[field] === target.node[field]) &&
      Boolean(it.node.name || (it.node.clickable && it.node.testId === target.node.testId));
    const own = now.filter(isTwin).length > 1 ? now.slice(now.slice(0, at).findLastIndex(isTwin) + 1, at) : now;
    return anchors.every((anchor) => own.some((it) => it.node.name === this.entries[anchor]?.node.name));
  }
}

(globalThis as Record<symbol, unknown>)[Symbol.for(READER_KEY)] ??= new DocumentReader();
