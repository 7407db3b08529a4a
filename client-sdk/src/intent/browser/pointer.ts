/** Clicks and drags, as a hand would make them. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { ElementHandle, Frame, Page } from '@playwright/test';
import { Verb } from '../../broker/gen/decision_broker/v1/attempt_pb.js';
import { Manner } from '../../broker/gen/decision_broker/v1/page_pb.js';
import type { RawNode, ClickTarget } from '../../in-page/types.js';
import { call, callForElement, release } from './snapshot.js';

/** How long a target may stay covered or in motion. */
export const ACTIONABLE_MS = 3000;
/** Libraries tell a drag from a click by a pause or by a distance, and follow the pointer once a frame. */
const HOLD_MS = 300;
const LIFT_PIXELS = 12;
const FRAME_MS = 20;
const MOVES = 10;
const BEFORE_DROP_MS = 150;

const MANNERS = { plain: Manner.UNSPECIFIED, cover: Manner.COVER, parent: Manner.PARENT };

type Point = { x: number; y: number };

/** An observed node, found again. */
export interface ResolvedTarget {
  frame: Frame;
  /** In its frame's own reading. */
  index: number;
  node: RawNode;
  element: ElementHandle<Element>;
}

/** Does the work on the element that takes the pointer for the target. */
async function onClickTarget(
  { frame, index, node, element }: ResolvedTarget,
  work: (element: ElementHandle<Element>, position?: Point) => Promise<void>,
): Promise<Manner> {
  const mayBeElsewhere = node.role === 'text' || node.inputType !== undefined || node.checked !== undefined;
  const clickTarget = mayBeElsewhere ? await call<ClickTarget>(frame, 'clickTarget', index) : undefined;
  const other = clickTarget && (await callForElement(frame, 'clickElement', index));
  try {
    await work(other ?? element, clickTarget?.position);
    return MANNERS[clickTarget?.manner ?? 'plain'];
  } finally {
    release(other);
  }
}

export function click(target: ResolvedTarget, verb: Verb): Promise<Manner> {
  return onClickTarget(target, (element, position) => {
    // Settling waits for a navigation, however slow; the timeout here is for the target alone.
    const options = { position, timeout: ACTIONABLE_MS, noWaitAfter: true };
    switch (verb) {
      case Verb.DOUBLE_CLICK:
        return element.dblclick(options);
      case Verb.RIGHT_CLICK:
        return element.click({ ...options, button: 'right' });
      case Verb.CONTROL_CLICK:
        return element.click({ ...options, modifiers: ['ControlOrMeta'] });
      case Verb.SHIFT_CLICK:
        return element.click({ ...options, modifiers: ['Shift'] });
      default:
        return element.click(options);
    }
  });
}

export function hover(target: ResolvedTarget): Promise<Manner> {
  return onClickTarget(target, (element, position) => element.hover({ position, timeout: ACTIONABLE_MS }));
}

export async function toggle(target: ResolvedTarget, on: boolean): Promise<Manner> {
  const isSo = await target.element.evaluate((box, on) => {
    if (box instanceof HTMLInputElement) return box.checked === on && !box.indeterminate;
    return box.getAttribute('aria-checked') === String(on);
  }, on);
  if (isSo) return Manner.UNSPECIFIED;
  return onClickTarget(target, async (element, position) => {
    // A box drawn by ARIA may hold its label, with a link in the middle.
    const box = position ? null : await element.boundingBox();
    const isWide = box !== null && box.width > 3 * box.height;
    const edge = isWide ? { x: 6, y: Math.min(box.height / 2, 9) } : undefined;
    await element.click({ position: position ?? edge, timeout: ACTIONABLE_MS, noWaitAfter: true });
  });
}

/** The middle of as much of the element as is in the window. */
async function middleOf(page: Page, element: ElementHandle<Element>): Promise<Point> {
  const box = await element.boundingBox();
  if (!box) throw new Error('it is not in sight');
  const { width, height } = page.viewportSize() ?? { width: Infinity, height: Infinity };
  const middle = (from: number, length: number, limit: number): number =>
    (Math.max(from, 0) + Math.min(from + length, limit)) / 2;
  return { x: middle(box.x, box.width, width), y: middle(box.y, box.height, height) };
}

export async function drag(page: Page, source: ResolvedTarget, destination: ResolvedTarget): Promise<void> {
  const glide = async (from: Point, to: Point, moves: number): Promise<void> => {
    for (let move = 1; move <= moves; move++) {
      await page.mouse.move(from.x + ((to.x - from.x) * move) / moves, from.y + ((to.y - from.y) * move) / moves);
      await sleep(FRAME_MS);
    }
  };
  await source.element.hover({ timeout: ACTIONABLE_MS });
  const start = await middleOf(page, source.element);
  const lifted = { x: start.x + LIFT_PIXELS, y: start.y + LIFT_PIXELS / 2 };
  await page.mouse.down();
  try {
    await sleep(HOLD_MS);
    await glide(start, lifted, 3);
    await destination.element.evaluate((zone) => {
      const { top, bottom, left, right } = zone.getBoundingClientRect();
      const isInWindow = bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;
      if (!isInWindow || bottom - top < innerHeight)
        zone.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    });
    // Measured once: in a sortable list the destination moves aside as the pointer comes near.
    const end = await middleOf(page, destination.element);
    await glide(lifted, end, MOVES);
    await glide(end, { x: end.x + 1, y: end.y + 1 }, 1);
    await sleep(BEFORE_DROP_MS);
  } finally {
    await page.mouse.up();
  }
}
