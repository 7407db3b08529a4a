/** Tells by a field's real type whether a scripted call types a password. A field that cannot be told counts as one. */
import type { ElementHandle, Frame, Page } from '@playwright/test';
import { type Call, askUnseen, frameOf } from '../../playwright/calls.js';
import type { Step, StepListener } from '../../playwright/steps.js';
import { framesOf } from './browser.js';
import { isKnownPassword } from './passwords.js';
import { lookBeforeTyping } from './shown.js';
import { keysPressed, noteTypedPassword, noteTyping, textTypedBy, typedValues } from './typed.js';

const ASK_MS = 1000;
const PASSWORD_FIELD = '[type=password i], [autocomplete*=password]';
const PLAIN_FIELD = `:scope:read-write:not(${PASSWORD_FIELD}):visible`;

/** What a field that is for no password holds. A password field gives `true`, and anything else `false`. */
type FieldContent = string | boolean;

/** It runs in the page. Without an element, it tells of the one that has the focus. */
function describeField(given?: Node): FieldContent {
  let element = (given as Element | undefined) ?? (document.hasFocus() ? document.activeElement : null);
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  if (element instanceof HTMLLabelElement) element = element.control;
  if (element instanceof HTMLInputElement)
    return element.type === 'password' || /password/.test(element.autocomplete) || element.value;
  if (element instanceof HTMLTextAreaElement) return element.value;
  return element instanceof HTMLElement && element.isContentEditable ? element.innerText : false;
}

/** `undefined` if no frame has the focus in a field, and one did not answer. */
async function focusedField(page: Page): Promise<FieldContent | undefined> {
  const inFrame = (frame: Frame): Promise<FieldContent | undefined> =>
    askUnseen(page, ASK_MS, () => frame.evaluate<FieldContent, undefined>(describeField, undefined));
  const inMain = await inFrame(page.mainFrame());
  if (inMain !== false) return inMain;
  const fields = await Promise.all(framesOf(page).slice(1).map(inFrame));
  return (
    fields.find((field) => field !== false && field !== undefined) ?? (fields.includes(undefined) ? undefined : false)
  );
}

/** A field may format what it is given, or cut it short. */
function holds(field: FieldContent | undefined, text: string): boolean {
  if (typeof field !== 'string' || field === '') return false;
  const [held = '', typed = ''] = [field, text].map((one) => one.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''));
  return held.includes(typed) || (held !== '' && typed.startsWith(held));
}

/** The calls whose field was no plain one when they began. It may not have been there yet. */
const doubtful = new WeakSet<Call>();

function mayBePassword(field: FieldContent | undefined): boolean {
  return field === true || field === undefined;
}

async function judgeBefore(call: Call, page: Page, text: string): Promise<void> {
  const { selector } = call.params;
  if (isKnownPassword(text) && typedValues().get(text)?.isSecret) {
    // It is masked as one wherever it is typed now, so the page is not asked.
    noteTypedPassword(text);
  } else if (typeof selector !== 'string') {
    if (mayBePassword(await focusedField(page))) noteTypedPassword(text);
  } else if (
    !(await askUnseen(page, ASK_MS, () => (call.target as Frame).locator(`${selector} >> ${PLAIN_FIELD}`).count()))
  )
    doubtful.add(call);
}

async function judgeHandle(handle: ElementHandle, text: string): Promise<void> {
  if (mayBePassword(await askUnseen(handle as unknown as Page, ASK_MS, () => handle.evaluate(describeField))))
    noteTypedPassword(text);
}

function onCall(call: Call): Promise<unknown> | void {
  const [text, page, keysBefore] = [textTypedBy(call), frameOf(call)?.page(), keysPressed()];
  if (call.isReported && text && page)
    return Promise.all([lookBeforeTyping(page, () => noteTyping(call)), judgeBefore(call, page, text)]);
  noteTyping(call);
  if (!call.isReported) return;
  if (text && call.type === 'ElementHandle') return judgeHandle(call.target as ElementHandle, text);
  // By its second key, a run of single presses has the focus in its field.
  if (page && keysBefore === 1 && keysPressed() === 2)
    return focusedField(page).then((field) => mayBePassword(field) && noteTypedPassword());
}

async function onPassed({ call, frame }: Step): Promise<void> {
  const text = textTypedBy(call);
  if (!holds(await focusedField(frame.page()), text)) noteTypedPassword(text);
}

/** The field may be there, and disabled or hidden. */
async function onFailed({ call, frame, selector }: Step): Promise<void> {
  const fields = frame.locator(`${selector} >> :scope:is(${PASSWORD_FIELD})`);
  if (await askUnseen(frame.page(), ASK_MS, () => fields.count())) noteTypedPassword(textTypedBy(call));
}

/** Notes all that a worker types. */
export const typingListener: StepListener = {
  onCall,
  onPassed: (step) => (doubtful.has(step.call) ? onPassed(step) : undefined),
  onFailed: (step) => void (doubtful.has(step.call) && onFailed(step)),
};
