/** What the stages of `fix` work with. */
import type { Change } from '../../broker/gen/decision_broker/v1/verdict_pb.js';
import type { Sources } from '../../codemod/source/index.js';
import type { Budget, BudgetedReport } from '../../codemod/trials/budget.js';
import type { ListedTest } from '../../codemod/trials/reports.js';
import type { Selection } from '../selection.js';
import { openTestCode } from '../test-code.js';
import { writeChange } from './change.js';
import { Reach } from './reach.js';

export interface Workshop {
  selection: Selection;
  unedited: Sources;
  reach: Reach;
  trial: (purpose: string, tests: ListedTest[], sources: Sources, share?: number) => Promise<BudgetedReport>;
}

export function openWorkshop(selection: Selection, change: Change, budget: Budget): Workshop {
  const unedited = openTestCode(selection.listing);
  return {
    selection,
    unedited,
    reach: new Reach(unedited, selection.listing),
    trial: (purpose, tests, sources, share) => {
      const prepare = (folder: string): NodeJS.ProcessEnv => {
        writeChange(change, folder);
        return sources.forTrial(folder);
      };
      return budget.run(purpose, tests, prepare, share);
    },
  };
}
