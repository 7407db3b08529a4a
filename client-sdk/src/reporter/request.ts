/** Sends a run's results and failures in parts that are each within the broker's limits, whatever their number. */
import type { MessageInitShape } from '@bufbuild/protobuf';
import { status, type ServiceError } from '@grpc/grpc-js';
import type { BrokerClient } from '../broker/connection.js';
import {
  VerdictService,
  type JudgeInPartsRequestSchema,
  type JudgeRequestSchema,
  type JudgeResponse,
  type RecordResultsRequestSchema,
} from '../broker/gen/decision_broker/v1/verdict_pb.js';
import { groupsOf } from '../util/groups.js';
import type { WireRecord } from './record.js';

/** The broker's ten minutes for the parts, and the time that its models may take after them. */
export const JUDGE_MS = 800_000;
/** Far under the broker's limits, so that it holds little at a time. */
const PART: Weight = { bytes: 8 << 20, items: 50_000, entries: 2000 };
const MAX_PAGES = 100;
const TEXTS_PER_ITEM = 8;
/** A field's tag and length. */
const FIELD_BYTES = 4;

type Init<T> = Exclude<T, { $typeName: string }>;
type Report = Omit<Init<MessageInitShape<typeof RecordResultsRequestSchema>>, 'tests'>;
type JudgeOpening = Omit<Init<MessageInitShape<typeof JudgeRequestSchema>>, 'tests'>;

interface Weight {
  bytes: number;
  /** Of all its lists, however deep. */
  items: number;
  /** Its tests or changes. */
  entries: number;
}

/** A test's record, as it may be sent. */
export interface Sendable {
  /** Without sightings, failing pages and effects. */
  record: WireRecord;
  /** Its fields with them, if it has any. They are made on demand, so that thousands are never held at once. */
  withSights?: () => Pick<WireRecord, 'steps' | 'effects'>;
}

/** Adds at least what the value takes on the wire, and in the lists that the broker counts. */
function weigh(value: unknown, total: Weight): Weight {
  if (!value) return total;
  total.bytes += FIELD_BYTES + (typeof value === 'string' ? Buffer.byteLength(value) : 0);
  if (typeof value !== 'object') return total;
  for (const [key, held] of Object.entries(value)) {
    if (key === '$typeName') continue;
    if (Array.isArray(value)) total.items += typeof held === 'string' ? 1 / TEXTS_PER_ITEM : 1;
    if (key === 'attributes') weigh(Object.entries(held as object), total);
    else weigh(held, total);
  }
  return total;
}

/** In order. An entry that is heavier than a part is a part by itself. */
function* inParts<T>(entries: Iterable<T>, count: (entry: T) => number = () => 1): Generator<T[]> {
  let part: T[] = [];
  let taken: Weight = { bytes: 0, items: 0, entries: 0 };
  for (const entry of entries) {
    const own = weigh(entry, { bytes: 0, items: 1, entries: count(entry) });
    taken = { bytes: taken.bytes + own.bytes, items: taken.items + own.items, entries: taken.entries + own.entries };
    const isOver = taken.bytes > PART.bytes || taken.items > PART.items || taken.entries > PART.entries;
    if (isOver && part.length > 0) {
      yield part;
      [part, taken] = [[], own];
    }
    part.push(entry);
  }
  if (part.length > 0) yield part;
}

export function keyOf({ test }: Pick<WireRecord, 'test'>): string {
  return JSON.stringify([test?.playwrightProject ?? '', test?.suite ?? '', test?.file, test?.title]);
}

/** A test's result, with only as much of a failure as says how it failed. A run with many failures has no flakes to learn. */
function resultOf(record: WireRecord, at: number): WireRecord {
  return { ...record, steps: record.steps?.filter((step) => step.failed), page: at < MAX_PAGES ? record.page : [] };
}

/** Has the broker keep the results. Gives the last green commit of each failure that has one, by its key. */
export async function recordResults(
  client: BrokerClient,
  report: Report,
  records: WireRecord[],
): Promise<Map<string, string>> {
  // Each report replaces the errors outside tests that the shard has reported before.
  const outside = records.filter((record) => record.phase).map(resultOf);
  const tests = records.filter((record) => !record.phase);
  // Failures go first, so that a run that is reported only in part is red. A test's repeats go together, or the
  // broker would take them for jobs of a matrix.
  const ordered = [...tests.filter((test) => test.failed), ...tests.filter((test) => !test.failed)];
  const repeats = groupsOf(ordered.map(resultOf), keyOf);

  const commits = new Map<string, string>();
  const [first = [], ...later] = inParts(repeats, (results) => results.filter((one) => one.failed).length);
  for (const part of [first, ...later]) {
    const results = [...outside, ...part.flat()];
    const { lastGreen } = await client.call(VerdictService.method.recordResults, { ...report, tests: results });
    results.forEach((result, at) => lastGreen[at] && commits.set(keyOf(result), lastGreen[at]));
  }
  return commits;
}

export function* withPages(failures: Sendable[]): Generator<WireRecord> {
  for (const { record, withSights } of failures) {
    const { steps, effects } = withSights?.() ?? record;
    yield { ...record, steps, effects };
  }
}

function* partsOf(
  { changes = [], ...opening }: JudgeOpening,
  failures: Sendable[],
): Generator<MessageInitShape<typeof JudgeInPartsRequestSchema>> {
  yield { part: opening };
  for (const part of inParts(changes)) yield { part: { changes: part } };
  for (const part of inParts(withPages(failures))) yield { part: { tests: part } };
  yield { isLast: true };
}

/** A proxy ends a call by closing its connection, by answering 502 to 504, or by resetting its stream. */
function isCutOff({ code, details = '' }: Partial<ServiceError>): boolean {
  return code === status.UNAVAILABLE || details.includes('RST_STREAM');
}

/** A call that is cut off is made once more. Its verdicts replace any that the first one kept. */
export async function judgeFailures(
  client: BrokerClient,
  request: JudgeOpening,
  failures: Sendable[],
): Promise<JudgeResponse> {
  const deadline = Date.now() + JUDGE_MS;
  // The broker answers after the last part, and reads none of the empty ones that follow it.
  const judge = () =>
    client.callInParts(VerdictService.method.judgeInParts, partsOf(request, failures), deadline - Date.now(), {});
  const { judged } = await judge().catch((error: unknown) => {
    if (isCutOff(error as Partial<ServiceError>)) return judge();
    throw error;
  });
  if (!judged) throw new Error('the broker answered without verdicts');
  return judged;
}
