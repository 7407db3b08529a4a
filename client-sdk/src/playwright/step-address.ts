/** Names a step so that a reporter finds the very one that a worker means. Reporters are not told Playwright's own ids. */
import type { TestInfo } from '@playwright/test';
import type { Call, Location } from './calls.js';
import { hookMessage, sayOnce } from './notices.js';

/** A step as a reporter has it, or as a worker does. */
interface StepNode<Self> {
  category: string;
  location?: Pick<Location, 'line'>;
  stack?: Location[];
  steps: Self[];
  /** Set if reporters are not told of the step. */
  group?: string;
}

interface WorkerStep extends StepNode<WorkerStep> {
  stepId: string;
}

export function descendants<T extends { steps: T[] }>(step: T): T[] {
  return [step, ...step.steps.flatMap(descendants)];
}

/** An address is a step's category, its line, and how many such steps come before it. Parents come first. */
export function byAddress<T extends StepNode<T>>(roots: T[]): Map<string, T> {
  const counts = new Map<string, number>();
  const addressed = (step: T): [string, T] => {
    const place = `${step.category}:${(step.location ?? step.stack?.[0])?.line}`;
    const earlier = counts.get(place) ?? 0;
    counts.set(place, earlier + 1);
    return [`${place}:${earlier}`, step];
  };
  const reported = roots.flatMap(descendants).filter(({ group }) => !group);
  return new Map(reported.map(addressed));
}

/** Of the innermost reported step that holds the call. */
export function addressOf(call: Call, info: TestInfo): string | undefined {
  const { _steps: roots } = info as { _steps?: WorkerStep[] };
  if (call.stepId === undefined || !Array.isArray(roots)) {
    sayOnce(hookMessage('does not say which step a call is', 'records have no failing pages'), info.project.outputDir);
    return undefined;
  }
  const holdsCall = (step: WorkerStep): boolean => descendants(step).some(({ stepId }) => stepId === call.stepId);
  return [...byAddress(roots)].findLast(([, step]) => holdsCall(step))?.[0];
}
