/** A step's element, and those that could later be mistaken for it. */
import { overlap } from '../../util/text.js';
import { countBefore } from '../dom.js';
import { isRendered } from '../state.js';
import { CONTROLS, Describer } from './element.js';
import { wordingOf } from './similarity.js';
import { textOf } from './text.js';
import type { SeenElement } from './types.js';

export const DEPTH = 10;
const NEIGHBOUR_DEPTH = 2;
const EACH_SIDE = 3;
const MAX_LOOK_ALIKES = 5;
const MAX_SAME_NAMED = 3;
const MAX_TEXTS = 5000;
/** How many similar elements on each side are searched for look-alikes. */
const REACH = 150;

/** The elements of its sort, in document order. */
function similarElementsOf(element: Element): Element[] {
  const tag = CSS.escape(element.localName);
  const [firstClass] = element.classList;
  const isPlain = /^(div|span)$/.test(tag);
  const sort = element.matches(CONTROLS)
    ? `:is(${CONTROLS}):not([type=hidden])`
    : isPlain && firstClass
      ? `.${CSS.escape(firstClass)}`
      : tag;
  const root = element.getRootNode() as ParentNode;
  const isApart = (other: Element): boolean => !other.contains(element) && !element.contains(other);
  const all = Array.from(root.querySelectorAll(sort)).filter(isApart);
  const at = countBefore(all, element);
  return [...all.slice(Math.max(0, at - REACH), at), element, ...all.slice(at, at + REACH)];
}

/** Elements of any sort that say the same, as a link and the heading that it leads to do. */
function sameNamedAs(element: Element): Element[] {
  const text = textOf(element);
  const sameNamed: Element[] = [];
  const walker = document.createTreeWalker(element.getRootNode(), NodeFilter.SHOW_TEXT);
  for (let searched = 0; text && searched < MAX_TEXTS && sameNamed.length < MAX_SAME_NAMED; searched++) {
    const node = walker.nextNode() as Text | null;
    if (!node) break;
    if (!node.parentElement || !node.data.includes(text) || element.contains(node)) continue;
    const holder = node.parentElement.closest(CONTROLS) ?? node.parentElement;
    if (!holder.contains(element) && isRendered(holder)) sameNamed.push(holder);
  }
  return sameNamed;
}

function inDocumentOrder(one: Element, other: Element): number {
  return one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

export function sight(element: Element, testIdAttribute: string): { control: SeenElement; neighbours: SeenElement[] } {
  const similar = similarElementsOf(element);
  const own = similar.indexOf(element);
  const beside = similar.slice(Math.max(0, own - EACH_SIDE), own + EACH_SIDE + 1);
  const siblings = [element.previousElementSibling, element.nextElementSibling].flatMap((sibling) => sibling ?? []);

  const wording = wordingOf(element);
  const lookAlikes = similar
    .map((other, at) => ({ other, likeness: overlap(wording, wordingOf(other)), distance: Math.abs(at - own) }))
    .filter(({ likeness, distance }) => likeness > 0 && distance > EACH_SIDE)
    .sort((one, other) => other.likeness - one.likeness || one.distance - other.distance)
    .slice(0, MAX_LOOK_ALIKES)
    .map(({ other }) => other);

  const describer = new Describer(testIdAttribute);
  const chosen = [...new Set([...beside, ...siblings, ...lookAlikes, ...sameNamedAs(element)])].sort(inDocumentOrder);
  const isNeighbour = (other: Element): boolean => other !== element && !other.matches('script, style, br');
  return {
    control: describer.describe(element, DEPTH, chosen.indexOf(element)),
    neighbours: chosen.flatMap((other, at) =>
      isNeighbour(other) ? describer.describe(other, NEIGHBOUR_DEPTH, at) : [],
    ),
  };
}
