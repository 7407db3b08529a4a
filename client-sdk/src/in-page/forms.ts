/** Says which form each control belongs to, and which controls would submit the same. */
import { listensFor } from './abilities.js';
import { isControl, type TreeEntry } from './walk.js';

type SubmitButton = HTMLButtonElement | HTMLInputElement;

const SENT_ATTRIBUTE = /^(name|formaction|formmethod|data-.*|hx-.*)$/;

function isSubmitButton(element: Element): element is SubmitButton {
  const isButton = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return isButton && /^(submit|image)$/.test(element.type);
}

function formOf(element: Element): HTMLFormElement | null {
  const { form } = element as Partial<SubmitButton>;
  return form instanceof HTMLFormElement ? form : element.closest('form');
}

/** What the button adds to its form's request. A handler of its own may add anything, so then its label counts too. */
function contribution(button: SubmitButton, testIdAttribute: string): string[] {
  const attributes = Array.from(button.attributes)
    .filter(({ name }) => SENT_ATTRIBUTE.test(name) && name !== testIdAttribute)
    .map(({ name, value }) => `${name}=${value}`);
  const label = listensFor(button, 'click') ? (button.textContent ?? '') + button.value : '';
  return [...attributes.sort(), button.name && button.value, label];
}

function numberIn<Key>(numbers: Map<Key, number>, key: Key): number {
  const number = numbers.get(key) ?? numbers.size + 1;
  numbers.set(key, number);
  return number;
}

export function markForms(entries: TreeEntry[], testIdAttribute: string): void {
  const forms = new Map<HTMLFormElement, number>();
  const submissions = new Map<string, number>();
  // Enter in a field clicks the first submit button of its form.
  const defaults = new Map<HTMLFormElement | null, SubmitButton>();
  for (const { element } of entries.toReversed()) if (isSubmitButton(element)) defaults.set(element.form, element);

  for (const { node, element } of entries.filter(isControl)) {
    const form = formOf(element);
    if (!form) continue;
    node.form = numberIn(forms, form);
    const takesEnter = element instanceof HTMLInputElement && node.editable;
    if (!takesEnter && !isSubmitButton(element)) continue;
    const button = isSubmitButton(element) ? element : defaults.get(form);
    const added = button ? contribution(button, testIdAttribute) : [];
    node.submission = numberIn(submissions, JSON.stringify([node.form, added]));
  }
}
