/** The reporter's side of the rules that it shares with the broker. */
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from '@playwright/test';
import { scrub } from '../../client-sdk/dist/masking/outgoing.js';
import { searchTerms } from '../../client-sdk/dist/reporter/change.js';
import { comparisonIn, controlOf, matcherIn } from '../../client-sdk/dist/reporter/playwright-text.js';
import { withoutTyped } from '../../client-sdk/dist/reporter/record.js';
import { cases } from '../support/cases.mjs';

const FAILED = { test: 'buys', status: 'failed', steps: [], page: [], appErrors: [] };

test('masking', () => {
  const { texts, fields, credentials } = cases('masking');
  for (const { text, masked } of credentials) expect(scrub(text)).toBe(masked);
  for (const { typed, text, masked } of texts)
    expect(withoutTyped({ ...FAILED, error: text }, typed).error).toBe(masked);
  for (const { selector, isHidden } of fields) {
    const [step] = withoutTyped({ ...FAILED, steps: [{ action: 'toHaveValue', selector, actual: 'shown' }] }, [
      'other',
    ]).steps;
    expect(step.actual, selector).toBe(isHidden ? '••••' : 'shown');
  }
});

test("reading Playwright's errors and locators", () => {
  const { errors, locators, searches } = cases('playwright');
  for (const { error, ...read } of errors) {
    const message = stripVTControlCharacters(error);
    expect({ matcher: matcherIn(message), ...comparisonIn(message) }).toEqual(read);
  }
  for (const { locator, name, role } of locators)
    expect(controlOf(locator)).toMatchObject({ name, ...(role && { controlType: role }) });
  for (const { terms, ...step } of searches) expect(searchTerms(step)).toEqual(terms);
});
