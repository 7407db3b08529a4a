/** Turns Playwright's own steps, named controls and intents into step records. Nothing here is masked yet. */
import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import type { TestResult, TestStep } from '@playwright/test/reporter';
import { CONTROL_STEP, TRACE, type ControlStep } from '../attachments.js';

export interface Step extends ControlStep {
  status: 'passed' | 'failed' | 'caught';
  timestamp: string;
  /** What was typed. */
  detail?: string;
  error?: string;
  /** For an intent. */
  outcome?: string;
  healed?: string[];
  missing?: string[];
}

type Attachment = TestResult['attachments'][number];

const TYPING = /^(Fill|Type|Press sequentially|Insert)\b/;
const KINDS: Record<string, string> = {
  Label: 'field',
  Placeholder: 'field',
  Text: 'text',
  AltText: 'image',
  textbox: 'field',
};

export function bodyOf({ body, path }: Attachment): Buffer {
  return body ?? (path ? readFileSync(path) : Buffer.alloc(0));
}

function descendants(step: TestStep): TestStep[] {
  return [step, ...step.steps.flatMap(descendants)];
}

function attached<T>(step: TestStep, name: string): T | undefined {
  const own = [step, ...step.steps.filter((it) => it.category === 'test.attach')];
  const attachment = own.flatMap((it) => it.attachments).findLast((it) => it.name === name);
  return attachment && (JSON.parse(bodyOf(attachment).toString()) as T);
}

function paramsOf(step: TestStep): Record<string, unknown> {
  return (step as { params?: Record<string, unknown> }).params ?? {};
}

function typedIn(step: TestStep): string | undefined {
  const { value, text } = paramsOf(step);
  return step.category === 'pw:api' && TYPING.test(step.title) ? ((value ?? text) as string | undefined) : undefined;
}

/** The kind and name of what the locator's last call finds. */
function controlOf(locator: string): { controlType: string; name: string } {
  const calls = Array.from(
    locator.matchAll(
      /(?:getBy(\w+)|locator)\((?:'((?:[^'\\]|\\.)*)'|(\/.*?\/\w*))(?:, \{.*?name: (?:'((?:[^'\\]|\\.)*)'|(\/.*?\/\w*)))?/g,
    ),
  );
  const [, method = '', text, pattern, name, namePattern] = calls.at(-1) ?? [];
  const [kind, words] =
    method === 'Role' ? [KINDS[text ?? ''] ?? text, name ?? namePattern] : [KINDS[method], text ?? pattern];
  return { controlType: kind ?? 'element', name: (words ?? '').replace(/\\(')/g, '$1') };
}

/** Playwright's parameters hold an expectation unreliably, and never what was found; its error has both. */
function comparison(step: TestStep): Pick<Step, 'expected' | 'actual'> {
  const message = stripVTControlCharacters(step.error?.message ?? '');
  const line = (word: string): string | undefined => {
    const found = new RegExp(`^${word}(?: \\w+)?: +(?:not )?([^<\\s].*)$`, 'm').exec(message)?.[1];
    return found?.replace(/^"(.*)"$/, (_, text: string) => text.replace(/\\(["\\])/g, '$1').replaceAll('\\n', ' '));
  };
  const side = (sign: string): string | undefined => {
    const items = Array.from(
      message.split('Call log:')[0]?.matchAll(new RegExp(`^\\${sign} +(?!Expected|Received)"?(.*?)"?,?$`, 'gm')) ?? [],
      (it) => it[1],
    );
    return items.length > 0 ? JSON.stringify(items) : undefined;
  };
  const { expected } = paramsOf(step);
  const given = typeof expected === 'string' || typeof expected === 'number' ? String(expected) : undefined;
  if (/toBe(Visible|Hidden|Enabled|Disabled|Attached)/.test(step.title + message)) return { actual: line('Received') };
  return { expected: given ?? line('Expected') ?? side('-'), actual: line('Received') ?? side('+') };
}

function plainStep(step: TestStep): (ControlStep & { detail?: string }) | undefined {
  const { locator, url } = paramsOf(step);
  const selector = typeof locator === 'string' ? locator : '';
  if (step.category === 'expect') {
    const named = /"((?:soft |poll )*(?:not )?to\w+)"|expect\(\w+\)\.((?:not\.)?\w+)/.exec(
      `${step.title} ${stripVTControlCharacters(step.error?.message ?? '')}`,
    );
    const action = (named?.[1] ?? named?.[2] ?? 'toHold').replace(/^(soft |poll )*/, '').replace('not ', 'not.');
    const subject = /toHave(URL|Title)/.test(action) ? 'the page' : 'a value';
    // A bare value may be anything, a secret included, and matters only if it failed.
    if (!selector && subject === 'a value' && !step.error) return undefined;
    return {
      action,
      selector,
      ...(selector ? controlOf(selector) : { controlType: subject, name: '' }),
      ...comparison(step),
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
  outcome?: { kind?: string; healed?: string[]; missing?: string[] };
}

function ownStep(step: TestStep): Omit<Step, 'status' | 'timestamp'> | undefined {
  const control = attached<ControlStep>(step, CONTROL_STEP);
  if (control)
    return {
      ...control,
      detail: descendants(step)
        .map(typedIn)
        .find((it) => it !== undefined),
    };
  const trace = step.category === 'test.step' ? attached<Trace>(step, TRACE) : undefined;
  if (!trace) return plainStep(step);
  const { kind = '', healed, missing } = trace.outcome ?? {};
  const outcome = kind.replace('OUTCOME_KIND_', '').toLowerCase();
  return {
    action: 'intent',
    controlType: '',
    name: trace.aim,
    selector: '',
    healed,
    missing: step.error && missing,
    outcome,
  };
}

/** Everything that the test typed, wherever in its steps, with the locator that it went into. */
export function typedValues(result: TestResult): { value: string; into: string }[] {
  const typed = (step: TestStep): { value: string; into: string }[] => {
    const [value, control] = [typedIn(step), step.parent && attached<ControlStep>(step.parent, CONTROL_STEP)];
    const into = `${String(paramsOf(step).locator ?? 'password')} ${control?.name ?? ''} ${control?.isPassword ? 'password' : ''}`;
    return value ? [{ value, into }] : [];
  };
  return result.steps.flatMap(descendants).flatMap(typed);
}

export function stepsOf(result: TestResult): Step[] {
  const messages = result.errors.map((error) => stripVTControlCharacters(error.message ?? ''));
  const collect = (step: TestStep): Step[] => {
    // `expect.toPass` and `expect.poll` hold the steps that say more.
    const own =
      step.category === 'expect' && step.steps.some((it) => it.category !== 'test.attach') ? undefined : ownStep(step);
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
        : messages.some((it) => it.includes(gist));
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
