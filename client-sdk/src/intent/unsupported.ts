/** Our `test` on a Playwright that we do not support: Playwright's own, which still takes our options. */
import { test as base } from '@playwright/test';
import { unsupportedMessage } from '../playwright/version.js';
import type { SightingFixtures } from '../steps/fixtures.js';
import type { IntentFixtures } from './fixtures.js';

export const test = base.extend<SightingFixtures & IntentFixtures>({
  sightings: [true, { option: true }],
  intentOptions: [{}, { option: true }],
  intent: ({}, use) => use(() => Promise.reject(new Error(`decision-broker: ${unsupportedMessage()}`))),
});
