/** The elements of a failing page that a step's control may have become. */
import { overlap } from '../../util/text.js';
import { isInside, topmostOver } from '../dom.js';
import { isRendered } from '../state.js';
import { CONTROLS, Describer, classesOf } from './element.js';
import { DEPTH } from './neighbours.js';
import { wordingOf, wordsOf } from './similarity.js';
import { MAX_DESCRIBED, type SeenElement, type SurveyTarget } from './types.js';

const MAX_SEARCHED = 20_000;
const MAX_FOUND = 20;
const NEVER = 'script, style, template, br, option, input[type=hidden], svg *:not(a, g[id], g[class], text)';

export function elementsUnder(root: ParentNode, elements: Element[] = []): Element[] {
  for (const element of root.querySelectorAll('*')) {
    if (elements.length >= MAX_SEARCHED) break;
    elements.push(element);
    if (element.shadowRoot) elementsUnder(element.shadowRoot, elements);
  }
  return elements;
}

function hasOwnText(element: Element): boolean {
  return Array.from(element.childNodes).some((node) => node instanceof Text && node.data.trim() !== '');
}

/** How much an element deserves one of the places. Those at 0 get none. */
function ranking(sighted: SurveyTarget, testIdAttribute: string): (element: Element) => number {
  const wording = wordsOf(`${sighted.name} ${sighted.text}`);
  const markup = wordsOf([sighted.id, sighted.testId, ...sighted.classes].join(' '));
  const parent = sighted.ancestors[0];
  const parentMarkup = wordsOf(parent ? [parent.id, parent.testId, ...parent.classes].join(' ') : '');
  const markupOf = (element: Element): Set<string> =>
    wordsOf([element.getAttribute('id'), element.getAttribute(testIdAttribute), ...classesOf(element)].join(' '));
  return (element) => {
    const isControl = element.matches(CONTROLS);
    const isNameable = element.hasAttribute(testIdAttribute) || hasOwnText(element);
    const likeness =
      6 * overlap(wording, wordingOf(element)) +
      4 * overlap(markup, markupOf(element)) +
      Number(element.localName === sighted.tag);
    const rank = likeness + 2 * Number(isControl) + 0.5 * Number(isNameable);
    const nearness = element.parentElement ? 2 * overlap(parentMarkup, markupOf(element.parentElement)) : 0;
    return rank && rank + nearness + Number(isRendered(element));
  };
}

/** Playwright has scrolled the element into view if it tried to click it. */
function isCovered(element: Element): boolean {
  const topmost = topmostOver(element);
  return topmost !== null && !isInside(topmost, element);
}

/** Each element with its description, in document order. */
export function survey(sighted: SurveyTarget, found: Element[], testIdAttribute: string): Map<Element, SeenElement> {
  const all = elementsUnder(document.body ?? document);
  const rankOf = ranking(sighted, testIdAttribute);
  const best = all
    .filter((element) => !element.matches(NEVER))
    .map((element) => ({ element, rank: rankOf(element) }))
    .filter(({ rank }) => rank > 0)
    .sort((one, other) => other.rank - one.rank)
    .slice(0, MAX_DESCRIBED);
  const chosen = new Set([...found.slice(0, MAX_FOUND), ...best.map(({ element }) => element)]);
  const ordered = new Set([...all.filter((element) => chosen.has(element)), ...chosen]);

  const describer = new Describer(testIdAttribute);
  const isFound = new Set(found);
  const describe = (element: Element, order: number): SeenElement => {
    const seen = describer.describe(element, DEPTH, order);
    return isFound.has(element) ? { ...seen, isFound: true, covered: !seen.hidden && isCovered(element) } : seen;
  };
  return new Map(Array.from(ordered, (element, order) => [element, describe(element, order)]));
}
