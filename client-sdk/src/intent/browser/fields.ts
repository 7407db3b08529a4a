/** Puts values into fields. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { ElementHandle } from '@playwright/test';
import { Manner } from '../../broker/gen/decision_broker/v1/page_pb.js';
import type { Typing } from '../../in-page/types.js';
import { ACTIONABLE_MS, type ResolvedTarget } from './pointer.js';
import { call, callForElement, release } from './snapshot.js';

const MAX_SLIDER_PRESSES = 1000;
/** An editor copies its text into the form once typing has stopped, and shows no sign of it. */
export const EDITOR_MS = 300;

export interface FillResult {
  manner: Manner;
  dateOrder?: string;
}

export async function fill(field: ResolvedTarget, value: string): Promise<FillResult> {
  const { frame, element, node } = field;
  if (node.role === 'slider') return slide(element, value).then(() => ({ manner: Manner.UNSPECIFIED }));
  const typing = await call<Typing>(frame, 'planTyping', element, value);
  if (typing?.manner === 'boxes') {
    await fillBoxes(field, typing.pieces);
    return { manner: Manner.BOXES, dateOrder: typing.dateOrder };
  }
  if (typing?.manner === 'keys') {
    await typeOver(field, element, value);
    return { manner: Manner.KEYS };
  }
  await element.fill(value, { timeout: ACTIONABLE_MS });
  // For a listener that could not be seen. The field may have gone with its last character.
  await element.dispatchEvent('keyup', { key: value.at(-1) ?? 'Backspace' }).catch(() => undefined);
  if (node.inputType === 'contenteditable') await sleep(EDITOR_MS);
  return { manner: Manner.UNSPECIFIED };
}

/** The first key replaces what is selected, so the field is never empty in between. */
async function typeOver({ frame }: ResolvedTarget, element: ElementHandle<Element>, text: string): Promise<void> {
  await element.focus();
  await element.evaluate(
    (field) => (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && field.select(),
  );
  await frame.page().keyboard.type(text);
}

async function fillBoxes(field: ResolvedTarget, pieces: string[]): Promise<void> {
  for (const [at, piece] of pieces.entries()) {
    const box = await callForElement(field.frame, 'box', at);
    try {
      if (box) await typeOver(field, box, piece);
    } finally {
      release(box);
    }
  }
}

export async function append({ frame, element, node }: ResolvedTarget, text: string): Promise<void> {
  const { keyboard } = frame.page();
  await call(frame, 'planTyping', element, '');
  await element.focus();
  await element.evaluate((field) => {
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
    else getSelection()?.selectAllChildren(field);
  });
  // An editor follows a key where it may ignore a selection made by a script.
  await keyboard.press('ArrowRight');
  await keyboard.insertText(text);
  if (node.inputType === 'contenteditable') await sleep(EDITOR_MS);
}

export async function select(element: ElementHandle<Element>, option?: ElementHandle<Element>): Promise<void> {
  const indices = await element.evaluate((list, chosen) => {
    if (!(list instanceof HTMLSelectElement && chosen instanceof HTMLOptionElement)) return [];
    return [...(list.multiple ? Array.from(list.selectedOptions) : []), chosen].map((option) => option.index);
  }, option);
  await element.selectOption(
    indices.map((index) => ({ index })),
    { timeout: ACTIONABLE_MS },
  );
}

/** A slider that is no native input moves only by its keys. */
async function slide(element: ElementHandle<Element>, value: string): Promise<void> {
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
