/** One test's record: with its secrets masked, and all that it typed, since any of that may be a password. */
import { stripVTControlCharacters } from 'node:util';
import { fromJson, type JsonValue, type MessageInitShape } from '@bufbuild/protobuf';
import type { TestCase, TestResult } from '@playwright/test/reporter';
import { OutcomeKindSchema } from '../broker/gen/decision_broker/v1/attempt_pb.js';
import { FailingPageSchema, SightingSchema, TestEffectsSchema } from '../broker/gen/decision_broker/v1/sighting_pb.js';
import { Phase, type TestRecordSchema } from '../broker/gen/decision_broker/v1/verdict_pb.js';
import { maskEffects } from '../masking/effects.js';
import { scrub } from '../masking/outgoing.js';
import { echoesOfTyped, masking, maskingTyped } from '../masking/records.js';
import { noteSecrets, titleForBroker } from '../masking/run-secrets.js';
import { HIDDEN } from '../masking/spans.js';
import { PASSWORD_LIKE } from '../masking/words.js';
import { APP_ERRORS } from '../run/attachments.js';
import { placeOfSuite } from '../run/checkout.js';
import { sentence } from '../run/sentence.js';
import { inSuite } from '../run/suite-path.js';
import { effectsOf } from './effects.js';
import { maskSight, textsOfSight } from './failed-steps.js';
import { fieldOf } from './fields.js';
import { secretsOfTry } from './secrets.js';
import type { ServerError } from './server-error.js';
import { bodiesNamed, bodyOf, stepsOf, type StepRecord } from './steps.js';

const MAX_STEPS = 500;
const MAX_PAGE_LINES = 2000;
const STEP_TEXTS = ['name', 'selector', 'expected', 'actual', 'error', 'reason'] as const;

const UNEXPECTED_PASS = 'Expected to fail, but passed.';
const NO_SIGHT = { sighting: undefined, failingPage: undefined };
const PHASES = {
  webServer: Phase.WEB_SERVER,
  globalSetup: Phase.GLOBAL_SETUP,
  loading: Phase.LOADING,
  elsewhere: Phase.ELSEWHERE,
};

export type RunPhase = keyof typeof PHASES;

