/** Which test and which CI run an attempt belongs to. */
import { hostname } from 'node:os';
import { relative, sep } from 'node:path';
import type { MessageInitShape } from '@bufbuild/protobuf';
import type { TestInfo } from '@playwright/test';
import { isCI } from 'ci-info';
import { ciRun } from './ci.js';
import type { TestSchema } from './gen/decision_broker/v1/attempt_pb.js';
import { readGit } from './git.js';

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

export function testOf(info: TestInfo, mask: (text: string) => string): MessageInitShape<typeof TestSchema> {
  return {
    title: mask(info.titlePath.slice(1).filter(Boolean).join(' › ')),
    file: relative(info.config.rootDir, info.file).replaceAll(sep, '/'),
    playwrightProject: info.project.name,
    retry: info.retry,
  };
}

export function isCi(): boolean {
  return isCI;
}
