/** Runs the chosen tests as they are, and then again after each edit, until each has an outcome. */
import type { Sources } from '../../codemod/source/index.js';
import { counted } from '../../util/text.js';
import type { ListedTest, TestEnd } from '../../codemod/trials/reports.js';
import type { FailurePlace } from '../last-run.js';
import { afterFailure } from './after-failure.js';
import { afterPass } from './after-pass.js';
import { batchesOf } from './batches.js';
import { conclude, isMended, mendingOf, newCase, takeEdits, type Case } from './cases.js';
import type { FixContext } from './context.js';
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

  /** Tests are sampled by where they failed in the last run. */
  async run(failurePlaces: Map<string, FailurePlace>, size: number): Promise<Case[]> {
    const likeness = ({ test, hasFailed }: Case): string | undefined =>
      hasFailed && failurePlaces.has(test.id) ? JSON.stringify(failurePlaces.get(test.id)) : undefined;
    await bySample(this.thatAre('new'), { size, impact: this.context.impact, likeness }, () => this.settle());
    return [...this.cases.values()];
  }

  private thatAre(state: Case['state']): Case[] {
    return [...this.cases.values()].filter((one) => one.state === state && !one.isHeld);
  }

  private async settle(): Promise<void> {
    for (this.release(); this.thatAre('new').length + this.thatAre('ready').length > 0; this.release()) {
      await this.try('as they are', this.thatAre('new'), this.context.unedited);
      for (const { sources, cases } of batchesOf(this.thatAre('ready'), this.context.impact)) {
        const isProbe = sources.edits.length === 0;
        await this.try(
          isProbe ? 'to look behind menus' : `with ${counted(sources.edits.length, 'edit')}`,
          cases,
          sources,
        );
      }
    }
  }

  private async try(purpose: string, cases: Case[], sources: Sources): Promise<void> {
    if (cases.length === 0) return;
    const { context } = this;
    const tests = cases.map((one) => one.test);
    const probed = cases.filter(({ probe }) => probe === 'due').map((one) => one.test);
    const { ends, whyMissing, reviewsOf } = await context.trial(purpose, tests, sources, { share: SHARE, probed });
    const failures = [...ends.values()].filter((end) => end.status === 'failed');
    if (sources.edits.length === 0)
      for (const end of ends.values()) if (end.status === 'passed') this.sound.add(end.id);
    for (const one of cases) {
      const end = ends.get(one.test.id);
      // A probe's clicks may have been what let it pass.
      if (end?.status === 'passed' && one.probe !== 'due') afterPass(context, one, end, reviewsOf(one.test));
      else if (end && end.status !== 'skipped' && !one.lender) await afterFailure(context, one, end);
      else if (end?.status === 'failed') this.startOver(one);
      else if (await this.waitForEarlier(one, failures)) continue;
      else if (end) conclude(one, 'skipped', 'It is skipped, or marked to fail, and that is no pass.');
      else conclude(one, 'not_tried', whyMissing);
      if (one.lender && ![one.lender.state, 'not_tried'].includes(one.state)) this.startOver(one);
    }
  }

  /** It is not like its sample after all, so its verdict must come from its own failure. */
  private startOver(one: Case): void {
    const fresh = newCase(one.test, this.context.unedited, one.hasFailed);
    Object.assign(one, fresh, { lender: undefined, firstFailure: undefined });
  }

  /** Whether the test did not run because one before it failed. That one then becomes a case, if it is none. */
  private async waitForEarlier(one: Case, failures: TestEnd[]): Promise<boolean> {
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
    one.blockers = [];
    for (const { test, end } of earlier) {
      const known = this.cases.get(test.id);
      const isUntried = !known || (known.state === 'new' && known.isHeld);
      const blocker = known ?? { ...newCase(test, one.sources, true), ...mendingOf(one), repairedSteps: [] };
      this.cases.set(test.id, blocker);
      blocker.isHeld = false;
      one.blockers.push(blocker);
      if (isUntried) await afterFailure(this.context, blocker, end);
    }
    return true;
  }

  /** Gives each waiting test the patches of those that it waits for, once they have an outcome. */
  private release(): void {
    const isFree = ({ blockers }: Case): boolean => blockers.every(({ state }) => !/^(new|ready|waiting)$/.test(state));
    for (let free = this.thatAre('waiting').filter(isFree); free.length > 0;) {
      for (const one of free) inherit(one);
      free = this.thatAre('waiting').filter(isFree);
    }
  }
}

function inherit(one: Case): void {
  const giveUp = (blocker?: Case): void => conclude(one, 'not_tried', `"${blocker?.test.title}" fails before it.`);
  let { sources } = one;
  for (const blocker of one.blockers) {
    const merged = isMended(blocker) ? sources.merge(blocker.sources) : undefined;
    if (merged?.kind !== 'edited') return giveUp(blocker);
    sources = merged.sources;
  }
  const changes = one.blockers.flatMap((blocker) => blocker.changes);
  if (!takeEdits(one, sources, changes)) return giveUp(one.blockers[0]);
  const asked = one.blockers.filter(({ state }) => state === 'question');
  one.relinks = [...one.relinks, ...one.blockers.flatMap((blocker) => blocker.relinks)];
  one.doubts = [...one.doubts, ...asked.flatMap(({ doubts, grounds }) => [...doubts, ...grounds])];
}
