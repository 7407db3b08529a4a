/** What `fix` does after a trial. */
import { writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { newCase } from '../../client-sdk/dist/commands/fix/cases.js';
import { afterFailure } from '../../client-sdk/dist/commands/fix/next-step.js';

test('a trial that fails before its mended step is run once more, and no other is', () => {
  const failingAt = (passed) => {
    const recordFile = test.info().outputPath(`${passed}.json`);
    const steps = [...Array(passed).fill({ status: 'passed' }), { status: 'failed' }];
    writeFileSync(recordFile, JSON.stringify({ steps }));
    return { recordFile, attached: {} };
  };
  const statesAfter = (...places) => {
    const one = { ...newCase({}, undefined, true), repairedSteps: 1, lastFailure: failingAt(2) };
    return places.map((passed) => (afterFailure(one, failingAt(passed)), one.state));
  };
  expect(statesAfter(1, 1)).toEqual(['ready', 'failed_further_on']);
  expect([...statesAfter(2), ...statesAfter(3)]).toEqual(['failed_further_on', 'failed_further_on']);
});
