/** Which test and which CI run an attempt belongs to. */
import { createHash, randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { TestInfo } from '@playwright/test';
import type { Test } from '../broker/gen/decision_broker/v1/attempt_pb.js';
import type { Plain } from '../broker/plain.js';
import { maskedTitle } from '../masking/titles.js';
import { gitFolder, placeOfSuite } from './checkout.js';
import { ciRun } from '../util/ci.js';
import { readGit } from './git.js';
import { masksIn } from './reporter-options.js';
import { inSuite } from './suite-path.js';

export type TestName = Pick<Test, 'title' | 'suite' | 'file' | 'playwrightProject'> & Partial<Plain<Test>>;

export type Run = Record<'id' | 'branch' | 'baseBranch' | 'commit' | 'job', string> & { try: number };

const LOCAL_RUN_VARIABLE = 'DECISION_BROKER_LOCAL_RUN';

/** Outside CI, a run is the runner's process. Workers inherit its id, as their own date may be the next day's. */
function localRunId(): string {
  const runner = process.env.TEST_WORKER_INDEX === undefined ? process.pid : process.ppid;
  const inherited = process.env[LOCAL_RUN_VARIABLE];
  if (inherited?.endsWith(`-${runner}`)) return inherited;
  return `local-${hostname()}-${new Date().toISOString().slice(0, 10)}-${runner}`;
}

// The runner loads this with the reporter or the specs, before it starts a worker.
const localId = (process.env[LOCAL_RUN_VARIABLE] = localRunId());

let run: Run | undefined;
let edits: string | undefined;

function git(...args: string[]): string {
  return readGit(gitFolder(process.cwd()), args)?.trim() ?? '';
}

/** A checkout in CI often has the remote's branches alone. */
function usualBase(): string {
  const remoteHead = git('symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD');
  if (remoteHead) return remoteHead.replace('refs/remotes/origin/', '');
  const refsOf = (branch: string): string[] => [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`];
  return ['main', 'master'].find((branch) => git('for-each-ref', ...refsOf(branch))) ?? 'main';
}

/** Each worker waits for this, so it starts git once where it can. That fails on a branch with no commit yet. */
function checkedOut(): Pick<Run, 'branch' | 'commit'> {
  const [commit = '', ref] = git('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD').split('\n');
  if (!ref) return { commit, branch: git('branch', '--show-current') };
  return { commit, branch: /^refs\/heads\/(.*)/.exec(ref)?.[1] ?? '' };
}

function findRun(): Run {
  const ci = ciRun();
  let here: ReturnType<typeof checkedOut> | undefined;
  return {
    ...ci,
    id: ci.id ?? localId,
    branch: ci.branch ?? (here ??= checkedOut()).branch,
    baseBranch: ci.baseBranch ?? usualBase(),
    commit: ci.commit ?? (here ?? checkedOut()).commit,
  };
}

export function currentRun(): Run {
  return (run ??= findRun());
}

/** Makes this process part of an earlier run, unless CI names the run. */
export function joinRun(id: string): void {
  run = { ...currentRun(), id: ciRun().id ?? id };
}

/** Differs whenever the edits since the run's commit do. CI builds the commit that it names. */
export function uncommittedEdits(): string {
  const hashOf = (diff = randomUUID() as string): string => diff && createHash('sha256').update(diff).digest('hex');
  const isLocal = (): boolean => ciRun().commit === undefined && currentRun().commit !== '';
  return (edits ??= isLocal()
    ? hashOf(readGit(gitFolder(process.cwd()), ['diff', '--no-ext-diff', '--no-textconv', '--submodule=diff', 'HEAD']))
    : '');
}

/** `name` puts the names of an intent's values in their place. */
export function testOf(info: TestInfo, name: (text: string) => string, secrets: string[] = []): TestName {
  return {
    title: maskedTitle(name(info.titlePath.slice(1).filter(Boolean).join(' › ')), [
      ...masksIn(info.config.reporter),
      ...secrets,
    ]),
    suite: placeOfSuite(info.config.rootDir).suite,
    file: inSuite(info.config.rootDir, info.file),
    playwrightProject: info.project.name,
    retry: info.retry,
  };
}
