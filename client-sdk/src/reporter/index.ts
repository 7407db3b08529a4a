/** Writes step records, and has the broker say whose fault each failure is. It never changes the run's result. */
import { createHash, randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { FullConfig, FullResult, Reporter, Suite, TestCase, TestError } from '@playwright/test/reporter';
import { KEY_VARIABLE, reportKey } from '../attachments.js';
import { pullRequestBase } from '../ci.js';
import { BrokerClient } from '../connection.js';
import { VerdictService } from '../gen/decision_broker/v1/verdict_pb.js';
import { currentRun } from '../identity.js';
import { Repository, type Change } from './change.js';
import { withFixes } from './fixes.js';
import { comment } from './github.js';
import { secretsOf, type ReporterOptions } from './options.js';
import { forBroker, hasSights, recordOf, withoutSights, type TestRecord, type WireRecord } from './record.js';
import { JUDGE_MS, addPages, resultOf, type Sendable } from './request.js';
import { runRecords } from './run-errors.js';

const CONNECT_MS = 2000;
const MAX_CHANGES = 20;
/** How many of them carry the search of the tree, so that the request stays within the broker's limit. */
const MAX_TREES = 3;
const MAX_FAILURES = 5000;
const MAX_RUN_ERRORS = 100;

export type { ReporterOptions };

function warn(problem: unknown): void {
  console.warn(`decision-broker: ${problem instanceof Error ? problem.message : String(problem)}`);
}

function write(record: TestRecord, key: string, folder: string): void {
  const id = createHash('sha256').update(key).digest('hex').slice(0, 8);
  const own = join(folder, `steps-${record.test.replace(/[^A-Za-z0-9]+/g, '-').slice(0, 50)}-${id}`);
  mkdirSync(own, { recursive: true });
  writeFileSync(join(own, 'step-records.json'), JSON.stringify(record, null, 2));
}

export default class VerdictReporter implements Reporter {
  private begun?: { config: FullConfig; suite: Suite };
  private readonly errors: TestError[] = [];
  private hasLoaded = process.argv.includes('merge-reports') ? undefined : false;

  constructor(private readonly options: ReporterOptions = {}) {
    // Workers start later, and inherit it.
    if (!reportKey()) process.env[KEY_VARIABLE] = randomUUID();
  }

  printsToStdio(): boolean {
    return false;
  }

  onBegin(config: FullConfig, suite: Suite): void {
    this.begun = { config, suite };
  }

  /** Playwright calls this once it has read the test files, even if some did not load. */
  async preprocess(): Promise<void> {
    this.hasLoaded = true;
  }

  onError(error: TestError): void {
    if (this.errors.length < MAX_RUN_ERRORS) this.errors.push(error);
  }

  async onEnd({ status }: FullResult): Promise<void> {
    if (!this.begun) return;
    const { config, suite } = this.begun;
    const ran = suite.allTests().filter((test) => test.results.length > 0);
    if (ran.length === 0 && status === 'passed') return;
    try {
      const folder = (ran[0]?.parent.project() ?? config.projects[0])?.outputDir ?? 'test-results';
      const tests = ran.map((test) => this.recordTest(test, config, folder));
      const ending = {
        config,
        status,
        errors: this.errors,
        hasLoaded: this.hasLoaded,
        hasTests: suite.allTests().length > 0,
      };
      const outside = runRecords(ending, new Set(tests.map((test) => test.status)), secretsOf(this.options));
      outside.forEach((record, at) => write(record, `run ${at}`, folder));
      await this.judge([...outside.map((record) => ({ record: forBroker(record) })), ...tests], config, folder);
    } catch (error) {
      warn(error);
    }
  }

  private recordTest(test: TestCase, config: FullConfig, folder: string): Sendable & { status: string } {
    const read = (): TestRecord => recordOf(test, config.rootDir, secretsOf(this.options));
    const record = read();
    write(record, test.id, folder);
    return {
      status: record.status,
      record: forBroker(withoutSights(record)),
      stepsWithPages: hasSights(record) ? () => forBroker(read()).steps : undefined,
    };
  }

  private async judge(records: Sendable[], config: FullConfig, folder: string): Promise<void> {
    const client = new BrokerClient();
    try {
      if (!(await client.ready(CONNECT_MS))) {
        return warn(
          `the broker at ${client.url} cannot be reached, so there are no verdicts. \`decision-broker verdict ${relative('.', folder)} --base main\` needs none.`,
        );
      }
      const repository = new Repository(config.rootDir);
      const failures = records.filter(({ record }) => record.failed);
      if (failures.length > MAX_FAILURES) warn(`only the first ${MAX_FAILURES} failures are judged`);
      const asRun = failures.slice(0, MAX_FAILURES);
      const { fixes } = this.options;
      const judged = fixes ? withFixes(asRun, fixes, repository.head, warn) : asRun;
      const tests = judged.map(({ record }) => record);
      const run = { ...currentRun(), commit: repository.commit };
      const others = records.filter(({ record }) => !record.failed);
      const results = [...asRun, ...others].map(({ record }) => resultOf(record));
      const { current: shard, total: shards } = config.shard ?? { current: 1, total: 1 };
      const report = { run, tests: results, head: repository.head ?? currentRun().commit, shard, shards };
      const { lastGreen } = await client.call(VerdictService.method.recordResults, report);
      const changes = this.withTree(this.assignChanges(tests, lastGreen, repository), tests, repository);
      const pageless = addPages(judged, changes);
      if (pageless > 0) warn(`${pageless} failures are judged without their pages, which do not fit one request`);
      const { text, markdown, json, url } = await client.call(
        VerdictService.method.judge,
        { run, tests, changes },
        JUDGE_MS,
      );

      writeFileSync(join(folder, 'verdicts.json'), json);
      writeFileSync(join(folder, 'verdicts.md'), markdown);
      if (tests.length > 0) console.log(`\nVerdicts\n\n${text}\n\nThis run: ${url}\n`);
      if (tests.length > 0 && process.env.GITHUB_STEP_SUMMARY)
        appendFileSync(process.env.GITHUB_STEP_SUMMARY, markdown);
      if (this.options.comment) await comment(markdown, tests.length > 0, config.shard?.current);
    } finally {
      client.close();
    }
  }

  private withTree(changes: Change[], tests: WireRecord[], repository: Repository): Change[] {
    if (!this.begun || !changes.some((change) => change.diff)) return changes;
    const { config, suite } = this.begun;
    const loaded = new Set([...suite.allTests().map((test) => test.location.file), config.configFile ?? []].flat());
    const failedSteps = tests.flatMap((test) => test.steps?.filter((step) => step.failed) ?? []);
    const { testFiles, ...found } = repository.tree(failedSteps, [...loaded]);
    const testPaths = [this.options.testPaths ?? []].flat();
    return changes.map((change, at) => ({ ...change, ...(at < MAX_TREES && found), testFiles, testPaths }));
  }

  /** Gives each test its change: since the base, since its last green commit, or the working tree's edits. */
  private assignChanges(tests: WireRecord[], lastGreen: string[], repository: Repository): Change[] {
    const base = this.options.base ?? pullRequestBase();
    const changes = new Map<string, Change>();
    for (const [at, test] of tests.entries()) {
      const own = base ?? (lastGreen[at] || repository.head) ?? '';
      const from = changes.has(own) || changes.size < MAX_CHANGES - 1 ? own : '';
      if (!changes.has(from)) changes.set(from, { diff: '', description: '', baseCommit: '' });
      test.change = [...changes.keys()].indexOf(from);
    }
    return Array.from(changes, ([from, none]) => {
      try {
        if (base) return repository.since(repository.forkPoint(base));
        return from ? { ...repository.since(from), baseCommit: '' } : none;
      } catch (error) {
        warn(error);
        return none;
      }
    });
  }
}
