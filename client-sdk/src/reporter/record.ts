/** One test's record: on disk with its secrets masked, and on the wire with everything that it typed masked too. */
import { stripVTControlCharacters } from 'node:util';
import type { MessageInitShape } from '@bufbuild/protobuf';
import type { TestCase, TestResult } from '@playwright/test/reporter';
import { APP_ERRORS, VALUES, unseal } from '../attachments.js';
import { OutcomeKindSchema } from '../gen/decision_broker/v1/attempt_pb.js';
import type { TestRecordSchema } from '../gen/decision_broker/v1/verdict_pb.js';
import { HIDDEN } from '../masking/spans.js';
import { sentence } from '../sentence.js';
import { PASSWORD_LIKE, holdsSecret } from './fields.js';
import { echoesOfTyped, masking, maskingTyped } from './masking.js';
import { bodyOf, stepsOf, typedValues, type Step } from './steps.js';

const MAX_STEPS = 500;
const MAX_PAGE_LINES = 2000;
const STEP_TEXTS = ['name', 'selector', 'expected', 'actual', 'detail', 'error', 'reason'] as const;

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

/** It compares the value of a field that may hold a secret. */
function comparesSecret(step: Step): boolean {
  return /Value/.test(step.action) && holdsSecret(step);
}

function maskStep<T extends Step & { sentence?: string }>(
  step: T,
  mask: (text: string) => string,
): T & { sentence: string } {
  const masked: T = { ...step, isPassword: undefined };
  for (const field of STEP_TEXTS) if (step[field]) masked[field] = mask(step[field]);
  if (step.missing) masked.missing = step.missing.map(mask);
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
  const steps = stepsOf(result).map((step) => (comparesSecret(step) ? { ...step, isPassword: true } : step));
  const [typed, sealed] = [typedValues(result), named(VALUES).map(unseal)];
  const compared = steps.filter(comparesSecret).flatMap((step) => [step.expected, step.actual]);
  const passwords = [...secrets, ...compared, ...typed.filter((entry) => entry.isSecret).map((entry) => entry.value)];
  const hidden = passwords.flatMap((value) =>
    value ? [{ value, mask: HIDDEN, secret: value.length >= 3 || secrets.includes(value) }] : [],
  );
  const { text: mask, page: maskPage } = masking([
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
  const record: TestRecord = {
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
    page: isBlind ? [] : maskPage(pageOf(result)),
    appErrors: named(APP_ERRORS)
      .flatMap((json) => JSON.parse(json.toString()) as string[])
      .map((error) => (isBlind ? 'the app raised an error' : mask(error))),
    typed: [...new Set(typed.map((entry) => mask(entry.value)))].filter((value) => value !== HIDDEN),
  };
  return { ...record, typed: [...record.typed, ...echoesOfTyped(record.typed, textsOf(record), record.page)] };
}

function textsOf({ error = '', appErrors, steps }: TestRecord): string[] {
  return [error, ...appErrors, ...steps.flatMap((step) => STEP_TEXTS.map((field) => step[field] ?? ''))];
}

/** How the intent that failed the test ended, if one did. */
function intentEnding(failing?: Step): Pick<WireRecord, 'intentOutcome' | 'intentReason'> {
  const name = `OUTCOME_KIND_${failing?.outcome?.toUpperCase()}`;
  const kind = OutcomeKindSchema.values.find((value) => value.name === name);
  return { intentOutcome: kind?.number, intentReason: failing?.reason };
}

/** A reporter cannot see a field's type, so every typed value is masked. */
export function forBroker(record: TestRecord): WireRecord {
  const mask = maskingTyped(record.typed).text;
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
