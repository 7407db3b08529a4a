/** Which of the entries that were read stand for an element that a script acts on. */
import { isInside } from './dom.js';
import type { TreeEntry } from './walk.js';

function holdsMiddleOf(element: Element, outer: Element): boolean {
  const { left, top, width, height } = outer.getBoundingClientRect();
  const [x, y] = [left + width / 2, top + height / 2];
  const box = element.getBoundingClientRect();
  return box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
}

/**
 * Their indices, the nearest first: the element, a label's field, what lies in its middle where the pointer lands, and
 * then what it lies in, as an icon does in its button.
 */
export function nodesFor(element: Element, entries: TreeEntry[]): number[] {
  const labelled = element.closest('label')?.control;
  const where = (test: (other: Element, entry: TreeEntry) => boolean): number[] =>
    entries.flatMap((entry, at) => (at > 0 && test(entry.element, entry) ? [at] : []));
  // A run of text has its block for an element, which may hold other runs.
  const isOwnText = ({ node }: TreeEntry): boolean =>
    node.role !== 'text' || (node.name ?? '').includes(element.textContent?.replace(/\s+/g, ' ').trim() || '\n');
  const found = [
    where((other) => other === element),
    where((other) => other === labelled),
    where((other) => isInside(other, element) && holdsMiddleOf(other, element)).reverse(),
    where((other, entry) => isInside(element, other) && isOwnText(entry)).reverse(),
  ];
  return Array.from(new Set(found.flat()));
}
