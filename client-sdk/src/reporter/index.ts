/** Writes step records, and has the broker say whose fault each failure is. Only quarantine, or a token with no URL, changes the run's result. */
import { spawnSync } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type {
  FullConfig,
  FullResult,
  Reporter,
  Suite,
  TestCase,
  TestError,
  TestResult,
} from '@playwright/test/reporter';
import { clientOf, cure, findBroker, saveForCache } from '../broker/local/index.js';
import { rememberPage, wayTo } from '../broker/local/pages.js';
import { scrub } from '../masking/outgoing.js';
import { noteSecrets } from '../masking/run-secrets.js';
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
import { currentRun } from '../run/identity.js';
import { outputsOf, secretsOf, type ReporterOptions } from '../run/reporter-options.js';
import { noteRun } from '../run/run-note.js';
import { wellFormed } from '../util/text.js';
import { Repository } from './change.js';
import { holdComment } from './comment/held.js';
import { comment } from './comment/index.js';
import { withFixes } from './fixes.js';
import type { JobResult } from './matrix-jobs.js';
import { Quarantine } from './quarantine.js';
import {
  bareRecordOf,
  forBroker,
  hasSights,
  placeOf,
  recordOf,
  testForBroker,
  tryOf,
  withoutSights,
  type TestRecord,
  type WireRecord,
} from './record.js';
import { JUDGE_MS, judgeFailures, recordResults, type Sendable } from './request.js';
import { runRecords } from './run-errors.js';
import { maskingServerErrors, secretsOfTry } from './secrets.js';
import { ShardLog, type Surroundings } from './shard-log.js';
import { SHARDS_UNKNOWN, forShard, missingShards, type BlobConfig } from './shards.js';
import { assignChanges } from './test-changes.js';
import { bareTriesOf, didNotRun, triesOf, type Tries } from './tries.js';
import { hasUnknownTyping } from './typed.js';

const CONNECT_MS = 2000;
const MAX_FAILURES = 100_000;
const MAX_RUN_ERRORS = 100;
const UNMERGED_MS = JUDGE_MS + 60_000;
const NO_FAILURES = '## Test verdicts\n\nNo test failed.\n';
const NO_VERDICTS =
  '## Test verdicts\n\nThe run has failures, but the broker gave no verdicts. See the log of the job.\n';
const UNREAD = 'its error is not recorded with this version of Playwright';
const UNKNOWN_TYPING =
  'a step does not say what it typed, so text that might repeat that is not recorded. Use `locator.pressSequentially` in place of `elementHandle.type`, or Playwright 1.63 or later';

export type { ReporterOptions };

function versionOf(config: FullConfig): string {
  return config.version || installedVersion();
}

function warn(problem: unknown): void {
  console.warn(`decision-broker: ${scrub(problem instanceof Error ? problem.message : String(problem))}`);
}

/** Returns whether all that it typed can be masked. */
function learnFrom(test: TestCase): boolean {
  if (test.results.some(hasUnknownTyping)) sayOnce(UNKNOWN_TYPING);
  try {
    const learn = (result: TestResult): boolean => {
      const secrets = secretsOfTry(result);
      noteSecrets(secrets);
      return !secrets.isIncomplete;
    };
    return test.results.map(learn).every(Boolean);
  } catch {
    // Its record says that its attachments cannot be read.
    return !test.results.some(hasUnknownTyping);
  }
}

function write(record: TestRecord, key: string, folder: string): void {
  const id = createHash('sha256').update(key).digest('hex').slice(0, 8);
  const own = join(folder, `steps-${record.test.replace(/[^A-Za-z0-9]+/g, '-').slice(0, 50)}-${id}`);
  mkdirSync(own, { recursive: true });
  const whole = (_: string, value: unknown): unknown => (typeof value === 'string' ? wellFormed(value) : value);
  writeFileSync(join(own, 'step-records.json'), JSON.stringify(record, whole, 2));
}

function toResult({ project, suite, file, test, status, phase }: TestRecord, { failed }: WireRecord): JobResult {
  return { project, suite, file, test, status, phase, isRed: Boolean(failed) };
}

