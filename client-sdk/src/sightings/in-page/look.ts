/** The entry point of the bundle that describes elements. It returns JSON, which travels faster than Playwright's own form. */
import { sight, survey, type SeenElement } from '../../in-page/sight/index.js';
import type { Sight, Survey } from './types.js';

/** Of a `data:` address, the path is the whole document. */
function path(): string {
  return location.pathname.startsWith('/') ? location.pathname : '';
}

export function sightOf(element: Element, testIdAttribute: string): Sight {
  return { ...sight(element, testIdAttribute), count: 1, path: path() };
}

export function sightFirst(found: Element[], testIdAttribute: string): string {
  return found[0] ? JSON.stringify({ ...sightOf(found[0], testIdAttribute), count: found.length }) : '';
}

export function surveyPage(found: Element[], testIdAttribute: string, sighted?: SeenElement): string {
  return JSON.stringify({ elements: survey(sighted, found, testIdAttribute), path: path() } satisfies Survey);
}

/** For a locator that finds nothing. */
export function surveyDocument(_roots: Element[], testIdAttribute: string, sighted?: SeenElement): string {
  return surveyPage([], testIdAttribute, sighted);
}
