/** The entry point of the bundle that describes elements. It returns JSON, which travels faster than Playwright's own form. */
import { withDomCache } from '../../in-page/dom-cache.js';
import { ancestryOf } from '../../in-page/elements/ancestors.js';
import { sight } from '../../in-page/elements/neighbours.js';
import { survey } from '../../in-page/elements/survey.js';
import type { SurveyTarget } from '../../in-page/elements/types.js';
import { isRendered } from '../../in-page/state.js';
import type { ResolvedElement, Survey, LocatorMatches } from './types.js';

/** Of a `data:` address, the path is the whole document. */
function path(): string {
  return location.pathname.startsWith('/') ? location.pathname : '';
}

export function sightOf(element: Element, testIdAttribute: string): ResolvedElement {
  return { ...withDomCache(() => sight(element, testIdAttribute)), count: 1, path: path() };
}

export function sightFirst(found: Element[], testIdAttribute: string): string {
  return found[0] ? JSON.stringify({ ...sightOf(found[0], testIdAttribute), count: found.length }) : '';
}

/** With a `key`, the elements are left in the page under that symbol, for later questions about one of them. */
export function surveyPage(found: Element[], testIdAttribute: string, key: string, sighted: SurveyTarget): string {
  const described = withDomCache(() => survey(sighted, found, testIdAttribute));
  if (key) Reflect.defineProperty(globalThis, Symbol.for(key), { value: [...described.keys()], configurable: true });
  return JSON.stringify({ elements: [...described.values()], path: path() } satisfies Survey);
}

/** For a locator that finds nothing. */
export function surveyDocument(_roots: Element[], testIdAttribute: string, key: string, sighted: SurveyTarget): string {
  return surveyPage([], testIdAttribute, key, sighted);
}

function surveyed(key: string, place: number): Element | undefined {
  return (Reflect.get(globalThis, Symbol.for(key)) as Element[] | undefined)?.[place];
}

/** Of an element that a survey has left. Empty if it is no longer in the page. */
export function ancestry(_roots: Element[], testIdAttribute: string, key: string, place: number): string {
  const element = surveyed(key, place);
  return element?.isConnected ? JSON.stringify(ancestryOf(element, testIdAttribute)) : '';
}

/** How what a locator finds stands to such an element. */
export function matchesOf(found: Element[], key: string, place: number): LocatorMatches {
  const successor = surveyed(key, place);
  const ancestors = new Set<Node>();
  for (let at = successor?.parentNode; at; at = at instanceof ShadowRoot ? at.host : at.parentNode) ancestors.add(at);
  return {
    count: found.length,
    shown: found.filter(isRendered).length,
    place: successor ? found.indexOf(successor) : -1,
    encloses: found.some((element) => ancestors.has(element)),
    isUniform: found.every(({ localName }) => localName === successor?.localName),
  };
}
