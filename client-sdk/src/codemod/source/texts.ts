/** Texts that are put together from parts, as by a template or `+`. */
import type { NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import { orNothing } from '../../util/errors.js';
import type { Argument } from '../repair-protocol.js';
import { originsOf, type Site } from './origins.js';
import type { Suite } from './script.js';
import { child, children, isRegExpCall, keyOf } from './syntax.js';

const MAX_NESTING = 6;

/** Nothing for an expression that is no such text. */
export function partsOf(path: NodePath): NodePath[] | undefined {
  if (t.isTemplateLiteral(path.node)) {
    const expressions = children(path, 'expressions');
    return children(path, 'quasis').flatMap((quasi, at) => [quasi, ...expressions.slice(at, at + 1)]);
  }
  if (!t.isBinaryExpression(path.node, { operator: '+' })) return undefined;
  return [child(path, 'left'), child(path, 'right')].flatMap(
    (side) => (side.isBinaryExpression() && partsOf(side)) || [side],
  );
}

/** Cuts `whole` into one piece for each part. Those that are known must be found in it, and the rest take what is between. */
export function align(parts: (string | undefined)[], whole: string): string[] | undefined {
  const pieces = parts.map((part) => part ?? '');
  let offset = 0;
  for (let at = 0; at < parts.length; at += 1) {
    if (parts[at] === undefined) {
      const following = parts.slice(at + 1);
      const gap = following.indexOf(undefined);
      const known = following.slice(0, gap < 0 ? undefined : gap).join('');
      const end = gap < 0 ? whole.length - known.length : whole.indexOf(known, offset);
      pieces[at] = whole.slice(offset, Math.max(end, offset));
    }
    offset += pieces[at]?.length ?? 0;
  }
  return pieces.join('') === whole ? pieces : undefined;
}

export function isSame(one: Argument | undefined, other: Argument | undefined): boolean {
  if (typeof one !== 'object' || typeof other !== 'object') return one === other;
  if (one.kind !== 'options' || other.kind !== 'options') return JSON.stringify(one) === JSON.stringify(other);
  return Object.keys({ ...one.entries, ...other.entries }).every((key) => isSame(one.entries[key], other.entries[key]));
}

function patternOf(source: Argument | undefined, flags: Argument | undefined): Argument | undefined {
  if (typeof source !== 'string' || typeof flags !== 'string') return undefined;
  const pattern = orNothing(() => new RegExp(source, flags));
  return pattern && { kind: 'pattern', source: pattern.source, flags: pattern.flags };
}

/** The value of an expression that makes its value itself. */
export function madeBy(suite: Suite, { path, callers }: Site, nesting = 0): Argument | undefined {
  const { node } = path;
  const inner = (part: NodePath): Argument | undefined => valueOf(suite, { path: part, callers }, nesting + 1);
  if (t.isStringLiteral(node) || t.isNumericLiteral(node) || t.isBooleanLiteral(node)) return node.value;
  if (t.isTemplateElement(node)) return node.value.cooked ?? undefined;
  if (t.isRegExpLiteral(node)) return patternOf(node.pattern, node.flags);
  if (isRegExpCall(path)) {
    const [source, flags] = children(path, 'arguments');
    return patternOf(source && inner(source), flags ? inner(flags) : '');
  }
  if (t.isObjectExpression(node)) {
    const properties = children(path, 'properties');
    const entries = properties.map((each) => [
      keyOf(each),
      each.isObjectProperty() ? inner(child(each, 'value')) : undefined,
    ]);
    const isKnown = entries.every(([key, value]) => typeof key === 'string' && value !== undefined);
    return isKnown ? { kind: 'options', entries: Object.fromEntries(entries) as Record<string, Argument> } : undefined;
  }
  const parts = partsOf(path)?.map(inner);
  return parts?.every((part) => typeof part === 'string') ? parts.join('') : undefined;
}

/** Nothing unless the source shows that the expression can have only one value. */
export function valueOf(suite: Suite, site: Site, nesting = 0): Argument | undefined {
  if (nesting > MAX_NESTING) return undefined;
  const [first, ...others] = originsOf(suite, site).map(({ end }) => end && madeBy(suite, end, nesting));
  return others.every((other) => isSame(other, first)) ? first : undefined;
}
