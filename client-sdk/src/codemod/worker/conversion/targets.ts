/** Finds the nodes of an observation that a scripted gesture acts on. */
import type { ElementHandle, Frame } from '@playwright/test';
import { Verb } from '../../../broker/gen/decision_broker/v1/attempt_pb.js';
import type { RawNode } from '../../../in-page/types.js';
import { call, callForElement, release, type Snapshot } from '../../../intent/browser/snapshot.js';
import type { Gesture, OptionQuery } from './gestures.js';

export interface GestureTargets {
  target?: number;
  destination?: number;
}

type Test = (node: RawNode) => unknown;

const isText: Test = ({ role, name }) => name && /^(text|heading)$/.test(role);
const takesPointer: Test = (node) =>
  node.clickable || node.editable || node.inputType || node.doubleClickable || node.rightClickable || node.draggable;

/** What the node must be, and failing any such, the next best. */
function testsFor(verb: Verb): Test[] {
  switch (verb) {
    case Verb.FILL:
      return [(node) => node.editable];
    case Verb.CHECK:
    case Verb.UNCHECK:
      return [(node) => node.checked !== undefined];
    case Verb.SELECT:
    case Verb.UPLOAD:
      return [(node) => node.inputType];
    case Verb.HOVER:
      return [(node) => node.hoverable || takesPointer(node), isText];
    case Verb.DRAG:
      return [(node) => node.draggable, takesPointer, isText];
    default:
      return [takesPointer, isText];
  }
}

const DROP_ZONES: Test[] = [(node) => node.droppable || node.draggable, takesPointer, isText];

export function focusedNode({ nodes }: Snapshot): number | undefined {
  const at = nodes.findLastIndex((node) => node.focused && node.role !== 'iframe');
  return at > 0 ? at : undefined;
}

async function nodeOf(element: ElementHandle, snapshot: Snapshot, tests: Test[]): Promise<number | undefined> {
  const frame = await element.ownerFrame();
  const indices = (frame && (await call<number[]>(frame, 'nodesFor', element))) ?? [];
  const nodes = indices.map((index) => snapshot.places.findIndex((at) => at.frame === frame && at.index === index));
  const passing = (test: Test): number[] => nodes.filter((at) => snapshot.nodes[at] && test(snapshot.nodes[at]));
  return tests.flatMap(passing)[0];
}

/** It is sent to the page as text, so it can use nothing else of this module. */
function optionInPage(list: Element, { valueOrLabel, value, label, index }: OptionQuery): Element | undefined {
  // Choosing adds to what such a list has selected, where `selectOption` replaces it.
  if (!(list instanceof HTMLSelectElement) || (list.multiple && list.selectedOptions.length > 0)) return undefined;
  return Array.from(list.options).find(
    (option) =>
      (valueOrLabel === undefined || valueOrLabel === option.value || valueOrLabel === option.label) &&
      (value ?? option.value) === option.value &&
      (label ?? option.label) === option.label &&
      (index ?? option.index) === option.index,
  );
}

async function optionOf(select: number, wanted: OptionQuery, snapshot: Snapshot): Promise<number | undefined> {
  const place = snapshot.places[select];
  const list = place && (await callForElement(place.frame, 'element', place.index));
  const found = await list?.evaluateHandle(optionInPage, wanted);
  try {
    const option = found?.asElement();
    return option ? await nodeOf(option, snapshot, [({ role }) => role === 'option']) : undefined;
  } finally {
    release(list, found);
  }
}

async function located(frame: Frame, selector: string, snapshot: Snapshot, tests: Test[]): Promise<number | undefined> {
  const elements = await frame.locator(selector).first().elementHandles();
  try {
    return elements[0] && (await nodeOf(elements[0], snapshot, tests));
  } finally {
    release(...elements);
  }
}

/** Nothing if the gesture has an end that the observation lacks. */
export async function targetsOf(
  frame: Frame,
  gesture: Gesture,
  snapshot: Snapshot,
): Promise<GestureTargets | undefined> {
  const { verb, selector, option } = gesture;
  if (verb === Verb.PRESS && selector === undefined) return {};
  const target =
    selector === undefined ? focusedNode(snapshot) : await located(frame, selector, snapshot, testsFor(verb));
  if (target === undefined) return undefined;
  if (!option && gesture.destination === undefined) return { target };
  const destination = option
    ? await optionOf(target, option, snapshot)
    : await located(frame, gesture.destination ?? '', snapshot, DROP_ZONES);
  return destination === undefined ? undefined : { target, destination };
}
