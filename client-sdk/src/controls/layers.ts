/** Controls that come and go above the page. */
import { expect, type Locator } from '@playwright/test';
import { Composite } from './composite.js';
import { Control, type WaitOptions } from './control.js';
import { matches, partOf } from './parts.js';

const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';

export class Dialog extends Composite {
  protected override readonly controlType: string = 'dialog';

  /** Presses Escape, and fails if the dialog stays. */
  close(options?: WaitOptions): Promise<void> {
    return this.actOnParts('dismiss', options, async () => {
      await expect(this.showing()).toBeVisible(options);
      await this.locator.press('Escape', options);
      await expect(this.showing()).toBeHidden(options);
    });
  }

  expectOpen(options?: WaitOptions): Promise<void> {
    return this.checkParts('toBeVisible', options, () => expect(this.showing()).toBeVisible(options));
  }

  expectClosed(options?: WaitOptions): Promise<void> {
    return this.narrate('toBeHidden', async () => {
      await expect(this.locator).toBeHidden(options);
      await expect(this.showing()).toBeHidden(options);
    });
  }

  override expectVisible(options?: WaitOptions): Promise<void> {
    return this.expectOpen(options);
  }

  override expectHidden(options?: WaitOptions): Promise<void> {
    return this.expectClosed(options);
  }

  /** It is open, and has this accessible name. */
  expectTitle(title: string | RegExp, options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      await expect(this.showing()).toBeVisible(options);
      await expect(await partOf(this.locator, DIALOG)).toHaveAccessibleName(title, options);
    };
    return this.checkParts('toHaveName', options, body, title);
  }

  /** A dialog whose panel has a fixed position has no size itself, and to Playwright it is hidden. */
  private showing(): Locator {
    return this.locator.locator(':scope, *').filter({ visible: true }).first();
  }
}

/** The target is the tooltip. For the browser's own, it is the element with the `title`. */
export class Tooltip extends Composite {
  protected override readonly controlType: string = 'tooltip';

  showFor(trigger: Control | Locator, options?: WaitOptions): Promise<void> {
    return this.narrate('show', async () => {
      await (trigger instanceof Control ? trigger.locator : trigger).hover(options);
      await expect(this.locator).toBeVisible(options);
    });
  }

  /** It is showing, with this text. */
  override expectText(text: string | RegExp, options?: WaitOptions): Promise<void> {
    return this.checkParts('toHaveText', options, () => this.says(text, options), text);
  }

  override expectContainsText(text: string | RegExp, options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      if (typeof text !== 'string') return this.says(text, options);
      if (!(await this.isNative(options))) return expect(this.locator).toContainText(text, options);
      return expect.poll(() => this.locator.getAttribute('title', options), options).toContain(text);
    };
    return this.checkParts('toContainText', options, body, text);
  }

  private async says(text: string | RegExp, options?: WaitOptions): Promise<void> {
    if (await this.isNative(options)) await expect(this.locator).toHaveAttribute('title', text, options);
    else await expect(this.locator).toHaveText(text, options);
  }

  /** Fails if the target is not showing. */
  private async isNative(options?: WaitOptions): Promise<boolean> {
    await expect(this.locator).toBeVisible(options);
    return matches(this.locator, '[title]:not([title=""], [role=tooltip])');
  }
}
