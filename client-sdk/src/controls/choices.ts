/** Controls whose choices are all in view. */
import { expect, type Locator } from '@playwright/test';
import { Composite } from './composite.js';
import type { WaitOptions } from './control.js';
import { expectNames, frameOf, named, partOf, setChecked, withId } from './parts.js';

const SWITCH = '[role=switch], [role=checkbox], input[type=checkbox]';

export class Switch extends Composite {
  protected override readonly controlType: string = 'switch';
  protected override readonly operable: string = SWITCH;

  turnOn(options?: WaitOptions): Promise<void> {
    return this.actOnParts('turnOn', options, async () => setChecked(await this.toggle(), true, options));
  }

  turnOff(options?: WaitOptions): Promise<void> {
    return this.actOnParts('turnOff', options, async () => setChecked(await this.toggle(), false, options));
  }

  expectOn(options?: WaitOptions): Promise<void> {
    return this.expectState(true, options);
  }

  expectOff(options?: WaitOptions): Promise<void> {
    return this.expectState(false, options);
  }

  private expectState(checked: boolean, options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      // To Playwright, a switch that states nothing is off.
      const stated = (await this.toggle()).locator(`:scope:is(input, [aria-checked="${checked}"])`);
      await expect(stated).toBeChecked({ ...options, checked });
    };
    return this.checkParts('toBeChecked', options, body, checked);
  }

  private toggle(): Promise<Locator> {
    return partOf(this.locator, SWITCH);
  }
}

export class RadioGroup extends Composite {
  protected override readonly controlType: string = 'radio group';
  protected override readonly operable: string = 'input[type=radio], [role=radio]';

  select(name: string, options?: WaitOptions): Promise<void> {
    return this.actOnParts(
      'choose',
      options,
      () => setChecked(named(this.locator, 'radio', name), true, options),
      name,
    );
  }

  /** That one, and no other. */
  expectSelected(name: string, options?: WaitOptions): Promise<void> {
    const checked = this.locator.getByRole('radio', { checked: true });
    return this.checkParts('toHaveChoice', options, () => expectNames(checked, [name], options), name);
  }

  expectOptions(names: string[], options?: WaitOptions): Promise<void> {
    const radios = this.locator.getByRole('radio');
    return this.checkParts('toHaveOptions', options, () => expectNames(radios, names, options), names);
  }
}

export class Tabs extends Composite {
  protected override readonly controlType: string = 'tabs';
  protected override readonly operable: string = '[role=tab]';

  select(name: string, options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      await named(this.locator, 'tab', name).click(options);
      await expectNames(this.selected(), [name], options);
    };
    return this.actOnParts('choose', options, body, name);
  }

  /** That one and no other, with its panel showing if it names one. */
  expectSelected(name: string, options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      await expectNames(this.selected(), [name], options);
      const id = await this.selected().getAttribute('aria-controls', options);
      if (id) await expect((await frameOf(this.locator, options)).locator(withId(id))).toBeVisible(options);
    };
    return this.checkParts('toHaveChoice', options, body, name);
  }

  expectTabs(names: string[], options?: WaitOptions): Promise<void> {
    const tabs = this.locator.getByRole('tab');
    return this.checkParts('toHaveTabs', options, () => expectNames(tabs, names, options), names);
  }

  expectPanelContains(text: string | RegExp, options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      await expect(this.selected()).toBeVisible(options);
      const [id, panelId] = await this.selected().evaluate((tab) => [tab.id, tab.getAttribute('aria-controls')]);
      const css = panelId ? withId(panelId) : `[role=tabpanel][aria-labelledby~=${JSON.stringify(id)}]`;
      const panel = (await frameOf(this.locator, options)).locator(css).filter({ visible: true });
      await expect(panel).toContainText(text, { ...options, useInnerText: true });
    };
    return this.checkParts('toContainText', options, body, text);
  }

  private selected(): Locator {
    return this.locator.getByRole('tab', { selected: true });
  }
}
