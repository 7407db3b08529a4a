/** What the parts of `fix` work with. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrokerClient } from '../../broker/connection.js';
import type { Change, Rewording } from '../../broker/gen/decision_broker/v1/verdict_pb.js';
import { REPAIR_PLAN_FILE, REVIEW, type RepairPlan, type Review } from '../../codemod/repair-protocol.js';
import type { Sources } from '../../codemod/source/index.js';
import type { Budget, BudgetedReport } from '../../codemod/trials/budget.js';
import type { ListedTest, TestEnd } from '../../codemod/trials/reports.js';
import type { Selection } from '../selection.js';
import { openTestCode } from '../test-code.js';
import { writeChange } from './change.js';
import { EditImpact } from './edit-impact.js';
import { findRewording } from './verdicts.js';

export interface FixTrial extends BudgetedReport {
  /** A test's own, and those of its file's shared hooks, which run with only one of its tests. */
  reviewsOf: (test: ListedTest) => Review[];
}

interface TrialOptions {
  /** Of the limits. */
  share?: number;
  probed?: ListedTest[];
}

export interface FixContext {
  selection: Selection;
  unedited: Sources;
  impact: EditImpact;
  trial: (purpose: string, tests: ListedTest[], sources: Sources, options?: TrialOptions) => Promise<FixTrial>;
  rewordingFor: (test: ListedTest, end: TestEnd) => Promise<Rewording | undefined>;
}

function reviewsIn({ ends }: BudgetedReport, test: ListedTest, listed: ListedTest[]): Review[] {
  const of = ({ id }: ListedTest): Review[] => (ends.get(id)?.attached[REVIEW] ?? []) as Review[];
  const siblings = listed.filter(
    ({ id, spec, project }) => id !== test.id && spec === test.spec && project === test.project,
  );
  return [...of(test), ...siblings.flatMap(of).filter(({ isOfHook }) => isOfHook)];
}

export function openContext(selection: Selection, change: Change, budget: Budget, client: BrokerClient): FixContext {
  const { listing } = selection;
  const unedited = openTestCode(listing);
  return {
    selection,
    unedited,
    impact: new EditImpact(unedited, listing),
    trial: async (purpose, tests, sources, { share, probed = [] } = {}) => {
      const prepare = (folder: string, cache: string): NodeJS.ProcessEnv => {
        const plan: RepairPlan = { edits: sources.stretches(), probed: probed.map(({ id }) => id) };
        writeFileSync(join(folder, REPAIR_PLAN_FILE), JSON.stringify(plan));
        writeChange(change, folder);
        return sources.forTrial(folder, cache);
      };
      const report = await budget.run(purpose, tests, prepare, share);
      return { ...report, reviewsOf: (test) => reviewsIn(report, test, listing.tests) };
    },
    rewordingFor: (test, end) => findRewording(client, change, selection, test, end),
  };
}
