/** Turns one call of a locator's chain into others. */
import type { NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import type { Location } from '../../playwright/calls.js';
import type { Invocation, LocatorLink, Relink, Argument } from '../repair-protocol.js';
import { isOptions, leavesOf, rewriteArguments, rewriteValue } from './arguments.js';
import { isPrintable, printCall } from './print.js';
import { absenceCheckOf } from './purpose.js';
import { isRefused, refuse, type Refused } from './refusal.js';
import { realPath } from './repository.js';
import { computedAt, isConstant, together, type Splicing, type Task } from './rewrite.js';
import type { Suite } from './script.js';
import { breaksIn, insertAt, quoteAt, spliceAt } from './splices.js';
import { calleeName, callsAt, child, children, isMember, rangeOf, sourceOf, type CallPath } from './syntax.js';

export type TaskScope = Pick<Task, 'suite' | 'purposes'>;

const MAX_FRAMES = 20;
const CHAINED = /^(locator|filter|getByRole)$/;

/** The call that a stack begins at, and those that led to it. */
export function locate(
  suite: Suite,
  frames: Location[],
  isMeant: (call: CallPath) => boolean,
): Pick<Task, 'call' | 'stack'> | Refused {
  const { repository } = suite;
  const [site, ...outer] = frames.slice(0, MAX_FRAMES).map((frame) => ({ ...frame, file: realPath(frame.file) }));
  if (!site) return refuse('not-found', 'the locator is not made by the code of the tests');
  const callsOf = ({ file, line, column }: Location): CallPath[] => {
    const script = repository.holds(file) ? suite.script(file) : undefined;
    return script ? callsAt(script, line, column) : [];
  };
  const call = callsOf(site).find(isMeant);
  if (call) return { call, stack: outer.flatMap(callsOf) };

  const path = repository.pathOf(site.file);
  const refusal = repository.refusalOf(site.file);
  if (refusal) return refusal;
  if (!suite.script(site.file)) return refuse('unreadable', `${path} cannot be parsed as JavaScript or TypeScript`);
  return refuse('not-found', `the call is not at ${path}:${site.line}: was the file changed while the test ran?`);
}

function makes(link: LocatorLink, call: CallPath): boolean {
  if (link.isOfNamedControl) return t.isNewExpression(call.node) || t.isSuper(call.node.callee);
  return isMember(child(call, 'callee')) && calleeName(call) === link.method;
}

export function relink(scope: TaskScope, { link, calls }: Relink): Splicing {
  const { suite } = scope;
  const found = locate(suite, link.stack, (call) => makes(link, call));
  if (isRefused(found)) return found;
  const task = { ...scope, ...found };
  if (calls.length === 0) return removeCall(task, link);
  const isCode = calls.every(({ method }) => t.isValidIdentifier(method, false));
  if (!isCode || children(task.call, 'arguments').some((each) => each.isSpreadElement()))
    return computedAt(suite, task.call);

  if (link.isOfNamedControl) return relinkControl(task, link, calls);
  return staleCheckRefusal(task, link, calls) ?? relinkCall(task, link, calls);
}

/** Only from a chain that is written in one piece, since a locator that is kept or returned may have other uses. */
function removeCall({ suite, call }: Task, link: LocatorLink): Splicing {
  const before = link.isOfNamedControl ? undefined : child(call, 'callee.object');
  const written = children(call, 'arguments');
  const isInChain =
    before?.isCallExpression() && !before.node.extra?.parenthesized && CHAINED.test(calleeName(before) ?? '');
  if (!before || !isInChain || !written.every((argument, at) => isFixed(suite, argument, link.args[at])))
    return computedAt(suite, call);
  const range = { start: rangeOf(before).end, end: rangeOf(call).end };
  return [spliceAt(call, range, breaksIn(call, range))];
}

function isFixed(suite: Suite, argument: NodePath, value: Argument | undefined): boolean {
  return value !== undefined && leavesOf(argument, value).every((leaf) => isConstant(suite, leaf.path, leaf.value));
}

/** What a call goes by, without its texts. */
function shapeOf({ method, args }: Invocation): string {
  const options = args.flatMap((value) => (isOptions(value) ? Object.keys(value.entries) : []));
  return [method, method === 'getByRole' ? args[0] : '', ...options.sort()].join();
}

/**
 * A helper such as `button(name)` finds many controls. With another role, method or scope it finds the others no more,
 * which a trial shows for every step but a check of absence.
 */
function staleCheckRefusal({ suite, call }: Task, link: LocatorLink, calls: Invocation[]): Refused | undefined {
  if (calls.map(shapeOf).join(' ') === shapeOf(link)) return undefined;
  const written = children(call, 'arguments').slice(0, link.args.length);
  if (written.every((argument, at) => isConstant(suite, argument, link.args[at]))) return undefined;
  const check = absenceCheckOf(suite, call);
  if (!check) return undefined;
  const message = `the locator at ${suite.placeOf(call)} finds other controls too, and ${suite.placeOf(check)} checks that one is absent`;
  return refuse('shared-with-absence-check', `${message}: edit it by hand`);
}

function printChain(task: Task, calls: Invocation[]): string[] | Refused {
  if (!calls.every(({ args }) => args.every(isPrintable))) return computedAt(task.suite, task.call);
  return calls.map((each) => printCall(each, quoteAt(task.call)));
}

/** `new Button(parent, 'test-id', name)`, whose test id may give way to a locator. */
function relinkControl(task: Task, link: LocatorLink, calls: Invocation[]): Splicing {
  const [parent, target] = children(task.call, 'arguments');
  const [before] = link.args;
  const [after] = calls[0]?.args ?? [];
  if (!parent || !target || before === undefined) return computedAt(task.suite, task.call);
  if (calls.length === 1 && calls[0]?.method === link.method && typeof after === 'string') {
    return rewriteValue(task, target, before, after);
  }
  const chain = printChain(task, calls);
  if (isRefused(chain)) return chain;
  const isRepeatable = /^[\w$#.]+$/.test(sourceOf(parent));
  if (!isRepeatable || !isConstant(task.suite, target, before)) return computedAt(task.suite, target);
  return [
    spliceAt(target, rangeOf(target), [sourceOf(parent), ...chain].join('.') + breaksIn(target, rangeOf(target))),
  ];
}

function relinkCall(task: Task, link: LocatorLink, calls: Invocation[]): Splicing {
  const { call } = task;
  const name = child(call, 'callee.property');
  if (!t.isIdentifier(name.node)) return computedAt(task.suite, call);
  const sameNamed = calls.findLastIndex(({ method }) => method === link.method);
  const at = sameNamed < 0 ? calls.length - 1 : sameNamed;
  const scopes = printChain(task, calls.slice(0, at));
  const refinements = printChain(task, calls.slice(at + 1));
  if (isRefused(scopes)) return scopes;
  if (isRefused(refinements)) return refinements;

  const own = calls[at] as Invocation;
  const head = [...scopes, own.method].join('.');
  const tail = refinements.map((each) => `.${each}`).join('');
  return together([
    head === link.method ? [] : [spliceAt(call, rangeOf(name), head)],
    rewriteArguments(task, link, own),
    tail ? [insertAt(call, rangeOf(call).end, tail)] : [],
  ]);
}
