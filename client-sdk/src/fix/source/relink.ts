/** Turns one call of a locator's chain into others. */
import type { NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import type { Location } from '../../sightings/calls.js';
import type { Invocation, Link, Relink, Value } from '../protocol.js';
import type { Splice } from './edits.js';
import { isPrintable, printCall, printEntry, printValue } from './print.js';
import { isRefused, refuse, type Refused } from './refusal.js';
import { realPath } from './repository.js';
import { computedAt, isConstant, rewriteArgument, together, type Rewritten, type Task } from './rewrite.js';
import { scriptOf, type Suite } from './script.js';
import { breaksIn, insertAt, quoteAt, spliceAt } from './splices.js';
import { calleeName, callsAt, child, children, isMember, keyOf, rangeOf, sourceOf, type Call } from './syntax.js';
import { isSame } from './texts.js';

export type Manner = Pick<Task, 'suite' | 'reach' | 'purposes'>;

const MAX_FRAMES = 20;

/** The call that a stack begins at, and those that led to it. */
export function locate(
  suite: Suite,
  frames: Location[],
  isMeant: (call: Call) => boolean,
): Pick<Task, 'call' | 'stack'> | Refused {
  const { repository } = suite;
  const [site, ...outer] = frames.slice(0, MAX_FRAMES).map((frame) => ({ ...frame, file: realPath(frame.file) }));
  if (!site) return refuse('not-found', 'the locator is not made by the code of the tests');
  const callsOf = ({ file, line, column }: Location): Call[] => {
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

function makes(link: Link, call: Call): boolean {
  if (link.isOfNamedControl) return t.isNewExpression(call.node) || t.isSuper(call.node.callee);
  return isMember(child(call, 'callee')) && calleeName(call) === link.method;
}

export function relink(manner: Manner, { link, calls }: Relink): Rewritten {
  const { suite } = manner;
  const found = locate(suite, link.stack, (call) => makes(link, call));
  if (isRefused(found)) return found;
  const task = { ...manner, ...found };
  const isCode = calls.length > 0 && calls.every(({ method }) => t.isValidIdentifier(method, false));
  if (!isCode || children(task.call, 'arguments').some((each) => each.isSpreadElement()))
    return computedAt(suite, task.call);

  return link.isOfNamedControl ? relinkControl(task, link, calls) : relinkCall(task, link, calls);
}

function printChain(task: Task, calls: Invocation[]): string[] | Refused {
  if (!calls.every(({ args }) => args.every(isPrintable))) return computedAt(task.suite, task.call);
  return calls.map((each) => printCall(each, quoteAt(task.call)));
}

/** `new Button(parent, 'test-id', name)`, whose test id may give way to a locator. */
function relinkControl(task: Task, link: Link, calls: Invocation[]): Rewritten {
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

function relinkCall(task: Task, link: Link, calls: Invocation[]): Rewritten {
  const { call } = task;
  const name = child(call, 'callee.property');
  if (!t.isIdentifier(name.node)) return computedAt(task.suite, call);
  const namesake = calls.findLastIndex(({ method }) => method === link.method);
  const at = namesake < 0 ? calls.length - 1 : namesake;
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

function rewriteArguments(task: Task, link: Link, { method, args }: Invocation): Rewritten {
  const { call } = task;
  const written = children(call, 'arguments');
  const isAlike = (before: Value, at: number): boolean =>
    args[at] !== undefined && isOptions(before) === isOptions(args[at]);
  if (method !== link.method || !link.args.every(isAlike)) return replaceArguments(task, link, args);

  const changed = link.args.map((before, at) => {
    const argument = written[at];
    return argument ? rewriteValue(task, argument, before, args[at] as Value) : computedAt(task.suite, call);
  });
  const added = args.slice(link.args.length);
  if (added.length === 0) return together(changed);
  const last = written.at(-1);
  if (!last || written.length !== link.args.length || !added.every(isPrintable)) return computedAt(task.suite, call);
  const text = added.map((value) => `, ${printValue(value, quoteAt(call))}`).join('');
  return together([...changed, [insertAt(call, endOf(last), text)]]);
}

/** With any brackets around it. */
function endOf(path: NodePath): number {
  const { end } = rangeOf(path);
  const closing = path.node.extra?.parenthesized ? /^\s*\)/.exec(scriptOf(path).text.slice(end)) : null;
  return end + (closing?.[0].length ?? 0);
}

/** For another method. A text that is worked out keeps its expression, so it must be among the new arguments. */
function replaceArguments(task: Task, link: Link, args: Value[]): Rewritten {
  const { suite, call } = task;
  const written = children(call, 'arguments');
  const replaced = written.slice(0, link.args.length);
  const [first, last] = [replaced[0], replaced.at(-1)];
  if (!first || !last || !args.every(isPrintable)) return computedAt(suite, call);

  const leaves = replaced.flatMap((path, at) => leavesOf(path, link.args[at] as Value));
  const wanted = args.flatMap((value) => (isOptions(value) ? Object.values(value.entries) : [value]));
  const lost = leaves.find(
    ({ path, value }) => !wanted.some((each) => isSame(each, value)) && !isConstant(suite, path, value),
  );
  if (lost) return computedAt(suite, lost.path);

  const quote = quoteAt(call);
  const print = (value: Value): string => {
    const kept = leaves.find((leaf) => isSame(leaf.value, value) && !breaksIn(call, rangeOf(leaf.path)));
    if (kept) return sourceOf(kept.path);
    if (!isOptions(value)) return printValue(value, quote);
    return `{ ${Object.entries(value.entries)
      .map(([key, each]) => printEntry(key, print(each)))
      .join(', ')} }`;
  };
  // What follows a selector, as in `page.fill(selector, value)`, stays.
  const next = args.length === 0 ? written[replaced.length] : undefined;
  const range = { start: rangeOf(first).start, end: next ? rangeOf(next).start : rangeOf(last).end };
  const comma = args.length === 0 && !next ? /^\s*,/.exec(scriptOf(call).text.slice(range.end)) : null;
  range.end += comma?.[0].length ?? 0;
  return [spliceAt(call, range, args.map(print).join(', ') + breaksIn(call, range))];
}

function isOptions(value: Value | undefined): value is Extract<Value, { kind: 'options' }> {
  return typeof value === 'object' && value.kind === 'options';
}

function leavesOf(path: NodePath, value: Value): { path: NodePath; value: Value }[] {
  const properties = t.isObjectExpression(path.node) ? children(path, 'properties') : undefined;
  if (!isOptions(value) || !properties?.every((each) => each.isObjectProperty())) return [{ path, value }];
  return properties.map((each) => ({ path: child(each, 'value'), value: value.entries[String(keyOf(each))] as Value }));
}

function rewriteValue(task: Task, argument: NodePath, before: Value, after: Value): Rewritten {
  const change = (keys: string[], from: Value, to: Value): Rewritten => {
    if (isSame(from, to)) return [];
    return isPrintable(to)
      ? rewriteArgument(task, argument, keys, { before: from, after: to })
      : computedAt(task.suite, argument);
  };
  if (!isOptions(before) || !isOptions(after)) return change([], before, after);

  const changed = Object.entries(before.entries).map(([key, from]) => {
    const to = after.entries[key];
    return to === undefined ? removeOption(task, argument, key, from) : change([key], from, to);
  });
  const added = Object.entries(after.entries).filter(([key]) => before.entries[key] === undefined);
  if (!added.every(([, value]) => isPrintable(value))) return computedAt(task.suite, argument);
  const entries = added.map(([key, value]) => printEntry(key, printValue(value, quoteAt(task.call))));
  return together([...changed, entries.length > 0 ? addOptions(argument, entries.join(', ')) : []]);
}

function addOptions(options: NodePath, entries: string): Splice[] {
  const { start, end } = rangeOf(options);
  if (!t.isObjectExpression(options.node))
    return [insertAt(options, start, '{ ...'), insertAt(options, end, `, ${entries} }`)];
  const last = children(options, 'properties').at(-1);
  return [last ? insertAt(options, rangeOf(last).end, `, ${entries}`) : insertAt(options, start + 1, ` ${entries} `)];
}

function removeOption(task: Task, options: NodePath, key: string, value: Value): Rewritten {
  const properties = t.isObjectExpression(options.node) ? children(options, 'properties') : [];
  const at = properties.findIndex((each) => each.isObjectProperty() && keyOf(each) === key);
  const [previous, property, next] = [properties[at - 1], properties[at], properties[at + 1]];
  if (!property || !isConstant(task.suite, child(property, 'value'), value)) return computedAt(task.suite, options);
  const { start, end } = rangeOf(property);
  const range = previous ? { start: rangeOf(previous).end, end } : { start, end: next ? rangeOf(next).start : end };
  return [spliceAt(options, range, breaksIn(options, range))];
}
