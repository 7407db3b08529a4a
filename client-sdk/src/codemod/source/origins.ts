/** Follows a value back to the expressions that may have made it. */
import type { NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import { constructorOf, membersAmong, nameOfFunction, ownerOf, valueOfMember } from './classes.js';
import { exportsOf, takenBy, type Within } from './exports.js';
import { scriptOf, type Suite } from './script.js';
import * as syntax from './syntax.js';
import { ANY, child, children, isCall, isMember, keyOf, mayBeSame, RESULT, type CallPath, type Key } from './syntax.js';

/** What is known of the calls that led to an expression. */
export interface Callers {
  /** Calls whose results were followed into their functions, innermost first. */
  entered: CallPath[];
  /** The calls on the stack, innermost first. Without them a parameter may hold anything. */
  stack?: CallPath[];
}

export interface Site {
  path: NodePath;
  callers: Callers;
}

export interface ValueOrigin {
  /** The expression that makes the value. Missing where it cannot be told. */
  end?: Site;
  /** The expressions that have the value on its way, from the first that was asked about to the end. */
  trail: Site[];
}

type Lead = (Within & { callers?: Callers }) | typeof UNKNOWN;

const UNKNOWN = 'unknown';
const MAX_DEPTH = 60;
const MAX_STEPS = 5000;
const ELEMENT_METHODS = /^(forEach|map|flatMap)$/;

export const NO_CALLERS: Callers = { entered: [] };

export function originsOf(suite: Suite, site: Site, keys: Key[] = []): ValueOrigin[] {
  return new OriginSearch(suite).follow(site, keys, 0);
}

/** The functions that a call may run, and whether it may run others. */
export function calleesOf(suite: Suite, call: CallPath): { functions: NodePath[]; isCertain: boolean } {
  return new OriginSearch(suite).calleesOf(call, 0);
}

class OriginSearch {
  private steps = 0;

  constructor(private readonly suite: Suite) {}

  follow(site: Site, keys: Key[], depth: number): ValueOrigin[] {
    this.steps += 1;
    if (depth > MAX_DEPTH || this.steps > MAX_STEPS) return [{ trail: [] }];
    const here = keys.length === 0 ? [site] : [];
    const leads = this.leadsFrom(site, keys, depth + 1);
    if (!leads) return keys.length === 0 ? [{ end: site, trail: here }] : this.guess(site, keys, depth + 1);
    const origins = leads.flatMap((lead) =>
      lead === UNKNOWN
        ? this.guess(site, keys, depth + 1)
        : this.follow({ path: lead.path, callers: lead.callers ?? site.callers }, lead.keys, depth + 1),
    );
    return origins.map(({ end, trail }) => ({ end, trail: [...here, ...trail] }));
  }

  calleesOf(call: CallPath, depth: number): { functions: NodePath[]; isCertain: boolean } {
    const ends = this.follow({ path: child(call, 'callee'), callers: NO_CALLERS }, [], depth).map(
      ({ end }) => end?.path,
    );
    const functions = ends.flatMap((end) =>
      end?.isClass() ? this.constructorsOf(end, depth) : end?.isFunction() ? [end] : [],
    );
    return { functions, isCertain: functions.length > 0 && functions.length === ends.length };
  }

  private constructorsOf(owner: NodePath, depth: number): NodePath[] {
    const own = constructorOf(owner);
    const parent = child(owner, 'superClass');
    if (own || !parent.node) return own ? [own] : [];
    const ends = this.follow({ path: parent, callers: NO_CALLERS }, [], depth + 1);
    return ends.flatMap(({ end }) => (end?.path.isClass() ? this.constructorsOf(end.path, depth + 1) : []));
  }

  /** An object that cannot be followed, such as a fixture, may be of any class that has a member of that name. */
  private guess({ callers }: Site, [name, ...rest]: Key[], depth: number): ValueOrigin[] {
    const members = typeof name === 'string' ? membersAmong(this.suite.mentionsOf(name), rest) : [];
    return [{ trail: [] }, ...members.flatMap(({ path, keys }) => this.follow({ path, callers }, keys, depth))];
  }

  /** Nothing if the expression makes its value itself. */
  private leadsFrom(site: Site, keys: Key[], depth: number): Lead[] | undefined {
    const { path, callers } = site;
    const { node } = path;
    const to = (...paths: NodePath[]): Lead[] => paths.map((next) => ({ path: next, keys }));
    const inner = syntax.wrapped(path);
    if (inner) return to(inner);
    if (t.isIdentifier(node)) return this.variable(site, keys, depth);
    if (t.isConditionalExpression(node)) return to(child(path, 'consequent'), child(path, 'alternate'));
    if (t.isLogicalExpression(node)) return to(child(path, 'left'), child(path, 'right'));
    if (t.isThisExpression(node) || t.isSuper(node)) {
      const owner = ownerOf(path);
      const meant = owner && t.isSuper(node) ? child(owner, 'superClass') : owner;
      return meant?.node ? to(meant) : [UNKNOWN];
    }
    const specifier = scriptOf(path).specifiers.find(
      (each) => each === path || (isCall(path) && each.parentPath === path),
    );
    if (specifier) {
      const script = this.suite.imported(specifier);
      return script ? exportsOf(script, keys) : [UNKNOWN];
    }
    if (isMember(path)) return [{ path: child(path, 'object'), keys: [this.keyIn(path, callers, depth), ...keys] }];
    if (isCall(path) && !syntax.isRegExpCall(path)) {
      const entered = { ...callers, entered: [path, ...callers.entered] };
      return [
        { path: child(path, 'callee'), keys: t.isNewExpression(node) ? keys : [RESULT, ...keys], callers: entered },
      ];
    }
    return keys.length === 0 ? undefined : this.inside(path, keys);
  }

  private keyIn(member: NodePath, callers: Callers, depth: number): Key {
    if (keyOf(member) !== ANY) return keyOf(member);
    const [only, ...others] = this.follow({ path: child(member, 'property'), callers }, [], depth);
    const node = only?.end?.path.node;
    return others.length === 0 && t.isStringLiteral(node) ? node.value : ANY;
  }

  private inside(holder: NodePath, keys: Key[]): Lead[] | undefined {
    const [key, ...rest] = keys;
    const among = (members: NodePath[]): Lead[] =>
      members.flatMap((member, at) => {
        if (member.isSpreadElement()) return [{ path: child(member, 'argument'), keys }];
        if (!t.isArrayExpression(holder.node)) return mayBeSame(key, keyOf(member)) ? valueOfMember(member, rest) : [];
        return member.node && mayBeSame(key, String(at)) ? [{ path: member, keys: rest }] : [];
      });
    if (t.isFunction(holder.node)) {
      return key === RESULT ? syntax.resultsOf(holder).map((path) => ({ path, keys: rest })) : undefined;
    }
    if (t.isObjectExpression(holder.node)) return among(children(holder, 'properties'));
    if (t.isArrayExpression(holder.node)) return among(children(holder, 'elements'));
    if (t.isTSEnumDeclaration(holder.node)) return among(children(holder, 'members'));
    if (!t.isClass(holder.node) || typeof key !== 'string') return undefined;
    const mentions = scriptOf(holder).names.get(key) ?? [];
    const inClass = mentions.filter((mention) => mention.isDescendant(holder));
    const own = membersAmong(inClass, rest);
    if (own.length > 0) return own;
    return holder.node.superClass ? [{ path: child(holder, 'superClass'), keys }] : undefined;
  }

  private variable({ path, callers }: Site, keys: Key[], depth: number): Lead[] {
    const declaration = syntax.declarationOf(path);
    if (!declaration) return [UNKNOWN];
    const assigned = syntax
      .referencesTo(declaration)
      .filter(
        ({ key, parent }) => t.isUpdateExpression(parent) || (key === 'left' && t.isAssignmentExpression(parent)),
      );
    return [declaration, ...assigned].flatMap((target) => this.givenTo(target, keys, callers, depth));
  }

  /** What is bound or assigned to an identifier or a pattern. */
  private givenTo(target: NodePath, keys: Key[], callers: Callers, depth: number): Lead[] {
    const holder = target.parentPath as NodePath;
    const { node } = holder;
    const outer = (path: NodePath, ...prefix: Key[]): Lead[] =>
      this.givenTo(path, [...prefix, ...keys], callers, depth);
    if (target.listKey === 'params') return this.passedTo(target, keys, callers, depth);
    if (t.isTSParameterProperty(node)) return outer(holder);
    if (t.isObjectProperty(node)) return outer(holder.parentPath as NodePath, keyOf(holder));
    if (t.isArrayPattern(node)) return outer(holder, String(target.key));
    if (t.isAssignmentPattern(node)) return [...outer(holder), { path: child(holder, 'right'), keys }];
    if (t.isAssignmentExpression(node, { operator: '=' })) return [{ path: child(holder, 'right'), keys }];
    if (t.isModuleSpecifier(node)) {
      return [{ path: child(holder.parentPath as NodePath, 'source'), keys: [...takenBy(holder), ...keys] }];
    }
    if (t.isTSImportEqualsDeclaration(node) && t.isTSExternalModuleReference(node.moduleReference)) {
      return [{ path: child(holder, 'moduleReference.expression'), keys }];
    }
    if (t.isFunction(node) || t.isClass(node) || t.isTSEnumDeclaration(node)) return [{ path: holder, keys }];
    if (!t.isVariableDeclarator(node)) return [UNKNOWN];
    if (node.init) return [{ path: child(holder, 'init'), keys }];
    const loop = holder.parentPath?.key === 'left' ? holder.parentPath.parentPath : undefined;
    if (!loop) return [];
    return loop.isForOfStatement() ? [{ path: child(loop, 'right'), keys: [ANY, ...keys] }] : [UNKNOWN];
  }

  private passedTo(parameter: NodePath, keys: Key[], callers: Callers, depth: number): Lead[] {
    const fn = parameter.parentPath as NodePath;
    const position = Number(parameter.key);
    const runsIt = (call: CallPath): boolean =>
      this.calleesOf(call, depth).functions.some(({ node }) => node === fn.node);
    const argumentOf = (call: CallPath, outer: Callers): Lead[] => {
      const passed = children(call, 'arguments').slice(0, position + 1);
      if (passed.some(({ node }) => t.isSpreadElement(node))) return [UNKNOWN];
      return passed.slice(position).map((path) => ({ path, keys, callers: outer }));
    };

    const iteration = fn.listKey === 'arguments' && position === 0 ? fn.parentPath : null;
    if (
      isCall(iteration) &&
      isMember(child(iteration, 'callee')) &&
      ELEMENT_METHODS.test(syntax.calleeName(iteration))
    ) {
      return [{ path: child(iteration, 'callee.object'), keys: [ANY, ...keys] }];
    }
    const { entered, stack } = callers;
    const entry = entered.find(runsIt);
    if (entry) return argumentOf(entry, { stack, entered: entered.slice(entered.indexOf(entry) + 1) });
    const name = nameOfFunction(fn);
    if (!stack || (!name && fn.listKey === 'arguments')) return [UNKNOWN];
    const frame = stack.find(runsIt);
    if (frame) return argumentOf(frame, { entered: [], stack: stack.slice(stack.indexOf(frame) + 1) });

    // A constructor has returned by now, and a function that returns a promise without awaiting it leaves no frame.
    const mentions = name ? this.suite.mentionsOf(name) : [];
    const calls = mentions.flatMap(
      (mention) => syntax.callOf(syntax.keyedBy(mention) ?? mention) ?? superCallOf(mention) ?? [],
    );
    return [UNKNOWN, ...calls.filter(runsIt).flatMap((call) => argumentOf(call, { entered: [], stack }))];
  }
}

/** For the name after `extends`. */
function superCallOf({ key, parentPath }: NodePath): CallPath | undefined {
  const made = key === 'superClass' && parentPath ? constructorOf(parentPath) : undefined;
  const statements = made ? children(made, 'body.body').filter((each) => each.isExpressionStatement()) : [];
  const calls = statements.map((statement) => child(statement, 'expression')).filter(isCall);
  return calls.find(({ node }) => t.isSuper(node.callee));
}
