/** What Playwright's runner knows of a test, and has no public way to ask. */
import type { TestInfo } from '@playwright/test';
import type { Suite } from '@playwright/test/reporter';
import { hookMessage, sayOnce } from './notices.js';

interface Running {
  _currentHookType?(): string | undefined;
}

export function tellsHooksApart(info: TestInfo): boolean {
  if (typeof (info as Running)._currentHookType === 'function') return true;
  sayOnce(hookMessage('does not say which hook is running', 'no sightings are taken'), info.project.outputDir);
  return false;
}

/** Playwright gives a `beforeAll` or `afterAll` hook the `TestInfo` of whichever test is next to it. */
export function sharedHookOf(info: TestInfo): string | undefined {
  const type = (info as Running)._currentHookType?.();
  return type === 'beforeAll' || type === 'afterAll' ? type : undefined;
}

export function isSerial(suite: Suite): boolean {
  const mode = (suite as { _parallelMode?: unknown })._parallelMode;
  if (typeof mode !== 'string')
    sayOnce(hookMessage('does not say which groups are serial', 'a test is tried without those before it'));
  return mode === 'serial';
}
