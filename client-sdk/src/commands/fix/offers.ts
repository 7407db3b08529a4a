/** The patches that are offered. */
import type { Sources } from '../../codemod/source/index.js';
import { groupsOf } from '../../util/groups.js';
import { conclude, keyOf, type Case, type FixOutcome, type Patch } from './cases.js';

/** One patch, with the tests that it repairs. */
export interface Offer extends Patch {
  cases: Case[];
}

export function offersOf(cases: Case[]): Offer[] {
  const patched = cases.filter(({ state }) => state === 'patched');
  return groupsOf(patched, (one) => keyOf(one.sources)).map((group) => {
    const [{ sources, changes }] = group;
    return { sources, changes, cases: group };
  });
}

/** With all the edits of patches that do not conflict. */
export function together(start: Sources, patches: Patch[]): Sources {
  return patches.reduce((sources, patch) => {
    const merged = sources.merge(patch.sources);
    if (merged.kind === 'refused') throw new Error(merged.message);
    return merged.sources;
  }, start);
}

export function isWithdrawn({ cases }: Offer): boolean {
  return cases.some(({ state }) => state !== 'patched');
}

export function withdraw(offer: Offer, note: string, outcome: FixOutcome = 'not_patched'): void {
  if (!isWithdrawn(offer)) for (const one of offer.cases) conclude(one, outcome, note);
}

export function withdrawConflicts(offers: Offer[]): void {
  for (const offer of offers) {
    const rival = offers.find((other) => offer.sources.merge(other.sources).kind === 'refused')?.cases[0];
    if (rival) withdraw(offer, `No patch: "${rival.test.title}" shares the line, and needs another locator there.`);
  }
}
