/** What can be done to an element that does not say so by its role. */
import { isShown, parentOf } from './dom.js';
import type { ListenerLookup } from './types.js';

const CONTROLS = 'a[href], button, input, select, textarea, [role=button], [role=link], [role^=menuitem], [onclick]';
const MAX_LISTENER_LOOKUPS = 4000;
const EVENTS = {
  click: ['Click', 'MouseDown', 'PointerDown'],
  hover: ['MouseEnter', 'MouseOver', 'PointerEnter'],
  drop: ['Drop', 'DragOver'],
};

/** The kinds of event that DevTools found listeners for. A page cannot see those by itself. */
const listeners = new WeakMap<Element, string[]>();

export function noteListeners(lookup: ListenerLookup): void {
  const elements = document.querySelectorAll('body *:not(a, button, input, select, option, svg *, script, td)');
  for (const element of Array.from(elements).slice(0, MAX_LISTENER_LOOKUPS)) {
    listeners.set(element, Object.keys(lookup(element)));
  }
}

export function listensFor(element: Element, kind: keyof typeof EVENTS): boolean {
  const own = element as unknown as Record<string, Record<string, unknown> | undefined>;
  const reactKey = Object.keys(element).find((key) => key.startsWith('__reactProps'));
  return EVENTS[kind].some((event) => {
    const type = event.toLowerCase();
    return own[`on${type}`] || listeners.get(element)?.includes(type) || (reactKey && own[reactKey]?.[`on${event}`]);
  });
}

export function startsCursor(element: Element, style: CSSStyleDeclaration, cursors: string[]): boolean {
  // A cursor set on a list is meant for its items.
  const isList = (it: Element): boolean => /^(ul|ol|table|tbody|body|html)$/.test(it.localName);
  if (!cursors.includes(style.cursor) || isList(element)) return false;
  const parent = parentOf(element);
  return !parent || isList(parent) || getComputedStyle(parent).cursor !== style.cursor;
}

export function isDraggable(element: Element, style: CSSStyleDeclaration): boolean {
  return (
    element.getAttribute('draggable') === 'true' ||
    element.hasAttribute('aria-grabbed') ||
    /draggable|sortable/.test(element.getAttribute('aria-roledescription') ?? '') ||
    startsCursor(element, style, ['grab', 'move'])
  );
}

export function isDropZone(element: Element): boolean {
  return element.hasAttribute('aria-dropeffect') || element.hasAttribute('dropzone') || listensFor(element, 'drop');
}

/** A small element that holds hidden controls is how a hover menu looks, whether CSS or a script opens it. */
export function hidesControls(element: Element): boolean {
  if (element.childElementCount > 12 || element instanceof HTMLDetailsElement) return false;
  const hidden = (child: Element): boolean =>
    !child.matches('input, dialog, template, [role=dialog], [popover]') &&
    (child.matches(CONTROLS) || child.querySelector(CONTROLS) !== null) &&
    !isShown(child) &&
    getComputedStyle(child).display !== 'contents';
  return Array.from(element.children).some(hidden);
}
