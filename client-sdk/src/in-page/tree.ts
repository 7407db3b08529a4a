/** One document's tree: confined as the test asked, with what cannot be used marked, and flattened. */
import { columnTitleOf, noteColumns } from './columns.js';
import { isInside, parentOf, topmostAt, topmostOver } from './dom.js';
import { controlOf } from './labels.js';
import { isRendered } from './state.js';
import type { Confinement } from './types.js';
import { descend, isControl, walk, type TreeEntry, type WalkOptions } from './walk.js';

const POPUP_ROLES = /^(dialog|alertdialog|menu|listbox)$/;
/** Leaves room under the broker's limit for the frames that this document may sit in. */
const MAX_DEPTH = 48;

/** `oldPopups` holds the popups that were open when the attempt began; it is filled on the first call. */
export function readTree(
  options: WalkOptions,
  confinement: Confinement,
  oldPopups: { elements?: Set<Element> },
): TreeEntry[] {
  const top = document.documentElement;
  const scroller = document.scrollingElement ?? top;
  let entries = walkBody(options);
  const { within, avoid } = confinement;
  const all = Array.from(descend(entries));
  if (within?.length) {
    // A popup that the attempt opened belongs to it, wherever the page puts it.
    const popups = all.filter((entry) => POPUP_ROLES.test(entry.node.role)).map((entry) => entry.element);
    const old = (oldPopups.elements ??= new Set(popups));
    const roots = new Set([...within, ...popups.filter((popup) => !old.has(popup))]);
    const isOutermost = (root: Element): boolean => {
      for (let at = parentOf(root); at; at = parentOf(at)) if (roots.has(at)) return false;
      return true;
    };
    entries = [...roots]
      .filter((root) => isOutermost(root) && isRendered(parentOf(root) ?? top))
      .flatMap((root) => walk(root, options));
  }
  const node = {
    depth: 0,
    role: 'document',
    moreAbove: scroller.scrollTop > 0,
    moreBelow: scroller.scrollTop + scroller.clientHeight < scroller.scrollHeight - 2,
  };
  const root: TreeEntry = { node, element: top, children: entries };
  if (within?.length) markDropZones(Array.from(descend(entries)));
  const flat = flatten(root);
  const isCovered = coverTest();
  for (const entry of flat.slice(1)) {
    const { node, element } = entry;
    const isProse = node.role === 'text' || node.role === 'heading';
    const isHandled = node.hoverable || node.draggable || node.droppable || node.doubleClickable || node.rightClickable;
    const isTarget = isControl(entry) || isHandled;
    // Text can be a gesture's target.
    if (!(isTarget || isProse || node.role === 'option')) continue;
    const isAvoided = avoid.some(
      (layer) => isInside(element, layer) || (layer instanceof HTMLLabelElement && controlOf(layer) === element),
    );
    const isNative = element instanceof HTMLOptionElement || node.inputType === 'file';
    node.offMenu =
      within?.length === 0 || isAvoided || (!isNative && (isCovered(element) || (isTarget && isFadedAway(element))));
  }
  return flat;
}

/** An empty column leaves nothing in the tree, so a page that has one is walked again once it is known. */
function walkBody(options: WalkOptions): TreeEntry[] {
  const walkOnce = (): TreeEntry[] => {
    const entries = document.body ? walk(document.body, options) : [];
    markDropZones(Array.from(descend(entries)));
    return entries;
  };
  const entries = walkOnce();
  const all = Array.from(descend(entries));
  const having = (ability: 'draggable' | 'droppable'): Element[] =>
    all.filter((entry) => entry.node[ability]).map((entry) => entry.element);
  return noteColumns(having('draggable'), having('droppable')) ? walkOnce() : entries;
}

/** Boards that drag by pointer events mark no drop zones, but their columns look like the one that holds a card. */
function markDropZones(entries: TreeEntry[]): void {
  const kind = (element: Element | null): string =>
    element?.classList[0] ? `${element.localName}.${element.classList[0]}` : '';
  const sources = entries.filter((entry) => entry.node.draggable);
  const isDeclared = (entry: TreeEntry): boolean =>
    Boolean(entry.node.droppable) && columnTitleOf(entry.element) === undefined;
  if (sources.length === 0 || entries.some(isDeclared)) return;
  const kinds = new Set(sources.map((source) => kind(parentOf(source.element))).filter(Boolean));
  for (const { node, element } of entries.filter((entry) => entry.node.role !== 'text' && !isControl(entry))) {
    const isArea = /^(region|list|group)$/.test(node.role) && Boolean(node.name);
    node.droppable ||=
      isArea || kinds.has(kind(element)) || /\bdrop(?!down)/i.test(`${element.id} ${element.getAttribute('class')}`);
  }
}

function flatten(root: TreeEntry): TreeEntry[] {
  const flat: TreeEntry[] = [];
  const add = (entry: TreeEntry, depth: number): void => {
    const { role, ...rest } = entry.node;
    const isWrapper = role === 'generic' && !Object.values(rest).some(Boolean);
    if (isWrapper && (entry.children.length < 2 || depth >= MAX_DEPTH / 2))
      return entry.children.forEach((child) => add(child, depth));
    entry.node.depth = Math.min(depth, MAX_DEPTH);
    flat.push(entry);
    entry.children.forEach((child) => add(child, depth + 1));
  };
  add(root, 0);
  return flat;
}

/** A closed menu may be faded out and moved off the page, instead of hidden. */
function isFadedAway(element: Element): boolean {
  const isFaded = !(element instanceof HTMLInputElement) && !element.checkVisibility({ opacityProperty: true });
  return isFaded && element.getBoundingClientRect().right < 0;
}

function fixedAncestor(element: Element | null): Element | null {
  for (let at = element; at; at = parentOf(at)) if (getComputedStyle(at).position === 'fixed') return at;
  return null;
}

/** Whether an element is inert, or lies behind a modal dialog or a layer that fills the window. */
function coverTest(): (element: Element) => boolean {
  const modal = Array.from(document.querySelectorAll('dialog:modal')).at(-1);
  const corners = [topmostAt(2, 2), topmostAt(innerWidth - 20, 2), topmostAt(2, innerHeight - 20)].map(fixedAncestor);
  const backdrop = corners.find((layer) => {
    const box = layer?.getBoundingClientRect();
    return box && box.width >= innerWidth - 20 && box.height >= innerHeight - 20;
  });
  const hidesWhatIsOutOfSight =
    backdrop &&
    isInside(topmostAt(innerWidth / 2, innerHeight - 20), backdrop) &&
    Number(getComputedStyle(backdrop).zIndex) > 0;
  return (element) => {
    if (element.closest('[inert]')) return true;
    if (modal) return !isInside(element, modal);
    if (!backdrop || isInside(element, backdrop)) return false;
    const top = topmostOver(element);
    // A fixed background fills the window too, but lies under the content.
    if (top) return isInside(top, backdrop) || (fixedAncestor(top) !== null && fixedAncestor(element) === null);
    return Boolean(hidesWhatIsOutOfSight) && fixedAncestor(element) === null;
  };
}
