import { expect, type Locator } from '@playwright/test';
import { Composite } from './composite.js';
import type { WaitOptions } from './control.js';
import { matches, partOf } from './parts.js';

const THUMB = 'input[type=range], [role=slider]';
const MAX_PRESSES = 2000;

/** `NaN` if it states none. */
function valueOf(thumb: Locator): Promise<number> {
  return thumb.evaluateAll(([element]) =>
    element instanceof HTMLInputElement
      ? element.valueAsNumber
      : parseFloat(element?.getAttribute('aria-valuenow') ?? ''),
  );
}

/** The keys that lower and raise the value. */
function keysOf([thumb]: Element[]): [string, string] {
  if (thumb?.getAttribute('aria-orientation') === 'vertical') return ['ArrowDown', 'ArrowUp'];
  return thumb?.matches(':dir(rtl)') ? ['ArrowRight', 'ArrowLeft'] : ['ArrowLeft', 'ArrowRight'];
}

/** Presses an arrow key until the value is reached or passed. */
async function stepTo(thumb: Locator, value: number, options?: WaitOptions): Promise<void> {
  // Keys alone would reach a slider that is disabled or covered.
  await thumb.click({ ...options, trial: true });
  await thumb.focus(options);
  const [lower, raise] = await thumb.evaluateAll(keysOf);
  let now = await valueOf(thumb);
  const direction = Math.sign(value - now);
  for (let presses = 0; presses < MAX_PRESSES && (value - now) * direction > 0; presses++) {
    const before = now;
    const advance = async (): Promise<number> => ((now = await valueOf(thumb)) - before) * direction;
    await thumb.page().keyboard.press(direction > 0 ? raise : lower);
    if ((await advance()) > 0) continue;
    await expect.poll(advance, { ...options, message: `the slider should move on from ${before}` }).toBeGreaterThan(0);
  }
}

export class Slider extends Composite {
  protected override readonly controlType: string = 'slider';
  protected override readonly operable: string = THUMB;

  /** Fails unless the slider ends on exactly that value. */
  setValue(value: number, options?: WaitOptions): Promise<void> {
    return this.actOnParts('move', options, async () => {
      const thumb = await partOf(this.locator, THUMB);
      await expect(thumb).toBeAttached(options);
      if (await matches(thumb, 'input')) await thumb.fill(String(value), options);
      else await stepTo(thumb, value, options);
      await this.reaches(value, options);
    });
  }

  expectValue(value: number, options?: WaitOptions): Promise<void> {
    return this.checkParts('toHaveValue', options, () => this.reaches(value, options), value);
  }

  private async reaches(value: number, options?: WaitOptions): Promise<void> {
    if (!Number.isFinite(value)) throw new TypeError(`a slider's value must be a finite number, not ${value}`);
    const thumb = await partOf(this.locator, THUMB);
    await expect(thumb).toBeAttached(options);
    await expect.poll(() => valueOf(thumb), options).toBe(value);
  }
}
