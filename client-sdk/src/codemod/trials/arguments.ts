/** Sorts the arguments that a user gives for Playwright by what a trial does with them. */
import { parseArgs } from 'node:util';
import { UsageError } from './usage-error.js';

/** `selects` chooses among a project's tests, `locates` says where a run leaves its files, and a trial sets what is `overruled`. */
type OptionUse = 'selects' | 'project' | 'locates' | 'overruled' | 'refused' | 'kept';

interface Option {
  use: OptionUse;
  type: 'string' | 'boolean';
  short?: string;
}

const valued = (use: OptionUse, short?: string): Option => ({ use, type: 'string', ...(short && { short }) });
const flag = (use: OptionUse, short?: string): Option => ({ use, type: 'boolean', ...(short && { short }) });

/** Any other option is kept. */
const OPTIONS: Record<string, Option> = {
  config: valued('kept', 'c'),
  workers: valued('kept', 'j'),
  headed: flag('kept'),
  quiet: flag('kept'),
  'no-deps': flag('kept'),
  'forbid-only': flag('kept'),
  'fully-parallel': flag('kept'),
  'fail-on-flaky-tests': flag('kept'),
  'pass-with-no-tests': flag('kept'),
  project: flag('project'),
  grep: valued('selects', 'g'),
  'grep-invert': valued('selects', 'G'),
  shard: valued('selects'),
  'test-list': valued('selects'),
  'test-list-invert': valued('selects'),
  'only-changed': flag('selects'),
  'last-failed': flag('selects'),
  'last-failed-file': valued('locates'),
  output: valued('locates'),
  reporter: valued('overruled'),
  'add-reporter': valued('overruled'),
  retries: valued('overruled'),
  'max-failures': valued('overruled'),
  x: flag('overruled', 'x'),
  'update-snapshots': flag('overruled', 'u'),
  'update-source-method': valued('overruled'),
  'ignore-snapshots': flag('overruled'),
  'run-agents': valued('overruled'),
  ui: flag('refused'),
  'ui-host': valued('refused'),
  'ui-port': valued('refused'),
  debug: flag('refused'),
  list: flag('refused'),
  help: flag('refused', 'h'),
};
/** Their value may be left out. */
const OPTIONALLY_VALUED = new Set(['only-changed', 'update-snapshots']);

export type PlaywrightArguments = Record<Exclude<OptionUse, 'refused'> | 'filters', string[]> & {
  /** What follows a second `--`, for the configuration to read. */
  trailing: string[];
  lastRunFile?: string;
};

export function sortArguments(filters: string[], given: string[]): PlaywrightArguments {
  const end = given.includes('--') ? given.indexOf('--') : given.length;
  const args = given.slice(0, end);
  const sorted: PlaywrightArguments = {
    filters: [...filters],
    selects: [],
    project: [],
    locates: [],
    overruled: [],
    kept: [],
    trailing: given.slice(end),
  };
  const { tokens, values } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  let bareWords = sorted.filters;
  for (const token of tokens) {
    if (token.kind === 'positional') {
      bareWords.push(token.value);
      if (bareWords !== sorted.project) bareWords = sorted.filters;
    }
    if (token.kind !== 'option') continue;
    const { name, rawName, value } = token;
    const { use, type } = OPTIONS[name] ?? { use: 'kept' };
    if (use === 'refused') throw new UsageError(`a trial cannot run with ${rawName}; leave it out`);
    if (type === 'string' && value === undefined) throw new UsageError(`${rawName} needs a value`);
    sorted[use].push(value === undefined ? rawName : `--${name}=${value}`);
    const mayTakeWord = !type || use === 'project' || OPTIONALLY_VALUED.has(name);
    bareWords = mayTakeWord && value === undefined ? sorted[use] : sorted.filters;
  }
  return { ...sorted, lastRunFile: values['last-failed-file'] as string | undefined };
}
