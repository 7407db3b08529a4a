/** Asks the failing page about a successor, and about what other locators find. */
import type { Frame, Locator } from '@playwright/test';
import type { Ancestry } from '../../../in-page/elements/types.js';
import { askUnseen } from '../../../playwright/calls.js';
import type { Step } from '../../../playwright/steps.js';
import { callInDocument } from '../../../steps/page.js';
import type { LocatorMatches } from './search.js';

const CHECK_MS = 5000;

/** One of the elements that a survey has left in the page. */
export interface SurveyedElement {
  key: string;
  place: number;
}

export async function ancestryOf(
  step: Step,
  kept: SurveyedElement,
  testIdAttribute: string,
): Promise<Ancestry | undefined> {
  const json = await callInDocument(step, 'ancestry', [testIdAttribute, kept.key, kept.place]);
  return json ? (JSON.parse(json) as Ancestry) : undefined;
}

/** It is sent to the page as text, so it can use nothing else of this module. */
function reachInPage(found: Element[], { key, place }: SurveyedElement): LocatorMatches {
  const successor = (Reflect.get(globalThis, Symbol.for(key)) as Element[] | undefined)?.[place];
  const ancestors = new Set<Node>();
  for (let at = successor?.parentNode; at; at = at instanceof ShadowRoot ? at.host : at.parentNode) ancestors.add(at);
  return {
    count: found.length,
    shown: found.filter((element) => element.checkVisibility()).length,
    place: successor ? found.indexOf(successor) : -1,
    encloses: found.some((element) => ancestors.has(element)),
    isUniform: found.every(({ localName }) => localName === successor?.localName),
  };
}

/** Nothing for a locator that Playwright refuses. */
export function reachOf(frame: Frame, make: () => Locator, kept: SurveyedElement): Promise<LocatorMatches | undefined> {
  return askUnseen(frame.page(), CHECK_MS, () => make().evaluateAll(reachInPage, kept));
}
