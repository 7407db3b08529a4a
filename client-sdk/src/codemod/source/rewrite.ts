/** Makes an argument have another value, by editing the place where its value is written. */
import type { NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import type { Argument } from '../repair-protocol.js';
import type { Splice } from './edits.js';
import { NO_CALLERS, originsOf, type ValueOrigin, type Site } from './origins.js';
import { purposesOf, type Purpose } from './purpose.js';
import { isRefused, refuse, type Refused } from './refusal.js';
import { scriptOf, type Suite } from './script.js';
import { literalFor } from './splices.js';
import { children, isRegExpCall, type CallPath, type Key } from './syntax.js';
import { align, isSame, madeBy, partsOf, valueOf } from './texts.js';

export type Splicing = Splice[] | Refused;

export interface Task {
  suite: Suite;
  /** The call whose argument is to change. */
  call: CallPath;
  /** The calls that led to it, innermost first. */
  stack: CallPath[];
  /** What else an edited text may be used for. */
  purposes: Purpose[];
}

export interface ValueChange {
  before: Argument;
  after: Argument;
}

const MAX_NESTING = 6;
/** A part of a selector that ends or begins with one of these leaves a whole name to its neighbour. */
const SELECTOR_SYNTAX = /^["'\])]|["'#.=([]$/;

/** All of them, or the first refusal. */
export function together(outcomes: Splicing[]): Splicing {
  return outcomes.find(isRefused) ?? outcomes.flatMap((outcome) => (isRefused(outcome) ? [] : outcome));
}

/** The first that is not refused, or else the most telling refusal. */
function firstOf(attempts: (() => Splicing)[], otherwise: Refused): Splicing {
  const refusals: Refused[] = [];
  for (const attempt of attempts) {
    const outcome = attempt();
    if (!isRefused(outcome)) return outcome;
    refusals.push(outcome);
  }
  return refusals.find(({ reason }) => reason !== 'computed') ?? otherwise;
}

export function computedAt(suite: Suite, path: NodePath): Refused {
  return refuse('computed', `the text at ${suite.placeOf(path)} is worked out as the test runs: edit it by hand`);
}

export function isConstant(suite: Suite, path: NodePath, value: Argument | undefined): boolean {
  return value !== undefined && isSame(valueOf(suite, { path, callers: NO_CALLERS }), value);
}

/** `keys` lead from the argument to the value. */
export function rewriteArgument(task: Task, argument: NodePath, keys: Key[], change: ValueChange): Splicing {
  return rewrite(task, { path: argument, callers: { entered: [], stack: task.stack } }, keys, change, 0);
}

function rewrite(task: Task, site: Site, keys: Key[], change: ValueChange, nesting: number): Splicing {
  const { suite } = task;
  const computed = computedAt(suite, site.path);
  if (nesting > MAX_NESTING) return computed;
  const origin = theOrigin(suite, originsOf(suite, site, keys), change.before);
  if (!origin?.end) return computed;

  const { end, trail } = origin;
  const constants = trail.filter(({ path }) => isConstant(suite, path, change.before));
  const replacements = constants.map(
    ({ path }) =>
      (): Splicing =>
        replace(task, path, change),
  );
  const inParts = (): Splicing => rewriteParts(task, end, change, nesting + 1);
  return firstOf([inParts, ...replacements.reverse()], computed);
}

/** Of the places that the value may come from, the only one that can have made it. */
function theOrigin(suite: Suite, origins: ValueOrigin[], value: Argument): ValueOrigin | undefined {
  const mayMake = (end: Site): boolean => {
    const made = madeBy(suite, end);
    if (made !== undefined) return isSame(made, value);
    return isRegExpCall(end.path) ? typeof value === 'object' : piecesOf(suite, end, value) !== undefined;
  };
  const [first, ...others] = origins.filter(({ end }) => end && mayMake(end));
  return others.every(({ end }) => end?.path === first?.end?.path) ? first : undefined;
}

function piecesOf(suite: Suite, { path, callers }: Site, whole: Argument): string[] | undefined {
  const parts = partsOf(path)?.map((part) => valueOf(suite, { path: part, callers }));
  if (!parts || typeof whole !== 'string') return undefined;
  return align(
    parts.map((part) => (part === undefined || typeof part === 'object' ? undefined : String(part))),
    whole,
  );
}

function rewriteParts(task: Task, site: Site, { before, after }: ValueChange, nesting: number): Splicing {
  const { suite } = task;
  const { path, callers } = site;
  const computed = computedAt(suite, path);
  if (isRegExpCall(path)) {
    const [source] = children(path, 'arguments');
    const isPattern = typeof before === 'object' && before.kind === 'pattern' && typeof after === 'object';
    if (!source || !isPattern || after.kind !== 'pattern' || after.flags !== before.flags) return computed;
    return rewrite(task, { path: source, callers }, [], { before: before.source, after: after.source }, nesting);
  }

  const parts = partsOf(path);
  const pieces = piecesOf(suite, site, before);
  if (!parts || !pieces || typeof after !== 'string') return computed;
  const changing = (chosen: NodePath[]) => (): Splicing => {
    const wanted = align(
      parts.map((part, at) => (chosen.includes(part) ? undefined : pieces[at])),
      after,
    );
    if (!wanted) return computed;
    const changes = parts.map((part, at) => ({ part, before: pieces[at] ?? '', after: wanted[at] ?? '' }));
    const changed = changes.filter((change) => change.before !== change.after);
    return together(changed.map((change) => rewrite(task, { path: change.part, callers }, [], change, nesting)));
  };
  const written = parts.filter(({ node }) => t.isTemplateElement(node) || t.isStringLiteral(node));
  const passed = parts.filter((part) => !written.includes(part));
  // A word added between `Delete ` and an item's name belongs to the wording, and one added to an id belongs to the id.
  const wording = written.filter((part) => {
    const piece = pieces[parts.indexOf(part)] ?? '';
    return /\p{L}/u.test(piece) && !SELECTOR_SYNTAX.test(piece);
  });
  const alone = [...new Set([...wording, ...passed, ...written])].map((part) => [part]);
  return firstOf([...alone, written].map(changing), computed);
}

/** Puts a literal in the place of a constant expression, unless that would change anything but locators. */
function replace(task: Task, path: NodePath, { before, after }: ValueChange): Splicing {
  const { suite } = task;
  const refusal = suite.repository.refusalOf(scriptOf(path).file);
  if (refusal) return refusal;
  if (!path.isTemplateElement() && !isReplaceable(path)) return computedAt(suite, path);

  const value = path.type === 'TemplateElement' ? (path.parentPath as NodePath) : path;
  const uses = purposesOf(suite, value, String(before), task.call, task.stack);
  const other = uses.find(({ purpose }) => !task.purposes.includes(purpose));
  if (other) {
    const [reason, role] =
      other.purpose === 'value'
        ? (['used-as-value', 'a value'] as const)
        : (['used-as-expected-text', 'expected text'] as const);
    return refuse(
      reason,
      `the text at ${suite.placeOf(path)} is also used as ${role}, at ${suite.placeOf(other.path)}`,
    );
  }
  return [literalFor(path, after)];
}

/** A name that is being declared or exported stands for a value, but no literal can stand for it. */
function isReplaceable({ node, parent, parentPath, key }: NodePath): boolean {
  if (!t.isIdentifier(node)) return t.isExpression(node);
  return key !== 'id' && !t.isExportSpecifier(parent) && t.isReferenced(node, parent, parentPath?.parent);
}
