/** Lists a suite's tests and runs trials of them, all in a temporary folder. */
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { scrub } from '../../masking/outgoing.js';
import { noteSecrets, type Secrets } from '../../masking/run-secrets.js';
import { ADDED_REPORTER } from '../../playwright/names.js';
import { TRIAL_VARIABLE } from '../../playwright/trial.js';
import type { TestRecord } from '../../reporter/record.js';
import { KEY_VARIABLE, unseal } from '../../run/attachments.js';
import { currentRun } from '../../run/identity.js';
import type { PlaywrightArguments } from './arguments.js';
import { runPlaywright } from './playwright.js';
import { EVENTS_FILE, FOLDER_VARIABLE, LISTING_FILE, PLAN_FILE } from './reports.js';
import type { Event, ListedTest, Listing, TrialPlan, TestEnd } from './reports.js';
import { UsageError } from './usage-error.js';

const REPORTER = `--reporter=${join(__dirname, 'reporter.js')}`;
const FIXED = ['--retries=0', '--max-failures=0', '--update-snapshots=none', '--shard=1/1'];
/** Naming its files spares a trial the loading of the others, but a command line has a limit. */
const MAX_NAMED_FILES = 100;

export interface TrialRequest {
  tests: ListedTest[];
  /** Puts what the trial needs into its folder, and returns variables for its processes. All trials have one `cache`. */
  prepare: (folder: string, cache: string) => NodeJS.ProcessEnv;
  stop: AbortSignal;
}

export interface TrialReport {
  /** By id. Also the set-up and serial tests that ran first. A test that did not run to its end is missing. */
  ends: Map<string, TestEnd>;
  /** What went wrong outside the tests. */
  errors: string[];
}

export function readRecord({ recordFile }: TestEnd): TestRecord {
  return JSON.parse(readFileSync(recordFile, 'utf8')) as TestRecord;
}

function readReport(folder: string): TrialReport {
  const file = join(folder, EVENTS_FILE);
  // What follows the last line break is nothing, or a line that was cut off.
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
  const events = lines.map((line) => JSON.parse(line) as Event);
  for (const event of events)
    if ('secrets' in event) noteSecrets(unseal<Partial<Secrets>>(Buffer.from(event.secrets, 'base64')) ?? {});
  return {
    ends: new Map(events.flatMap((event) => ('test' in event ? [[event.test.id, event.test]] : []))),
    errors: events.flatMap((event) => ('error' in event ? [event.error] : [])),
  };
}

function selecting(tests: ListedTest[]): string[] {
  const files = [...new Set(tests.map((test) => test.spec))];
  const patterns = files.map((file) => `${file.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`);
  const projects = [...new Set(tests.map((test) => `--project=${test.project}`))];
  return [...(files.length <= MAX_NAMED_FILES ? patterns : []), ...projects];
}

/** Those tests, and the ones before them in their serial groups. */
function withEarlier(tests: ListedTest[], all: ListedTest[]): string[] {
  const earlier = ({ id, series }: ListedTest): string[] => {
    const group = series === undefined ? [] : all.filter((other) => other.series === series).map((other) => other.id);
    return group.slice(0, Math.max(group.indexOf(id), 0));
  };
  return [...new Set(tests.flatMap((test) => [...earlier(test), test.id]))];
}

/** Gives the options. `--last-failed` is the one way to name tests by id that every supported Playwright has. */
function onlyThese(ids: string[], output: string): string[] {
  mkdirSync(output);
  writeFileSync(join(output, '.last-run.json'), JSON.stringify({ status: 'failed', failedTests: ids }));
  return [`--output=${output}`, '--last-failed'];
}

export class TrialRunner {
  private readonly home = mkdtempSync(join(tmpdir(), 'decision-broker-trials-'));
  private runs = 0;
  /** From the latest listing that no filter narrowed. */
  private all: ListedTest[] = [];

  constructor(private readonly args: PlaywrightArguments) {
    // Trials inherit it, and seal their secrets with it.
    process.env[KEY_VARIABLE] = randomUUID();
  }

  /** The whole `suite`, `all` of the chosen projects, those `matching` the filters and options, or those `selected`: with their set-up projects. */
  async list(which: 'suite' | 'all' | 'selected' | 'matching', stop: AbortSignal): Promise<Listing> {
    const { filters, selects, project, locates, kept, trailing } = this.args;
    const folder = this.newFolder({ parent: process.pid, isListing: true });
    const own = ['--list', '--pass-with-no-tests', REPORTER, ...(which === 'matching' ? ['--no-deps'] : [])];
    const narrowing = which === 'suite' ? [] : [...(which === 'all' ? [] : [...filters, ...selects]), ...project];
    const args = [...narrowing, ...locates, ...kept, ...own, ...trailing];
    const stderrText = await runPlaywright(args, this.environment(folder), stop);
    stop.throwIfAborted();
    const file = join(folder, LISTING_FILE);
    const [problem] = existsSync(file) ? readReport(folder).errors : stderrText.split(/\n\s+at /);
    if (problem !== undefined) throw new UsageError(`Playwright cannot list the tests: ${problem}`);
    const listing = JSON.parse(readFileSync(file, 'utf8')) as Listing;
    if (which === 'suite' || which === 'all') this.all = listing.tests;
    return listing;
  }

  async run({ tests, prepare, stop }: TrialRequest): Promise<TrialReport> {
    const folder = this.newFolder({ parent: process.pid, isListing: false });
    const output = join(folder, 'output');
    const own = [REPORTER, ...onlyThese(withEarlier(tests, this.all), output), ...FIXED];
    const args = [...selecting(tests), ...this.args.kept, ...own, ...this.args.trailing];
    const env = { ...this.environment(folder), [TRIAL_VARIABLE]: folder, ...prepare(folder, this.home) };
    const stderrText = await runPlaywright(args, { ...env, PLAYWRIGHT_LAST_RUN_OUTPUT_FILE: undefined }, stop);
    rmSync(output, { recursive: true, force: true });
    const report = readReport(folder);
    // No reporter hears of an option that Playwright refuses.
    if (!stop.aborted && !existsSync(join(folder, EVENTS_FILE)))
      report.errors.push(
        `Playwright did not start: ${
          scrub(stderrText)
            .split('\n')
            .findLast((line) => /^\w*error:/i.test(line)) ?? 'it gave no reason'
        }`,
      );
    // Playwright calls a test skipped if it is interrupted before it begins.
    if (stop.aborted) for (const [id, { status }] of report.ends) if (status === 'skipped') report.ends.delete(id);
    return report;
  }

  /** Records can be read until then. */
  close(): void {
    rmSync(this.home, { recursive: true, force: true });
  }

  private newFolder(plan: TrialPlan): string {
    const folder = join(this.home, String(this.runs++));
    mkdirSync(folder);
    writeFileSync(join(folder, PLAN_FILE), JSON.stringify(plan));
    return folder;
  }

  private environment(folder: string): NodeJS.ProcessEnv {
    return {
      ...process.env,
      [ADDED_REPORTER]: undefined,
      PWDEBUG: undefined,
      DECISION_BROKER_RUN: currentRun().id,
      [FOLDER_VARIABLE]: folder,
    };
  }
}
