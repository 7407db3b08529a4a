/** Which test and which CI run an attempt belongs to. */
import { execFileSync } from 'node:child_process';
import { hostname } from 'node:os';
import { relative, sep } from 'node:path';
import type { MessageInitShape } from '@bufbuild/protobuf';
import type { TestInfo } from '@playwright/test';
import { isCI } from 'ci-info';
import type { TestSchema } from './gen/decision_broker/v1/attempt_pb.js';

type Run = Record<'id' | 'branch' | 'baseBranch' | 'commit' | 'job', string> & { try: number };

let run: Run | undefined;

function first(...names: string[]): string | undefined {
  return names.map((name) => process.env[name]?.trim()).find(Boolean);
}

function git(...args: string[]): string {
  try {
    return execFileSync('git', args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'], timeout: 5000 }).trim();
  } catch {
    return '';
  }
}

/** The branch that the pull request under test will be merged into. */
export function pullRequestBase(): string | undefined {
  return first(
    'GITHUB_BASE_REF',
    'CI_MERGE_REQUEST_TARGET_BRANCH_NAME',
    'BUILDKITE_PULL_REQUEST_BASE_BRANCH',
    'SYSTEM_PULLREQUEST_TARGETBRANCH',
    'BITBUCKET_PR_DESTINATION_BRANCH',
    'CHANGE_TARGET',
  )?.replace(/^refs\/heads\//, '');
}

function findRun(): Run {
  const branch = first(
    'DECISION_BROKER_BRANCH',
    'GITHUB_HEAD_REF',
    'GITHUB_REF_NAME',
    'CI_COMMIT_REF_NAME',
    'BUILDKITE_BRANCH',
    'CIRCLE_BRANCH',
    'SYSTEM_PULLREQUEST_SOURCEBRANCH',
    'BUILD_SOURCEBRANCH',
    'BITBUCKET_BRANCH',
    'CHANGE_BRANCH',
    'BRANCH_NAME',
  );
  const base = first('DECISION_BROKER_BASE_BRANCH') ?? pullRequestBase() ?? first('CI_DEFAULT_BRANCH');
  const commit = first(
    'GITHUB_SHA',
    'CI_COMMIT_SHA',
    'BUILDKITE_COMMIT',
    'CIRCLE_SHA1',
    'BUILD_SOURCEVERSION',
    'BITBUCKET_COMMIT',
    'GIT_COMMIT',
  );
  const id = first(
    'DECISION_BROKER_RUN',
    'GITHUB_RUN_ID',
    'CI_PIPELINE_ID',
    'BUILDKITE_BUILD_ID',
    'CIRCLE_WORKFLOW_ID',
    'BUILD_BUILDID',
    'BITBUCKET_BUILD_NUMBER',
    'BUILD_TAG',
  );
  const usualBase = (): string => {
    const known = git(
      'for-each-ref',
      '--format=%(symref:short) %(refname:short)',
      'refs/remotes/origin/HEAD',
      'refs/heads/main',
      'refs/heads/master',
    );
    return /^origin\/(\S+)/m.exec(known)?.[1] ?? known.split(/\s+/)[0] ?? '';
  };
  // Outside CI, the workers of one run have the runner's process in common.
  const runner = process.env.TEST_WORKER_INDEX === undefined ? process.pid : process.ppid;
  return {
    id: id ?? `local-${hostname()}-${new Date().toISOString().slice(0, 10)}-${runner}`,
    branch: (branch ?? git('branch', '--show-current')).replace(/^refs\/heads\//, ''),
    baseBranch: (base ?? (usualBase() || 'main')).replace(/^refs\/heads\//, ''),
    commit: commit ?? git('rev-parse', 'HEAD'),
    job: first('DECISION_BROKER_JOB', 'GITHUB_JOB', 'CI_JOB_NAME', 'BUILDKITE_LABEL', 'CIRCLE_JOB') ?? '',
    try: Math.max(0, Number.parseInt(first('DECISION_BROKER_TRY', 'GITHUB_RUN_ATTEMPT') ?? '') || 0) % 2 ** 31,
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
