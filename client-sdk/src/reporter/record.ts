/** One test's record: on disk with its secrets masked, and on the wire with everything that it typed masked too. */
import { stripVTControlCharacters } from 'node:util';
import type { MessageInitShape } from '@bufbuild/protobuf';
import type { TestCase, TestResult } from '@playwright/test/reporter';
import { APP_ERRORS, VALUES, unseal } from '../attachments.js';
import { OutcomeKindSchema } from '../gen/decision_broker/v1/attempt_pb.js';
import type { TestRecordSchema } from '../gen/decision_broker/v1/verdict_pb.js';
import { HIDDEN, Masker, type Memory } from '../mask.js';
import { sentence } from '../sentence.js';
import { bodyOf, stepsOf, typedValues, type Step } from './steps.js';

const PASSWORD_LIKE = /pass|pwd|secret|token|credential|api.?key|\bpin\b|otp|cv[cv]|security.?code|card.?n|ssn/i;
const MAX_STEPS = 500;
const MAX_PAGE_LINES = 2000;
const MAX_TEXT = 4000;

export interface TestRecord {
  format: 1;
  test: string;
  file: string;
  project: string;
  status: string;
  durationMs: number;
  error?: string;
  steps: (Step & { sentence: string })[];
  page: string[];
  appErrors: string[];
  /** Values that are still in this record, and are masked before it goes to a broker. */
  typed: string[];
}

export type WireRecord = Exclude<MessageInitShape<typeof TestRecordSchema>, { $typeName: string }>;

/** The lines of Playwright's snapshot of the failing page, without the values of fields, any of which may be a password. */
function withoutValues(yaml: string): string[] {
  let fieldIndent = Infinity;
  return yaml.split('\n').flatMap((line) => {
    const indent = line.search(/\S/);
    if (indent > fieldIndent) return [];
    const field = /^\s*- '?((?:textbox|searchbox|spinbutton|combobox)(?: "(?:[^"\\]|\\.)*")?)/.exec(line)?.[1];
    fieldIndent = field ? indent : Infinity;
    return [field ?? line.replace(/^\s*- | \[(ref|cursor)=\w+\]/g, '').replaceAll("''", "'")];
  });
}

function pageOf(result: TestResult): string[] {
  const context = result.attachments.find((attachment) => attachment.name === 'error-context');
  const yaml = context && /^```yaml\n([^]*?)\n```/m.exec(bodyOf(context).toString())?.[1];
  return yaml ? withoutValues(yaml).slice(0, MAX_PAGE_LINES) : [];
}

/** A typed value is masked whole at any length, also in the quotes that Playwright's errors put round it. */
function masking(known: Memory): (text: string) => string {
  const short = known.filter(({ value }) => value.length < 4);
  const quoted = ['"', "'"].flatMap((quote) =>
    short.map(({ value, mask }) => ({ value: quote + value + quote, mask: quote + mask + quote, secret: true })),
  );
  const masker = new Masker({}, {}, [...known, ...quoted]);
  return (text) => known.find((entry) => entry.value === text)?.mask ?? masker.text(text).slice(0, MAX_TEXT);
}

function maskStep<T extends Step & { sentence?: string }>(
  step: T,
  mask: (text: string) => string,
): T & { sentence: string } {
  const masked: T = { ...step, isPassword: undefined };
  for (const field of ['name', 'selector', 'expected', 'actual', 'detail', 'error', 'reason'] as const)
    if (step[field]) masked[field] = mask(step[field]);
  const isHidden = step.isPassword || (/Value/.test(step.action) && PASSWORD_LIKE.test(step.selector));
  if (isHidden) for (const field of ['expected', 'actual'] as const) masked[field] &&= HIDDEN;
  return {
    ...masked,
    sentence: sentence(step.action, step.controlType, masked.name, masked.detail ?? masked.expected),
  };
}

