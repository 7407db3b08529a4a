/** Performs one action. It checks again what the broker has checked, so a faulty broker cannot misuse a value. */
import type { ElementHandle, Frame } from '@playwright/test';
import { Verb, type Action, type Target } from '../gen/decision_broker/v1/attempt_pb.js';
import type { LocalTarget } from '../in-page/types.js';
import type { Settings } from '../options.js';
import type { Network } from './network.js';
import { call, callForElement, release, type Snapshot } from './snapshot.js';
import type { Stage } from './stage.js';

/** How long a target may stay covered or in motion. */
const ACTIONABLE_MS = 3000;
const NAVIGATION_MS = 30_000;
const SEEK_MS = 60_000;
const MAX_SLIDER_PRESSES = 1000;
const KEYS = ['Enter', 'Escape', 'ArrowLeft', 'ArrowRight'];

/** The target no longer means what it meant when it was observed. */
export class Stale extends Error {}

export class Actor {
  constructor(
    private readonly stage: Stage,
    private readonly network: Network,
    private readonly settings: Settings,
    /** The aim as the broker saw it. */
    private readonly aim: string,
    private readonly isForeign: (frame: Frame) => boolean,
  ) {}

  /** Returns a remark for the history, if there is one. */
  async perform(action: Action, snapshot: Snapshot): Promise<string | void> {
    const frame = snapshot.places[action.target?.node ?? 0]?.frame ?? this.stage.current.mainFrame();
    if (action.verb === Verb.WAIT) this.network.clear();
    else this.network.begin(frame);
    if (this.stage.dialog || this.stage.chooser) return this.answerDialog(action);
    const others = new Set(snapshot.places.map((place) => place.frame).filter((it) => !action.target || it !== frame));
    await Promise.allSettled(Array.from(others, (other) => call(other, 'begin')));
    if (!action.target) return this.withoutTarget(action);

    const element = await this.find(
      action.target,
      snapshot,
      'aim',
      action.argument.case === 'name' ? action.argument.value : '',
    );
    const destination = action.destination && (await this.find(action.destination, snapshot, 'locate'));
    try {
      return await this.onTarget(action, frame, element, destination);
    } catch (error) {
      throw /not attached/.test(String(error)) ? new Stale() : error;
    } finally {
      release(element, destination);
    }
  }

  private async find(
    target: Target,
    { places }: Snapshot,
    method: 'aim' | 'locate',
    typed = '',
  ): Promise<ElementHandle<Element>> {
    const place = places[target.node];
    if (!place) throw new Error(`the broker named node ${target.node}, which was not observed`);
    const local = (node: number): number[] => (places[node]?.frame === place.frame ? [places[node].index] : []);
    const scope = local(target.scope)[0];
    const own: LocalTarget = {
      node: place.index,
      scope: scope ?? place.index,
      anchors: scope === undefined ? [] : target.anchors.flatMap(local),
    };
    const element = await callForElement(place.frame, method, own, typed).catch(() => null);
    if (!element) throw new Stale();
    return element;
  }

  private async onTarget(
    action: Action,
    frame: Frame,
    element: ElementHandle<Element>,
    destination?: ElementHandle<Element>,
  ): Promise<string | void> {
    const options = { timeout: ACTIONABLE_MS };
    switch (action.verb) {
      case Verb.CLICK:
        // Settling waits for a navigation, however slow; the timeout here is for the target alone.
        return element.click({ ...options, noWaitAfter: true });
      case Verb.CHECK:
      case Verb.UNCHECK:
        return toggle(element, action.verb === Verb.CHECK);
      case Verb.FILL:
        return fill(element, this.typed(action, frame));
      case Verb.SELECT:
        return select(element, destination);
      case Verb.PRESS:
        return element.press(key(action), { ...options, noWaitAfter: true });
      case Verb.HOVER:
        return element.hover(options);
      case Verb.DRAG:
        return this.drag(element, destination);
      case Verb.UPLOAD:
        return element.setInputFiles(supplied(this.settings.files, action), options);
      case Verb.SCROLL_DOWN:
      case Verb.SCROLL_UP: {
        const values = this.settings.inputs;
        const texts = action.seek.map((text) =>
          text.replace(/\{([^{}]+)\}/g, (all, name: string) =>
            Object.hasOwn(values, name) ? String(values[name]) : all,
          ),
        );
        const found = await call<boolean>(
          frame,
          'scroll',
          element,
          action.verb === Verb.SCROLL_DOWN ? 1 : -1,
          texts,
          SEEK_MS,
        );
        return found ? undefined : `searched that way for ${texts.join(', ')} in vain`;
      }
      default:
        throw unknown(action);
    }
  }

  private async withoutTarget(action: Action): Promise<void> {
    const page = this.stage.current;
    switch (action.verb) {
      case Verb.WAIT:
        return;
      case Verb.PRESS:
        return page.keyboard.press(key(action));
      case Verb.OPEN:
        return void (await page.goto(supplied(this.settings.urls, action), {
          waitUntil: 'domcontentloaded',
          timeout: NAVIGATION_MS,
        }));
      case Verb.RUN:
        return void (await supplied(this.settings.actions, action)());
      case Verb.SWITCH_TAB:
        this.stage.current = this.stage.pages[Number(action.argument.value)] ?? page;
        return this.stage.current.bringToFront();
      case Verb.CLOSE_TAB:
        return page.close();
      default:
        throw unknown(action);
    }
  }

