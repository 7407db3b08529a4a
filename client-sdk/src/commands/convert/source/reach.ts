/** Makes our `test` reach a test: by its import, or by one `mergeTests` where the team's fixtures begin. */
import type { NodePath } from '@babel/traverse';
import * as t from '@babel/types';
import type { Splice } from '../../../codemod/source/edits.js';
import { exportsOf, takenBy } from '../../../codemod/source/exports.js';
import type { Refused, Sources } from '../../../codemod/source/index.js';
import { isRefused, refuse } from '../../../codemod/source/refusal.js';
import { scriptOf, type Suite } from '../../../codemod/source/script.js';
import {
  calleeName,
  child,
  children,
  declarationOf,
  isCall,
  isMember,
  keyOf,
  type Key,
} from '../../../codemod/source/syntax.js';
import type { Location } from '../../../playwright/calls.js';
import { changedImport, merged, OURS, PLAYWRIGHT } from './imports.js';
import type { Reached } from './plan.js';
import { bare, callsOfFrame, receiverOf } from './statements.js';

const MODIFIERS = /^(only|skip|fixme|fail|slow)$/;
const MAX_DEPTH = 40;

/** Where a `test` comes from. `base` is the first expression on its way that is extended or merged. */
type TestOrigin = 'ours' | { specifier?: NodePath<t.StringLiteral>; base?: NodePath };

function either(testOrigins: TestOrigin[]): TestOrigin {
  const known = testOrigins.find((each) => each !== 'ours' && (each.base ?? each.specifier));
  return testOrigins.includes('ours') ? 'ours' : (known ?? {});
}

function testOriginOf(suite: Suite, written: NodePath, keys: Key[], depth: number): TestOrigin {
  if (depth > MAX_DEPTH) return {};
  const path = bare(written);
  const follow = (next: NodePath, nextKeys = keys): TestOrigin => testOriginOf(suite, next, nextKeys, depth + 1);
  const based = (base: NodePath): TestOrigin => {
    const origin = follow(base, []);
    return origin === 'ours' ? origin : { ...origin, base: origin.base ?? base };
  };

  const specifier = scriptOf(path).specifiers.find(
    (each) => each === path || (isCall(path) && each.parentPath === path),
  );
  if (specifier?.node.value === OURS) return 'ours';
  if (specifier) {
    const script = suite.imported(specifier);
    return script ? either(exportsOf(script, keys).map((each) => follow(each.path, each.keys))) : { specifier };
  }
  if (isMember(path)) return follow(child(path, 'object'), [keyOf(path), ...keys]);
  if (isCall(path)) {
    const receiver = receiverOf(path);
    if (calleeName(path) === 'mergeTests') return either(children(path, 'arguments').map(based));
    return calleeName(path) === 'extend' && receiver ? based(receiver) : {};
  }
  if (t.isObjectExpression(path.node)) {
    const properties = children(path, 'properties');
    const named = properties.findLast((each) => each.isObjectProperty() && keyOf(each) === keys[0]);
    const spread = properties.filter((each) => each.isSpreadElement());
    return named
      ? follow(child(named, 'value'), keys.slice(1))
      : either(spread.map((each) => follow(child(each, 'argument'))));
  }

  const holder = t.isIdentifier(path.node) ? declarationOf(path)?.parentPath : undefined;
  if (!holder?.parentPath) return {};
  if (t.isModuleSpecifier(holder.node))
    return follow(child(holder.parentPath, 'source'), [...takenBy(holder), ...keys]);
  const isUnpacked = t.isObjectProperty(holder.node);
  const declarator = isUnpacked ? holder.parentPath.parentPath : holder;
  if (!t.isVariableDeclarator(declarator?.node) || !declarator.node.init) return {};
  return follow(child(declarator, 'init'), isUnpacked ? [keyOf(holder), ...keys] : keys);
}

function splicesFor(suite: Suite, test: Location): Splice[] | Refused {
  const [call] = callsOfFrame(suite, test);
  let callee = call && bare(child(call, 'callee'));
  while (callee && isMember(callee) && MODIFIERS.test(String(keyOf(callee)))) callee = child(callee, 'object');
  const origin = callee ? testOriginOf(suite, callee, [], 0) : {};
  if (origin === 'ours') return [];

  const { specifier, base } = origin;
  const isInFixtures = base && scriptOf(base).file !== test.file;
  const changed =
    specifier && PLAYWRIGHT.test(specifier.node.value) && !isInFixtures ? changedImport(specifier) : undefined;
  const splices = changed ?? (base && merged(base));
  const place = `${suite.repository.pathOf(test.file)}:${test.line}`;
  return (
    splices ??
    refuse(
      'not-found',
      `cannot tell where the \`test\` of ${place} is made: merge in that of ${OURS} with \`mergeTests\``,
    )
  );
}

/** `tests` are in the files as they were first read. */
export function withOurTest(sources: Sources, tests: Location[]): Reached {
  const suite = sources.only([]).suite();
  const refused: Reached['refused'] = [];
  const accepted = new Map<string, Splice[]>();
  let reached = sources;
  for (const test of tests) {
    const splices = splicesFor(suite, test);
    const key = JSON.stringify(splices);
    if (accepted.has(key)) continue;
    const outcome = isRefused(splices) ? splices : sources.splice([...accepted.values(), splices].flat());
    if (isRefused(outcome)) refused.push({ test, refusal: outcome });
    else if (!isRefused(splices)) {
      accepted.set(key, splices);
      reached = outcome.sources;
    }
  }
  return { sources: reached, refused };
}
