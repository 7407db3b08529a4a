/** The patches and the questions that are offered. */
import type { Sources } from '../../codemod/source/index.js';
import { applicableTogether } from '../../reporter/neighbours.js';
import { groupsOf } from '../../util/groups.js';
import { conclude, isMended, keyOf, shared, type Case, type FixOutcome } from './cases.js';

/** One patch or question, with the tests that it mends. */
export interface Offer {
  state: 'patched' | 'question';
  sources: Sources;
  cases: [Case, ...Case[]];
}

export function offersOf(cases: Case[], state: Offer['state']): Offer[] {
  const mended = cases.filter((one) => one.state === state);
  return groupsOf(mended, (one) => keyOf(one.sources)).map((group) => ({
    state,
    sources: group[0].sources,
    cases: group,
  }));
}

/** With all the edits of offers that do not conflict. */
export function together(start: Sources, offers: Offer[]): Sources {
  return offers.reduce((sources, offer) => {
    const merged = sources.merge(offer.sources);
    if (merged.kind === 'refused') throw new Error(merged.message);
    return merged.sources;
  }, start);
}

export function prepareOffers(cases: Case[]): void {
  const mended = cases.filter(isMended);
  const offers = applicableTogether(
    mended.map((one) => (one.state === 'patched' ? { patch: shared(one) } : { question: shared(one) })),
  );
  mended.forEach((one, at) => (one.offered = offers[at]?.patch ?? offers[at]?.question));
}

export function isWithdrawn({ state, cases }: Offer): boolean {
  return cases.some((one) => one.state !== state);
}

export function withdraw(offer: Offer, note: string, outcome: FixOutcome = 'not_patched'): void {
  if (!isWithdrawn(offer)) for (const one of offer.cases) conclude(one, outcome, note);
}

/** Makes a question of a patch. */
export function putInQuestion(offer: Offer, doubt: string): void {
  if (isWithdrawn(offer)) return;
  for (const one of offer.cases) Object.assign(one, { state: 'question', doubts: [...one.doubts, doubt] });
}

export function withdrawConflicts(offers: Offer[], standing: Offer[]): void {
  for (const offer of offers) {
    const rival = [...standing, ...offers].find((other) => offer.sources.merge(other.sources).kind === 'refused');
    if (rival)
      withdraw(offer, `No patch: "${rival.cases[0].test.title}" shares the line, and needs another edit there.`);
  }
}
