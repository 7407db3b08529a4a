/** An element with all that encloses it, from which a new locator can be written. */
import { parentOf } from '../dom.js';
import { isRendered } from '../state.js';
import { Describer } from './element.js';
import { elementsUnder } from './survey.js';
import type { Ancestry } from './types.js';

const MAX_DEPTH = 40;

export function ancestryOf(element: Element, testIdAttribute: string): Ancestry {
  const line = [element];
  for (let at = parentOf(element); at && at !== document.body && line.length < MAX_DEPTH; at = parentOf(at))
    line.push(at);
  const describer = new Describer(testIdAttribute);
  const shown = elementsUnder(document).filter(isRendered);
  const names = shown.flatMap((other) => [
    other.getAttribute('id'),
    other.getAttribute(testIdAttribute),
    ...other.classList,
  ]);
  return {
    elements: line.map((one, order) => describer.describe(one, 0, order)),
    precedingTags: [...new Set(line.flatMap((one) => one.previousElementSibling?.localName ?? []))],
    namesInUse: [...new Set(names)].flatMap((name) => name || []),
  };
}