function keep(
  read: () => TestRecord,
  test: TestCase,
  folder: string,
  tries: (record: TestRecord) => Tries = () => bareTriesOf(test),
): Sendable & { result: JobResult } {
  const record = read();
  write(record, test.id, folder);
  const sent = { ...forBroker(withoutSights(record)), ...tries(record), didNotRun: didNotRun(test) };
  return {
    result: toResult(record, sent),
    record: sent,
    withSights: hasSights(record) ? () => forBroker(read()) : undefined,
  };
}

export default class VerdictReporter implements Reporter {
  private begun?: { config: FullConfig; suite: Suite };
  private readonly errors: { error: TestError; shard: ShardLog }[] = [];
  private shard = new ShardLog();
  private readonly surroundings = new WeakMap<TestResult, Surroundings>();
  private masked: ReturnType<typeof maskingServerErrors> = () => undefined;
  private readonly isMerge = process.argv.includes('merge-reports');
  private hasLoaded = this.isMerge || !playwrightHas('preprocess') ? undefined : false;
  /** Unless all that the tests typed is known, none of their text can be masked. */
  private isReadable = false;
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
      noteSecrets({ configured: secretsOf(this.options) });
      this.isReadable = isSupported(version) && ran.map(learnFrom).every(Boolean);
      this.masked = maskingServerErrors(suite, secretsOf(this.options));
      const tests = ran.map((test) => this.recordTest(test, config, folder));
      const ending = {
        config,
        suite: this.isMerge || !config.configFile ? '' : placeOfSuite(config.rootDir).suite,
        status,
        errors: this.errors.map(({ error, shard }) =>
          this.isReadable
            ? { ...error, serverError: this.masked(shard.serverError(config)) }
            : { location: error.location, message: UNREAD },
        ),
        hasLoaded: this.hasLoaded,
        isMerge: this.isMerge,
        hasTests: suite.allTests().length > 0,
        gaps,
      };
      const outside = runRecords(ending, new Set(tests.map((test) => test.result.status)), secretsOf(this.options));
      outside.forEach((record, at) => write(record, `run ${at}`, folder));
      const errors = outside.map((own) => ({ record: forBroker(own), result: toResult(own, { failed: true }) }));
      const all = [...errors, ...tests];
      const notBegun = suite.allTests().filter((test) => test.results.length === 0);
      const notRun = notBegun.map((test) => ({
        record: { test: testForBroker(placeOf(test, config.rootDir)), didNotRun: true },
      }));
      const markdown = await this.judge([...all, ...notRun], status, { config, suite }, folder).catch(warn);
      const results = all.map(({ result }) => result);
      await this.publish(markdown || undefined, results, config, folder);
    } catch (error) {
      warn(error);
    }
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

  /** `verdicts` are absent if the broker gave none. Even then no green comment may stand over a red run. */
  private async publish(
    verdicts: string | undefined,
    results: JobResult[],
    config: FullConfig,
    folder: string,
  ): Promise<void> {
    const isRed = results.some((result) => result.isRed);
    const caveat = this.areShardsUnknown() ? `\n${SHARDS_UNKNOWN}\n` : '';
    const lead = this.quarantine ? `**${this.quarantine.headline}**\n\n` : '';
    const whole = lead + (verdicts ?? (isRed ? NO_VERDICTS : NO_FAILURES)) + caveat;
    const { shard } = config;
    const markdown = shard && shard.total > 1 ? forShard(shard, isRed ? whole : undefined) : whole;
    if (verdicts) writeFileSync(join(folder, 'verdicts.md'), markdown);
    if (isRed && process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, markdown);
    const report = { markdown, results, projects: config.projects.map(({ name }) => name), shard: shard?.current };
    if (!holdComment(report) && this.options.comment) await comment(report);
  }

  /** A test whose steps cannot be read keeps its status, and costs no other test its verdict. */
  private recordTest(test: TestCase, config: FullConfig, folder: string): Sendable & { result: JobResult } {
    const { serverError, ...around } = this.surroundings.get(tryOf(test)) ?? {};
    const bare = { ...bareRecordOf(test, config.rootDir), ...around };
    if (!this.isReadable) {
      return keep(() => (/passed|skipped/.test(bare.status) ? bare : { ...bare, error: UNREAD }), test, folder);
    }
    try {
      const more = { ...around, serverError: this.masked(serverError) };
      const secrets = secretsOf(this.options);
      const read = (): TestRecord => ({ ...recordOf(test, config.rootDir, secrets), ...more });
      return keep(read, test, folder, (record) => triesOf(test, record, config.rootDir, secrets));
    } catch {
      // The error may quote what is not yet masked.
      warn(`the attachments of ${bare.file} › ${bare.test} cannot be read, so its record has no steps`);
      return keep(() => ({ ...bare, error: 'its attachments cannot be read' }), test, folder);
    }
  }

  /** Gives the verdicts as Markdown. */
  private async judge(
    records: Sendable[],
    status: FullResult['status'],
    { config, suite }: { config: FullConfig; suite: Suite },
    folder: string,
  ): Promise<string> {
    const found = await findBroker(config.configFile);
    this.isMisconfigured = found.kind === 'no-url';
    if (this.isMisconfigured) throw new Error(cure(found));
    const client = clientOf(found);
    try {
      if (!(await client.ready(CONNECT_MS))) {
        throw new Error(
          `the broker at ${client.url} cannot be reached, so there are no verdicts. \`decision-broker verdict ${relative('.', folder)} --base main\` needs none.`,
        );
      }
      const repository = new Repository(config.rootDir, [folder, ...outputsOf(config)]);
      const failures = records.filter(({ record }) => record.failed);
      if (failures.length > MAX_FAILURES) warn(`only the first ${MAX_FAILURES} failures are judged`);
      const asRun = failures.slice(0, MAX_FAILURES);
      const { fixes } = this.options;
      const judged = fixes ? withFixes(asRun, fixes, repository.head, warn) : asRun;
      const tests = judged.map(({ record }) => record);
      const run = { ...currentRun(), commit: repository.commit };
      const source = { repository, config, suite, options: this.options, isReadable: this.isReadable, warn };
      const { quarantine } = this;
      let changes;
      // Before the results are kept, or the run would be red for a moment, and a webhook would say so.
      if (quarantine && !quarantine.obstacle) {
        changes = assignChanges(tests, await recordResults(client, { run, keepNothing: true }, tests), source);
        asRun.forEach(({ record }, at) => (record.change = tests[at]?.change));
        await quarantine.ask(client, run, changes, records).catch(warn);
        tests.forEach((test, at) => (test.excuse = asRun[at]?.record.excuse));
      }
      const { current: shard, total: shards } = config.shard ?? { current: 1, total: 1 };
      const isRed = status !== 'passed' && !quarantine?.isGranted;
      const head = repository.head ?? currentRun().commit;
      const report = { run, head, shard, shards, isRed, command: this.commandOf(config) };
      const results = records.map(({ record }) => record);
      const lastGreen = await recordResults(client, report, results);
      quarantine?.onResultsKept();
      changes ??= assignChanges(tests, lastGreen, source);
      const { text, markdown, json, url } = await judgeFailures(client, { run, changes }, judged);

      writeFileSync(join(folder, 'verdicts.json'), json);
      rememberPage(url, found);
      if (tests.length > 0) console.log(`\nVerdicts\n\n${text}\n\nThis run: ${wayTo(url, found)}\n`);
      return markdown;
    } finally {
      client.close();
      await saveForCache(found);
    }
  }

  /** All merges count as one command, so that one that reads its blobs replaces one that found none. */
  private commandOf({ configFile, rootDir }: FullConfig): string {
    if (this.isMerge || !configFile) return '';
    const words = [placeOfSuite(rootDir).suite, basename(configFile), ...process.argv.slice(2)];
    return createHash('sha256').update(JSON.stringify(words)).digest('hex').slice(0, 16);
  }
}
