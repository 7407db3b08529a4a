/** Named controls: a test id or a locator with a name for people, whose actions and assertions narrate themselves. */
import { expect, test, type Locator, type Page } from '@playwright/test';
import { CONTROL_STEP, type ControlStep } from './attachments.js';
import { sentence } from './sentence.js';
import { onBehalfOfCaller } from './sightings/steps.js';

export interface WaitOptions {
  /** In milliseconds. */
  timeout?: number;
}

/** A look at the page for the record, which must not make a failing step any slower. */
const GLANCE = { timeout: 300 };

export class Control {
  readonly locator: Locator;
  protected readonly controlType: string = 'control';

  /** `target` is a test id within `parent`, or a locator. */
  constructor(
    parent: Page | Locator,
    target: string | Locator,
    readonly name: string,
  ) {
    this.locator = typeof target === 'string' ? parent.getByTestId(target) : target;
  }

  click(options?: WaitOptions): Promise<void> {
    return this.narrate('click', () => this.locator.click(options));
  }

  hover(options?: WaitOptions): Promise<void> {
    return this.narrate('hover', () => this.locator.hover(options));
  }

  expectVisible(options?: WaitOptions): Promise<void> {
    return this.narrate('toBeVisible', () => expect(this.locator).toBeVisible(options));
  }

  expectHidden(options?: WaitOptions): Promise<void> {
    return this.narrate('toBeHidden', () => expect(this.locator).toBeHidden(options));
  }

  expectEnabled(options?: WaitOptions): Promise<void> {
    return this.narrate('toBeEnabled', () => expect(this.locator).toBeEnabled(options));
  }

  expectDisabled(options?: WaitOptions): Promise<void> {
    return this.narrate('toBeDisabled', () => expect(this.locator).toBeDisabled(options));
  }

  expectText(text: string | RegExp, options?: WaitOptions): Promise<void> {
    return this.narrate(
      'toHaveText',
      () => expect(this.locator).toHaveText(text, options),
      text,
      () => this.locator.innerText(GLANCE),
    );
  }

  expectContainsText(text: string | RegExp, options?: WaitOptions): Promise<void> {
    return this.narrate(
      'toContainText',
      () => expect(this.locator).toContainText(text, options),
      text,
      () => this.locator.innerText(GLANCE),
    );
  }

  protected narrate(
    action: string,
    body: () => Promise<unknown>,
    expected?: unknown,
    read?: () => Promise<unknown>,
  ): Promise<void> {
    const { controlType, name, locator } = this;
    const record: ControlStep = {
      action,
      controlType,
      name,
      selector: locator.toString(),
      expected: expected?.toString(),
    };
    // A step's title shows in every report, so a field's value stays out of it.
    const title = sentence(action, controlType, name, action === 'toHaveValue' ? undefined : record.expected);
    const asScripted = onBehalfOfCaller(locator.page());
    const perform = async (step: Parameters<Parameters<typeof test.step>[1]>[0]): Promise<void> => {
      const attach = (): Promise<void> =>
        step.attach(CONTROL_STEP, { contentType: 'application/json', body: JSON.stringify(record) });
      // Also beforehand, since a test that times out never comes back from its step.
      await attach();
      try {
        await asScripted(body);
      } finally {
        if (controlType === 'field')
          record.isPassword = (await locator.getAttribute('type', GLANCE).catch(() => null)) === 'password';
        if (!record.isPassword) record.actual = await read?.().then(String, () => undefined);
        await attach();
      }
    };
    return test.step(title, perform, { box: true });
  }
}

export class Button extends Control {
  protected override readonly controlType: string = 'button';
}

export class Label extends Control {
  protected override readonly controlType: string = 'label';
}

export class Link extends Control {
  protected override readonly controlType: string = 'link';

  expectHref(href: string | RegExp, options?: WaitOptions): Promise<void> {
    return this.narrate(
      'toHaveHref',
      () => expect(this.locator).toHaveAttribute('href', href, options),
      href,
      () => this.locator.getAttribute('href', GLANCE),
    );
  }
}

class Field extends Control {
  expectValue(value: string | RegExp, options?: WaitOptions): Promise<void> {
    return this.narrate(
      'toHaveValue',
      () => expect(this.locator).toHaveValue(value, options),
      value,
      () => this.locator.inputValue(GLANCE),
    );
  }
}

export class Input extends Field {
  protected override readonly controlType: string = 'field';

  fill(value: string, options?: WaitOptions): Promise<void> {
    return this.narrate('fill', () => this.locator.fill(value, options));
  }

  press(key: string, options?: WaitOptions): Promise<void> {
    return this.narrate('press', () => this.locator.press(key, options));
  }
}

export class Select extends Field {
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
    return this.narrate(
      'toBeChecked',
      () => expect(this.locator).toBeChecked({ ...options, checked }),
      checked,
      () => this.locator.isChecked(GLANCE),
    );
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
    const read = (): Promise<string> => (index === undefined ? this.locator : row).innerText(GLANCE);
    return this.narrate('toContainRow', () => expect(row).toContainText(text, options), text, read);
  }
}
