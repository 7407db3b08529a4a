/** What the reporter sends, and its sentences. */
import { expect, test } from '@playwright/test';
import { sentence } from '../../client-sdk/dist/run/sentence.js';
import { keyOf, recordResults } from '../../client-sdk/dist/reporter/request.js';
import { failed } from '../support/judge.mjs';

const range = (count) => Array.from({ length: count }, (_, at) => at);

test('results go in parts, the failures first, with a test’s repeats together and the run’s errors in each', async () => {
  const parts = [];
  const call = async (_, { tests }) => (parts.push(tests), { lastGreen: tests.map((one) => one.test.title) });
  const outside = { ...failed('the run'), phase: 4 };
  const passed = (title) => ({ test: failed(title).test, passed: true });
  const failures = range(5001).map((at) => failed(`test ${at}`));
  const commits = await recordResults({ call }, {}, [passed('green'), outside, ...failures, passed('test 0')]);
  const titles = parts.map((tests) => tests.map((one) => one.test.title));
  expect(titles.map((part) => part.length)).toEqual([2002, 2001, 1003]);
  expect(titles.map((part) => part[0])).toEqual(['the run', 'the run', 'the run']);
  expect(titles[0].slice(1, 3)).toEqual(['test 0', 'test 0']);
  expect(titles[2].at(-1)).toBe('green');
  expect(commits.get(keyOf(failures[5000]))).toBe('test 5000');
});

test('an acronym in a matcher stays a word', () => {
  const matchers = ['toBeOK', 'not.toHaveCSS', 'toHaveJSProperty', 'toBeNaN', 'toBeAList', 'toHaveIDs'];
  expect(matchers.map((matcher) => sentence(matcher, 'it', '').replace('Expect it ', ''))).toEqual([
    'to be OK',
    'not to have CSS',
    'to have JS property',
    'to be NaN',
    'to be a list',
    'to have IDs',
  ]);
});
