/** Where a person would click to work a target that is styled out of sight, or that is only text. */
import { isInside, parentOf, tidy, topmostAt, topmostOver } from './dom.js';
import { isShown } from './state.js';
import type { ClickTarget } from './types.js';

/** Anything smaller is hidden from sight, and kept only for screen readers. */
const MIN_SIZE = 4;
const MAX_WIDGET_DEPTH = 3;
const MAX_WIDGET_HEIGHT = 120;
const CONTROLS = 'a[href], button, input, select, textarea';

export interface ClickElement extends ClickTarget {
  element: Element;
}

function hasSize(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return isShown(element) && width > MIN_SIZE && height > MIN_SIZE;
}

/** The cover is drawn by the input's own widget, as a switch's track is, and is no layer over the page. */
function isOwnCover(cover: Element, input: Element): boolean {
  let widget = parentOf(input);
  for (let depth = 0; widget && depth < MAX_WIDGET_DEPTH; depth++, widget = parentOf(widget)) {
    const isSmall = widget.getBoundingClientRect().height <= MAX_WIDGET_HEIGHT;
    if (isInside(cover, widget))
      return isSmall && getComputedStyle(cover).position !== 'fixed' && !cover.closest(CONTROLS);
  }
  return false;
}

function ofInput(input: HTMLInputElement): ClickElement {
  input.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const cover = hasSize(input) ? topmostOver(input) : null;
  if (cover === input) return { element: input, manner: 'plain' };
  const label = /^(checkbox|radio)$/.test(input.type) && Array.from(input.labels ?? []).find(hasSize);
  const isUnderTrack = cover !== null && isOwnCover(cover, input);
  const parent = parentOf(input);
  if (label) {
    // The near edge is clear of any link in the label's text.
    const { width, height } = label.getBoundingClientRect();
    const position = { x: Math.min(width / 2, 6), y: Math.min(height / 2, 9) };
    const manner = isUnderTrack ? 'cover' : label === parent ? 'parent' : 'plain';
    return { element: label, position, manner };
  }
  if (isUnderTrack) return { element: cover, manner: 'cover' };
  if (hasSize(input) || !parent) return { element: input, manner: 'plain' };
  const track = [input.nextElementSibling, input.previousElementSibling].find((sibling) => sibling && hasSize(sibling));
  return { element: track ?? parent, manner: 'parent' };
}

/** The text may fill only a corner of its block, and a listener further up goes by what was hit. */
function ofText(block: Element, text: string): ClickElement {
  block.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  const corner = block.getBoundingClientRect();
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const words = tidy(node.textContent);
    if (words === '' || !text.includes(words)) continue;
    const range = document.createRange();
    range.selectNodeContents(node);
    const [line] = range.getClientRects();
    if (!line) continue;
    const [x, y] = [line.left + line.width / 2, line.top + line.height / 2];
    const position = { x: x - corner.left - block.clientLeft, y: y - corner.top - block.clientTop };
    if (isInside(topmostAt(x, y), block)) return { element: block, position, manner: 'plain' };
  }
  return { element: block, manner: 'plain' };
}

/** `text` is given for a target that is a run of text. */
export function clickTargetOf(element: Element, text?: string): ClickElement {
  if (text) return ofText(element, text);
  return element instanceof HTMLInputElement ? ofInput(element) : { element, manner: 'plain' };
}
