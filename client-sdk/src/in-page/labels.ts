/** A control's `<label>`s. The browser's own `labels` searches the whole document for each control. */
import { oncePerMoment } from './moment.js';

const labelsByControl = oncePerMoment((root: ParentNode) => {
  const labels = new Map<Element | null, HTMLLabelElement[]>();
  for (const label of root.querySelectorAll('label')) {
    const own = labels.get(label.control) ?? [];
    own.push(label);
    labels.set(label.control, own);
  }
  return labels;
});

export function labelsOf(control: Element): HTMLLabelElement[] {
  return labelsByControl(control.getRootNode() as ParentNode).get(control) ?? [];
}

/** For a library that asks the element itself. No script of the page's runs before the element is as it was. */
export function withLabelsAtHand<T>(element: Element, read: () => T): T {
  if (!('labels' in element) || Object.hasOwn(element, 'labels')) return read();
  Reflect.defineProperty(element, 'labels', { value: labelsOf(element), configurable: true });
  try {
    return read();
  } finally {
    Reflect.deleteProperty(element, 'labels');
  }
}
