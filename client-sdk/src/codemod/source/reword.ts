/** Changes a text that a step expects, in its locator or else in its matcher. */
import type { Location } from '../../playwright/calls.js';
import { escapeRegExp } from '../../util/text.js';
import type { Repair, Argument } from '../repair-protocol.js';
import { originsOf } from './origins.js';
import { isRefused, refuse } from './refusal.js';
import { locate, relink, type TaskScope } from './relink.js';
import { rewriteArgument, together, type Splicing } from './rewrite.js';
import type { Suite } from './script.js';
import { ANY, calleeName, children, type Key } from './syntax.js';
import { isSame, madeBy } from './texts.js';

export type Rewording = NonNullable<Repair['rewording']>;

/** Our named controls' assertions begin with `expect`. */
const MATCHER = /^(to|expect)[A-Z]/;

function reworded(value: Argument, rewording: Rewording): Argument {
  const { before, after } = rewording;
  if (typeof value === 'string') return value.replace(before, () => after);
  if (typeof value !== 'object' || value.kind === 'locator') return value;
  if (value.kind === 'pattern')
    return { ...value, source: value.source.replace(escapeRegExp(before), () => escapeRegExp(after)) };
  const entries = Object.entries(value.entries).map(([key, each]) => [key, reworded(each, rewording)] as const);
  return { ...value, entries: Object.fromEntries(entries) };
}

function rewordMatcher(scope: TaskScope, rewording: Rewording, frames: Location[]): Splicing {
  const { suite } = scope;
  const found = locate(suite, frames, (call) => MATCHER.test(calleeName(call)));
  if (isRefused(found)) return found;
  const callers = { entered: [], stack: found.stack };
  const ways: Key[][] = [[], [ANY]];
  const expected = children(found.call, 'arguments')
    .slice(0, 1)
    .flatMap((path) =>
      ways.flatMap((keys) =>
        originsOf(suite, { path, callers }, keys).map(({ end }) => ({ path, keys, before: end && madeBy(suite, end) })),
      ),
    );
  for (const { path, keys, before } of expected) {
    if (before === undefined || isSame(before, reworded(before, rewording))) continue;
    return rewriteArgument({ ...scope, ...found }, path, keys, { before, after: reworded(before, rewording) });
  }
  return refuse('computed', `the expected text is not written out at ${suite.placeOf(found.call)}: edit it by hand`);
}

export function reword(suite: Suite, rewording: Rewording, frames: Location[]): Splicing {
  const scope: TaskScope = { suite, purposes: ['locator', 'expected'] };
  const relinks = rewording.links.flatMap((link) => {
    // A role or a test id is no text, whatever it spells.
    const isText = (at: number): boolean => at > 0 || !/^getBy(Role|TestId)$/.test(link.method);
    const args = link.args.map((value, at) => (isText(at) ? reworded(value, rewording) : value));
    return args.every((value, at) => isSame(value, link.args[at]))
      ? []
      : [{ link, calls: [{ method: link.method, args }] }];
  });
  return relinks.length > 0
    ? together(relinks.map((each) => relink(scope, each)))
    : rewordMatcher(scope, rewording, frames);
}
