/** Gives a call other arguments, and keeps as much of how they are written as it can. */
import type { NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import type { Invocation, LocatorLink, Argument } from '../repair-protocol.js';
import type { Splice } from './edits.js';
import { isPrintable, printEntry, printValue } from './print.js';
import { computedAt, isConstant, rewriteArgument, together, type Splicing, type Task } from './rewrite.js';
import { scriptOf } from './script.js';
import { breaksIn, insertAt, quoteAt, spliceAt } from './splices.js';
import { child, children, keyOf, rangeOf, sourceOf } from './syntax.js';
import { isSame } from './texts.js';

export function rewriteArguments(task: Task, link: LocatorLink, { method, args }: Invocation): Splicing {
  const { call } = task;
  const written = children(call, 'arguments');
  const isAlike = (before: Argument, at: number): boolean =>
    args[at] !== undefined && isOptions(before) === isOptions(args[at]);
  if (method !== link.method || !link.args.every(isAlike)) return replaceArguments(task, link, args);

  const changed = link.args.map((before, at) => {
    const argument = written[at];
    return argument ? rewriteValue(task, argument, before, args[at] as Argument) : computedAt(task.suite, call);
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
function replaceArguments(task: Task, link: LocatorLink, args: Argument[]): Splicing {
  const { suite, call } = task;
  const written = children(call, 'arguments');
  const replaced = written.slice(0, link.args.length);
  const [first, last] = [replaced[0], replaced.at(-1)];
  if (!first || !last || !args.every(isPrintable)) return computedAt(suite, call);

  const leaves = replaced.flatMap((path, at) => leavesOf(path, link.args[at] as Argument));
  const wanted = args.flatMap((value) => (isOptions(value) ? Object.values(value.entries) : [value]));
  const lost = leaves.find(
    ({ path, value }) => !wanted.some((each) => isSame(each, value)) && !isConstant(suite, path, value),
  );
  if (lost) return computedAt(suite, lost.path);

  const quote = quoteAt(call);
  const print = (value: Argument): string => {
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

export function isOptions(value: Argument | undefined): value is Extract<Argument, { kind: 'options' }> {
  return typeof value === 'object' && value.kind === 'options';
}

export function leavesOf(path: NodePath, value: Argument): { path: NodePath; value: Argument }[] {
  const properties = t.isObjectExpression(path.node) ? children(path, 'properties') : undefined;
  if (!isOptions(value) || !properties?.every((each) => each.isObjectProperty())) return [{ path, value }];
  return properties.map((each) => ({
    path: child(each, 'value'),
    value: value.entries[String(keyOf(each))] as Argument,
  }));
}

export function rewriteValue(task: Task, argument: NodePath, before: Argument, after: Argument): Splicing {
  const change = (keys: string[], from: Argument, to: Argument): Splicing => {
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
  // An option that is written, but was undefined in this run, is another caller's to give.
  const written = t.isObjectExpression(argument.node) ? children(argument, 'properties').map(keyOf) : [];
  if (added.some(([key, value]) => written.includes(key) || !isPrintable(value)))
    return computedAt(task.suite, argument);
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

function removeOption(task: Task, options: NodePath, key: string, value: Argument): Splicing {
  const properties = t.isObjectExpression(options.node) ? children(options, 'properties') : [];
  const at = properties.findIndex((each) => each.isObjectProperty() && keyOf(each) === key);
  const [previous, property, next] = [properties[at - 1], properties[at], properties[at + 1]];
  if (!property || !isConstant(task.suite, child(property, 'value'), value)) return computedAt(task.suite, options);
  const { start, end } = rangeOf(property);
  const range = previous ? { start: rangeOf(previous).end, end } : { start, end: next ? rangeOf(next).start : end };
  return [spliceAt(options, range, breaksIn(options, range))];
}
