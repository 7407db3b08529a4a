/** Puts a run's verdicts into its output folder, its job's summary and its pull request. */
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { holdComment } from './comment/held.js';
import { comment } from './comment/index.js';
import type { JudgedRun } from './judging.js';
import type { JobResult } from './matrix-jobs.js';
import { SHARDS_UNKNOWN, forShard } from './shards.js';

const NO_FAILURES = '## Test verdicts\n\nNo test failed.\n';
const NO_VERDICTS =
  '## Test verdicts\n\nThe run has failures, but the broker gave no verdicts. See the log of the job.\n';

interface Publication {
  /** Absent if the broker gave none. Even then no green comment may stand over a red run. */
  verdicts?: string;
  results: JobResult[];
  areShardsUnknown: boolean;
}

export async function publish(
  { config, folder, options, quarantine }: JudgedRun,
  { verdicts, results, areShardsUnknown }: Publication,
): Promise<void> {
  const isRed = results.some((result) => result.isRed);
  const caveat = areShardsUnknown ? `\n${SHARDS_UNKNOWN}\n` : '';
  const lead = quarantine ? `**${quarantine.headline}**\n\n` : '';
  const whole = lead + (verdicts ?? (isRed ? NO_VERDICTS : NO_FAILURES)) + caveat;
  const { shard } = config;
  const markdown = shard && shard.total > 1 ? forShard(shard, isRed ? whole : undefined) : whole;
  if (verdicts) writeFileSync(join(folder, 'verdicts.md'), markdown);
  if (isRed && process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, markdown);
  const report = { markdown, results, projects: config.projects.map(({ name }) => name), shard: shard?.current };
  if (!holdComment(report) && options.comment) await comment(report);
}
