/** Finds out what each passing step resolved to. A mark does not name its step, so it counts only while a page has just one. */
import type { BrowserContext, Page } from '@playwright/test';
import { noteMark } from '../playwright/marks.js';
import type { Step } from '../playwright/steps.js';
import { playwrightHas } from '../playwright/version.js';
import { lookAt, provokeMark, watchMarks, type ResolvedJson } from './page.js';

interface Resolution {
  marked?: ResolvedJson;
  onMarked?: () => void;
  /** Another step ran beside it, so some of its marks may have been dropped. */
  isConcurrent: boolean;
  /** For an action beside another, whose element may be gone afterwards. */
  early?: Promise<ResolvedJson>;
}

/** An older Playwright marks an element as a check first found it, not as it passed, and cannot cut `provokeMark` short. */
const marksOnlyActions = !playwrightHas('callOptions');
const running = new WeakMap<Page, Map<Step, Resolution>>();
const installing = new WeakMap<object, Promise<unknown>>();

function runningOn(page: Page): Map<Step, Resolution> {
  const steps = running.get(page) ?? new Map<Step, Resolution>();
  running.set(page, steps);
  return steps;
}

function onMark(page: Page, sight: ResolvedJson): void {
  const [only, other] = runningOn(page).values();
  if (!only || other) return;
  only.marked = sight;
  only.onMarked?.();
}

/** The context's next call waits for the result. */
export function prepareResolving(context: BrowserContext, testIdAttribute: string): Promise<unknown> | undefined {
  const installed = watchMarks(context, testIdAttribute, onMark)?.then(() => installing.delete(context));
  if (installed) installing.set(context, installed);
  return installing.get(context);
}

/** The step waits for the result. */
export function beginResolving(step: Step, testIdAttribute: string): Promise<unknown> | undefined {
  const page = step.frame.page();
  const prepared = prepareResolving(page.context(), testIdAttribute);
  if (step.kind === 'wait') return prepared;

  const steps = runningOn(page).set(step, { isConcurrent: false });
  if (steps.size === 1) return prepared;
  for (const [other, resolution] of steps) {
    resolution.isConcurrent = true;
    if (other.kind === 'action') resolution.early ??= lookAt(other, testIdAttribute);
  }
  return Promise.all([prepared, ...Array.from(steps.values(), ({ early }) => early)]);
}

export function abandonResolving(step: Step): void {
  runningOn(step.frame.page()).delete(step);
}

/** For a step that has passed. */
export async function endResolving(step: Step, testIdAttribute: string): Promise<ResolvedJson> {
  const steps = runningOn(step.frame.page());
  if (step.kind === 'wait') {
    const { state } = step.call.params;
    if (state === 'hidden' || state === 'detached') return '';
    if (steps.size > 0 || marksOnlyActions) return lookAt(step, testIdAttribute);
    // The element may have gone already, and the test must not wait for it to come back.
    const marking = new AbortController();
    steps.set(step, { isConcurrent: false, onMarked: () => marking.abort() });
    await provokeMark(step, marking.signal);
  }
  const { marked = '', isConcurrent, early } = steps.get(step) ?? {};
  steps.delete(step);
  if (step.kind === 'action' && !isConcurrent) noteMark(step.frame.page().context(), marked !== '');
  if (!isConcurrent && (step.kind === 'action' || !marksOnlyActions)) return marked;
  return early ? marked || early : lookAt(step, testIdAttribute);
}