export function recordOf(test: TestCase, file: string, secrets: string[]): TestRecord {
  const isFailure = (result: TestResult): boolean =>
    result.status !== test.expectedStatus && /failed|timedOut/.test(result.status);
  const result = test.results.findLast(isFailure) ?? (test.results.at(-1) as TestResult);
  const named = (name: string): Buffer[] =>
    result.attachments.filter((attachment) => attachment.name === name).map(bodyOf);
  const [steps, typed, sealed] = [stepsOf(result), typedValues(result), named(VALUES).map(unseal)];
  const compared = steps
    .filter((step) => /Value/.test(step.action) && (step.isPassword || PASSWORD_LIKE.test(step.selector)))
    .flatMap((step) => [step.expected, step.actual]);
  const passwords = [
    ...secrets,
    ...compared,
    ...typed.filter((entry) => PASSWORD_LIKE.test(entry.into)).map((entry) => entry.value),
  ];
  const hidden = passwords.flatMap((value) =>
    value ? [{ value, mask: HIDDEN, secret: value.length >= 3 || secrets.includes(value) }] : [],
  );
  const mask = masking([
    ...hidden,
    ...sealed
      .flatMap((values) => values ?? [])
      .map((known) => ({ ...known, mask: known.mask.replace('{earlier ', '{') })),
  ]);

  // Without an intent's values, nothing that may echo them can be kept.
  const isBlind = sealed.includes(undefined);
  const blind = (step: Step): Step =>
    step.action === 'intent'
      ? step
      : { ...step, name: '', selector: '', expected: undefined, actual: undefined, error: undefined };
  const [project = '', , ...titles] = test.titlePath().slice(1);
  const errors = result.errors.map((error) => stripVTControlCharacters(error.message ?? error.value ?? ''));
  const outcome = test.outcome();
  return {
    format: 1,
    test: titles.filter(Boolean).join(' › '),
    file,
    project,
    status:
      outcome === 'flaky'
        ? outcome
        : isFailure(result)
          ? result.status
          : result.status === 'passed' && outcome === 'expected'
            ? 'passed'
            : 'skipped',
    durationMs: result.duration,
    error:
      errors.length > 0
        ? mask((isBlind ? errors.filter((error) => error.startsWith('IntentError')) : errors).join('\n\n'))
        : undefined,
    steps: steps.slice(-MAX_STEPS).map((step) => maskStep(isBlind ? blind(step) : step, mask)),
    page: isBlind ? [] : pageOf(result).map(mask),
    appErrors: named(APP_ERRORS)
      .flatMap((json) => JSON.parse(json.toString()) as string[])
      .map((error) => (isBlind ? 'the app raised an error' : mask(error))),
    typed: [...new Set(typed.map((entry) => mask(entry.value)))].filter((value) => value !== HIDDEN),
  };
}

/** How the intent that failed the test ended, if one did. */
function intentEnding(failing?: Step): Pick<WireRecord, 'intentOutcome' | 'intentReason'> {
  const name = `OUTCOME_KIND_${failing?.outcome?.toUpperCase()}`;
  const kind = OutcomeKindSchema.values.find((value) => value.name === name);
  return { intentOutcome: kind?.number, intentReason: failing?.reason };
}

/**
 * A reporter cannot see a field's type, so every typed value is masked. `decision-broker verdict` does the same, so
 * `tests/cases/masking.json` runs against both.
 */
export function forBroker(record: TestRecord): WireRecord {
  const typed = record.typed.filter((value) => value.trim() !== '');
  const mask = masking(typed.map((value) => ({ value, mask: HIDDEN, secret: value.length >= 4 })));
  const [passed, failed] = [/passed|flaky/.test(record.status), /failed|timedOut|flaky/.test(record.status)];
  const test = { title: record.test, file: record.file, playwrightProject: record.project };
  if (!failed) return { test, passed };
  const steps = record.steps.map((step) => ({ ...maskStep(step, mask), failed: step.status === 'failed' }));
  return {
    test,
    passed,
    failed,
    error: mask(record.error ?? ''),
    steps,
    page: record.page.map(mask),
    appErrors: record.appErrors.map(mask),
    ...intentEnding(steps.find((step) => step.failed)),
  };
}
