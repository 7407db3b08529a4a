/** Tries the patches together on the other tests that may run an edited line. None may break one, or hide its regression. */
import type { Sources } from '../../codemod/source/index.js';
import type { ListedTest, TestEnd } from '../../codemod/trials/reports.js';
import { readRecord } from '../../codemod/trials/runner.js';
import { intrudes } from './batches.js';
import { conclude, type Case, type State } from './cases.js';
import type { Workshop } from './context.js';
import { strandedIn } from './next-step.js';
import { isWithdrawn, offersOf, together, withdraw, withdrawConflicts, type Offer } from './offers.js';

/** A test, with its own edits and how it does with only those. */
type Sharer = { test: ListedTest; own: Sources } & (
  { alone: 'unknown' | 'passes' } | { alone: 'fails'; failed: Case; failure: TestEnd }
);

const PASSING: State[] = ['passed', 'flaky', 'patched'];

function sharersOf({ selection, unedited }: Workshop, cases: Case[]): Sharer[] {
  const byId = new Map(cases.map((one) => [one.test.id, one]));
  return selection.listing.tests.flatMap((test): Sharer[] => {
    const one = byId.get(test.id);
    if (!one) return test.isExcused ? [] : [{ test, own: unedited, alone: 'unknown' }];
    if (one.sample) return [];
    const { state, sources: own, lastFailure: failure } = one;
    if (PASSING.includes(state)) return [{ test, own, alone: 'passes' }];
    return failure ? [{ test, own, alone: 'fails', failed: one, failure }] : [];
  });
}

class SharerCheck {
  /** The failing tests that other tests' patches made pass, each with those patches. */
  private readonly mendedAlong = new Map<Case, Offer[]>();

  constructor(
    private readonly workshop: Workshop,
    private readonly cases: Case[],
  ) {}

  /** A withdrawal changes what the remaining patches are applied with, so the tests that it touched are tried again. */
  async run(): Promise<void> {
    withdrawConflicts(offersOf(this.cases));
    let changed = offersOf(this.cases);
    while (changed.length > 0) {
      const offers = offersOf(this.cases);
      const isDue = (sharer: Sharer): boolean =>
        this.touching(offers, sharer).length > 0 && this.touching(changed, sharer).length > 0;
      await this.try(offers, sharersOf(this.workshop, this.cases).filter(isDue));
      changed = offers.filter(isWithdrawn);
    }
    for (const [one, offers] of this.mendedAlong) if (!offers.some(isWithdrawn)) this.share(one, offers);
  }

  private touching(offers: Offer[], { test, own }: Sharer): Offer[] {
    return offers.filter((offer) => intrudes(offer.sources, own, [test], this.workshop.reach));
  }

  private async try(offers: Offer[], sharers: Sharer[]): Promise<void> {
    const { unedited } = this.workshop;
    const patched = await this.ends('that may share an edited line', sharers, together(unedited, offers), offers);
    const failing: Sharer[] = [];
    for (const [sharer, end] of patched) {
      if (sharer.alone !== 'fails' && end?.status !== 'passed') failing.push(sharer);
      if (sharer.alone === 'fails' && end?.status === 'passed') this.weighNewPass(offers, sharer, end);
    }
    const unknown = failing.filter(({ alone }) => alone === 'unknown');
    const unpatched = await this.ends('unpatched, to see if they failed before', unknown, unedited, offers);
    for (const sharer of failing)
      if (sharer.alone === 'passes' || unpatched.get(sharer)?.status === 'passed') await this.blame(offers, sharer);
  }

  /** A test has no end if one before it failed. Any other that did not run is left out, and its patches are withdrawn. */
  private async ends(
    purpose: string,
    sharers: Sharer[],
    sources: Sources,
    offers: Offer[],
  ): Promise<Map<Sharer, TestEnd | undefined>> {
    if (sharers.length === 0) return new Map();
    const { selection, reach, trial } = this.workshop;
    const tests = sharers.map((sharer) => sharer.test);
    const { ends, excuse } = await trial(purpose, tests, sources);
    const failed = selection.listing.tests.filter((test) => ends.get(test.id)?.status === 'failed');
    const isTried = ({ test }: Sharer): boolean =>
      ends.has(test.id) || failed.some((other) => reach.runsBefore(other, test));
    for (const sharer of sharers.filter((one) => !isTried(one))) {
      const note = `Its patch passed, but is not offered untried on "${sharer.test.title}", which may share the line. ${excuse}`;
      for (const offer of this.touching(offers, sharer)) withdraw(offer, note, 'not_tried');
    }
    return new Map(sharers.filter(isTried).map((sharer) => [sharer, ends.get(sharer.test.id)]));
  }

  /** If its step has a sighting and still got no successor, the new locator has found another control. */
  private weighNewPass(offers: Offer[], sharer: Sharer & { alone: 'fails' }, end: TestEnd): void {
    const touching = this.touching(offers, sharer);
    if (readRecord(sharer.failure).steps.some((step) => step.status === 'failed' && step.sighting)) {
      const note = `No patch: it would hide the failure of "${sharer.test.title}", whose control has no successor.`;
      return touching.forEach((offer) => withdraw(offer, note));
    }
    const relinks = touching.flatMap((offer) => offer.cases.flatMap((one) => one.relinks));
    if (strandedIn(end, relinks).length === 0) return void this.mendedAlong.set(sharer.failed, touching);
    const note = `No patch: it would leave "${sharer.test.title}" with an absence check that could never fail.`;
    touching.forEach((offer) => withdraw(offer, note));
  }

  private share(one: Case, offers: Offer[]): void {
    const { unedited, reach } = this.workshop;
    const all = together(unedited, offersOf(this.cases));
    const tests = reach.withPrerequisites([one.test]);
    one.sources = all.only(all.edits.filter((edit) => tests.some((test) => reach.touches(edit, test))));
    one.changes = [...new Set([...one.changes, ...offers.flatMap((offer) => offer.changes)])];
    one.question = undefined;
    conclude(one, 'patched', 'It passed with a patch that was made for another test.');
  }

  /** If no patch breaks the test by itself, they do so together. */
  private async blame(offers: Offer[], sharer: Sharer): Promise<void> {
    const suspects = this.touching(offers, sharer);
    // With one of them withdrawn, the test is tried again anyway.
    if (suspects.some(isWithdrawn)) return;
    const culprits: Offer[] = [];
    for (const suspect of suspects.length > 1 ? suspects : []) {
      const alone = together(sharer.own, [suspect]);
      const { ends } = await this.workshop.trial('with one patch, to see which breaks it', [sharer.test], alone);
      if (ends.get(sharer.test.id)?.status !== 'passed') culprits.push(suspect);
    }
    for (const offer of culprits.length > 0 ? culprits : suspects)
      withdraw(offer, `No patch: it would break "${sharer.test.title}", which shares the line.`);
  }
}

export function checkSharers(workshop: Workshop, cases: Case[]): Promise<void> {
  return new SharerCheck(workshop, cases).run();
}
