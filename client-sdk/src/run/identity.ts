/** Which test and which CI run an attempt belongs to. */
import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { relative, sep } from 'node:path';
import type { MessageInitShape } from '@bufbuild/protobuf';
import type { TestInfo } from '@playwright/test';
import { isCI } from 'ci-info';
import { ciRun } from './ci.js';
import type { TestSchema } from '../broker/gen/decision_broker/v1/attempt_pb.js';
import { readGit } from './git.js';
import { credentials } from '../masking/credentials.js';
import { keySpans } from '../masking/key-shapes.js';
import { HIDDEN, replaceSpans } from '../masking/spans.js';
import { structuralSpans } from '../masking/structure.js';
import { isPlainWord, isStock } from '../masking/words.js';
import { secretsOf, type ReporterOptions } from './reporter-options.js';

const MIN_CREDENTIAL_IN_TITLE = 8;
const TAG_LENGTH = 4;

type Run = Record<'id' | 'branch' | 'baseBranch' | 'commit' | 'job', string> & { try: number };

let run: Run | undefined;

function git(...args: string[]): string {
  return readGit(process.cwd(), args)?.trim() ?? '';
}

/** A checkout in CI often has the remote's branches alone. */
function usualBase(): string {
  const remoteHead = git('symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD');
  if (remoteHead) return remoteHead.replace('refs/remotes/origin/', '');
  const refsOf = (branch: string): string[] => [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`];
  return ['main', 'master'].find((branch) => git('for-each-ref', ...refsOf(branch))) ?? 'main';
}

function findRun(): Run {
  const ci = ciRun();
  // Outside CI, the workers of one run have the runner's process in common.
  const runner = process.env.TEST_WORKER_INDEX === undefined ? process.pid : process.ppid;
  return {
    ...ci,
    id: ci.id ?? `local-${hostname()}-${new Date().toISOString().slice(0, 10)}-${runner}`,
    branch: ci.branch ?? git('branch', '--show-current'),
    baseBranch: ci.baseBranch ?? usualBase(),
    commit: ci.commit ?? git('rev-parse', 'HEAD'),
  };
}

export function currentRun(): Run {
  return (run ??= findRun());
}

/**
 * A title names its test in every process, whichever tests ran there. So a credential that is a plain word stays, and
 * a tag tells apart the titles that differ only in what is masked.
 */
export function maskedTitle(title: string, configured: string[], isSure: (value: string) => boolean = Boolean): string {
  const isTelling = (value: string): boolean =>
    value.length >= MIN_CREDENTIAL_IN_TITLE && title.includes(value) && !value.split(/[\s-]/).every(isPlainWord);
  const values = [
    ...configured.filter((value) => value && !isStock(value)),
    ...credentials().filter((value) => isTelling(value) && isSure(value)),
  ].sort((one, other) => other.length - one.length);
  const rest = values.reduce((text, value) => text.replaceAll(value, HIDDEN), title);
  const masked = replaceSpans(rest, [...structuralSpans(rest), ...keySpans(rest)]);
  if (masked === title) return title;
  return `${masked} #${createHash('sha256').update(title).digest('hex').slice(0, TAG_LENGTH)}`;
}

/** The reporter's `mask` option. */
function configuredIn({ config }: TestInfo): string[] {
  return config.reporter.flatMap(([, options]) => secretsOf((options ?? {}) as ReporterOptions));
}

/** `name` puts the names of an intent's values in their place. */
export function testOf(
  info: TestInfo,
  name: (text: string) => string,
  secrets: string[] = [],
): MessageInitShape<typeof TestSchema> {
  return {
    title: maskedTitle(name(info.titlePath.slice(1).filter(Boolean).join(' › ')), [...configuredIn(info), ...secrets]),
    file: relative(info.config.rootDir, info.file).replaceAll(sep, '/'),
    playwrightProject: info.project.name,
    retry: info.retry,
  };
}

export function isCi(): boolean {
  return isCI;
}
