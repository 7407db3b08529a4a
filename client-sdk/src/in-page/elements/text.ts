/** The text in and around an element. What a field holds is never read. */
import { childrenOf, parentOf, tidy } from '../dom.js';

export const MAX_TEXT = 400;
export const FIELDS = 'input, textarea, select, [contenteditable]:not([contenteditable=false])';

const UNREAD = `${FIELDS}, script, style, template, noscript`;
const ROWS = 'tr, li, article, [role=row], [role=listitem], [role=treeitem]';
const MAX_VISITED = 200;
const MAX_ROW_TEXTS = 6;
const MAX_ROW_DEPTH = 6;
const MAX_LABEL_DEPTH = 3;

/** The runs of text under a node, in order, without those under `except`. */
function textsIn(root: Node, except?: Element): string[] {
  const texts: string[] = [];
  let [visited, length] = [0, 0];
  const visit = (node: Node): void => {
    if (node instanceof Text) {
      const text = tidy(node.data.slice(0, 4 * MAX_TEXT)).slice(0, MAX_TEXT);
      if (text) texts.push(text);
      length += text.length;
    } else if (node instanceof Element && node !== except && !node.matches(UNREAD)) {
      for (const child of childrenOf(node)) {
        if (++visited > MAX_VISITED || length > MAX_TEXT) return;
        visit(child);
      }
    }
  };
  if (!(root instanceof HTMLElement && root.isContentEditable)) visit(root);
  return texts;
}

export function textOf(node: Node): string {
  return textsIn(node).join(' ').slice(0, MAX_TEXT);
}

export function textBefore(element: Element): string {
  let holder: Element | null = element;
  for (let depth = 0; holder && depth < MAX_LABEL_DEPTH; depth++, holder = parentOf(holder)) {
    let node = holder.previousSibling;
    for (let skipped = 0; node && skipped < MAX_LABEL_DEPTH; skipped++, node = node.previousSibling) {
      const last = textsIn(node).at(-1);
      if (last) return last;
    }
  }
  return '';
}

function isRepeated(element: Element): boolean {
  const isAlike = (other: Element | null): boolean =>
    other?.localName === element.localName && other.classList[0] === element.classList[0];
  const siblings = [element.previousElementSibling, element.nextElementSibling];
  return element.classList.length > 0 && !element.matches('td, th') && siblings.some(isAlike);
}

/** What else the element's row, list item or card says. */
export function rowOf(element: Element): string[] {
  let holder = parentOf(element);
  for (let depth = 0; holder && depth < MAX_ROW_DEPTH; depth++, holder = parentOf(holder)) {
    const isRow = holder.matches(ROWS);
    if (!isRow && !isRepeated(holder)) continue;
    const texts = textsIn(holder, element);
    if (isRow || texts.length > 0) return texts.slice(0, MAX_ROW_TEXTS);
  }
  return [];
}

/** What the largest part of the page says that holds the element and none of its twins. */
export function cardOf(element: Element, twins: Element[]): string[] {
  const isOwn = (holder: Element): boolean => !twins.some((twin) => holder.contains(twin));
  let card = element;
  while (twins.length > 0 && card.parentElement && isOwn(card.parentElement)) card = card.parentElement;
  return card === element ? [] : textsIn(card, element).slice(0, MAX_ROW_TEXTS);
}
