/** Writes a run's step records into its output folder, and gives them as the broker may have them. */
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FullConfig, Suite, TestCase, TestError, TestResult } from '@playwright/test/reporter';
import { noteSecrets } from '../masking/run-secrets.js';
import { sayOnce } from '../playwright/notices.js';
import { wellFormed } from '../util/text.js';
import type { JobResult } from './matrix-jobs.js';
import {
  bareRecordOf,
  forBroker,
  hasSights,
  recordOf,
  withoutSights,
  type TestRecord,
  type WireRecord,
} from './record.js';
import type { Sendable } from './request.js';
import type { RunError } from './run-errors.js';
import { maskingServerErrors, secretsOfTry } from './secrets.js';
import type { ServerError } from './server-error.js';
import type { Surroundings } from './shard-log.js';
import { bareTriesOf, didNotRun, triesOf, type Tries } from './tries.js';
import { hasUnknownTyping } from './typed.js';
import { warn } from './warn.js';

const UNREAD = 'its error is not recorded with this version of Playwright';
const UNKNOWN_TYPING =
  'a step does not say what it typed, so text that might repeat that is not recorded. Use `locator.pressSequentially` in place of `elementHandle.type`, or Playwright 1.63 or later';

export interface WrittenRecord extends Sendable {
  result: JobResult;
}

interface RecordedRun {
  config: FullConfig;
  suite: Suite;
  folder: string;
  /** The reporter's `mask` option. */
  secrets: string[];
  /** Whether this version of Playwright is one whose steps can be read. */
  isSupported: boolean;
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
): WrittenRecord {
  const record = read();
  write(record, test.id, folder);
  const sent = { ...forBroker(withoutSights(record)), ...tries(record), didNotRun: didNotRun(test) };
  return {
    result: toResult(record, sent),
    record: sent,
    withSights: hasSights(record) ? () => forBroker(read()) : undefined,
  };
}

export class RecordWriter {
  /** Unless all that the tests typed is known, none of their text can be masked. */
  readonly isReadable: boolean;
  private readonly masked: ReturnType<typeof maskingServerErrors>;

  /** It learns the secrets of all the tests that `ran`, since any record may hold another test's. */
  constructor(
    private readonly run: RecordedRun,
    ran: TestCase[],
  ) {
    noteSecrets({ configured: run.secrets });
    this.isReadable = run.isSupported && ran.map(learnFrom).every(Boolean);
    this.masked = maskingServerErrors(run.suite, run.secrets);
  }

  /** A test whose steps cannot be read keeps its status, and costs no other test its verdict. */
  writeTest(test: TestCase, surroundings?: Surroundings): WrittenRecord {
    const { config, folder, secrets } = this.run;
    const { serverError, ...around } = surroundings ?? {};
    const bare = { ...bareRecordOf(test, config.rootDir), ...around };
    if (!this.isReadable) {
      return keep(() => (/passed|skipped/.test(bare.status) ? bare : { ...bare, error: UNREAD }), test, folder);
    }
    try {
      const more = { ...around, serverError: this.masked(serverError) };
      const read = (): TestRecord => ({ ...recordOf(test, config.rootDir, secrets), ...more });
      return keep(read, test, folder, (record) => triesOf(test, record, config.rootDir, secrets));
    } catch {
      // The error may quote what is not yet masked.
      warn(`the attachments of ${bare.file} › ${bare.test} cannot be read, so its record has no steps`);
      return keep(() => ({ ...bare, error: 'its attachments cannot be read' }), test, folder);
    }
  }

  /** What may be recorded of an error outside the tests. */
  recordable(error: TestError, serverError?: ServerError): RunError {
    if (!this.isReadable) return { location: error.location, message: UNREAD };
    return { ...error, serverError: this.masked(serverError) };
  }

  writeRunErrors(records: TestRecord[]): WrittenRecord[] {
    return records.map((own, at) => {
      write(own, `run ${at}`, this.run.folder);
      return { record: forBroker(own), result: toResult(own, { failed: true }) };
    });
  }
}
