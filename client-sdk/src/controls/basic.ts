/** Controls whose every action and assertion is one of Playwright's. */
import { expect, type Locator } from '@playwright/test';
import { Control, QUICK_READ, type WaitOptions } from './control.js';

export class Button extends Control {
  protected override readonly controlType: string = 'button';
}

export class Label extends Control {
  protected override readonly controlType: string = 'label';
}

export class Link extends Control {
  protected override readonly controlType: string = 'link';

  expectHref(href: string | RegExp, options?: WaitOptions): Promise<void> {
    const body = (): Promise<void> => expect(this.locator).toHaveAttribute('href', href, options);
    return this.narrate('toHaveHref', body, href, () => this.locator.getAttribute('href', QUICK_READ));
  }
}

class ValueControl extends Control {
  expectValue(value: string | RegExp, options?: WaitOptions): Promise<void> {
    const body = (): Promise<void> => expect(this.locator).toHaveValue(value, options);
    return this.narrate('toHaveValue', body, value, () => this.locator.inputValue(QUICK_READ));
  }
}

export class Input extends ValueControl {
  protected override readonly controlType: string = 'field';

  fill(value: string, options?: WaitOptions): Promise<void> {
    return this.narrate('fill', () => this.locator.fill(value, options));
  }

  press(key: string, options?: WaitOptions): Promise<void> {
    return this.narrate('press', () => this.locator.press(key, options));
  }
}

export class Select extends ValueControl {
  protected override readonly controlType: string = 'select';

  /** By the option's label or its value. */
  select(option: string, options?: WaitOptions): Promise<void> {
    return this.narrate('selectOption', () => this.locator.selectOption(option, options), option);
  }
}

export class Checkbox extends Control {
  protected override readonly controlType: string = 'checkbox';

  check(options?: WaitOptions): Promise<void> {
    return this.narrate('check', () => this.locator.check(options));
  }

  uncheck(options?: WaitOptions): Promise<void> {
    return this.narrate('uncheck', () => this.locator.uncheck(options));
  }

  expectChecked(checked = true, options?: WaitOptions): Promise<void> {
    const body = (): Promise<void> => expect(this.locator).toBeChecked({ ...options, checked });
    return this.narrate('toBeChecked', body, checked, () => this.locator.isChecked(QUICK_READ));
  }
}

export class Table extends Control {
  protected override readonly controlType: string = 'table';

  /** Rows that hold data; a row of headers alone is none. */
  get rows(): Locator {
    return this.locator
      .getByRole('row')
      .filter({ has: this.locator.page().locator('td, [role=cell], [role=gridcell]') });
  }

  expectRowCount(count: number, options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      // A table that is not there has no rows either.
      await expect(this.locator).toBeAttached(options);
      await expect(this.rows).toHaveCount(count, options);
    };
    return this.narrate('toHaveRowCount', body, count, () => this.rows.count());
  }

  /** Some row contains the text or, given an index from 0 first, that row does. */
  expectRowContains(text: string | RegExp, options?: WaitOptions): Promise<void>;
  expectRowContains(index: number, text: string | RegExp, options?: WaitOptions): Promise<void>;
  expectRowContains(...args: unknown[]): Promise<void> {
    const index = typeof args[0] === 'number' ? (args.shift() as number) : undefined;
    const [text, options] = args as [string | RegExp, WaitOptions?];
    const row = index === undefined ? this.rows.filter({ hasText: text }).first() : this.rows.nth(index);
    const read = (): Promise<string> => (index === undefined ? this.locator : row).innerText(QUICK_READ);
    return this.narrate('toContainRow', () => expect(row).toContainText(text, options), text, read);
  }
}
