/** Turns Playwright's own steps, named controls and intents into step records. Nothing here is masked yet. */
import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import type { TestResult, TestStep } from '@playwright/test/reporter';
import { CONTROL_STEP, TRACE, type ControlStep } from '../attachments.js';
import { holdsSecret } from './fields.js';
import { comparisonIn, controlOf, isOfState, matcherIn } from './playwright-text.js';

export interface Step extends ControlStep {
  status: 'passed' | 'failed' | 'caught';
  timestamp: string;
  /** What was typed. */
  detail?: string;
  error?: string;
  /** For an intent. */
  outcome?: string;
  reason?: string;
  healed?: string[];
  missing?: string[];
}

type Attachment = TestResult['attachments'][number];

const TYPING = /^(Fill|Type|Press sequentially|Insert)\b/;
/** Playwright cuts a step's parameters to this length, and adds an ellipsis. */
const MAX_PARAMETER = 200;

export function bodyOf({ body, path }: Attachment): Buffer {
  return body ?? (path ? readFileSync(path) : Buffer.alloc(0));
}

function descendants(step: TestStep): TestStep[] {
  return [step, ...step.steps.flatMap(descendants)];
}

function attached<T>(step: TestStep, name: string): T | undefined {
  const own = [step, ...step.steps.filter((inner) => inner.category === 'test.attach')];
  const attachment = own.flatMap((holder) => holder.attachments).findLast((attached) => attached.name === name);
  return attachment && (JSON.parse(bodyOf(attachment).toString()) as T);
}

function paramsOf(step: TestStep): Record<string, unknown> {
  return (step as { params?: Record<string, unknown> }).params ?? {};
}

function typedIn(step: TestStep): string | undefined {
  const { value, text } = paramsOf(step);
  const given = value ?? text;
  if (step.category !== 'pw:api' || !TYPING.test(step.title) || typeof given !== 'string') return undefined;
  if (given.length <= MAX_PARAMETER) return given;
  // Most titles have all of the value, with its line breaks escaped.
  const head = given.slice(0, MAX_PARAMETER);
  const [, titled = ''] = /^[\w ]+"(.*)"$/s.exec(step.title) ?? [];
  const rest = titled.slice(head.replaceAll('\n', '\\n').length);
  return rest ? head + (head.includes('\\n') ? rest : rest.replaceAll('\\n', '\n')) : given;
}

/** Playwright's parameters hold an expectation unreliably, and never what was found; its error has both. */
function comparison(step: TestStep, matcher: string): Pick<Step, 'expected' | 'actual'> {
  const { expected, actual } = comparisonIn(stripVTControlCharacters(step.error?.message ?? ''));
  if (isOfState(matcher)) return { actual };
  const given = paramsOf(step).expected;
  return { expected: typeof given === 'string' || typeof given === 'number' ? String(given) : expected, actual };
}

function plainStep(step: TestStep): (ControlStep & { detail?: string }) | undefined {
  const { locator, url } = paramsOf(step);
  const selector = typeof locator === 'string' ? locator : '';
  if (step.category === 'expect') {
    const inTitle = /"(?:soft |poll )*((?:not )?to\w+)"/.exec(step.title)?.[1]?.replace('not ', 'not.');
    const action = inTitle ?? matcherIn(stripVTControlCharacters(step.error?.message ?? '')) ?? 'toHold';
    const subject = /toHave(URL|Title)/.test(action) ? 'the page' : 'a value';
    // A bare value may be anything, a secret included, and matters only if it failed.
    if (!selector && subject === 'a value' && !step.error) return undefined;
    return {
      action,
      selector,
      ...(selector ? controlOf(selector) : { controlType: subject, name: '' }),
      ...comparison(step, action),
    };
  }
  if (step.category !== 'pw:api' || (/^(Query|Get|Count|Evaluate|Bounding)/.test(step.title) && !step.error))
    return undefined;
  const detail = typedIn(step);
  const verb = (/^[A-Za-z ]*/.exec(step.title)?.[0] ?? '').trim().toLowerCase();
  const action = detail === undefined ? verb.replace(/ (\w)/g, (_, letter: string) => letter.toUpperCase()) : 'fill';
  if (selector || detail !== undefined) return { action, selector, detail, ...controlOf(selector) };
  return /^navigate/.test(action) && typeof url === 'string'
    ? { action: 'open', controlType: 'page', name: url.split('?')[0] ?? '', selector }
    : undefined;
}

interface Trace {
  aim: string;
  outcome?: { kind?: string; reason?: string; healed?: string[]; missing?: string[] };
}

function ownStep(step: TestStep): Omit<Step, 'status' | 'timestamp'> | undefined {
  const control = attached<ControlStep>(step, CONTROL_STEP);
  if (control)
    return {
      ...control,
      detail: descendants(step)
        .map(typedIn)
        .find((found) => found !== undefined),
    };
  const trace = step.category === 'test.step' ? attached<Trace>(step, TRACE) : undefined;
  if (!trace) return plainStep(step);
  const { kind = '', reason, healed, missing } = trace.outcome ?? {};
  const outcome = kind.replace('OUTCOME_KIND_', '').toLowerCase();
  return {
    action: 'intent',
    controlType: '',
    name: trace.aim,
    selector: '',
    healed,
    missing: step.error && missing,
    outcome,
    reason,
  };
}

/** Everything that the test typed, wherever in its steps, and whether that may have been into a field for secrets. */
export function typedValues(result: TestResult): { value: string; isSecret: boolean }[] {
  const typed = (step: TestStep): { value: string; isSecret: boolean }[] => {
    const value = typedIn(step);
    if (!value) return [];
    const control = step.parent && attached<ControlStep>(step.parent, CONTROL_STEP);
    const selector = String(paramsOf(step).locator ?? '');
    return [{ value, isSecret: holdsSecret({ ...control, selector, error: step.error?.message }) }];
  };
  return result.steps.flatMap(descendants).flatMap(typed);
}

export function stepsOf(result: TestResult): Step[] {
  const messages = result.errors.map((error) => stripVTControlCharacters(error.message ?? ''));
  const collect = (step: TestStep): Step[] => {
    // `expect.toPass` and `expect.poll` hold the steps that say more.
    const own =
      step.category === 'expect' && step.steps.some((inner) => inner.category !== 'test.attach')
        ? undefined
        : ownStep(step);
    if (!own) return step.steps.flatMap(collect);
    const error = step.error && stripVTControlCharacters(step.error.message ?? '');
    const gist = (error ?? '')
      .replace(/^\w*Error: /, '')
      .split('\n')
      .slice(0, 4)
      .join('\n');
    const isFatal =
      error === undefined
        ? step.duration < 0 && result.status === 'timedOut'
        : messages.some((message) => message.includes(gist));
    return [
      {
        ...own,
        status: isFatal ? 'failed' : error ? 'caught' : 'passed',
        error,
        timestamp: step.startTime.toISOString(),
      },
    ];
  };
  const steps = result.steps.flatMap(collect);
  // A test that times out fails its pending step with another error than its own.
  const pending = steps.findLast(
    (step) => step.status === 'caught' && /timeout of|has been closed|Test ended/.test(step.error ?? ''),
  );
  if (pending && result.status === 'timedOut' && !steps.some((step) => step.status === 'failed'))
    pending.status = 'failed';
  return steps;
}
