/** The trials of one conversion. */
import { randomUUID } from 'node:crypto';
import {
  CONVERSION_VARIABLE,
  SCRIPT,
  type Conversion,
  type RecordedScript,
} from '../../codemod/conversion-protocol.js';
import type { Sources } from '../../codemod/source/index.js';
import type { Budget, BudgetedReport } from '../../codemod/trials/budget.js';
import type { ListedTest, TestEnd } from '../../codemod/trials/reports.js';

export type RunTrial = (mode: Conversion['mode'], tests: ListedTest[], sources: Sources) => Promise<BudgetedReport>;

const PURPOSES: Record<Conversion['mode'], string> = {
  script: 'as they are',
  check: 'converted, with routes off',
  store: 'converted, to store their routes',
};

export function trialsWithin(budget: Budget): RunTrial {
  const key = randomUUID();
  return (mode, tests, sources) =>
    budget.run(PURPOSES[mode], tests, (folder) => ({
      ...sources.forTrial(folder),
      [CONVERSION_VARIABLE]: JSON.stringify({ mode, key } satisfies Conversion),
    }));
}

export function scriptOf({ attached }: TestEnd): RecordedScript | undefined {
  return attached[SCRIPT]?.at(-1) as RecordedScript | undefined;
}
