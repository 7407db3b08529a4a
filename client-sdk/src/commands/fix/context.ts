/** What the parts of `fix` work with. */
import type { Change } from '../../broker/gen/decision_broker/v1/verdict_pb.js';
import type { Sources } from '../../codemod/source/index.js';
import type { Budget, BudgetedReport } from '../../codemod/trials/budget.js';
import type { ListedTest } from '../../codemod/trials/reports.js';
import type { Selection } from '../selection.js';
import { openTestCode } from '../test-code.js';
import { writeChange } from './change.js';
import { EditImpact } from './edit-impact.js';

export interface FixContext {
  selection: Selection;
  unedited: Sources;
  impact: EditImpact;
  trial: (purpose: string, tests: ListedTest[], sources: Sources, share?: number) => Promise<BudgetedReport>;
}

export function openContext(selection: Selection, change: Change, budget: Budget): FixContext {
  const unedited = openTestCode(selection.listing);
  return {
    selection,
    unedited,
    impact: new EditImpact(unedited, selection.listing),
    trial: (purpose, tests, sources, share) => {
      const prepare = (folder: string): NodeJS.ProcessEnv => {
        writeChange(change, folder);
        return sources.forTrial(folder);
      };
      return budget.run(purpose, tests, prepare, share);
    },
  };
}
