/** What a text is used for: to find a control, as something that the test expects, or as a value. */
import type { NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import type { Within } from './exports.js';
import type { Suite } from './script.js';
import { calleeName, callOf, child, declarationOf, isCall, isMember, sourceOf, type Call } from './syntax.js';
import { usesOf } from './uses.js';

export type Purpose = 'locator' | 'expected' | 'value';

const FINDERS = /^(getBy[A-Z]\w+|locator|frameLocator|filter)$/;
const REFINERS = /^(first|last|nth|and|or|describe|contentFrame|owner)$/;
const SELECTOR_FIRST =
  /^(click|dblclick|tap|hover|focus|check|uncheck|setChecked|fill|type|press|selectOption|setInputFiles|dispatchEvent|dragAndDrop|textContent|innerText|innerHTML|inputValue|getAttribute|is[A-Z]\w+|waitForSelector|\$\$?(eval)?)$/;
const PAGE = /(^|\.|_)(page|frame|popup|tab)\d*(\(\))?$/i;
const TEXT_IN_SELECTOR = /text|name\s*=|aria-label|contains\(|^["']/i;
const MAX_CHAIN = 8;

function isFinder(call: Call): boolean {
  return isMember(child(call, 'callee')) && FINDERS.test(calleeName(call));
}

/** As in `page.click(selector)`. */
function takesSelector(call: Call): boolean {
  const callee = child(call, 'callee');
  return isMember(callee) && SELECTOR_FIRST.test(calleeName(call)) && PAGE.test(sourceOf(child(callee, 'object')));
}

function makesNamedControl(call: Call): boolean {
  const callee = child(call, 'callee');
  const statement = callee.isIdentifier() ? declarationOf(callee)?.getStatementParent() : undefined;
  return t.isNewExpression(call.node) && !!statement && sourceOf(statement).includes('@decision-broker/playwright');
}

function isExpect(call: Call): boolean {
  return /^expect(\.soft)?$/.test(sourceOf(child(call, 'callee')));
}

function callTaking({ listKey, parentPath }: NodePath): Call | undefined {
  return listKey === 'arguments' && isCall(parentPath) ? parentPath : undefined;
}

/** Whether the locator that a call makes is asserted on, or picks a row. */
function isExpected(suite: Suite, locator: NodePath, depth = 0): boolean {
  if (depth > MAX_CHAIN) return true;
  return usesOf(suite, locator, isFinder).some(({ path, keys }) => {
    const taker = callTaking(path);
    if (taker) return isExpect(taker) || keys[0] === 'has' || keys[0] === 'hasNot';
    const next = isMember(path.parentPath) ? callOf(path.parentPath) : undefined;
    return !!next && (isFinder(next) || REFINERS.test(calleeName(next))) && isExpected(suite, next, depth + 1);
  });
}

function purposeOf(suite: Suite, { path, keys }: Within, text: string): Purpose {
  const call = callTaking(path);
  if (!call) return 'value';
  const method = calleeName(call);
  if (/^to[A-Z]/.test(method)) return 'expected';
  if (path.key === 0 && takesSelector(call)) return 'locator';
  if (path.key === 1 && makesNamedControl(call)) return 'locator';
  if (!isFinder(call)) return 'value';
  if (keys[0] === 'hasText' || keys[0] === 'hasNotText') return 'expected';
  const isSelector = method === 'locator' || method === 'frameLocator';
  const isText = isSelector
    ? [text, sourceOf(path)].some((each) => TEXT_IN_SELECTOR.test(each))
    : method !== 'getByTestId';
  return isText && isExpected(suite, call) ? 'expected' : 'locator';
}

export interface Use {
  path: NodePath;
  call?: Call;
  purpose: Purpose;
}

/** Every use of an expression whose value is `text`. Whether `own` may be edited has been settled on the page. */
export function purposesOf(suite: Suite, value: NodePath, text: string, own: Call, stack: Call[]): Use[] {
  const isEnd = (call: Call): boolean =>
    call === own || (!stack.includes(call) && (isFinder(call) || takesSelector(call)));
  return usesOf(suite, value, isEnd, stack).map((use) => {
    const call = callTaking(use.path);
    const isOwnLocator = call === own && (isFinder(own) || use.path.key === (isMember(child(own, 'callee')) ? 0 : 1));
    return { path: use.path, call, purpose: isOwnLocator ? 'locator' : purposeOf(suite, use, text) };
  });
}
