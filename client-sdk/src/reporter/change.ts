/** Finds the change that a failure is to be joined with. `tests/cases/git.json` runs against this and the command. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const MAX_DIFF_BYTES = 32 << 20;
/** Wide context, so that the opening tag of an element with a change inside it is in the hunk. */
const DIFF = ['diff', '--no-color', '--no-ext-diff', '--src-prefix=a/', '--dst-prefix=b/', '--unified=40'];

export interface Change {
  diff: string;
  description: string;
  baseCommit: string;
}

export interface PullRequest {
  number?: number;
  title?: string;
  body?: string | null;
}

export function pullRequest(): PullRequest {
  const path = process.env.GITHUB_EVENT_PATH;
  const event = path ? (JSON.parse(readFileSync(path, 'utf8')) as { pull_request?: PullRequest }) : {};
  return (
    event.pull_request ?? { title: process.env.CI_MERGE_REQUEST_TITLE, body: process.env.CI_MERGE_REQUEST_DESCRIPTION }
  );
}

export class Repository {
  constructor(private readonly folder: string) {}

  get head(): string | undefined {
    return this.git('rev-parse', 'HEAD')?.trim();
  }

  get isEdited(): boolean {
    return Boolean(this.git('status', '--porcelain', '--untracked-files=no'));
  }

  /** Where HEAD left `base`. */
  forkPoint(base: string): string {
    // A local branch may lag behind the remote's.
    const names = base === 'HEAD' ? [base] : [`origin/${base}`, base];
    const fork = names.map((name) => this.git('merge-base', '--end-of-options', name, 'HEAD')).find(Boolean);
    if (fork) return fork.trim();
    const isShallow = this.git('rev-parse', '--is-shallow-repository')?.trim() === 'true';
    const cure = isShallow
      ? 'This clone is shallow: check out with `fetch-depth: 0`, or run `git fetch --unshallow`'
      : 'Fetch it, or set the `base` option';
    throw new Error(`cannot find ${base} in the history of HEAD, so there is no change to read. ${cure}`);
  }

  /** All that came after `commit`, the working tree's edits included. */
  since(commit: string): Change {
    const diff = this.git(...DIFF, '--end-of-options', commit, '--');
    if (diff === undefined)
      throw new Error(
        `cannot read the change since ${commit.slice(0, 12)}: it is over 32 MiB, or the clone is shallow (check out with \`fetch-depth: 0\`)`,
      );
    const { title, body } = pullRequest();
    const messages = this.git(
      'log',
      '--format=%B',
      '--no-merges',
      '--max-count=50',
      '--end-of-options',
      `${commit}..HEAD`,
    );
    return { diff, description: [title, body, messages].filter(Boolean).join('\n'), baseCommit: commit };
  }

  private git(...args: string[]): string | undefined {
    try {
      return execFileSync('git', args, {
        cwd: this.folder,
        encoding: 'utf8',
        stdio: ['ignore', 'pipe', 'ignore'],
        timeout: 60_000,
        maxBuffer: MAX_DIFF_BYTES,
      });
    } catch {
      return undefined;
    }
  }
}
