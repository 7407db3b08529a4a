/** Where classes give their members values. */
import type { NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import type { Within } from './exports.js';
import { child, children, isMember, keyedBy, keyOf, RESULT, type Key } from './syntax.js';

/** The class or object literal that `this` or `super` belongs to. */
export function ownerOf(self: NodePath): NodePath | undefined {
  const member = self.findParent(
    (outer) => t.isClassBody(outer.parent) || (outer.isFunction() && outer.type !== 'ArrowFunctionExpression'),
  );
  const holder = member?.parentPath;
  if (holder?.isClassBody() || holder?.isObjectProperty()) return holder.parentPath;
  return holder?.isObjectExpression() ? holder : undefined;
}

export function constructorOf(owner: NodePath): NodePath | undefined {
  return children(owner, 'body.body').find(({ node }) => t.isClassMethod(node, { kind: 'constructor' }));
}

/** Whether the identifier is a constructor's parameter that is also a field. */
export function isParameterProperty(identifier: NodePath): boolean {
  const parameter = identifier.key === 'left' ? identifier.parentPath : identifier;
  return t.isTSParameterProperty(parameter?.parent);
}

/** The value of a property, a field, a method or a getter. */
export function valueOfMember(member: NodePath, keys: Key[]): Within[] {
  if (member.isMethod()) return [{ path: member, keys: member.node.kind === 'get' ? [RESULT, ...keys] : keys }];
  const value = child(member, member.isTSEnumMember() ? 'initializer' : 'value');
  return value.node ? [{ path: value, keys }] : [];
}

/** The values that these mentions of a name give to a class's member. */
export function membersAmong(mentions: readonly NodePath[], keys: Key[]): Within[] {
  return mentions.flatMap((mention) => {
    if (isParameterProperty(mention)) return [{ path: mention, keys }];
    const keyed = keyedBy(mention);
    if (!keyed) return [];
    if (t.isClassBody(keyed.parent)) return valueOfMember(keyed, keys);
    const assignment = keyed.key === 'left' && keyed.parentPath;
    const isOwn = isMember(keyed) && t.isThisExpression(keyed.node.object);
    return isOwn && assignment && assignment.isAssignmentExpression()
      ? [{ path: child(assignment, 'right'), keys }]
      : [];
  });
}

/** The name by which a function is called. A constructor has its class's. */
export function nameOfFunction(fn: NodePath): string | undefined {
  const named = t.isClassMethod(fn.node, { kind: 'constructor' }) ? fn.parentPath?.parentPath : fn;
  const names = [named, named?.parentPath].map((path) => path && keyOf(path));
  return names.find((name) => typeof name === 'string');
}
