/** What can be done to an element that does not say so by its role. */
import { parentOf } from './dom.js';
import { isShown } from './state.js';
import type { ListenerLookup } from './types.js';

const CONTROLS = 'a[href], button, input, select, textarea, [role=button], [role=link], [role^=menuitem], [onclick]';
const MAX_LISTENER_LOOKUPS = 4000;
const EVENTS = {
  click: ['Click', 'MouseDown', 'PointerDown'],
  doubleClick: ['DblClick', 'DoubleClick'],
  rightClick: ['ContextMenu'],
  hover: ['MouseEnter', 'MouseOver', 'PointerEnter'],
  drop: ['Drop', 'DragOver'],
  wheel: ['Wheel'],
  key: ['KeyDown', 'KeyUp', 'KeyPress'],
  keyUp: ['KeyUp'],
  blur: ['Blur', 'FocusOut'],
  change: ['Change'],
};

/** The kinds of event that DevTools found listeners for. A page cannot see those by itself. */
const listeners = new WeakMap<Node, string[]>();

/** React listens for every event at its roots, whatever the app handles. */
function isReactRoot(node: Node): boolean {
  return Object.keys(node).some((key) => key.startsWith('_reactListening'));
}

export function noteListeners(lookup: ListenerLookup): void {
  const first = (selector: string): Element[] =>
    Array.from(document.querySelectorAll(selector)).slice(0, MAX_LISTENER_LOOKUPS);
  const typesOf = (node: Node): string[] => {
    const types = Object.keys(lookup(node));
    return types.length > 0 && isReactRoot(node) ? [] : types;
  };
  const plain = first('body *:not(a, button, input, select, option, svg *, script, td), svg g, svg text');
  for (const node of [document, ...first('body'), ...plain]) listeners.set(node, typesOf(node));
  // Hovering over these mostly shows a tooltip.
  const isNoHover = (type: string): boolean => !EVENTS.hover.some((event) => event.toLowerCase() === type);
  for (const element of first('a, button, input, td')) listeners.set(element, typesOf(element).filter(isNoHover));
}

export function listensFor(node: Node, kind: keyof typeof EVENTS): boolean {
  const own = node as unknown as Record<string, Record<string, unknown> | undefined>;
  // React's `onChange` runs at every key, not when the field is left.
  const reactKey = kind !== 'change' && Object.keys(node).find((key) => key.startsWith('__reactProps'));
  return EVENTS[kind].some((event) => {
    const type = event.toLowerCase();
    // React gives whatever it renders into an `onclick` that does nothing.
    return (
      (own[`on${type}`] && !isReactRoot(node)) ||
      listeners.get(node)?.includes(type) ||
      (reactKey && own[reactKey]?.[`on${event}`])
    );
  });
}

export function startsCursor(element: Element, style: CSSStyleDeclaration, cursors: string[]): boolean {
  // A cursor set on a list is meant for its items.
  const isList = (holder: Element): boolean => /^(ul|ol|table|tbody|body|html)$/.test(holder.localName);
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

/** A virtual list may hide its overflow, and scroll itself at a turn of the wheel. */
export function isScroller(element: Element, style: CSSStyleDeclaration): boolean {
  const mayScroll =
    /auto|scroll/.test(style.overflowY) || (style.overflowY === 'hidden' && listensFor(element, 'wheel'));
  return mayScroll && element.scrollHeight > element.clientHeight + 4;
}

/** A small element that holds hidden controls is how a hover menu looks, whether CSS or a script opens it. */
export function hidesControls(element: Element): boolean {
  if (element.childElementCount > 12 || element instanceof HTMLDetailsElement) return false;
  const hidden = (child: Element): boolean =>
    !child.matches('input, dialog, template, [role=dialog], [popover]') &&
    (child.matches(CONTROLS) || child.querySelector(CONTROLS) !== null) &&
    !isShown(child);
  return Array.from(element.children).some(hidden);
}
