/** Follows a run through Playwright's hooks, and at its end has it recorded, judged and published. Only quarantine, or a token with no URL, changes the run's result. */
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type {
  FullConfig,
  FullResult,
  Reporter,
  Suite,
  TestCase,
  TestError,
  TestResult,
} from '@playwright/test/reporter';
import { cure, findBroker } from '../broker/local/index.js';
import { sayOnce } from '../playwright/notices.js';
import {
  installedVersion,
  isSupported,
  lackMessage,
  playwrightHas,
  unsupportedMessage,
} from '../playwright/version.js';
import { KEY_VARIABLE, reportKey } from '../run/attachments.js';
import { placeOfSuite } from '../run/checkout.js';
import { secretsOf, type ReporterOptions } from '../run/reporter-options.js';
import { noteRun } from '../run/run-note.js';
import { judgeRun, type JudgedRun } from './judging.js';
import { publish } from './publishing.js';
import { Quarantine } from './quarantine.js';
import { placeOf, testForBroker, tryOf } from './record.js';
import { RecordWriter } from './record-writer.js';
import { JUDGE_MS, type Sendable } from './request.js';
import { runRecords } from './run-errors.js';
import { ShardLog, type Surroundings } from './shard-log.js';
import { SHARDS_UNKNOWN, missingShards, type BlobConfig } from './shards.js';
import { warn } from './warn.js';

const MAX_RUN_ERRORS = 100;
const UNMERGED_MS = JUDGE_MS + 60_000;

export type { ReporterOptions };

function versionOf(config: FullConfig): string {
  return config.version || installedVersion();
}

export default class VerdictReporter implements Reporter {
  private begun?: { config: FullConfig; suite: Suite };
  private readonly errors: { error: TestError; shard: ShardLog }[] = [];
  private shard = new ShardLog();
  private readonly surroundings = new WeakMap<TestResult, Surroundings>();
  private readonly isMerge = process.argv.includes('merge-reports');
  private hasLoaded = this.isMerge || !playwrightHas('preprocess') ? undefined : false;
  private mergedConfig?: FullConfig;
  private isMisconfigured = false;
  private quarantine?: Quarantine;
  private readonly blobs: BlobConfig[] = [];

  constructor(private readonly options: ReporterOptions = {}) {
    // Workers start later, and inherit it.
    if (!reportKey()) process.env[KEY_VARIABLE] = randomUUID();
    if (this.isMerge) process.once('exit', () => this.reportIfUnmerged());
  }

  /** Only reporters of Playwright's second interface learn which shards a merge holds. */
  version(): string {
    return this.isMerge ? 'v2' : 'v1';
  }

  onConfigure(config: FullConfig): void {
    this.mergedConfig = config;
  }

  onReportConfigure({ config: { shard, tags, rootDir } }: { config: BlobConfig }): void {
    this.blobs.push({ shard, tags });
    this.shard = new ShardLog(rootDir);
  }

  printsToStdio(): boolean {
    return false;
  }

  /** The second interface passes the suite alone. */
  onBegin(first: FullConfig | Suite, suite?: Suite): void {
    if (suite) this.begun = { config: first as FullConfig, suite };
    else if (this.mergedConfig) this.begun = { config: this.mergedConfig, suite: first as Suite };
  }

  /** Playwright calls this once it has read the test files, even if some did not load. */
  async preprocess(): Promise<void> {
    this.hasLoaded = true;
  }

  onError(error: TestError): void {
    if (this.errors.length < MAX_RUN_ERRORS) this.errors.push({ error, shard: this.shard });
  }

  onStdOut(chunk: string | Buffer, test?: TestCase): void {
    if (!test) this.shard.onOutput('stdout', chunk);
  }

  onStdErr(chunk: string | Buffer, test?: TestCase): void {
    if (!test) this.shard.onOutput('stderr', chunk);
  }

  onTestBegin(_test: TestCase, result: TestResult): void {
    this.shard.onTestBegin(result);
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    try {
      if (this.begun) this.surroundings.set(result, this.shard.onTestEnd(test, result, this.begun.config));
    } catch (error) {
      // Playwright fails a run whose reporter throws.
      warn(error);
    }
  }

