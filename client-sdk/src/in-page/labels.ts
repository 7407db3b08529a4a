/**
 * What labels a control. The browser's own `labels` searches the whole document for each control. It also takes an id to
 * mean the first element that has it, which may be in a page that a router keeps alive and hidden.
 */
import { cachedInDom } from './dom-cache.js';
import { isShown } from './state.js';

/** Each id that several elements have, with the first of them under each of their ancestors. */
const sharedIds = cachedInDom((root: ParentNode) => {
  const owners = new Map<string, Element[]>();
  for (const element of root.querySelectorAll('[id]')) {
    const id = element.getAttribute('id') ?? '';
    if (!owners.get(id)?.push(element)) owners.set(id, [element]);
  }
  const shared = new Map<string, Map<Node, Element>>();
  for (const [id, elements] of owners) {
    if (elements.length < 2) continue;
    const under = new Map<Node, Element>();
    for (const element of elements)
      for (let at: Node | null = element; at && !under.has(at); at = at.parentNode) under.set(at, element);
    shared.set(id, under);
  }
  return shared;
});

/** Of several elements with the id, the one nearest to `from`. */
function nearestWithId(from: Element, id: string): Element | undefined {
  const under = sharedIds(from.getRootNode() as ParentNode).get(id);
  for (let at: Node | null = from; under && at; at = at.parentNode) if (under.has(at)) return under.get(at);
  return undefined;
}

export function controlOf(label: HTMLLabelElement): Element | null {
  const nearest = label.htmlFor ? nearestWithId(label, label.htmlFor) : undefined;
  return nearest && 'labels' in nearest ? nearest : label.control;
}

const labelsByControl = cachedInDom((root: ParentNode) => {
  const labels = new Map<Element | null, HTMLLabelElement[]>();
  for (const label of root.querySelectorAll('label')) {
    const control = controlOf(label);
    if (!labels.get(control)?.push(label)) labels.set(control, [label]);
  }
  return labels;
});

/** A hidden label names a control only if no other does. */
export function labelsOf(control: Element): HTMLLabelElement[] {
  const labels = labelsByControl(control.getRootNode() as ParentNode).get(control) ?? [];
  return labels.length > 1 && labels.some(isShown) ? labels.filter(isShown) : labels;
}

function withProperty<T>(owner: object, name: string, value: unknown, read: () => T): T {
  if (!(name in owner) || Object.hasOwn(owner, name)) return read();
  Reflect.defineProperty(owner, name, { value, configurable: true });
  try {
    return read();
  } finally {
    Reflect.deleteProperty(owner, name);
  }
}

/** For a library that asks the DOM itself. No script of the page's runs before the DOM is as it was. */
export function withLabelsAtHand<T>(element: Element, read: () => T): T {
  const labelled = (): T => ('labels' in element ? withProperty(element, 'labels', labelsOf(element), read) : read());
  if (!element.hasAttribute('aria-labelledby') || !element.isConnected) return labelled();
  const root = element.getRootNode() as Document | ShadowRoot;
  const first = root.getElementById.bind(root);
  return withProperty(root, 'getElementById', (id: string) => nearestWithId(element, id) ?? first(id), labelled);
}
