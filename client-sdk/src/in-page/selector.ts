/** A CSS selector for a control that its role and name do not find. Only exported code uses it. */
import { isStableName, isStateClass } from './generated-names.js';

const NAMING_ATTRIBUTES = ['aria-label', 'title', 'name'];
const MAX_DEPTH = 4;

function ownSelector(element: Element): string {
  if (isStableName(element.id)) return `#${element.id}`;
  const attribute = NAMING_ATTRIBUTES.find((name) => /^[^"\\\n]{1,60}$/.test(element.getAttribute(name) ?? ''));
  if (attribute) return `${element.localName}[${attribute}="${element.getAttribute(attribute)}"]`;
  const classes = Array.from(element.classList).filter((name) => isStableName(name) && !isStateClass(name));
  return [CSS.escape(element.localName), ...classes.slice(0, 3)].join('.');
}

export function selectorOf(element: Element): string {
  let selector = ownSelector(element);
  let parent = element.parentElement;
  for (let depth = 0; parent && depth < MAX_DEPTH && !/[#.[]/.test(selector); depth++, parent = parent.parentElement)
    selector = `${ownSelector(parent)} > ${selector}`;
  return selector;
}
