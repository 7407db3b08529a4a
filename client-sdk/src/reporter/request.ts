/** Keeps a request for verdicts within the broker's limits, whatever the number of failing pages. */
import type { WireRecord } from './record.js';

export const JUDGE_MS = 200_000;
/** A little under the broker's limits for one request. */
const REQUEST: Weight = { bytes: 60 << 20, items: 480_000 };
/** What pages may take of that. The broker holds some 600 bytes for each item. */
const PAGES: Weight = { bytes: 24 << 20, items: 200_000 };
const TEXTS_PER_ITEM = 8;
/** A field's tag and length. */
const FIELD_BYTES = 4;

interface Weight {
  bytes: number;
  items: number;
}

/** A test's record, as it may be sent. */
export interface Sendable {
  /** Without sightings and failing pages. */
  record: WireRecord;
  /** Its steps with them, if it has any. They are made on demand, so that thousands are never held at once. */
  stepsWithPages?: () => WireRecord['steps'];
}

/** At least what the value takes on the wire, and in the lists that the broker counts. */
function weigh(value: unknown, total: Weight = { bytes: 0, items: 0 }): Weight {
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

/** One test for each way of failing comes first, and then those that fail at the same steps. */
function distinctFirst(failures: Sendable[]): Sendable[] {
  const counts = new Map<string, number>();
  const ranked = failures.map((failure) => {
    const failed = failure.record.steps?.filter((step) => step.failed);
    const key = JSON.stringify(failed?.map((step) => [step.action, step.selector]));
    const rank = counts.get(key) ?? 0;
    counts.set(key, rank + 1);
    return { failure, rank };
  });
  return ranked.sort((one, other) => one.rank - other.rank).map(({ failure }) => failure);
}

/** Gives records their sightings and pages while there is room beside `changes`. Returns how many go without. */
export function addPages(failures: Sendable[], changes: unknown[]): number {
  const taken = weigh([failures.map(({ record }) => record), changes]);
  const room: Weight = {
    bytes: Math.min(PAGES.bytes, REQUEST.bytes - taken.bytes),
    items: Math.min(PAGES.items, REQUEST.items - taken.items),
  };
  const waiting = distinctFirst(failures.filter((failure) => failure.stepsWithPages));
  for (const [at, { record, stepsWithPages }] of waiting.entries()) {
    const steps = stepsWithPages?.();
    const [before, after] = [weigh(record.steps), weigh(steps)];
    room.bytes -= after.bytes - before.bytes;
    room.items -= after.items - before.items;
    if (room.bytes < 0 || room.items < 0) return waiting.length - at;
    record.steps = steps;
  }
  return 0;
}

/** A test's result, with only as much of a failure as says how it failed. */
export function resultOf(record: WireRecord): WireRecord {
  return { ...record, steps: record.steps?.filter((step) => step.failed), page: [] };
}
