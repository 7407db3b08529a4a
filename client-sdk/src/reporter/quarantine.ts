/** Asks whether a run's failures are all known flakes, and says what came of that. */
import type { FullConfig, FullResult, TestCase } from '@playwright/test/reporter';
import type { BrokerClient } from '../broker/connection.js';
import { QuarantineService } from '../broker/gen/decision_broker/v1/quarantine_pb.js';
import type { Run } from '../run/identity.js';
import { counted } from '../util/text.js';
import type { Change } from './change.js';
import type { WireRecord } from './record.js';
import { keyOf, withPages, type Sendable } from './request.js';
import { didNotRun } from './tries.js';

const MAX_FAILURES = 100;

export interface RunFacts {
  config: FullConfig;
  status: FullResult['status'];
  tests: TestCase[];
  errors: number;
  /** A merge lacks a shard, or may lack one. */
  mayLackShards: boolean;
}

/** What no test's history can excuse. */
function obstacleIn({ status, tests, errors, mayLackShards }: RunFacts): string | undefined {
  const [notRun, failed] = [tests.filter(didNotRun), tests.filter((test) => /unexpected|flaky/.test(test.outcome()))];
  if (mayLackShards) return 'a shard is missing, or may be';
  if (errors > 0) return 'there is an error outside the tests';
  if (status === 'interrupted' || status === 'timedout') return 'the run was cut short';
  if (notRun.length > 0) return `${counted(notRun.length, 'test')} did not run`;
  if (failed.length > MAX_FAILURES) return `more than ${MAX_FAILURES} tests failed`;
  return undefined;
}

function nameOf({ test }: WireRecord): string {
  const project = test?.playwrightProject ? `[${test.playwrightProject}] ` : '';
  return `${project}${test?.file}:${test?.line} › ${test?.title}`;
}

/** For one red run. It excuses nothing until the broker has both said so and kept the results. */
export class Quarantine {
  /** Why there is no use in asking. */
  readonly obstacle?: string;
  private asked: WireRecord[] = [];
  private isKept = false;

  private constructor(private readonly facts: RunFacts) {
    this.obstacle = obstacleIn(facts);
  }

  /** Nothing for a run that is green. */
  static of(facts: RunFacts): Quarantine | undefined {
    const hasFailure = facts.tests.some((test) => test.outcome() === 'unexpected');
    return hasFailure || facts.status !== 'passed' || facts.mayLackShards ? new Quarantine(facts) : undefined;
  }

  /** Gives each failure its `excuse`. */
  async ask(client: BrokerClient, run: Run, changes: Change[], records: Sendable[]): Promise<void> {
    const failed = new Set(records.flatMap(({ record }) => (record.failed ? [keyOf(record)] : [])));
    const concerned = records.filter(({ record }) => failed.has(keyOf(record)));
    // Older versions of Playwright do not say.
    const failsOnFlaky = (this.facts.config.failOnFlakyTests as boolean | undefined) ?? true;
    const request = { run, changes, tests: [...withPages(concerned)], failsOnFlaky };
    const { excuses } = await client.call(QuarantineService.method.excuseFailures, request);
    concerned.forEach(({ record }, at) => excuses[at]?.reason && (record.excuse = excuses[at]));
    this.asked = concerned.map(({ record }) => record).filter(({ excuse }) => excuse);
  }

  get isGranted(): boolean {
    return this.asked.length > 0 && this.asked.every(({ excuse }) => excuse?.isExcused);
  }

  onResultsKept(): void {
    this.isKept = true;
  }

  get passesRun(): boolean {
    return this.isGranted && this.isKept;
  }

  /** It holds no text of a test's. */
  get headline(): string {
    if (this.passesRun) return `Quarantine: ${counted(this.asked.length, 'failure')} excused, so the run passes.`;
    const refused = this.asked.filter(({ excuse }) => !excuse?.isKnown).length;
    const ofTests = refused > 0 && `${counted(refused, 'failure')} cannot be put down to a known flake`;
    return `Quarantine: nothing is excused, since ${this.obstacle ?? (ofTests || 'the broker gave no excuse')}.`;
  }

  get text(): string {
    const lines = this.asked.map((record) => {
      const { isKnown, failureId, reason } = record.excuse ?? {};
      const state = this.passesRun ? 'Excused' : isKnown ? 'Known' : 'Red';
      return `  ${state.padEnd(9)}${nameOf(record)}\n           ${reason}${failureId ? ` (failure ${failureId})` : ''}`;
    });
    return [this.headline, ...lines].join('\n');
  }
}
