/** Keeps trials within a number and a time, and shows how they go. */
import { say } from './progress.js';
import { counted } from '../../util/text.js';
import type { ListedTest } from './reports.js';
import type { TrialRequest, TrialReport, TrialRunner } from './runner.js';

export interface Limits {
  maxTrials: number;
  maxSeconds: number;
}

export interface BudgetedReport extends TrialReport {
  /** Why a test may be missing from it. For people. */
  whyMissing: string;
}

export class Budget {
  private readonly start = performance.now();
  private spent = 0;
  /** Aborts at the time limit. */
  readonly expiry: AbortSignal;

  constructor(
    private readonly runner: TrialRunner,
    private readonly limits: Limits,
    private readonly interruption: AbortSignal,
  ) {
    this.expiry = AbortSignal.timeout(limits.maxSeconds * 1000);
  }

  get trials(): number {
    return this.spent;
  }

  /** It may use the limits up to `share` of each. Past them, the report is empty. */
  async run(
    purpose: string,
    tests: ListedTest[],
    prepare: TrialRequest['prepare'],
    share = 1,
  ): Promise<BudgetedReport> {
    const { maxTrials, maxSeconds } = this.limits;
    const outOfTime = `The time limit of ${maxSeconds} s was reached; raise --max-time.`;
    const leftMs = Math.ceil(maxSeconds * 1000 * share - (performance.now() - this.start));
    if (leftMs <= 0) return { ends: new Map(), errors: [], whyMissing: outOfTime };
    if (this.spent >= Math.ceil(maxTrials * share)) {
      const whyMissing = `The limit of ${counted(maxTrials, 'trial')} was reached; raise --max-trials.`;
      return { ends: new Map(), errors: [], whyMissing };
    }

    this.interruption.throwIfAborted();
    say(`trial ${++this.spent}: ${counted(tests.length, 'test')}, ${purpose}`);
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, leftMs);
    this.interruption.addEventListener('abort', abort);
    const report = await this.runner.run({ tests, prepare, stop: stop.signal }).finally(() => {
      clearTimeout(timer);
      this.interruption.removeEventListener('abort', abort);
    });
    this.interruption.throwIfAborted();

    const passed = tests.filter((test) => report.ends.get(test.id)?.status === 'passed').length;
    say(`trial ${this.spent}: ${passed} of ${tests.length} passed`);
    const [error = 'Playwright did not run it.'] = report.errors;
    return { ...report, whyMissing: stop.signal.aborted ? outOfTime : `The trial did not get to it. ${error}` };
  }
}
