/** Puts different patches into one trial where neither can touch the other's tests, since each start of Playwright costs. */
import type { Sources } from '../../codemod/source/index.js';
import type { ListedTest } from '../../codemod/trials/reports.js';
import { groupsOf } from '../../util/groups.js';
import { keyOf, type Case } from './cases.js';
import type { EditImpact } from './edit-impact.js';

export interface Batch {
  sources: Sources;
  cases: Case[];
}

interface Group extends Batch {
  /** With the tests that run before them. */
  tests: ListedTest[];
}

/** Whether `sources` has an edit that `own` lacks, and that one of the tests may run. */
export function hasForeignEdit(sources: Sources, own: Sources, tests: ListedTest[], impact: EditImpact): boolean {
  return sources.editsBeyond(own).some((edit) => tests.some((test) => impact.touches(edit, test)));
}

export function batchesOf(ready: Case[], impact: EditImpact): Batch[] {
  const batches: { sources: Sources; groups: Group[] }[] = [];
  const join = (batch: (typeof batches)[number], group: Group): boolean => {
    const clashes = (other: Group): boolean =>
      hasForeignEdit(other.sources, group.sources, group.tests, impact) ||
      hasForeignEdit(group.sources, other.sources, other.tests, impact);
    const merged = batch.groups.some(clashes) ? undefined : batch.sources.merge(group.sources);
    if (merged?.kind !== 'edited') return false;
    batch.sources = merged.sources;
    batch.groups.push(group);
    return true;
  };
  for (const cases of groupsOf(ready, (one) => keyOf(one.sources))) {
    const group = { sources: cases[0].sources, cases, tests: impact.withPrerequisites(cases.map((one) => one.test)) };
    if (!batches.some((batch) => join(batch, group))) batches.push({ sources: group.sources, groups: [group] });
  }
  return batches.map(({ sources, groups }) => ({ sources, cases: groups.flatMap((group) => group.cases) }));
}
