/** Controls that open a list to choose from. */
import { expect, type Locator } from '@playwright/test';
import { Composite } from './composite.js';
import type { WaitOptions } from './control.js';
import { expectNames, matches, named, partOf } from './parts.js';
import { openPopup, restore, type Popup } from './popup.js';

const COMBOBOX = '[role=combobox]';
const OTHER_BOXES = '[aria-haspopup=listbox], select:not([aria-hidden=true] *), input[list]';
const LISTBOX = '[role=listbox]';
const MENU = '[role=menu], [role=menubar], menu, [popover]';
const ITEM_ROLES = ['menuitemcheckbox', 'menuitemradio', 'button', 'link'] as const;

/** A combobox often has a button beside it that opens the same list. */
async function boxOf(target: Locator): Promise<Locator> {
  const box = await partOf(target, COMBOBOX);
  return (await box.count()) > 0 ? box : partOf(target, `${COMBOBOX}, ${OTHER_BOXES}`);
}

function suggestionsOf(input: Locator): Promise<string[]> {
  return input.evaluateAll(([element]: HTMLInputElement[]) =>
    Array.from(element?.list?.options ?? [], (option) => option.value),
  );
}

export class Combobox extends Composite {
  protected override readonly controlType: string = 'combobox';
  protected override readonly operable: string = `${COMBOBOX}, ${OTHER_BOXES}`;

  /** Types, to narrow the options. */
  fill(text: string, options?: WaitOptions): Promise<void> {
    return this.actOnParts('fill', options, async () => {
      const input = await partOf(this.locator, 'input:not([type=hidden]), textarea, [contenteditable]');
      await input.fill(text, options);
    });
  }

  /** By the option's whole name. That is often what was typed, so it stays out of the title. */
  select(option: string, options?: WaitOptions): Promise<void> {
    return this.actOnParts('choose', options, async () => {
      const box = await boxOf(this.locator);
      if (await matches(box, 'select')) return box.selectOption({ label: option }, options);
      if (await matches(box, 'input[list]')) {
        await expect.poll(() => suggestionsOf(box), options).toContain(option);
        return box.fill(option, options);
      }
      const { list } = await openPopup(box, LISTBOX, options);
      return named(list, 'option', option).click(options);
    });
  }

  /** All that the closed control shows. */
  expectValue(value: string | RegExp, options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      const box = await boxOf(this.locator);
      if (await matches(box, 'select')) return expect(box.locator('option:checked')).toHaveText(value, options);
      const input = await partOf(box, 'input:not([type=hidden]), textarea');
      if ((await input.count()) > 0) return expect(input).toHaveValue(value, options);
      return expect(box).toHaveText(value, { ...options, useInnerText: true });
    };
    return this.checkParts('toHaveValue', options, body, value);
  }

  expectOptions(names: string[], options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      const box = await boxOf(this.locator);
      if (await matches(box, 'select')) return expect(box.locator('option')).toHaveText(names, options);
      if (await matches(box, 'input[list]')) return expect.poll(() => suggestionsOf(box), options).toEqual(names);
      const popup = await openPopup(box, LISTBOX, options);
      await expectNames(popup.list.getByRole('option'), names, options);
      return restore(popup);
    };
    return this.checkParts('toHaveOptions', options, body, names);
  }
}

function itemsOf(menu: Locator, name?: string): Locator {
  const wanted = name === undefined ? {} : { name, exact: true };
  return ITEM_ROLES.reduce((items, role) => items.or(menu.getByRole(role, wanted)), menu.getByRole('menuitem', wanted));
}

/** The target is the button that opens the menu, or a menu that is showing. */
export class Menu extends Composite {
  protected override readonly controlType: string = 'menu';

  open(options?: WaitOptions): Promise<void> {
    return this.actOnParts('expand', options, () => this.opened(options));
  }

  /** By the item's whole name, or by a path through submenus. */
  select(item: string | [string, ...string[]], options?: WaitOptions): Promise<void> {
    const path = [item].flat();
    const body = async (): Promise<void> => {
      let { list } = await this.opened(options);
      for (const name of path.slice(0, -1)) ({ list } = await openPopup(itemsOf(list, name), MENU, options));
      await itemsOf(list, path.at(-1) ?? '').click(options);
    };
    return this.actOnParts('choose', options, body, path.join(' > '));
  }

  expectItems(names: string[], options?: WaitOptions): Promise<void> {
    const body = async (): Promise<void> => {
      const popup = await this.opened(options);
      await expectNames(itemsOf(popup.list), names, options);
      await restore(popup);
    };
    return this.checkParts('toHaveItems', options, body, names);
  }

  private async opened(options?: WaitOptions): Promise<Popup> {
    if (!(await matches(this.locator, MENU))) return openPopup(this.locator, MENU, options);
    await expect(this.locator).toBeVisible(options);
    return { list: this.locator, wasOpen: true };
  }
}