  async onEnd(result: FullResult): Promise<{ status: 'passed' | 'failed' } | undefined> {
    await this.report(result);
    if (this.quarantine) console.log(`${this.quarantine.text}\n`);
    if (this.quarantine?.passesRun) return { status: 'passed' };
    return this.isMisconfigured && result.status === 'passed' ? { status: 'failed' } : undefined;
  }

  private async report({ status }: FullResult): Promise<void> {
    if (!this.begun) return;
    const { config, suite } = this.begun;
    const ran = suite.allTests().filter((test) => test.results.length > 0);
    const gaps = missingShards(this.blobs);
    // A shard that got no test still reports, or it would count as missing.
    const isEmptyShard = config.shard && suite.allTests().length === 0 && !process.argv.includes('--list');
    if (ran.length === 0 && status === 'passed' && gaps.length === 0 && !isEmptyShard) return;
    const version = versionOf(config);
    const lack = isSupported(version) ? status === 'failed' && lackMessage(version) : unsupportedMessage(version);
    if (lack) sayOnce(lack);
    if (this.areShardsUnknown()) sayOnce(SHARDS_UNKNOWN);
    if (this.options.quarantine === true) {
      const mayLackShards = gaps.length > 0 || (this.areShardsUnknown() && !ran.every((test) => test.ok()));
      const tests = suite.allTests();
      this.quarantine = Quarantine.of({ config, status, tests, errors: this.errors.length, mayLackShards });
    }
    try {
      const folder = this.outputFolder(config, ran[0]);
      mkdirSync(folder, { recursive: true });
      noteRun(folder);
      const secrets = secretsOf(this.options);
      const writer = new RecordWriter({ config, suite, folder, secrets, isSupported: isSupported(version) }, ran);
      const tests = ran.map((test) => writer.writeTest(test, this.surroundings.get(tryOf(test))));
      const ending = {
        config,
        suite: this.isMerge || !config.configFile ? '' : placeOfSuite(config.rootDir).suite,
        status,
        errors: this.errors.map(({ error, shard }) => writer.recordable(error, shard.serverError(config))),
        hasLoaded: this.hasLoaded,
        isMerge: this.isMerge,
        hasTests: suite.allTests().length > 0,
        gaps,
      };
      const outside = runRecords(ending, new Set(tests.map((test) => test.result.status)), secrets);
      const all = [...writer.writeRunErrors(outside), ...tests];
      const notBegun = suite.allTests().filter((test) => test.results.length === 0);
      const notRun = notBegun.map((test) => ({
        record: { test: testForBroker(placeOf(test, config.rootDir)), didNotRun: true },
      }));
      const { options, isMerge, quarantine } = this;
      const ended = { config, suite, status, folder, options, isMerge, quarantine, isReadable: writer.isReadable };
      const verdicts = (await this.judge(ended, [...all, ...notRun]).catch(warn)) || undefined;
      const results = all.map(({ result }) => result);
      await publish(ended, { verdicts, results, areShardsUnknown: this.areShardsUnknown() });
    } catch (error) {
      warn(error);
    }
  }

  private async judge(ended: JudgedRun, records: Sendable[]): Promise<string> {
    const found = await findBroker(ended.config.configFile);
    this.isMisconfigured = found.kind === 'no-url';
    if (this.isMisconfigured) throw new Error(cure(found));
    return judgeRun(found, ended, records);
  }

  private areShardsUnknown(): boolean {
    return this.isMerge && this.blobs.length === 0;
  }

  /** With no blob to read, Playwright exits without calling a reporter, and an older green comment would stand. */
  private reportIfUnmerged(): void {
    if (this.begun) return;
    const input = JSON.stringify({ base: this.options.base, comment: this.options.comment });
    const program = join(__dirname, 'unmerged.js');
    spawnSync(process.execPath, [program], { input, stdio: ['pipe', 'inherit', 'inherit'], timeout: UNMERGED_MS });
  }

  /** A merge takes every path from its own `testDir`. With a wrong one they may lead out of the repository. */
  private outputFolder(config: FullConfig, test?: TestCase): string {
    const folder = (test?.parent.project() ?? config.projects[0])?.outputDir ?? 'test-results';
    if (!this.isMerge || (test && existsSync(test.location.file))) return folder;
    if (test)
      warn(`${test.location.file} is not there: give the merge's configuration the same \`testDir\` as the tests'`);
    return relative('.', folder).startsWith('..') ? 'test-results' : folder;
  }
}
