/** The file in which `fix` hands a shard's trials to the reporter of the merged run. */
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { create, fromJsonString, toJsonString } from '@bufbuild/protobuf';
import {
  JudgeRequestSchema,
  PatchSchema,
  TrialOutcome,
  type TestRecord,
} from '../broker/gen/decision_broker/v1/verdict_pb.js';
import { applicableTogether } from './neighbours.js';
import type { WireRecord } from './record.js';
import { keyOf, type Sendable } from './request.js';

const MAX_FILE_BYTES = 128 << 20;

function isOfLaterFailure({ trial }: Pick<WireRecord, 'trial'>): boolean {
  return trial?.outcome === TrialOutcome.FAILED_FURTHER_ON;
}

/** The run's own report has every failure but those that only a trial reached. */
export function encodeFixes(commit: string | undefined, records: WireRecord[]): string {
  const tests = records.map((record) =>
    isOfLaterFailure(record) ? record : { test: record.test, trial: record.trial },
  );
  return toJsonString(JudgeRequestSchema, create(JudgeRequestSchema, { run: { commit }, tests }));
}

function readFixes(file: string, commit: string | undefined, warn: (problem: string) => void): TestRecord[] {
  try {
    if (statSync(file).size > MAX_FILE_BYTES) throw new RangeError('too large');
    const text = readFileSync(file, 'utf8').trim();
    const { run, tests } = fromJsonString(JudgeRequestSchema, text, { ignoreUnknownFields: true });
    if (!run) throw new TypeError('no run');
    if (run.commit === (commit ?? '')) return tests;
    warn(`${file} is left out, as its trials were of another commit`);
  } catch {
    warn(`${file} is left out, as it is not what \`fix --results\` writes`);
  }
  return [];
}

/** Gives each failure its trial. With no red shard, there is no folder. */
export function withFixes(
  failures: Sendable[],
  folder: string,
  commit: string | undefined,
  warn: (problem: string) => void,
): Sendable[] {
  if (!existsSync(folder)) return failures;
  const paths = statSync(folder).isDirectory() ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [''];
  const files = paths
    .map((path) => join(folder, path))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  const tried = new Map(files.flatMap((file) => readFixes(file, commit, warn)).map((test) => [keyOf(test), test]));
  // No shard knew of the others' edits.
  const trials = failures.flatMap(({ record }) => tried.get(keyOf(record))?.trial ?? []);
  const offers = applicableTogether(trials);
  trials.forEach((trial, at) => {
    for (const kind of ['patch', 'question'] as const) trial[kind] &&= create(PatchSchema, offers[at]?.[kind]);
  });
  return failures.map((failure): Sendable => {
    const fix = tried.get(keyOf(failure.record));
    if (!fix) return failure;
    if (!isOfLaterFailure(fix)) return { ...failure, record: { ...failure.record, trial: fix.trial } };
    const steps = fix.steps.map((step) => ({ ...step, sighting: undefined, failingPage: undefined }));
    return { record: { ...fix, $typeName: undefined, steps, effects: undefined }, withSights: () => fix };
  });
}