export interface TestRecord {
  format: 1;
  test: string;
  /** The suite's root, from the repository's. */
  suite: string;
  file: string;
  line?: number;
  project: string;
  /** Set if this is no test, but an error that failed the run outside its tests. */
  phase?: RunPhase;
  status: string;
  durationMs: number;
  error?: string;
  steps: (StepRecord & { sentence: string })[];
  page: string[];
  appErrors: string[];
  serverError?: ServerError;
  appHadAnswered?: boolean;
  /** It failed by passing, since it is marked with `test.fail`. */
  passedUnexpectedly?: boolean;
  /** `TestEffects` in protobuf's JSON form. */
  effects?: JsonValue;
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
function comparesSecret(step: StepRecord): boolean {
  return /Value/.test(step.action) && fieldOf(step) !== 'other';
}

function maskStep<T extends StepRecord & { sentence?: string }>(
  step: T,
  mask: (text: string) => string,
): T & { sentence: string } {
  const masked: T = { ...step, ...maskSight(step, mask), isPassword: undefined };
  for (const field of STEP_TEXTS) if (step[field]) masked[field] = mask(step[field]);
  if (step.detail?.trim()) masked.detail = HIDDEN;
  if (step.missing) masked.missing = step.missing.map(mask);
  if (step.healed) masked.healed = step.healed.map(mask);
  const isHidden = step.isPassword || (/Value/.test(step.action) && PASSWORD_LIKE.test(step.selector));
  if (isHidden) for (const field of ['expected', 'actual'] as const) masked[field] &&= HIDDEN;
  // The verdict prints what differs in a list or a long value.
  const expected = /^\["|^[^]{100}/.test(masked.expected ?? '') ? undefined : masked.expected;
  return { ...masked, sentence: sentence(step.action, step.controlType, masked.name, masked.detail ?? expected) };
}

/** The last steps, and before those any that failed softly. */
function bounded(steps: StepRecord[]): StepRecord[] {
  const failed = steps.filter((step) => step.status === 'failed');
  const others = steps.filter((step) => step.status !== 'failed');
  const kept = new Set([...others, ...failed].slice(-MAX_STEPS));
  return steps.filter((step) => kept.has(step));
}

export function isFailure(test: TestCase, result: TestResult): boolean {
  return result.status !== test.expectedStatus && /failed|timedOut|passed/.test(result.status);
}

/** The try that the record describes. */
export function tryOf(test: TestCase): TestResult {
  return test.results.findLast((result) => isFailure(test, result)) ?? (test.results.at(-1) as TestResult);
}

function statusOf(test: TestCase, result: TestResult): string {
  const outcome = test.outcome();
  if (outcome === 'flaky') return outcome;
  if (isFailure(test, result)) return result.status === 'passed' ? 'failed' : result.status;
  return result.status === 'passed' && outcome === 'expected' ? 'passed' : 'skipped';
}

/** Which test it is. */
export function placeOf(
  test: TestCase,
  rootDir: string,
): Pick<TestRecord, 'test' | 'suite' | 'file' | 'line' | 'project'> {
  const [project = '', , ...titles] = test.titlePath().slice(1);
  return {
    test: titleForBroker(titles.filter(Boolean).join(' › ')),
    suite: placeOfSuite(rootDir).suite,
    file: inSuite(rootDir, test.location.file),
    line: test.location.line,
    project,
  };
}

/** Which test it is and how it ended, without any text that needs masking. */
export function bareRecordOf(test: TestCase, rootDir: string): TestRecord {
  const result = tryOf(test);
  const passedUnexpectedly = result.status === 'passed' && isFailure(test, result);
  return {
    format: 1,
    ...placeOf(test, rootDir),
    status: statusOf(test, result),
    durationMs: result.duration,
    steps: [],
    page: [],
    appErrors: [],
    ...(passedUnexpectedly && { passedUnexpectedly, error: UNEXPECTED_PASS }),
  };
}

export function recordOf(test: TestCase, rootDir: string, secrets: string[], result = tryOf(test)): TestRecord {
  const steps = stepsOf(result, rootDir).map((step) => (comparesSecret(step) ? { ...step, isPassword: true } : step));
  const { credentials, declared, typed, shown } = secretsOfTry(result);
  // Again, since a large run has more than a process keeps.
  noteSecrets({ credentials });
  const compared = steps.filter(comparesSecret).flatMap((step) => [step.expected, step.actual]);
  const unsure = typed.filter((entry) => entry.mayBeSecret).map((entry) => entry.value);
  const passwords = new Set([...secrets, ...compared, ...unsure]);
  const hidden = [...passwords].flatMap((value) =>
    value ? [{ value, mask: HIDDEN, secret: value.length >= 3 || secrets.includes(value) }] : [],
  );
  const { text: mask, page: maskPage } = masking([
    ...hidden,
    ...(declared ?? []).map((known) => ({ ...known, mask: known.mask.replace('{earlier ', '{') })),
  ]);

  // Without all of its values, nothing that may echo them can be kept.
  const isBlind = declared === undefined;
  const blind = (step: StepRecord): StepRecord =>
    step.action === 'intent'
      ? step
      : { ...step, name: '', selector: '', expected: undefined, actual: undefined, error: undefined, ...NO_SIGHT };
  const errors = result.errors.map((error) => stripVTControlCharacters(error.message ?? error.value ?? ''));
  const bare = bareRecordOf(test, rootDir);
  const effects = isBlind ? undefined : effectsOf(test, result);
  const record: TestRecord = {
    ...bare,
    error:
      errors.length > 0
        ? mask((isBlind ? errors.filter((error) => error.startsWith('IntentError')) : errors).join('\n\n'))
        : bare.error,
    steps: bounded(steps).map((step) => maskStep(isBlind ? blind(step) : step, mask)),
    page: isBlind ? [] : maskPage(pageOf(result)),
    appErrors: bodiesNamed(result, APP_ERRORS)
      .flatMap((json) => JSON.parse(json.toString()) as string[])
      .map((error) => (isBlind ? 'the app raised an error' : mask(error))),
    effects: effects && maskEffects(effects, mask),
  };
  // A secret inside a value is masked by now, in the record as here.
  const left = typed.flatMap(({ value }) => [value, mask(value)]).filter((value) => value !== HIDDEN);
  return withoutTyped(record, [...new Set(left)], shown);
}

function maskRecord(record: TestRecord, mask: (text: string) => string): TestRecord {
  return {
    ...record,
    error: record.error && mask(record.error),
    steps: record.steps.map((step) => maskStep(step, mask)),
    page: record.page.map(mask),
    appErrors: record.appErrors.map(mask),
    serverError: record.serverError && { ...record.serverError, message: mask(record.serverError.message) },
    effects: record.effects && maskEffects(record.effects, mask),
  };
}

/** `shown` is the page's own text, which is no echo however like one. */
export function withoutTyped(record: TestRecord, typed: string[], shown = new Set<string>()): TestRecord {
  if (typed.length === 0) return record;
  const echoes = echoesOfTyped(typed, textsOf(record), record.page).filter((echo) => !shown.has(echo));
  return maskRecord(record, maskingTyped([...typed, ...echoes]).text);
}

/** For a record that was made before all of the run's credentials were known. */
export function scrubbed(record: TestRecord): TestRecord {
  return maskRecord(record, scrub);
}

function textsOf({ error = '', appErrors, steps, effects }: TestRecord): string[] {
  const ofEffects: string[] = [];
  if (effects) maskEffects(effects, (text) => (ofEffects.push(text), text));
  const ofStep = (step: StepRecord): string[] => [
    ...STEP_TEXTS.map((field) => step[field] ?? ''),
    ...textsOfSight(step),
  ];
  return [error, ...appErrors, ...steps.flatMap(ofStep), ...ofEffects];
}

/** How the intent that failed the test ended, if one did. */
function intentEnding(failing?: StepRecord): Pick<WireRecord, 'intentOutcome' | 'intentReason'> {
  const name = `OUTCOME_KIND_${failing?.outcome?.toUpperCase()}`;
  const kind = OutcomeKindSchema.values.find((value) => value.name === name);
  return { intentOutcome: kind?.number, intentReason: failing?.reason };
}

export function hasSights(record: TestRecord): boolean {
  return Boolean(record.effects) || record.steps.some((step) => step.sighting ?? step.failingPage);
}

export function withoutSights(record: TestRecord): TestRecord {
  return { ...record, effects: undefined, steps: record.steps.map((step) => ({ ...step, ...NO_SIGHT })) };
}

export function testForBroker({
  test: title,
  suite,
  file,
  line,
  project,
}: ReturnType<typeof placeOf>): WireRecord['test'] {
  return { title, suite, file, line, playwrightProject: project };
}

export function forBroker(record: TestRecord): WireRecord {
  const [passed, failed] = [/passed|flaky/.test(record.status), /failed|timedOut|flaky/.test(record.status)];
  const test = testForBroker(record);
  if (!failed) return { test, passed };
  const steps = record.steps.map(({ sighting, failingPage, ...step }) => ({
    ...step,
    failed: step.status === 'failed',
    sighting: sighting ? fromJson(SightingSchema, sighting) : undefined,
    failingPage: failingPage ? fromJson(FailingPageSchema, failingPage) : undefined,
  }));
  return {
    test,
    passed,
    failed,
    error: record.error ?? '',
    steps,
    page: record.page,
    appErrors: record.appErrors,
    serverError: record.serverError,
    appHadAnswered: record.appHadAnswered,
    passedUnexpectedly: record.passedUnexpectedly,
    effects: record.effects ? fromJson(TestEffectsSchema, record.effects) : undefined,
    phase: record.phase && PHASES[record.phase],
    ...intentEnding(record.steps.find((step) => step.status === 'failed' && step.action === 'intent')),
  };
}