  private async answerDialog(action: Action): Promise<void> {
    const { dialog, chooser } = this.stage;
    // A dialog that opened after the observation has not been seen by anyone.
    if (action.target || ![Verb.ACCEPT, Verb.DISMISS, Verb.UPLOAD].includes(action.verb)) throw new Stale();
    const frame = this.stage.current.frames().find(this.isForeign) ?? this.stage.current.mainFrame();
    const text =
      action.verb === Verb.ACCEPT && action.argument.case ? this.typed(action, frame) : dialog?.defaultValue();
    this.stage.dialog = this.stage.chooser = undefined;
    if (dialog) await (action.verb === Verb.ACCEPT ? dialog.accept(text) : dialog.dismiss());
    else if (action.verb === Verb.UPLOAD) await chooser?.setFiles(supplied(this.settings.files, action));
  }

  /** Only supplied inputs and text from the aim are typed, and secrets only on their origins. */
  private typed({ argument }: Action, frame: Frame): string {
    const { inputs, secrets } = this.settings;
    const valueOf = (name: string): string | undefined => {
      if (!Object.hasOwn(secrets, name)) return Object.hasOwn(inputs, name) ? inputs[name] : undefined;
      if (this.isForeign(frame)) throw new Error(`{${name}} is a secret, and this origin is not in \`origins\``);
      return secrets[name];
    };
    const value =
      argument.case === 'text' && this.aim.includes(argument.value)
        ? argument.value.replace(/\{([^{}]+)\}/g, (all, name: string) => valueOf(name) ?? all)
        : argument.case === 'name'
          ? valueOf(argument.value)
          : undefined;
    if (value === undefined) throw new Error('the broker asked for a value that the test did not supply');
    return value;
  }

  /** Moves in steps, since both HTML drag and drop and pointer-based libraries need to see the pointer travel. */
  private async drag(from: ElementHandle<Element>, to?: ElementHandle<Element>): Promise<void> {
    const { mouse } = this.stage.current;
    await from.hover({ timeout: ACTIONABLE_MS });
    await mouse.down();
    try {
      for (const [element, offset] of [
        [from, 6],
        [to, 1],
        [to, 0],
      ] as const) {
        await element?.scrollIntoViewIfNeeded({ timeout: ACTIONABLE_MS });
        const box = await element?.boundingBox();
        if (box) await mouse.move(box.x + box.width / 2 + offset, box.y + box.height / 2 + offset, { steps: 4 });
      }
    } finally {
      await mouse.up();
    }
  }
}

function unknown(action: Action): Error {
  return new Error(`this client cannot perform verb ${action.verb} here; update @decision-broker/playwright`);
}

function key({ argument }: Action): string {
  if (argument.case === 'text' && KEYS.includes(argument.value)) return argument.value;
  throw new Error('the broker asked for a key that is not allowed');
}

function supplied<T>(values: Record<string, T>, { argument }: Action): T {
  const value = argument.case === 'name' && Object.hasOwn(values, argument.value) ? values[argument.value] : undefined;
  if (value === undefined) throw new Error('the broker named something that the test did not supply');
  return value;
}

/** A styled checkbox hides its input, so the click goes to the label's near edge, clear of any link in its text. */
async function toggle(element: ElementHandle<Element>, on: boolean): Promise<void> {
  const handle = await element.evaluateHandle((box, on) => {
    if (!(box instanceof HTMLInputElement)) return box.getAttribute('aria-checked') === String(on) ? null : box;
    if (box.checked === on && !box.indeterminate) return null;
    box.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    const { x, y, width, height } = box.getBoundingClientRect();
    const isOnTop =
      width > 4 && (box.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2) === box;
    return isOnTop ? box : (Array.from(box.labels ?? []).find((label) => label.checkVisibility()) ?? box);
  }, on);
  const surface = handle.asElement();
  try {
    const box = await surface?.boundingBox();
    const position = box ? { x: Math.min(box.width / 2, 6), y: Math.min(box.height / 2, 9) } : undefined;
    await surface?.click({ position, timeout: ACTIONABLE_MS, noWaitAfter: true });
  } finally {
    release(handle);
  }
}

async function select(element: ElementHandle<Element>, option?: ElementHandle<Element>): Promise<void> {
  const indices = await element.evaluate((list, chosen) => {
    if (!(list instanceof HTMLSelectElement && chosen instanceof HTMLOptionElement)) return [];
    return [...(list.multiple ? Array.from(list.selectedOptions) : []), chosen].map((it) => it.index);
  }, option);
  await element.selectOption(
    indices.map((index) => ({ index })),
    { timeout: ACTIONABLE_MS },
  );
}

/** A slider that is no native input moves only by its keys. */
async function fill(element: ElementHandle<Element>, value: string): Promise<void> {
  try {
    return await element.fill(value, { timeout: ACTIONABLE_MS });
  } catch (error) {
    if ((await element.getAttribute('role')) !== 'slider' || !Number.isFinite(Number(value))) throw error;
  }
  const distance = async (): Promise<number> => Number(value) - Number(await element.getAttribute('aria-valuenow'));
  let left = await distance();
  for (let presses = 0; left !== 0 && presses < MAX_SLIDER_PRESSES; presses++) {
    await element.press(left > 0 ? 'ArrowRight' : 'ArrowLeft');
    const now = await distance();
    if (Math.abs(now) >= Math.abs(left)) break;
    left = now;
  }
  if (left !== 0) throw new Error('the slider does not stop at that value');
}
