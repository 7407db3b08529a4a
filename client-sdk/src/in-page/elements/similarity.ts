/** A cheap guess at which elements are worth describing. The broker does the real comparing. */
import { labelsOf } from '../labels.js';
import { FIELDS, textOf } from './text.js';

export function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
}

/** Most of what its name would be made from. */
export function wordingOf(element: Element): Set<string> {
  const labels = element.matches(FIELDS) ? labelsOf(element).map(textOf) : [];
  const isButton = element instanceof HTMLInputElement && /^(submit|button|reset)$/.test(element.type);
  const attributes = ['aria-label', 'title', 'placeholder', ...(isButton ? ['value'] : [])];
  return wordsOf([textOf(element), ...labels, ...attributes.map((name) => element.getAttribute(name))].join(' '));
}
