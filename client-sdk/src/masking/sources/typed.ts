/** What a worker's tests have typed or declared secret. An app may show it to any later test, so it outlives its own. */
import type { Call } from '../../playwright/calls.js';
import { tokensIn } from '../url-tokens.js';
import { PASSWORD_LIKE } from '../words.js';
import { notePassword } from './passwords.js';

const MAX_VALUES = 5000;
/** The first values are never forgotten, since a worker signs in first. */
const KEPT_FIRST = 500;
const MAX_KEYS = 200;
/** The parameter that holds the text, for each call that types. */
const TYPING = new Map([
  ['fill', 'value'],
  ['type', 'text'],
  ['keyboardType', 'text'],
  ['keyboardInsertText', 'text'],
  ['accept', 'promptText'],
]);

export interface TypedEntry {
  /** A secret is also sought in looser spellings. */
  isSecret: boolean;
  /** How many values were known before it. For a token, which no page's text excuses, -1. */
  order: number;
}

const values = new Map<string, TypedEntry>();
/** The values of the running test. */
let recent = new Set<string>();
let count = 0;
/** The latest run of single key presses. */
let pressed = { keys: '', isPassword: false };

function remember(value: unknown, isSecret: boolean, isToken = false): void {
  if (typeof value !== 'string' || value.trim() === '') return;
  const known = values.get(value) ?? { isSecret, order: count++ };
  values.set(value, { isSecret: isSecret || known.isSecret, order: isToken ? -1 : known.order });
  if (recent.size < MAX_VALUES) recent.add(value);
  if (values.size > MAX_VALUES) values.delete(Array.from(values.keys())[KEPT_FIRST] ?? '');
}

/** Ends any run of key presses, and returns how many values the worker has typed. */
export function countTyped(): number {
  if (pressed.isPassword) noteTypedPassword(pressed.keys);
  else remember(pressed.keys, false);
  pressed = { keys: '', isPassword: false };
  return count;
}

export function keysPressed(): number {
  return pressed.keys.length;
}

/** Empty unless the call types a text. */
export function textTypedBy({ method, params }: Call): string {
  const text = params[TYPING.get(method) ?? ''];
  return typeof text === 'string' && text.trim() !== '' ? text : '';
}

export function noteTyping(call: Call): void {
  const { method, params, isReported } = call;
  const key = method === 'press' || method === 'keyboardPress' ? String(params.key) : '';
  if (key.length === 1 && keysPressed() < MAX_KEYS) pressed.keys += key;
  else if (isReported) countTyped();
  remember(textTypedBy(call), PASSWORD_LIKE.test(String(params.selector ?? '')));
}

/** Without a text, it is the present run of key presses. */
export function noteTypedPassword(text?: string): void {
  if (text === undefined) pressed.isPassword = true;
  remember(text, true);
  notePassword(text);
}

export function noteIntentValues({
  inputs,
  secrets,
  urls,
}: Record<'inputs' | 'secrets' | 'urls', Record<string, string>>): void {
  for (const value of Object.values(inputs)) remember(value, false);
  for (const value of Object.values(secrets)) remember(value, true);
  for (const url of Object.values(urls)) for (const token of tokensIn(url)) remember(token, false, true);
}

export function typedSoFar(): { typed: string[]; secrets: string[] } {
  const known = Array.from(values.keys());
  const secrets = known.filter((value) => values.get(value)?.isSecret);
  const keys = pressed.keys ? [pressed.keys] : [];
  return { typed: [...known, ...keys], secrets: pressed.isPassword ? [...secrets, ...keys] : secrets };
}

export function typedValues(): ReadonlyMap<string, TypedEntry> {
  return values;
}

/** What was typed since the last call. */
export function takeRecentlyTyped(): string[] {
  countTyped();
  const taken = [...recent];
  recent = new Set();
  return taken;
}
