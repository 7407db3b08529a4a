/** Named controls: a test id or a locator with a name for people, whose actions and assertions narrate themselves. */
import { expect, test, type Locator, type Page } from '@playwright/test';
import { onBehalfOfCaller } from '../playwright/steps.js';
import { isSupported } from '../playwright/version.js';
import { CONTROL_STEP, type ControlStep } from '../run/attachments.js';
import { sentence } from '../run/sentence.js';

export interface WaitOptions {
  /** In milliseconds. */
  timeout?: number;
}

/** A look at the page for the record, which must not make a failing step any slower. */
export const QUICK_READ = { timeout: 300 };

function locate(parent: Page | Locator | Control, target: string | Locator): Locator {
  const scope = parent instanceof Control ? parent.locator : parent;
  if (typeof target === 'string') return scope.getByTestId(target);
  if (!(parent instanceof Control)) return target;
  const isMadeFromParent = target.toString().startsWith(`${parent.locator.toString()}.`);
  return isMadeFromParent ? target : parent.locator.locator(target);
}

export class Control {
  readonly locator: Locator;
  protected readonly controlType: string = 'control';

  /** `target` is a test id within `parent`, or a locator. If `parent` is a control, a locator too is sought within it. */
  constructor(
    parent: Page | Locator | Control,
    target: string | Locator,
    readonly name: string,
  ) {
    this.locator = locate(parent, target);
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
    const body = (): Promise<void> => expect(this.locator).toHaveText(text, options);
    return this.narrate('toHaveText', body, text, () => this.locator.innerText(QUICK_READ));
  }

  expectContainsText(text: string | RegExp, options?: WaitOptions): Promise<void> {
    const body = (): Promise<void> => expect(this.locator).toContainText(text, options);
    return this.narrate('toContainText', body, text, () => this.locator.innerText(QUICK_READ));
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
    if (!isSupported()) return test.step(title, async () => void (await body()), { box: true });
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
          record.isPassword = (await locator.getAttribute('type', QUICK_READ).catch(() => null)) === 'password';
        if (!record.isPassword) record.actual = await read?.().then(String, () => undefined);
        await attach();
      }
    };
    return test.step(title, perform, { box: true });
  }
}
