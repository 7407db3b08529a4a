/** Finds the columns of a board by their likeness to one that holds a card, since an empty one shows nothing else. */
import { isInside, parentOf, tidy } from './dom.js';
import { isShown } from './state.js';

const MAX_DEPTH = 5;
const MAX_SOURCES = 100;
const MAX_COLUMNS = 30;

/** Where to drop in each column, with the column's title. */
const zones = new WeakMap<Element, string>();

export function columnTitleOf(element: Element): string | undefined {
  return zones.get(element);
}

function isAlike(a: Element, b: Element): boolean {
  return a.localName === b.localName && a.classList[0] === b.classList[0];
}

function areColumns(a: Element, b: Element): boolean {
  const [one, other] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
  const isAsWide = Math.abs(one.width - other.width) <= one.width / 10;
  return isAlike(a, b) && isShown(b) && (a.classList.length > 0 || (isAsWide && one.left !== other.left));
}

function titleOf(column: Element, sources: Element[]): string {
  const walker = document.createTreeWalker(column, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const text = tidy(node.textContent);
    if (text && !sources.some((source) => isInside(node, source))) return text;
  }
  return tidy(column.getAttribute('aria-label'));
}

/** The element that stands in `other` where `list` stands in `column`, or the nearest to that. */
function counterpart(list: Element, column: Element, other: Element): Element {
  const parent = parentOf(list);
  if (list === column || !parent) return other;
  const around = counterpart(parent, column, other);
  const place = Array.from(parent.children)
    .filter((sibling) => isAlike(sibling, list))
    .indexOf(list);
  const found = Array.from(around.children).filter((sibling) => isAlike(sibling, list))[place];
  return found && found.clientHeight > 0 ? found : around;
}

/** Notes a zone in each column that has none among `known`. True if one of them is new. */
export function noteColumns(allSources: Element[], known: Element[]): boolean {
  const sources = allSources.slice(0, MAX_SOURCES);
  let isNew = false;
  for (const list of new Set(sources.flatMap((source) => parentOf(source) ?? []))) {
    let column: Element | null = list;
    for (let depth = 0; column && depth < MAX_DEPTH; depth++, column = parentOf(column)) {
      const own = column;
      const columns = Array.from(own.parentElement?.children ?? []).filter(
        (sibling) => sibling === own || areColumns(own, sibling),
      );
      if (columns.length < 2 || !titleOf(own, sources)) continue;
      for (const other of columns.slice(0, MAX_COLUMNS)) {
        if (known.some((zone) => !zones.has(zone) && isInside(zone, other))) continue;
        const [zone, title] = [counterpart(list, own, other), titleOf(other, sources)];
        isNew ||= zones.get(zone) !== title;
        zones.set(zone, title);
      }
    }
  }
  return isNew;
}
