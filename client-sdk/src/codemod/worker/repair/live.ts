/** Asks the failing page about a successor, and about what other locators find. */
import type { Frame, Locator } from '@playwright/test';
import type { Ancestry } from '../../../in-page/elements/types.js';
import { askUnseen } from '../../../playwright/calls.js';
import type { Step } from '../../../playwright/steps.js';
import type { LocatorMatches } from '../../../steps/in-page/types.js';
import { callInDocument, inPage } from '../../../steps/page.js';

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

/** Nothing for a locator that Playwright refuses. */
export function reachOf(frame: Frame, make: () => Locator, kept: SurveyedElement): Promise<LocatorMatches | undefined> {
  return askUnseen(frame.page(), CHECK_MS, () =>
    make().evaluateAll(inPage<LocatorMatches>('matchesOf'), JSON.stringify([kept.key, kept.place])),
  );
}
