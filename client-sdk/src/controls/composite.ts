/** A control of several elements, whose target may be only their wrapper. */
import { expect } from '@playwright/test';
import { DISABLED } from '../in-page/state.js';
import { Control, type WaitOptions } from './control.js';
import { partOf } from './parts.js';

type Body = () => Promise<unknown>;

export class Composite extends Control {
  /** CSS for the parts that can be disabled. Their wrapper would count as enabled whatever they are. */
  protected readonly operable: string = '*';

  /** Some part is. */
  override expectEnabled(options?: WaitOptions): Promise<void> {
    return this.checkParts('toBeEnabled', options, () => expect.poll(() => this.state(), options).toBe('enabled'));
  }

  /** Every part is. */
  override expectDisabled(options?: WaitOptions): Promise<void> {
    return this.checkParts('toBeDisabled', options, () => expect.poll(() => this.state(), options).toBe('disabled'));
  }

  /** An action on the control's parts. The control is found first, in a step of its own for `fix` to repair. */
  protected actOnParts(action: string, options: WaitOptions | undefined, body: Body, choice?: string): Promise<void> {
    const found = (): Promise<void> => this.locator.waitFor({ ...options, state: 'attached' });
    return this.narrate(action, () => found().then(body), choice);
  }

  /** As `actOnParts`, for an assertion, which so cannot pass on a control that is not there. */
  protected checkParts(
    action: string,
    options: WaitOptions | undefined,
    body: Body,
    expected?: unknown,
  ): Promise<void> {
    const found = (): Promise<void> => expect(this.locator).toBeAttached(options);
    const shown = Array.isArray(expected) ? JSON.stringify(expected) : expected;
    return this.narrate(action, () => found().then(body), shown);
  }

  private async state(): Promise<'enabled' | 'disabled' | 'missing'> {
    const parts = await partOf(this.locator, this.operable);
    return parts.evaluateAll((elements, disabled) => {
      if (elements.length === 0) return 'missing';
      return elements.every((part) => part.matches(disabled)) ? 'disabled' : 'enabled';
    }, DISABLED);
  }
}
