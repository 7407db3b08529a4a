/** Follows a value forward, through variables, members, files and functions, to everything that consumes it. */
import type { NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import { isParameterProperty } from './classes.js';
import * as modules from './exports.js';
import { after, type Within } from './exports.js';
import { calleesOf } from './origins.js';
import type { Suite } from './script.js';
import * as syntax from './syntax.js';
import { ANY, child, children, isCall, isMember, keyOf, RESULT, type CallPath, type Key } from './syntax.js';

const MAX_STEPS = 20_000;
const MAX_KEYS = 12;
/** A call of one of these, on an object that cannot be followed, is not taken for a page object's method of that name. */
const COMMON_METHODS =
  /^(to[A-Z].*|fill|type|press|pressSequentially|insertText|selectOption|setInputFiles|goto|evaluate|step|log|push|includes|get|set|has|add|post|put|patch|delete)$/;

export interface Uses {
  /** Where the value is consumed, or can be followed no further. */
  ends: Within[];
  /** The calls of the suite's own functions that it is passed to on the way. */
  passes: CallPath[];
}

/** `isEnd` stops at a call, and `running` are calls that are known to run the suite's own functions. */
export function usesOf(
  suite: Suite,
  value: NodePath,
  isEnd: (call: CallPath) => boolean,
  running: CallPath[] = [],
): Uses {
  return new UseSearch(suite, isEnd, running).from(value);
}

class UseSearch {
  private readonly uses: Within[] = [];
  private readonly passes: CallPath[] = [];
  private readonly pending: (() => void)[] = [];
  private readonly seen = new Map<t.Node, Set<string>>();

  constructor(
    private readonly suite: Suite,
    private readonly isEnd: (call: CallPath) => boolean,
    private readonly running: CallPath[],
  ) {}

  from(value: NodePath): Uses {
    this.reach(value, []);
    for (let steps = 0; steps < MAX_STEPS && this.pending.length > 0; steps += 1) this.pending.pop()?.();
    if (this.pending.length > 0) this.uses.push({ path: value, keys: [ANY] });
    return { ends: this.uses, passes: this.passes };
  }

  private isNew({ node }: NodePath, role: string, keys: Key[]): boolean {
    const visit = JSON.stringify([role, ...keys.map(String)]);
    const visits = this.seen.get(node) ?? new Set<string>();
    if (visits.has(visit)) return false;
    this.seen.set(node, visits.add(visit));
    return true;
  }

  /** The expression holds the value under these keys, if there are any. */
  private reach(path: NodePath, keys: Key[] | undefined): void {
    if (!keys || !this.isNew(path, 'value', keys)) return;
    if (keys.length > MAX_KEYS) this.uses.push({ path, keys });
    else this.pending.push(() => this.passOn(path, keys));
  }

  private passOn(path: NodePath, keys: Key[]): void {
    const holder = path.parentPath as NodePath;
    const { node } = holder;
    const isPart =
      t.isTemplateLiteral(node) || t.isBinaryExpression(node, { operator: '+' }) || syntax.isRegExpCall(holder);
    const isChoice = t.isLogicalExpression(node) || (t.isConditionalExpression(node) && path.key !== 'test');
    if (syntax.wrapped(holder) === path || isPart || isChoice) return this.reach(holder, keys);
    // An edit changes neither whether there is a text, nor its type.
    if (path.key === 'test' && !t.isSwitchCase(node)) return;
    if (t.isUnaryExpression(node, { operator: '!' }) || t.isUnaryExpression(node, { operator: 'typeof' })) return;
    if (t.isTSType(node) || t.isTSQualifiedName(node) || t.isExpressionStatement(node)) return;
    if (isMember(holder) && path.key === 'object' && keys.length > 0)
      return this.reach(holder, after([keyOf(holder)], keys));
    if (t.isArrayExpression(node)) return this.reach(holder, [ANY, ...keys]);
    if (t.isSpreadElement(node) && holder.listKey !== 'arguments')
      return this.reach(holder.parentPath as NodePath, keys);
    if (path.key === 'value' || path.key === 'initializer') return this.store(holder, keys);
    if (t.isVariableDeclarator(node)) return this.bind(child(holder, 'id'), keys);
    if (path.key === 'right' && (t.isAssignmentExpression(node) || t.isAssignmentPattern(node))) {
      return this.bind(child(holder, 'left'), keys);
    }
    if (path.key === 'right' && t.isForOfStatement(node) && t.isVariableDeclaration(node.left)) {
      return this.bind(child(holder, 'left.declarations.0.id'), keys.slice(1));
    }
    if (t.isReturnStatement(node) || path.key === 'body') return this.giveBack(path, keys);
    if (t.isExportSpecifier(node)) return this.export(path, [modules.exportedAs(holder), ...keys]);
    if (t.isExportDefaultDeclaration(node)) return this.export(path, ['default', ...keys]);
    if (t.isTSExportAssignment(node)) return this.export(path, keys);
    if (isCall(holder)) return path.key === 'callee' ? this.run(holder, keys) : this.pass(holder, path, keys);
    this.uses.push({ path, keys });
  }

  private run(call: CallPath, keys: Key[]): void {
    const [first, ...rest] = keys;
    if (first === RESULT) return this.reach(call, rest);
    // A method of an array that holds the value.
    const [callback] = children(call, 'arguments');
    const [element] =
      callback?.isFunction() && syntax.calleeName(call) === 'forEach' ? children(callback, 'params') : [];
    if (element) this.bind(element, keys);
    else this.uses.push({ path: child(call, 'callee'), keys });
  }

  private pass(call: CallPath, argument: NodePath, keys: Key[]): void {
    const { functions, isCertain } = this.isEnd(call)
      ? { functions: [], isCertain: false }
      : calleesOf(this.suite, call);
    const isOwn = isCertain || this.running.includes(call) || !COMMON_METHODS.test(syntax.calleeName(call));
    if (functions.length === 0 || !isOwn) return void this.uses.push({ path: argument, keys });
    this.passes.push(call);
    for (const fn of functions) {
      const parameters = children(fn, 'params').slice(0, Number(argument.key) + 1);
      const parameter = parameters.find((each) => each.isRestElement() || each.key === argument.key);
      if (parameter) this.bind(parameter, keys);
    }
  }

  private giveBack(result: NodePath, keys: Key[]): void {
    const fn = result.getFunctionParent();
    if (!fn) return void this.uses.push({ path: result, keys });
    const { node } = fn;
    if (t.isMethod(node)) return this.store(fn, node.kind === 'get' ? keys : [RESULT, ...keys]);
    if (t.isFunctionDeclaration(node) && node.id) return this.bind(child(fn, 'id'), [RESULT, ...keys]);
    this.reach(fn, [RESULT, ...keys]);
  }

  /** The value is that of a property, a field or an enum's member. */
  private store(member: NodePath, keys: Key[]): void {
    const holder = member.parentPath as NodePath;
    const key = keyOf(member);
    if (holder.isTSEnumDeclaration()) return this.bind(child(holder, 'id'), [key, ...keys]);
    if (!t.isObjectExpression(holder.node)) return this.storeInField(member, key, keys);
    this.reach(holder, [key, ...keys]);
    holder.traverse({ ThisExpression: (self) => this.reach(self, [key, ...keys]) });
  }

  /** Instances travel by ways that cannot be followed, such as fixtures, so every member of that name counts. */
  private storeInField(path: NodePath, name: Key, keys: Key[]): void {
    if (typeof name !== 'string') return void this.uses.push({ path, keys });
    for (const keyed of this.suite.mentionsOf(name).flatMap((mention) => syntax.keyedBy(mention) ?? [])) {
      const isAssigned = keyed.key === 'left' && t.isAssignmentExpression(keyed.parent);
      if (isMember(keyed) && !isAssigned) this.reach(keyed, keys);
      if (t.isObjectPattern(keyed.parent)) this.bind(child(keyed, 'value'), keys);
    }
  }

  /** The value is bound or assigned to an identifier, a pattern or a member. */
  private bind(target: NodePath, keys: Key[] | undefined): void {
    const { node } = target;
    if (!keys || !node || !this.isNew(target, 'target', keys)) return;
    const exported = modules.exportedByAssigning(target);
    if (exported) return this.export(target, [...exported, ...keys]);
    if (t.isIdentifier(node)) return this.bindVariable(target, keys);
    if (t.isTSParameterProperty(node)) return this.bind(child(target, 'parameter'), keys);
    if (t.isAssignmentPattern(node)) return this.bind(child(target, 'left'), keys);
    if (t.isMemberExpression(node) && t.isThisExpression(node.object))
      return this.storeInField(target, keyOf(target), keys);
    if (t.isArrayPattern(node)) return children(target, 'elements').forEach((each) => this.bind(each, keys.slice(1)));
    if (!t.isObjectPattern(node)) return void this.uses.push({ path: target, keys });
    for (const property of children(target, 'properties')) {
      if (t.isRestElement(property.node)) this.bind(child(property, 'argument'), keys);
      else this.bind(child(property, 'value'), after([keyOf(property)], keys));
    }
  }

  private bindVariable(identifier: NodePath, keys: Key[]): void {
    const declaration = syntax.declarationOf(identifier);
    if (!declaration) return void this.uses.push({ path: identifier, keys });
    const exported = modules.exportedByDeclaring(declaration);
    if (exported) this.export(declaration, [...exported, ...keys]);
    if (isParameterProperty(declaration)) this.storeInField(declaration, (declaration.node as t.Identifier).name, keys);
    for (const reference of syntax.referencesTo(declaration)) {
      if (reference.key !== 'left' || !t.isAssignmentExpression(reference.parent)) this.reach(reference, keys);
    }
  }

  /** The file of `path` exports the value under these keys. */
  private export(path: NodePath, keys: Key[]): void {
    if (!this.isNew(path, 'export', keys)) return;
    const imports = keys.length > MAX_KEYS ? undefined : modules.importsOf(this.suite, path);
    if (!imports) return void this.uses.push({ path, keys });
    for (const specifier of imports) this.import(specifier.parentPath as NodePath, keys);
    for (const read of modules.readsOfOwnExports(path)) this.reach(read, keys);
  }

  private import(importer: NodePath, keys: Key[]): void {
    if (importer.type === 'ExportAllDeclaration') return this.export(importer, keys);
    if (importer.type === 'TSExternalModuleReference')
      return this.bind(child(importer.parentPath as NodePath, 'id'), keys);
    if (!/^(Import|ExportNamed)Declaration$/.test(importer.type)) return this.reach(importer, keys);
    for (const specifier of children(importer, 'specifiers')) {
      const taken = modules.takenBy(specifier);
      // The default export of CommonJS is all of its exports.
      const rest = after(taken, keys) ?? (taken[0] === 'default' ? keys : undefined);
      if (importer.type === 'ImportDeclaration') this.bind(child(specifier, 'local'), rest);
      else if (rest) this.export(specifier, [modules.exportedAs(specifier), ...rest]);
    }
  }
}
