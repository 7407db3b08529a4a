/** Tries the patches together on the other tests that may run an edited line. None may break one, or hide its regression. */
import type { Sources } from '../../codemod/source/index.js';
import type { ListedTest, TestEnd } from '../../codemod/trials/reports.js';
import { readRecord } from '../../codemod/trials/runner.js';
import { hasForeignEdit } from './batches.js';
import { conclude, type Case, type CaseState } from './cases.js';
import type { FixContext } from './context.js';
import { staleChecksIn } from './next-step.js';
import { isWithdrawn, offersOf, together, withdraw, withdrawConflicts, type Offer } from './offers.js';

/** A test, with its own edits and how it does with only those. */
type AffectedTest = { test: ListedTest; own: Sources } & (
  { alone: 'unknown' | 'passes' } | { alone: 'fails'; failed: Case; failure: TestEnd }
);

const PASSING: CaseState[] = ['passed', 'flaky', 'patched'];

function affectedTestsOf({ selection, unedited }: FixContext, cases: Case[]): AffectedTest[] {
  const byId = new Map(cases.map((one) => [one.test.id, one]));
  return selection.listing.tests.flatMap((test): AffectedTest[] => {
    const one = byId.get(test.id);
    if (!one) return test.isSkippedOrFailing ? [] : [{ test, own: unedited, alone: 'unknown' }];
    if (one.sample) return [];
    const { state, sources: own, lastFailure: failure } = one;
    if (PASSING.includes(state)) return [{ test, own, alone: 'passes' }];
    return failure ? [{ test, own, alone: 'fails', failed: one, failure }] : [];
  });
}

class AffectedTestCheck {
  /** The failing tests that other tests' patches made pass, each with those patches. */
  private readonly fixedByOthers = new Map<Case, Offer[]>();

  constructor(
    private readonly context: FixContext,
    private readonly cases: Case[],
  ) {}

  /** A withdrawal changes what the remaining patches are applied with, so the tests that it touched are tried again. */
  async run(): Promise<void> {
    withdrawConflicts(offersOf(this.cases));
    let changed = offersOf(this.cases);
    while (changed.length > 0) {
      const offers = offersOf(this.cases);
      const isDue = (affected: AffectedTest): boolean =>
        this.touching(offers, affected).length > 0 && this.touching(changed, affected).length > 0;
      await this.try(offers, affectedTestsOf(this.context, this.cases).filter(isDue));
      changed = offers.filter(isWithdrawn);
    }
    for (const [one, offers] of this.fixedByOthers) if (!offers.some(isWithdrawn)) this.share(one, offers);
  }

  private touching(offers: Offer[], { test, own }: AffectedTest): Offer[] {
    return offers.filter((offer) => hasForeignEdit(offer.sources, own, [test], this.context.impact));
  }

  private async try(offers: Offer[], affectedTests: AffectedTest[]): Promise<void> {
    const { unedited } = this.context;
    const patched = await this.ends('that may share an edited line', affectedTests, together(unedited, offers), offers);
    const failing: AffectedTest[] = [];
    for (const [affected, end] of patched) {
      if (affected.alone !== 'fails' && end?.status !== 'passed') failing.push(affected);
      if (affected.alone === 'fails' && end?.status === 'passed') this.weighNewPass(offers, affected, end);
    }
    const unknown = failing.filter(({ alone }) => alone === 'unknown');
    const unpatched = await this.ends('unpatched, to see if they failed before', unknown, unedited, offers);
    for (const affected of failing)
      if (affected.alone === 'passes' || unpatched.get(affected)?.status === 'passed')
        await this.blame(offers, affected);
  }

  /** A test has no end if one before it failed. Any other that did not run is left out, and its patches are withdrawn. */
  private async ends(
    purpose: string,
    affectedTests: AffectedTest[],
    sources: Sources,
    offers: Offer[],
  ): Promise<Map<AffectedTest, TestEnd | undefined>> {
    if (affectedTests.length === 0) return new Map();
    const { selection, impact, trial } = this.context;
    const tests = affectedTests.map((affected) => affected.test);
    const { ends, whyMissing } = await trial(purpose, tests, sources);
    const failed = selection.listing.tests.filter((test) => ends.get(test.id)?.status === 'failed');
    const isTried = ({ test }: AffectedTest): boolean =>
      ends.has(test.id) || failed.some((other) => impact.runsBefore(other, test));
    for (const affected of affectedTests.filter((one) => !isTried(one))) {
      const note = `Its patch passed, but is not offered untried on "${affected.test.title}", which may share the line. ${whyMissing}`;
      for (const offer of this.touching(offers, affected)) withdraw(offer, note, 'not_tried');
    }
    return new Map(affectedTests.filter(isTried).map((affected) => [affected, ends.get(affected.test.id)]));
  }

  /** If its step has a sighting and still got no successor, the new locator has found another control. */
  private weighNewPass(offers: Offer[], affected: AffectedTest & { alone: 'fails' }, end: TestEnd): void {
    const touching = this.touching(offers, affected);
    if (readRecord(affected.failure).steps.some((step) => step.status === 'failed' && step.sighting)) {
      const note = `No patch: it would hide the failure of "${affected.test.title}", whose control has no successor.`;
      return touching.forEach((offer) => withdraw(offer, note));
    }
    const relinks = touching.flatMap((offer) => offer.cases.flatMap((one) => one.relinks));
    if (staleChecksIn(end, relinks).length === 0) return void this.fixedByOthers.set(affected.failed, touching);
    const note = `No patch: it would leave "${affected.test.title}" with an absence check that could never fail.`;
    touching.forEach((offer) => withdraw(offer, note));
  }

  private share(one: Case, offers: Offer[]): void {
    const { unedited, impact } = this.context;
    const all = together(unedited, offersOf(this.cases));
    const tests = impact.withPrerequisites([one.test]);
    one.sources = all.only(all.edits.filter((edit) => tests.some((test) => impact.touches(edit, test))));
    one.changes = [...new Set([...one.changes, ...offers.flatMap((offer) => offer.changes)])];
    one.question = undefined;
    conclude(one, 'patched', 'It passed with a patch that was made for another test.');
  }

  /** If no patch breaks the test by itself, they do so together. */
  private async blame(offers: Offer[], affected: AffectedTest): Promise<void> {
    const suspects = this.touching(offers, affected);
    // With one of them withdrawn, the test is tried again anyway.
    if (suspects.some(isWithdrawn)) return;
    const culprits: Offer[] = [];
    for (const suspect of suspects.length > 1 ? suspects : []) {
      const alone = together(affected.own, [suspect]);
      const { ends } = await this.context.trial('with one patch, to see which breaks it', [affected.test], alone);
      if (ends.get(affected.test.id)?.status !== 'passed') culprits.push(suspect);
    }
    for (const offer of culprits.length > 0 ? culprits : suspects)
      withdraw(offer, `No patch: it would break "${affected.test.title}", which shares the line.`);
  }
}

export function checkAffectedTests(context: FixContext, cases: Case[]): Promise<void> {
  return new AffectedTestCheck(context, cases).run();
}
