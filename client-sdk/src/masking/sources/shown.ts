/**
 * What pages showed before a value was first typed in this worker. That text is the page's own, and no echo of the value.
 * Later showings say nothing, since an app may show an earlier test's value from the start.
 */
import type { Page } from '@playwright/test';
import { askUnseen } from '../../playwright/calls.js';
import { framesOf } from './browser.js';
import { countTyped, typedValues } from './typed.js';

const LOOK_MS = 500;
const MAX_TEXTS = 20_000;

/** Each text by its words, with how many values had been typed when it was first seen. */
const shown = new Map<string, { text: string; order: number }>();
const letters = new WeakMap<object, string>();

/** It runs in the page. */
function readTexts(): string {
  const texts = new Set(document.body?.innerText.split('\n', 2000));
  const elements = Array.from(document.querySelectorAll('body *'));
  for (const element of elements) {
    if (texts.size > 4000) break;
    if (element.shadowRoot) elements.push(...Array.from(element.shadowRoot.querySelectorAll('*')));
    if (element.localName === 'textarea' || !element.checkVisibility()) continue;
    for (const name of ['aria-label', 'placeholder', 'title', 'alt']) texts.add(element.getAttribute(name) ?? '');
    for (let node = element.firstChild; node; node = node.nextSibling)
      if (node.nodeType === Node.TEXT_NODE) texts.add(node.nodeValue ?? '');
  }
  return JSON.stringify(Array.from(texts, (text) => text.trim().slice(0, 400)));
}

/** With a space at each end, so that only whole words match. */
function wordsOf(text: string): string {
  return ` ${text.toLowerCase()} `.replace(/[^\p{L}\p{N}]+/gu, ' ');
}

function keep(texts: string[], order: number): void {
  for (const text of texts) {
    const words = wordsOf(text);
    if (!shown.has(words)) shown.set(words, { text, order });
    if (shown.size > MAX_TEXTS) shown.delete(shown.keys().next().value ?? '');
  }
}

/** `note` notes the values that are about to be typed. If one is new, the page is read, and the typing must wait for that. */
export async function lookBeforeTyping(page: Page, note: () => void): Promise<void> {
  const before = countTyped();
  note();
  const after = countTyped();
  if (after === before) return;
  const reads = framesOf(page).map(async (frame) => {
    const json = await askUnseen(page, LOOK_MS, () => frame.evaluate(readTexts));
    // A call beside this one may have typed meanwhile.
    if (json && countTyped() === after) keep(JSON.parse(json) as string[], before);
  });
  await Promise.allSettled(reads);
}

/** Whether a page showed this text before any of the values that hold it was typed. Never so for a part of a secret. */
export function wasShownBefore(echo: string): boolean {
  const words = wordsOf(echo);
  const own = words.replaceAll(' ', '');
  if (own === '' || shown.size === 0) return false;
  let first = Infinity;
  for (const [value, typed] of typedValues()) {
    if (!letters.has(typed)) letters.set(typed, wordsOf(value).replaceAll(' ', ''));
    if (letters.get(typed)?.includes(own)) first = Math.min(first, typed.isSecret ? -1 : typed.order);
  }
  if (first === Infinity) return false;
  for (const [seen, { order }] of shown) if (order <= first && seen.includes(words)) return true;
  return false;
}

export function shownTexts(): string[] {
  return Array.from(shown.values(), ({ text }) => text);
}
