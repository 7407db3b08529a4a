/** The change that each failure is judged against. */
import type { FullConfig, Suite } from '@playwright/test/reporter';
import { maskChange } from '../masking/source-code.js';
import type { ReporterOptions } from '../run/reporter-options.js';
import { pullRequestBase } from '../util/ci.js';
import type { Change, Repository } from './change.js';
import type { WireRecord } from './record.js';
import { keyOf } from './request.js';

const MAX_CHANGES = 20;
/** How many of them carry the search of the tree, which the broker holds until the last failure is judged. */
const MAX_TREES = 3;

export interface ChangeSource {
  repository: Repository;
  config: FullConfig;
  suite: Suite;
  options: ReporterOptions;
  /** Unless all that the tests typed is known, the diff may hold it unmasked. */
  isReadable: boolean;
  warn: (problem: unknown) => void;
}

function withTree(changes: Change[], tests: WireRecord[], source: ChangeSource): Change[] {
  if (!changes.some((change) => change.diff)) return changes;
  const { repository, config, suite, options } = source;
  const loaded = new Set([...suite.allTests().map((test) => test.location.file), config.configFile ?? []].flat());
  const failedSteps = tests.flatMap((test) => test.steps?.filter((step) => step.failed) ?? []);
  const { testFiles, ...found } = repository.tree(failedSteps, [...loaded]);
  const testPaths = repository.testPaths(options.testPaths);
  return changes.map((change, at) => ({ ...change, ...(at < MAX_TREES && found), testFiles, testPaths }));
}

/** Gives each test its change, masked: since the base, since its last green commit, or the working tree's edits. */
export function assignChanges(tests: WireRecord[], lastGreen: Map<string, string>, source: ChangeSource): Change[] {
  const { repository, options, isReadable, warn } = source;
  const base = options.base ?? pullRequestBase();
  const starts: string[] = [];
  const { head } = repository;
  for (const test of tests) {
    const own = base ?? lastGreen.get(keyOf(test)) ?? head ?? '';
    const from = starts.includes(own) || starts.length < MAX_CHANGES - 1 ? own : '';
    if (!starts.includes(from)) starts.push(from);
    test.change = starts.indexOf(from);
  }
  const none = { diff: '', description: '', baseCommit: '' };
  const changes = starts.map((from) => {
    if (!isReadable) return none;
    try {
      if (base) return repository.since(repository.forkPoint(base));
      return from ? { ...repository.since(from), baseCommit: '' } : none;
    } catch (error) {
      warn(error);
      return none;
    }
  });
  return withTree(changes, tests, source).map(maskChange);
}
