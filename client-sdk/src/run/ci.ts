/** What the CI says of a run. `env-ci` would not load from CommonJS, and knows neither tries nor merge queues. */
import { readJson } from '../util/errors.js';

const MERGE_QUEUE = /^gh-readonly-queue\/(.+)\/pr-\d+-[\da-f]+$/;
/** As in "e2e 2/4", "e2e (shard 2 of 4)" and "e2e-shard-2". */
const SHARD = /[\s,_-]*(?:(?<![a-z])shard[\s_-]*\d+(?:(?:\/| of )\d+)?|\b\d+(?:\/| of )\d+\b)/gi;
const MAX_TRY = 2 ** 31 - 1;

export interface PullRequest {
  number?: number;
  title?: string;
  body?: string | null;
  head?: { ref?: string };
  base?: { ref?: string };
}

interface GitHubEvent {
  pull_request?: PullRequest;
  merge_group?: { base_ref?: string };
  repository?: { default_branch?: string };
}

export interface CiRun {
  id?: string;
  branch?: string;
  baseBranch?: string;
  commit?: string;
  job: string;
  try: number;
}

function first(...names: string[]): string | undefined {
  return names.map((name) => process.env[name]?.trim()).find(Boolean);
}

function shortName(ref: string | undefined): string | undefined {
  return ref?.replace(/^refs\/heads\//, '');
}

function gitHubEvent(): GitHubEvent {
  // A container may get the variable without the file.
  return readJson(first('GITHUB_EVENT_PATH') ?? '') ?? {};
}

export function pullRequest(): PullRequest {
  return (
    gitHubEvent().pull_request ?? {
      title: first('CI_MERGE_REQUEST_TITLE'),
      body: first('CI_MERGE_REQUEST_DESCRIPTION'),
    }
  );
}

function sourceBranch(): string | undefined {
  const branch =
    first('GITHUB_HEAD_REF') ??
    pullRequest().head?.ref ??
    first(
      'GITHUB_REF_NAME',
      'CI_MERGE_REQUEST_SOURCE_BRANCH_NAME',
      'CI_COMMIT_REF_NAME',
      'BUILDKITE_BRANCH',
      'CIRCLE_BRANCH',
      'SYSTEM_PULLREQUEST_SOURCEBRANCH',
      'BUILD_SOURCEBRANCH',
      'BITBUCKET_BRANCH',
      'CHANGE_BRANCH',
      'BRANCH_NAME',
      'ghprbSourceBranch',
      'gitlabSourceBranch',
    ) ??
    first('GIT_BRANCH')?.replace(/^((refs\/)?remotes\/[^/]+|origin)\//, '') ??
    first('GITHUB_REF');
  return shortName(branch);
}

/** The branch that the pull request or merge queue under test will be merged into. */
export function pullRequestBase(): string | undefined {
  const named = first(
    'GITHUB_BASE_REF',
    'CI_MERGE_REQUEST_TARGET_BRANCH_NAME',
    'CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME',
    'BUILDKITE_PULL_REQUEST_BASE_BRANCH',
    'SYSTEM_PULLREQUEST_TARGETBRANCH',
    'BITBUCKET_PR_DESTINATION_BRANCH',
    'CHANGE_TARGET',
    'ghprbTargetBranch',
  );
  if (named) return shortName(named);
  const event = gitHubEvent();
  const queued = MERGE_QUEUE.exec(sourceBranch() ?? '')?.[1];
  return shortName(event.merge_group?.base_ref ?? event.pull_request?.base?.ref ?? queued);
}

function branch(): string | undefined {
  const source = sourceBranch();
  // Only a fork can merge `main` into `main`, and its results are not the base's.
  return source && source === pullRequestBase() ? `fork:${source}` : source;
}

function defaultBranch(): string | undefined {
  return first('CI_DEFAULT_BRANCH', 'BUILDKITE_PIPELINE_DEFAULT_BRANCH') ?? gitHubEvent().repository?.default_branch;
}

/** All jobs of a matrix have one name. The runner's image is left out, as it differs between shards while a new one is rolled out. */
function gitHubJob(): string | undefined {
  const job = first('GITHUB_JOB');
  const system = first('RUNNER_OS');
  if (!job || !system) return job;
  const node = `Node ${Number.parseInt(process.versions.node)}`;
  return `${job} (${[system, first('RUNNER_ARCH'), node].filter(Boolean).join(', ')})`;
}

/** A parallel step's label may hold its number anywhere. */
function buildkiteJob(): string | undefined {
  const [label, key] = [first('BUILDKITE_LABEL'), first('BUILDKITE_STEP_KEY')];
  if (!first('BUILDKITE_PARALLEL_JOB')) return label ?? key;
  return key ?? label?.replace(SHARD, '').replace(/\s*#?\b\d+\b/g, '');
}

/** The "phase" is the job of the YAML file. Its "job" is an entry of the matrix, or a slice such as `Job2`. */
function azureJob(): string | undefined {
  const names = ['SYSTEM_STAGENAME', 'SYSTEM_PHASENAME', 'SYSTEM_JOBNAME'].map((name) => first(name));
  return names.filter((name) => name && !/^(__default|Job\d+)$/.test(name)).join(' ') || undefined;
}

/** In a multibranch project the name ends with the branch. */
function jenkinsJob(): string | undefined {
  if (!first('JENKINS_URL', 'BUILD_TAG')) return undefined;
  const name = first('JOB_NAME');
  return first('BRANCH_NAME') ? name?.replace(/\/[^/]*$/, '') : name;
}

function job(): string {
  const name = gitHubJob() ?? first('CI_JOB_NAME', 'CIRCLE_JOB') ?? buildkiteJob() ?? azureJob() ?? jenkinsJob() ?? '';
  const unsharded = name.replace(SHARD, '');
  return unsharded.replace(/:?\s*(\(\)|\[\])/, '').trim();
}

function count(name: string): number | undefined {
  const text = first(name) ?? '';
  return /^\d+$/.test(text) && Number(text) < MAX_TRY ? Number(text) : undefined;
}

function tryNumber(): number {
  const tries = ['DECISION_BROKER_TRY', 'GITHUB_RUN_ATTEMPT', 'SYSTEM_JOBATTEMPT', 'BITBUCKET_STEP_RUN_NUMBER'];
  const retries = count('BUILDKITE_RETRY_COUNT');
  return tries.map(count).find((number) => number !== undefined) ?? (retries === undefined ? 0 : retries + 1);
}

export function ciRun(): CiRun {
  const commit = first(
    'GITHUB_SHA',
    'CI_COMMIT_SHA',
    'BUILDKITE_COMMIT',
    'CIRCLE_SHA1',
    'BUILD_SOURCEVERSION',
    'BITBUCKET_COMMIT',
    'GIT_COMMIT',
  );
  return {
    id: first(
      'DECISION_BROKER_RUN',
      'GITHUB_RUN_ID',
      'CI_PIPELINE_ID',
      'BUILDKITE_BUILD_ID',
      'CIRCLE_WORKFLOW_ID',
      'BUILD_BUILDID',
      'BITBUCKET_BUILD_NUMBER',
      'BUILD_TAG',
    ),
    branch: shortName(first('DECISION_BROKER_BRANCH')) ?? branch(),
    baseBranch: shortName(first('DECISION_BROKER_BASE_BRANCH')) ?? pullRequestBase() ?? defaultBranch(),
    // Buildkite says `HEAD` for a build that was started by hand.
    commit: commit === 'HEAD' ? undefined : commit,
    job: first('DECISION_BROKER_JOB') ?? job(),
    try: tryNumber(),
  };
}
