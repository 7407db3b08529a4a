/** Rewrites scripted tests into intent tests. It reads scripts and source, and runs nothing. plan.ts gives the order of calls. */
import type { NodePath } from '@babel/traverse';
import { offsetAt, type Range, type Splice } from '../../../codemod/source/edits.js';
import type { Refused, Sources } from '../../../codemod/source/index.js';
import { isRefused, refuse } from '../../../codemod/source/refusal.js';
import { child, rangeOf } from '../../../codemod/source/syntax.js';
import type { Location } from '../../../playwright/calls.js';
import { withIntent } from './parameter.js';
import type { Brief, Rewritten, ActionRun } from './plan.js';
import { intentFor } from './print.js';
import { withOurTest } from './reach.js';
import { holds, statementsOf, testFunctionAt } from './statements.js';
import { removalsIn, unusedIn } from './unused.js';

export * from './plan.js';
export { withOurTest } from './reach.js';
export { planTest } from './runs.js';

/** Removing a locator may leave the one that it was made from unused. */
const MAX_ROUNDS_OF_REMOVAL = 8;

/** Rounds of splices in one file, each made on what the last left. */
type History = Splice[][];

function moved(history: History, offset: number): number {
  const growth = ({ start, end, text }: Splice): number => text.length - (end - start);
  return history.reduce(
    (at, round) => round.filter(({ end }) => end <= at).reduce((sum, each) => sum + growth(each), at),
    offset,
  );
}

function rewriteFile(
  sources: Sources,
  file: string,
  runs: ActionRun[],
  briefs: ReadonlyMap<string, Brief>,
): Rewritten | Refused {
  const suite = sources.suite();
  const script = suite.script(file);
  const intents = new Map<ActionRun, Splice>();
  const splices: Splice[] = [];
  for (const run of runs) {
    const test = testFunctionAt(suite, run.test);
    if (!test) return refuse('not-found', `there is no test at ${suite.repository.pathOf(file)}:${run.test.line}`);
    const parameter = withIntent(test);
    const intent = intentFor(run, statementsOf(child(test, 'body')), parameter.name, briefs.get(run.id));
    const isNew = ({ start }: Splice): boolean => !splices.some((other) => other.start === start);
    intents.set(run, intent);
    splices.push(...parameter.splices.filter(isNew), intent);
  }

  const history: History = [];
  const unusedBefore = (script ? unusedIn(script) : []).map((identifier) => rangeOf(identifier).start);
  const wasUsed = (identifier: NodePath): boolean =>
    !unusedBefore.some((start) => moved(history, start) === rangeOf(identifier).start);
  let edited = sources;
  let round = splices;
  while (round.length > 0 && history.length <= MAX_ROUNDS_OF_REMOVAL) {
    const outcome = edited.splice(round);
    if (isRefused(outcome)) return outcome;
    edited = outcome.sources;
    history.push(round);
    const now = edited.suite().script(file);
    round = now ? removalsIn(now, wasUsed) : [];
  }

  const landing = ({ start, text }: Splice): Range => ({
    start: moved(history, start),
    end: moved(history, start) + text.length,
  });
  return {
    kind: 'rewritten',
    sources: edited,
    intents: [...intents].map(([run, splice]) => ({ run, range: landing(splice) })),
  };
}

/** `sources` are those that the runs were planned on. */
export function rewrite(
  sources: Sources,
  runs: ActionRun[],
  briefs: ReadonlyMap<string, Brief> = new Map(),
): Rewritten | Refused {
  const files = new Set(runs.map(({ test }) => test.file));
  const tests = runs.map(({ test }) => sources.original(test));
  const needed = withOurTest(sources.only([]), tests).sources.edits;
  const isKept = (file: string): boolean => files.has(file) || needed.some((edit) => edit.file === file);
  let rewritten: Rewritten = {
    kind: 'rewritten',
    sources: sources.only(sources.edits.filter(({ file }) => isKept(file))),
    intents: [],
  };
  for (const file of files) {
    const own = runs.filter(({ test }) => test.file === file);
    const outcome = rewriteFile(rewritten.sources, file, own, briefs);
    if (isRefused(outcome)) return outcome;
    rewritten = { ...outcome, intents: [...rewritten.intents, ...outcome.intents] };
  }
  return rewritten;
}

/** The run whose intent holds a frame of the stack, which is in the rewritten source. */
export function runAt({ sources, intents }: Rewritten, stack: Location[]): ActionRun | undefined {
  const isIn = ({ run, range }: Rewritten['intents'][number], { file, line, column }: Location): boolean => {
    const start = run.at.file === file ? offsetAt(sources.textOf(file), line, column) : -1;
    return holds(range, { start, end: start + 1 });
  };
  return intents.find((intent) => stack.some((frame) => isIn(intent, frame)))?.run;
}
