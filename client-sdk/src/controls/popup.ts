/** Opens the list of a combobox or a menu, and finds it wherever in the document it is drawn. */
import { expect, type Locator } from '@playwright/test';
import type { WaitOptions } from './control.js';
import { frameOf, withId } from './parts.js';

export interface Popup {
  list: Locator;
  wasOpen: boolean;
}

interface PopupClues {
  trigger: Element;
  /** The lists that were showing before the click. There was no click if it is missing. */
  earlier?: Node[];
}

/** Runs in the page. A list is the trigger's if either names the other, or if the click brought up that one alone. */
function pick(lists: Element[], { trigger, earlier }: PopupClues): { id: string; index: number } | undefined {
  const idsIn = (element: Element, attribute: string): string[] => element.getAttribute(attribute)?.match(/\S+/g) ?? [];
  const ids = ['aria-controls', 'aria-owns', 'popovertarget'].flatMap((attribute) => idsIn(trigger, attribute));
  const isLinked = (list: Element): boolean =>
    ids.some((id) => list.closest(`#${CSS.escape(id)}`)) || idsIn(list, 'aria-labelledby').includes(trigger.id);
  const mayGuess = earlier !== undefined || ids.length === 0;
  const fresh = lists.filter((list) => mayGuess && !earlier?.includes(list) && !list.contains(trigger));
  const outermost = fresh.filter((list) => !fresh.some((other) => other !== list && other.contains(list)));
  const list = lists.find(isLinked) ?? (outermost.length === 1 ? outermost[0] : undefined);
  return list && { id: list.id, index: lists.indexOf(list) };
}

function isExpanded(trigger: Element): boolean {
  const popover = (trigger as HTMLButtonElement).popoverTargetElement;
  return trigger.getAttribute('aria-expanded') === 'true' || Boolean(popover?.matches(':popover-open'));
}

export async function openPopup(locator: Locator, css: string, options?: WaitOptions): Promise<Popup> {
  const frame = await frameOf(locator, options);
  const shown = frame.locator(css).filter({ visible: true });
  // Held, since a modal list hides its trigger from `getByRole`.
  const trigger = await locator.elementHandle(options);
  if (!trigger) throw new Error(`${locator.toString()} has left the page`);
  const wasOpen = await trigger.evaluate(isExpanded);
  const earlier = wasOpen ? undefined : await shown.elementHandles();
  try {
    if (!wasOpen) await locator.click(options);
    // Some inputs open their list only for a key.
    if (await trigger.evaluate((element) => element.matches('input[aria-expanded=false]')))
      await trigger.press('ArrowDown', options);
    let list = shown;
    const isFound = async (): Promise<boolean> => {
      const found = await shown.evaluateAll(pick, { trigger, earlier });
      if (found) list = found.id ? frame.locator(withId(found.id)) : shown.nth(found.index);
      return found !== undefined;
    };
    await expect.poll(isFound, { ...options, message: `${locator.toString()} should open a list` }).toBe(true);
    return { list, wasOpen };
  } finally {
    await Promise.allSettled([trigger, ...(earlier ?? [])].map((handle) => handle.dispose()));
  }
}

/** Leaves a list as it was found. */
export async function restore({ list, wasOpen }: Popup): Promise<void> {
  if (!wasOpen) await list.page().keyboard.press('Escape');
}
