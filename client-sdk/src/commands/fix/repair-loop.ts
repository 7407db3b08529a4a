/** Runs the chosen tests as they are, and then again after each edit, until each has an outcome. */
import type { Sources } from '../../codemod/source/index.js';
import { counted } from '../../codemod/trials/progress.js';
import type { ListedTest, TestEnd } from '../../codemod/trials/reports.js';
import type { FailurePlace } from '../last-run.js';
import { batchesOf } from './batches.js';
import { conclude, keyOf, newCase, type Case } from './cases.js';
import type { FixContext } from './context.js';
import { afterFailure, afterPass, takeEdits } from './next-step.js';
import { bySample } from './sampling.js';

/** The rest of each limit is kept for the tests that share an edited line, without which no patch is offered. */
const SHARE = 0.8;

export class RepairLoop {
  private readonly cases = new Map<string, Case>();
  private readonly listed: Map<string, ListedTest>;
  /** The ids of the tests that passed as they are, the set-up and serial ones too. */
  private readonly sound = new Set<string>();

  constructor(private readonly context: FixContext) {
    const { listing, chosen, failed } = context.selection;
    this.listed = new Map(listing.tests.map((test) => [test.id, test]));
    for (const test of chosen) this.cases.set(test.id, newCase(test, context.unedited, failed.has(test.id)));
  }

  /** Tests are sampled by where they failed in the last run, and again by their first edit. */
  async run(failurePlaces: Map<string, FailurePlace>, size: number): Promise<Case[]> {
    const { impact, unedited } = this.context;
    const byFailurePlace = ({ test, hasFailed }: Case): string | undefined =>
      hasFailed && failurePlaces.has(test.id) ? JSON.stringify(failurePlaces.get(test.id)) : undefined;
    await bySample(this.thatAre('new'), { size, impact, likeness: byFailurePlace }, async () => {
      await this.try('as they are', this.thatAre('new'), unedited);
      const blockers = new Set(this.thatAre('waiting').flatMap((one) => one.blockers));
      const byEdit = (one: Case): string | undefined => (blockers.has(one) ? undefined : keyOf(one.sources));
      await bySample(this.thatAre('ready'), { size, impact, likeness: byEdit }, () => this.repairStep());
    });
    return [...this.cases.values()];
  }

  private thatAre(state: Case['state']): Case[] {
    return [...this.cases.values()].filter((one) => one.state === state && !one.isHeld);
  }

  private async repairStep(): Promise<void> {
    for (this.release(); this.thatAre('ready').length > 0; this.release()) {
      for (const { sources, cases } of batchesOf(this.thatAre('ready'), this.context.impact))
        await this.try(`with ${counted(sources.edits.length, 'edit')}`, cases, sources);
    }
  }

  private async try(purpose: string, cases: Case[], sources: Sources): Promise<void> {
    if (cases.length === 0) return;
    const tests = cases.map((one) => one.test);
    const { ends, whyMissing } = await this.context.trial(purpose, tests, sources, SHARE);
    const failures = [...ends.values()].filter((end) => end.status === 'failed');
    if (sources.edits.length === 0)
      for (const end of ends.values()) if (end.status === 'passed') this.sound.add(end.id);
    for (const one of cases) {
      const end = ends.get(one.test.id);
      if (end?.status === 'passed') afterPass(one, end);
      else if (end?.status === 'failed') afterFailure(one, end);
      else if (this.waitForEarlier(one, failures)) continue;
      else if (end) conclude(one, 'skipped', 'It is skipped, or marked to fail, and that is no pass.');
      else conclude(one, 'not_tried', whyMissing);
    }
  }

  /** Whether the test did not run because one before it failed. That one then becomes a case, if it is none. */
  private waitForEarlier(one: Case, failures: TestEnd[]): boolean {
    const earlier = failures.flatMap((end) => {
      const test = this.listed.get(end.id);
      return test && this.context.impact.runsBefore(test, one.test) ? [{ test, end }] : [];
    });
    if (earlier.length === 0 || one.test.isSkippedOrFailing) return false;
    const broken = earlier.find(({ test }) => this.sound.has(test.id));
    if (broken) {
      conclude(one, 'not_patched', `No patch: it would break "${broken.test.title}", which runs first.`);
      return true;
    }
    one.state = 'waiting';
    one.blockers = earlier.map(({ test, end }) => {
      const known = this.cases.get(test.id);
      const isUntried = !known || (known.state === 'new' && known.isHeld);
      const blocker = known ?? { ...newCase(test, one.sources, true), changes: one.changes };
      this.cases.set(test.id, blocker);
      blocker.isHeld = false;
      if (isUntried) afterFailure(blocker, end);
      return blocker;
    });
    return true;
  }

  /** Gives each waiting test the patches of those that it waits for, once they have an outcome. */
  private release(): void {
    const isFree = ({ blockers }: Case): boolean => blockers.every(({ state }) => !/^(ready|waiting)$/.test(state));
    for (let free = this.thatAre('waiting').filter(isFree); free.length > 0;) {
      for (const one of free) inherit(one);
      free = this.thatAre('waiting').filter(isFree);
    }
  }
}

function inherit(one: Case): void {
  const giveUp = (blocker?: Case): void =>
    conclude(one, 'not_tried', `It does not run, because "${blocker?.test.title}" fails before it.`);
  let { sources } = one;
  for (const blocker of one.blockers) {
    const merged = blocker.state === 'patched' ? sources.merge(blocker.sources) : undefined;
    if (merged?.kind !== 'edited') return giveUp(blocker);
    sources = merged.sources;
  }
  const changes = one.blockers.flatMap((blocker) => blocker.changes);
  if (!takeEdits(one, sources, changes)) return giveUp(one.blockers[0]);
  one.relinks.push(...one.blockers.flatMap((blocker) => blocker.relinks));
}
