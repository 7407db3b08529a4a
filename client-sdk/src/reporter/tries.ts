/** A test's tries, with what tells one of its failures from another. */
import { basename } from 'node:path';
import { fromJson } from '@bufbuild/protobuf';
import type { TestCase, TestResult } from '@playwright/test/reporter';
import { EffectKind, TestEffectsSchema } from '../broker/gen/decision_broker/v1/sighting_pb.js';
import { isFailure, recordOf, type TestRecord, type WireRecord } from './record.js';
import { secretsOfTry } from './secrets.js';

/** The broker excuses no test that has failed more tries. */
const DESCRIBED = 2;
const DEEDS = [EffectKind.WRITE, EffectKind.MESSAGE, EffectKind.DOWNLOAD, EffectKind.DOCUMENT, EffectKind.NAVIGATION];
const FRAME = /^\s+at .*?([^/\\(]+):(\d+):\d+\)?$/gm;

export type Tries = Pick<WireRecord, 'tries' | 'failedTries'>;

/** As Playwright's own summary counts it, with those that were interrupted. */
export function didNotRun(test: TestCase): boolean {
  const isSkipped = test.expectedStatus === 'skipped' && test.results.length > 0;
  return test.outcome() === 'skipped' && (!isSkipped || test.results.some(({ status }) => status === 'interrupted'));
}

/** In the test's own file a line counts from the test's, so that it outlasts an edit further up. */
function callsOf({ location }: TestCase, { errors }: TestResult): string[] {
  const frames = errors.flatMap(({ stack = '' }) => [...stack.matchAll(FRAME)]);
  const own = frames.filter(([frame]) => !/node_modules|node:/.test(frame));
  return own.map(
    ([, file, line]) => `${file}:${Number(line) - (file === basename(location.file) ? location.line : 0)}`,
  );
}

/** The steps that failed, or else the last one. A loop makes one call several times, so each has its number. */
function stepsAt({ steps }: TestRecord): unknown[] {
  const failed = steps.filter(({ status }) => status === 'failed');
  return (failed.length > 0 ? failed : steps.slice(-1)).map((step) => {
    const { action, selector, file, line } = step;
    const isLike = (other: typeof step): boolean =>
      other.status === 'passed' && other.action === action && other.file === file && other.line === line;
    return [action, selector, step.actual, steps.slice(0, steps.indexOf(step)).filter(isLike).length];
  });
}

/** With their answers. Reads vary between runs, so of those it says only whether one was left unanswered. */
function deedsIn({ effects }: TestRecord): string[] {
  const actions = (effects && fromJson(TestEffectsSchema, effects).own?.actions) || [];
  const own = actions.flatMap((action) => action.effects).filter((it) => !it.foreign && !it.recurs);
  const deeds = own.flatMap(({ kind, method, path, name, httpStatus, hasErrors, pending, lost }) => {
    if (kind === EffectKind.READ && (pending || lost)) return ['an unanswered read'];
    return DEEDS.includes(kind) ? [JSON.stringify([kind, method, path, name, httpStatus, hasErrors])] : [];
  });
  return [...new Set(deeds)];
}

/** Its failed tries are only counted. */
export function bareTriesOf(test: TestCase): Tries {
  const ran = test.results.filter(({ status }) => status !== 'skipped');
  return { tries: ran.length, failedTries: ran.filter((result) => isFailure(test, result)).map(() => ({})) };
}

/** `last` is the record of its last failed try. */
export function triesOf(test: TestCase, last: TestRecord, rootDir: string, secrets: string[]): Tries {
  const failed = test.results.filter((result) => isFailure(test, result));
  const failedTries = failed.map((result, at) => {
    // Without all of its values, a record keeps only a part of its errors.
    if (at < failed.length - DESCRIBED || !secretsOfTry(result).declared) return {};
    const record = result === failed.at(-1) ? last : recordOf(test, rootDir, secrets, result);
    const { error, steps, appErrors, serverError } = record;
    return {
      error,
      place: JSON.stringify([callsOf(test, result), stepsAt(record)]),
      step: steps.findLast(({ status }) => status === 'failed')?.sentence,
      effects: deedsIn(record),
      appErrors: serverError ? [...appErrors, serverError.message] : appErrors,
    };
  });
  return { ...bareTriesOf(test), failedTries };
}
