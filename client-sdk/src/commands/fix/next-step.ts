/** What follows for a test from how its trial ended: another edit, or an outcome. */
import { relative } from 'node:path';
import { staleChecks, type StaleCheck } from '../../codemod/absence-checks.js';
import {
  ABSENCE_CHECKS,
  REPAIR,
  type AbsenceCheck,
  type Proposal,
  type Relink,
  type Repair,
} from '../../codemod/repair-protocol.js';
import type { Edited, Refused, Sources } from '../../codemod/source/index.js';
import type { TestEnd } from '../../codemod/trials/reports.js';
import { readRecord } from '../../codemod/trials/runner.js';
import { conclude, keyOf, type Case, type Patch } from './cases.js';

const MAX_REPAIRED_STEPS = 5;
/** With the trials for absence checks, and for the tests that run first. */
const MAX_ATTEMPTS = 15;
const RECORD_SIGHTINGS =
  'To record sightings, import `test` from @decision-broker/playwright, and run the tests once on the base, with the broker running.';

function placeOf({ site }: Repair | AbsenceCheck): string {
  return `${relative('.', site.file)}:${site.line}`;
}

/** False if the test has been here before, and so would go round in a circle. */
export function takeEdits(one: Case, sources: Sources, changes: string[]): boolean {
  const key = keyOf(sources);
  if (sources.edits.length === 0 || one.attempts.includes(key) || one.attempts.length >= MAX_ATTEMPTS) return false;
  one.attempts.push(key);
  one.sources = sources;
  one.changes = [...new Set([...one.changes, ...changes])];
  one.state = 'ready';
  return true;
}

/** The first proposal whose source can be edited, or else why the plainest cannot. */
function firstEditable(
  sources: Sources,
  proposals: Proposal[],
): (Edited & { proposal: Proposal }) | Refused | undefined {
  let refusal: Refused | undefined;
  for (const proposal of proposals) {
    const result = sources.relink(proposal);
    if (result.kind === 'edited') return { ...result, proposal };
    refusal ??= result;
  }
  return refusal;
}

function questionOf(sources: Sources, repairs: Repair[]): Patch | undefined {
  for (const { rewording, site } of repairs) {
    const result = rewording && sources.reword(rewording, [site]);
    if (!rewording || result?.kind !== 'edited') continue;
    return { sources: result.sources, changes: [`"${rewording.before}" became "${rewording.after}".`] };
  }
  return undefined;
}

function whyNoSuccessor(end: TestEnd, [repair]: Repair[]): string {
  const step = readRecord(end).steps.find(({ status }) => status === 'failed');
  const isAtLocator = Boolean(repair) || (Boolean(step?.selector) && step?.action !== 'intent');
  if (!isAtLocator) return 'No patch: it does not fail at a locator.';
  const finding = repair?.finding ?? 'The step has no sighting.';
  return `No patch. ${finding}${step?.sighting ? '' : ` ${RECORD_SIGHTINGS}`}`;
}

function repairStep(one: Case, repair: Repair): void {
  if (one.repairedSteps >= MAX_REPAIRED_STEPS)
    return conclude(one, 'not_patched', `No patch: it needs more than ${MAX_REPAIRED_STEPS} edits.`);
  const result = firstEditable(one.sources, repair.proposals);
  if (result?.kind !== 'edited') return conclude(one, 'not_patched', `No patch: ${result?.message}.`);
  if (!takeEdits(one, result.sources, [`${placeOf(repair)}: ${repair.finding}`]))
    return conclude(one, 'not_patched', `No patch: no one locator serves every use of ${placeOf(repair)}.`);
  one.relinks.push(...result.proposal);
  one.repairedSteps++;
}

/** A failure before the repaired step is at one that has passed, and says nothing of the edit unless it comes again. */
function fallsShort(end: TestEnd, { lastFailure, repairedSteps }: Case): boolean {
  const stepsPassed = (ended: TestEnd): number =>
    readRecord(ended).steps.findIndex(({ status }) => status === 'failed');
  if (!lastFailure || repairedSteps === 0) return false;
  const passed = stepsPassed(end);
  return passed >= 0 && passed < stepsPassed(lastFailure);
}

export function afterFailure(one: Case, end: TestEnd): void {
  const repairs = (end.attached[REPAIR] ?? []) as Repair[];
  const repairable = repairs.find((repair) => repair.proposals.length > 0);
  if (!repairable && !one.isRepeated && fallsShort(end, one)) {
    one.isRepeated = true;
    one.state = 'ready';
    return;
  }
  one.firstFailure ??= end;
  one.lastFailure = end;
  if (repairable) return repairStep(one, repairable);
  one.question = questionOf(one.sources, repairs);
  conclude(one, one.repairedSteps > 0 ? 'failed_further_on' : 'not_patched', whyNoSuccessor(end, repairs));
}

export function staleChecksIn(end: TestEnd, relinks: Relink[]): StaleCheck[] {
  return staleChecks(relinks, (end.attached[ABSENCE_CHECKS] ?? []).flat() as AbsenceCheck[]);
}

/** A pass counts only once no absence check is left with a locator that the patch has replaced. */
export function afterPass(one: Case, end: TestEnd): void {
  if (one.sources.edits.length === 0) return conclude(one, one.hasFailed ? 'flaky' : 'passed');
  const stale = staleChecksIn(end, one.relinks);
  const bar = (check: AbsenceCheck): void =>
    conclude(
      one,
      'not_patched',
      `No patch: the check at ${placeOf(check)} would keep the old locator, and could never fail.`,
    );

  let sources = one.sources;
  for (const { check, proposal } of stale) {
    const edited = proposal && one.sources.relink(proposal);
    const merged = edited?.kind === 'edited' ? sources.merge(edited.sources) : undefined;
    if (merged?.kind !== 'edited') return bar(check);
    sources = merged.sources;
  }
  const changes = stale.map(({ check }) => `${placeOf(check)}: The check for that control's absence follows it.`);
  if (!stale[0]) conclude(one, 'patched');
  else if (!takeEdits(one, sources, changes)) bar(stale[0].check);
}
