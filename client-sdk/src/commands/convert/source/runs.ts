/** Gathers a test's consecutive steps into runs, and lists what stays. */
import type { NodePath } from '@babel/traverse';
import type { RecordedScript, ScriptedCall } from '../../../codemod/conversion-protocol.js';
import type { Sources } from '../../../codemod/source/index.js';
import { rangeOf } from '../../../codemod/source/syntax.js';
import type { Location } from '../../../playwright/calls.js';
import { aimOf } from './aim.js';
import { takesIntent } from './parameter.js';
import type { ConversionPlan, ActionRun, Stayed, StayReason } from './plan.js';
import { hasCommentIn, isAssertion, locationOf, testFunctionAt } from './statements.js';
import { ScriptSteps, type ConvertibleStatement } from './steps.js';

/** Well below the broker's default limits on an attempt's steps and time. */
const MAX_ACTIONS = 12;
const EVALUATES = /^(\$\$?eval|evaluate\w*)$/;

/** One statement, as each script has it. */
type Agreed = [ConvertibleStatement, ...ConvertibleStatement[]];

function agree(readings: ScriptSteps[], statement: NodePath): Agreed | StayReason | undefined {
  const outcomes = readings.map((reading) => reading.stepOf(statement));
  const reason = outcomes.find((outcome) => typeof outcome === 'string');
  const [first, ...others] = outcomes.filter((outcome) => typeof outcome === 'object');
  if (reason || !first) return reason;
  const wording = (step: ConvertibleStatement): string => JSON.stringify([aimOf([step]), step.page]);
  const isSame = others.length === readings.length - 1 && others.every((other) => wording(other) === wording(first));
  return isSame ? [first, ...others] : 'varies';
}

function continues(steps: ConvertibleStatement[], next: ConvertibleStatement): boolean {
  const last = steps.at(-1);
  if (!last || last.statement.getNextSibling().node !== next.statement.node || last.page !== next.page) return false;
  const gap = { start: rangeOf(last.statement).end, end: rangeOf(next.statement).start };
  const actions = [...steps, next].flatMap((step) => step.actions);
  // An intent's values are evaluated before its first action.
  const isStable = next.actions.every(({ own }) => own?.expression.isStable ?? true);
  return isStable && actions.length <= MAX_ACTIONS && !hasCommentIn(next.statement, gap);
}

function assertionsAfter(statement: NodePath, readings: ScriptSteps[]): NodePath[] {
  const acts = (each: NodePath): boolean => readings.some((reading) => reading.stepOf(each) !== undefined);
  const following = statement.getAllNextSiblings();
  const end = following.findIndex((each) => !isAssertion(each) || acts(each));
  return end < 0 ? following : following.slice(0, end);
}

function runOf(test: Location, group: Agreed[], readings: ScriptSteps[]): ActionRun {
  const steps = group.map(([step]) => step);
  const [first, last] = [steps[0], steps.at(-1)] as [ConvertibleStatement, ConvertibleStatement];
  const actions = readings.map((_, script) => group.flatMap((agreed) => agreed[script]?.actions ?? []));
  const at = locationOf(first.statement);
  return {
    id: `${at.file}:${at.line}:${at.column}`,
    test,
    at,
    calls: actions.map((each) => each.map(({ call }) => call)),
    varying: actions.map((each) => each.filter(({ own }) => own && !own.expression.isConstant).map(({ call }) => call)),
    ...aimOf(steps),
    page: first.page,
    actions: steps.map(({ statement }) => rangeOf(statement)),
    assertions: assertionsAfter(last.statement, readings).map(rangeOf),
  };
}

/** `reasonOf` is asked of each action, and gives nothing for one that is converted. */
function stayedIn(
  scripts: RecordedScript[],
  test: Location,
  reasonOf: (script: number, call: number) => StayReason | undefined,
): Stayed[] {
  const stayedOf = ({ kind, method, stack }: ScriptedCall, script: number, call: number): Stayed[] => {
    const isEvaluation = EVALUATES.test(method);
    const reason = kind === 'action' || isEvaluation ? reasonOf(script, call) : undefined;
    if (isEvaluation && reason !== 'set-up') return [{ at: stack[0] ?? test, method, reason: 'evaluate' }];
    return reason && !isEvaluation ? [{ at: stack[0] ?? test, method, reason }] : [];
  };
  const stayed = scripts.flatMap(({ calls }, script) => calls.flatMap((call, index) => stayedOf(call, script, index)));
  return [...new Map(stayed.map((each) => [JSON.stringify(each), each])).values()];
}

/** `scripts` are those of every test that is declared at `test`: one for each project, and for each turn of a loop. */
export function planTest(sources: Sources, test: Location, scripts: RecordedScript[]): ConversionPlan {
  const suite = sources.suite();
  const fn = testFunctionAt(suite, test);
  if (!fn || !takesIntent(fn)) return { runs: [], stayed: stayedIn(scripts, test, () => 'declaration') };
  if (scripts.some(({ isCutShort }) => isCutShort))
    return { runs: [], stayed: stayedIn(scripts, test, () => 'cut-short') };

  const readings = scripts.map((script) => new ScriptSteps(suite, fn, script));
  const reasons = new Map<NodePath, StayReason>();
  const groups: Agreed[][] = [];
  for (const statement of readings[0]?.statements ?? []) {
    const outcome = agree(readings, statement);
    if (typeof outcome === 'string') reasons.set(statement, outcome);
    if (typeof outcome !== 'object') continue;
    const open = groups.at(-1) ?? [];
    const steps = open.map(([step]) => step);
    if (continues(steps, outcome[0])) open.push(outcome);
    else groups.push([outcome]);
  }

  const reasonOf = (script: number, call: number): StayReason | undefined => {
    const owner = readings[script]?.ownerOf(call);
    const reason = owner ? reasons.get(owner) : 'set-up';
    const isOwn = reason !== 'set-up' && reason !== 'shared-helper';
    return (isOwn ? scripts[script]?.calls[call]?.obstacle : undefined) ?? reason;
  };
  return { runs: groups.map((group) => runOf(test, group, readings)), stayed: stayedIn(scripts, test, reasonOf) };
}
