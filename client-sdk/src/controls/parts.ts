/** Finds the parts of a control, which component libraries wrap, hide or move to the end of the page. */
import { expect, type Frame, type Locator } from '@playwright/test';
import type { WaitOptions } from './control.js';

/** It does not wait, and so is no step. */
export function matches(locator: Locator, css: string): Promise<boolean> {
  return locator.evaluateAll(([element], css) => element?.matches(css) ?? false, css);
}

/** The element itself if it matches, or else what does within it, since a test id is often on a wrapper. */
export async function partOf(locator: Locator, css: string): Promise<Locator> {
  return (await matches(locator, css)) ? locator : locator.locator(`:is(${css}):not([aria-hidden=true])`);
}

export function named(scope: Locator, role: Parameters<Locator['getByRole']>[0], name: string): Locator {
  return scope.getByRole(role, { name, exact: true });
}

export function withId(id: string): string {
  return `[id=${JSON.stringify(id)}]`;
}

export async function frameOf(locator: Locator, options?: WaitOptions): Promise<Frame> {
  const element = await locator.elementHandle(options);
  const frame = await element?.ownerFrame();
  await element?.dispose();
  if (!frame) throw new Error(`${locator.toString()} has left the page`);
  return frame;
}

export async function expectNames(items: Locator, names: string[], options?: WaitOptions): Promise<void> {
  await expect(items).toHaveCount(names.length, options);
  for (const [at, name] of names.entries()) await expect(items.nth(at)).toHaveAccessibleName(name, options);
}

/** What a person clicks: the label of an input that is styled out of sight, or else the element. */
async function clickTargetOf(input: Locator, options?: WaitOptions): Promise<Locator> {
  const label = await input.evaluateAll(([element]) => {
    const label = (element as HTMLInputElement | undefined)?.labels?.[0];
    if (!element || !label) return undefined;
    const { pointerEvents, clip, zIndex } = getComputedStyle(element);
    const isClipped = clip !== 'auto' || element.clientWidth <= 1 || element.parentElement?.offsetWidth === 1;
    return isClipped || pointerEvents === 'none' || Number(zIndex) < 0
      ? { isAround: label.contains(element), id: element.id }
      : undefined;
  });
  if (!label) return input;
  if (label.isAround) return input.locator('xpath=ancestor::label[1]');
  const frame = await frameOf(input, options);
  const labels = frame.locator(`label[for=${JSON.stringify(label.id)}]`);
  return labels.filter({ visible: true }).first();
}

/** Unlike Playwright's `setChecked`, it waits for a state that the app sets later. */
export async function setChecked(input: Locator, checked: boolean, options?: WaitOptions): Promise<void> {
  if ((await input.isChecked(options)) !== checked) await (await clickTargetOf(input, options)).click(options);
  await expect(input).toBeChecked({ ...options, checked });
}
