/** Gives the broker a run's results, and asks it for the verdicts on the failures. */
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { FullConfig, FullResult, Suite } from '@playwright/test/reporter';
import { clientOf, saveForCache, type BrokerLocation } from '../broker/local/index.js';
import { rememberPage, wayTo } from '../broker/local/pages.js';
import { placeOfSuite } from '../run/checkout.js';
import { currentRun } from '../run/identity.js';
import { outputsOf, type ReporterOptions } from '../run/reporter-options.js';
import { Repository } from './change.js';
import { withFixes } from './fixes.js';
import type { Quarantine } from './quarantine.js';
import { judgeFailures, recordResults, type Sendable } from './request.js';
import { assignChanges } from './test-changes.js';
import { warn } from './warn.js';

const CONNECT_MS = 2000;
const MAX_FAILURES = 100_000;

export interface JudgedRun {
  config: FullConfig;
  suite: Suite;
  status: FullResult['status'];
  /** Where its records are. */
  folder: string;
  options: ReporterOptions;
  isMerge: boolean;
  /** Whether its text can be masked. */
  isReadable: boolean;
  quarantine?: Quarantine;
}

/** All merges count as one command, so that one that reads its blobs replaces one that found none. */
function commandOf({ config: { configFile, rootDir }, isMerge }: JudgedRun): string {
  if (isMerge || !configFile) return '';
  const words = [placeOfSuite(rootDir).suite, basename(configFile), ...process.argv.slice(2)];
  return createHash('sha256').update(JSON.stringify(words)).digest('hex').slice(0, 16);
}

/** Gives the verdicts as Markdown. */
export async function judgeRun(found: BrokerLocation, ended: JudgedRun, records: Sendable[]): Promise<string> {
  const { config, suite, status, folder, options, isReadable, quarantine } = ended;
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
    const { fixes } = options;
    const judged = fixes ? withFixes(asRun, fixes, repository.head, warn) : asRun;
    const tests = judged.map(({ record }) => record);
    const run = { ...currentRun(), commit: repository.commit };
    const source = { repository, config, suite, options, isReadable, warn };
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
    const report = { run, head, shard, shards, isRed, command: commandOf(ended) };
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
