/** Signs that an action's work is still going on. */
import { isDisabled } from './state.js';
import type { TreeEntry } from './walk.js';

const SPINNERS = '[role=progressbar], [aria-busy=true], [data-loading=true], [class*=spinner i], [class*=loading i]';

export interface UsedControl {
  element: Element;
  index: number;
  name: string;
  hadSpinner: boolean;
}

function hasSpinner(element: Element): boolean {
  const turns = (animation: Animation): boolean => animation.effect?.getTiming().iterations === Infinity;
  const marked = [element, ...element.querySelectorAll(SPINNERS)].filter((part) => part.matches(SPINNERS));
  const isOff = isDisabled(element);
  const isTurning = element.getAnimations({ subtree: true }).some(turns);
  const isMarked = marked.some((spinner) => spinner.checkVisibility({ opacityProperty: true }));
  return element.matches('[aria-busy=true]') || (isMarked && (isOff || isTurning)) || (isOff && isTurning);
}

export function noteUse({ element, node }: TreeEntry, index: number): UsedControl | undefined {
  const isButton = node.clickable && !node.editable && node.role !== 'text';
  return isButton ? { element, index, name: node.name ?? '', hadSpinner: hasSpinner(element) } : undefined;
}

/** The entry of the control, while it is at work. A page may have redrawn it in the same place. */
export function busyEntry(used: UsedControl, entries: TreeEntry[]): TreeEntry | undefined {
  const isSame = (entry: TreeEntry): boolean => entry.element === used.element && entry.node.role !== 'text';
  const entry = used.element.isConnected ? entries.find(isSame) : entries[used.index];
  if (!entry || entry.element.localName !== used.element.localName) return undefined;
  const name = entry.node.name ?? '';
  // "Following" is a state and "Save as…" opens a dialog, so the words count only together with another sign.
  const [trailsOff, isOngoing] = [/(…|\.\.\.)$/.test(name), /^(\p{L}+ing\b|please wait)/iu.test(name)];
  const signs = [trailsOff, isOngoing, entry.node.disabled].filter(Boolean).length;
  const saysSo = name !== used.name && (signs >= 2 || (trailsOff && used.element.isConnected));
  return saysSo || (!used.hadSpinner && hasSpinner(entry.element)) ? entry : undefined;
}

const LAYERS = '[role=dialog], [role=alertdialog], [role=menu], [role=listbox]';
const MAX_TRANSITION_MS = 1000;

/**
 * A dialog, a menu or a backdrop is fading in or out, so what it covers is about to change. Or a section is unfolding,
 * whose controls may be drawn anew at the end.
 */
export function isMoving(): boolean {
  return document.getAnimations().some(({ effect, playState }) => {
    if (!(effect instanceof KeyframeEffect) || playState !== 'running') return false;
    const { target } = effect;
    if (!target || Number(effect.getComputedTiming().endTime) > MAX_TRANSITION_MS) return false;
    const changesHeight = effect.getKeyframes().some((frame) => 'height' in frame || 'maxHeight' in frame);
    if (changesHeight && target.childElementCount > 0) return true;
    const { width, height } = target.getBoundingClientRect();
    const isBackdrop = width >= innerWidth - 20 && height >= innerHeight - 20;
    return isBackdrop || target.matches(LAYERS) || target.querySelector(LAYERS) !== null;
  });
}
