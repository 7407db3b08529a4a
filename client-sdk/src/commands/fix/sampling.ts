/** Lets a few tests stand for many that fail alike. */
import { groupsOf } from '../../util/groups.js';
import { keyOf, type Case } from './cases.js';
import type { EditImpact } from './edit-impact.js';

export interface Sampling {
  size: number;
  /** Equal for tests that fail alike. */
  likeness: (one: Case) => string | undefined;
  impact: EditImpact;
}

/** From the first to the last at even distances, and so over the group's projects and files. */
export function spread<T>(items: T[], size: number): T[] {
  const stride = (items.length - 1) / Math.max(size - 1, 1);
  const places = new Set(Array.from({ length: Math.min(size, items.length) }, (_, at) => Math.round(at * stride)));
  return items.length <= size ? items : items.filter((_, at) => places.has(at));
}

/** All of them got the same patch, or failed with nothing to edit. */
function isUnanimous([first, ...others]: Case[]): boolean {
  if (!first) return false;
  const isTelling = first.state === 'patched' || (first.state === 'not_patched' && first.attempts.length === 0);
  const agrees = (other: Case): boolean =>
    other.state === first.state && !other.question && keyOf(other.sources) === keyOf(first.sources);
  return isTelling && [first, ...others].every(agrees);
}

function standFor(one: Case, sample: Case, size: number): void {
  one.sample = sample;
  one.state = sample.state;
  one.sources = sample.sources;
  one.changes = sample.changes;
  one.firstFailure ??= sample.firstFailure;
  one.note = `${sample.note} Tried on a sample of ${size} tests that fail as this one does.`.trim();
}

/** `settle` works on the cases that are not held. It is called again for those that their sample cannot stand for. */
export async function bySample(cases: Case[], sampling: Sampling, settle: () => Promise<void>): Promise<void> {
  const groups = groupsOf(cases, sampling.likeness).map((group) => {
    const sample = spread(group, sampling.size);
    return { sample, rest: group.filter((one) => !sample.includes(one)) };
  });
  for (const one of groups.flatMap(({ rest }) => rest)) one.isHeld = true;
  await settle();

  for (const { sample, rest } of groups) {
    const standIn = isUnanimous(sample) ? sample[0] : undefined;
    for (const one of rest.filter(({ isHeld }) => isHeld)) {
      one.isHeld = false;
      const isReached = standIn?.sources.edits.every((edit) => sampling.impact.touches(edit, one.test));
      if (standIn && isReached) standFor(one, standIn, sample.length);
    }
  }
  await settle();
}
