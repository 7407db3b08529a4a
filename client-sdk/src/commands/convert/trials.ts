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
import { readRecord } from '../../codemod/trials/runner.js';
import { scrub } from '../../masking/outgoing.js';
import { cut } from '../../util/text.js';

export type RunTrial = (mode: Conversion['mode'], tests: ListedTest[], sources: Sources) => Promise<BudgetedReport>;

const MAX_ERROR_LENGTH = 300;
const PURPOSES: Record<Conversion['mode'], string> = {
  script: 'as they are',
  check: 'converted, with routes off',
  store: 'converted, to store their routes',
};

export function trialsWithin(budget: Budget): RunTrial {
  const key = randomUUID();
  return (mode, tests, sources) =>
    budget.run(PURPOSES[mode], tests, (folder, cache) => ({
      ...sources.forTrial(folder, cache),
      [CONVERSION_VARIABLE]: JSON.stringify({ mode, key } satisfies Conversion),
    }));
}

export function scriptOf({ attached }: TestEnd): RecordedScript | undefined {
  return attached[SCRIPT]?.at(-1) as RecordedScript | undefined;
}

/** Masked, and on one line. An assertion's first line names only its matcher, so more is given. */
export function errorOf(end: TestEnd): string {
  const error = scrub(readRecord(end).error ?? 'no error was recorded');
  return cut(error.replace(/\s+/g, ' ').trim(), MAX_ERROR_LENGTH);
}
