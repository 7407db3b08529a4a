/** Fields for long text, dates and files. */
import { expect, type Locator } from '@playwright/test';
import { Composite } from './composite.js';
import type { WaitOptions } from './control.js';
import { matches, partOf } from './parts.js';

const EDITOR = 'textarea, input:not([type=hidden]), [role=textbox], [contenteditable]:not([contenteditable=false])';
const DATE_INPUT = 'input:not([type=hidden])';
const FILE_INPUT = 'input[type=file]';
const DATE_PARTS = ['year', 'month', 'day'];

export class TextArea extends Composite {
  protected override readonly controlType: string = 'text area';
  protected override readonly operable: string = EDITOR;

  fill(value: string, options?: WaitOptions): Promise<void> {
    return this.actOnParts('fill', options, async () => (await partOf(this.locator, EDITOR)).fill(value, options));
  }

  press(key: string, options?: WaitOptions): Promise<void> {
    return this.actOnParts('press', options, async () => (await partOf(this.locator, EDITOR)).press(key, options));
  }

  expectValue(value: string | RegExp, options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      const editor = await partOf(this.locator, EDITOR);
      if (await matches(editor, 'textarea, input')) await expect(editor).toHaveValue(value, options);
      else await expect(editor).toHaveText(value, { ...options, useInnerText: true });
    };
    return this.checkParts('toHaveValue', options, body, value);
  }

  /** Of the value, since the text of a `textarea` is only what it began with. */
  override expectText(text: string | RegExp, options?: WaitOptions): Promise<void> {
    return this.expectValue(text, options);
  }

  override expectContainsText(text: string | RegExp, options?: WaitOptions): Promise<void> {
    const pattern = typeof text === 'string' ? new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')) : text;
    return this.expectValue(pattern, options);
  }
}

export class DateField extends Composite {
  protected override readonly controlType: string = 'date field';
  protected override readonly operable: string = `${DATE_INPUT}, [role=spinbutton]`;

  /** `YYYY-MM-DD`, or for a text input whatever that takes. */
  fill(date: string, options?: WaitOptions): Promise<void> {
    return this.actOnParts('fill', options, async () => {
      if (!(await this.isSegmented())) return (await partOf(this.locator, DATE_INPUT)).fill(date, options);
      for (const { segment, digits } of this.segmentsOf(date)) {
        await segment.click(options);
        await segment.pressSequentially(digits, options);
      }
      return this.holds(date, options);
    });
  }

  expectValue(date: string, options?: WaitOptions): Promise<void> {
    return this.checkParts('toHaveValue', options, () => this.holds(date, options), date);
  }

  private async holds(date: string, options?: WaitOptions): Promise<void> {
    if (!(await this.isSegmented())) return expect(await partOf(this.locator, DATE_INPUT)).toHaveValue(date, options);
    for (const { segment, digits } of this.segmentsOf(date)) {
      await expect(segment).toHaveAttribute('aria-valuenow', new RegExp(`^0*${Number(digits)}$`), options);
      // An empty segment may state today's date while it shows a placeholder.
      await expect(segment).not.toHaveAttribute('data-placeholder', /^(true)?$/, options);
    }
  }

  private async isSegmented(): Promise<boolean> {
    return (await this.locator.locator('[role=spinbutton]').count()) > 0;
  }

  private segmentsOf(date: string): { segment: Locator; digits: string }[] {
    if (!/^\d{4}-\d\d-\d\d$/.test(date)) throw new TypeError(`give date field "${this.name}" its date as YYYY-MM-DD`);
    return date.split('-').map((digits, at) => {
      const marks = ['data-type', 'data-segment', 'aria-label'].map((name) => `[${name}^="${DATE_PARTS[at]}" i]`);
      return {
        segment: this.locator.locator(`[role=spinbutton]:is(${marks.join()}):not([data-type=dayPeriod])`),
        digits,
      };
    });
  }
}

export class FileInput extends Composite {
  protected override readonly controlType: string = 'file input';
  protected override readonly operable: string = `${FILE_INPUT}, button, [role=button]`;

  /** The target is the input, something around it, or a button that opens the file chooser. */
  upload(files: Parameters<Locator['setInputFiles']>[0], options?: WaitOptions): Promise<void> {
    return this.actOnParts('setInputFiles', options, async () => {
      const input = await this.input();
      if ((await input.count()) === 0) {
        const opened = this.locator.page().waitForEvent('filechooser', options);
        const [chooser] = await Promise.all([opened, this.locator.click(options)]);
        return chooser.setFiles(files, options);
      }
      // Playwright gives files to a disabled input too.
      await expect(input).toBeEnabled(options);
      return input.setInputFiles(files, options);
    });
  }

  clear(options?: WaitOptions): Promise<void> {
    return this.upload([], options);
  }

  /** The names of all the files that the input holds. */
  expectFiles(names: string[], options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      const input = await this.input();
      const held = (): Promise<string[] | undefined> =>
        input.evaluateAll(([element]: HTMLInputElement[]) =>
          element?.files ? Array.from(element.files, (file) => file.name) : undefined,
        );
      await expect(input).toBeAttached(options);
      await expect.poll(held, options).toEqual(names);
    };
    return this.checkParts('toHaveFiles', options, body, names);
  }

  private async input(): Promise<Locator> {
    return (await matches(this.locator, FILE_INPUT)) ? this.locator : this.locator.locator(FILE_INPUT);
  }
}
