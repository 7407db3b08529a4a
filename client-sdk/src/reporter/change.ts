/** Finds the change that a failure is to be joined with. `tests/cases/git.json` runs against this and the command. */
import { posix } from 'node:path';
import type { Change as WireChange } from '../broker/gen/decision_broker/v1/verdict_pb.js';
import { pullRequest } from '../run/ci.js';
import { readGit, runGit } from '../run/git.js';
import { currentRun } from '../run/identity.js';
import { inSuite } from '../run/suite-path.js';

const MAX_DIFF_BYTES = 32 << 20;
/** Wide context, so that a hunk has the elements around its change, and its file's constants. */
const DIFF = [
  'diff',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--submodule=short',
  '--ignore-submodules=untracked',
  '--find-renames',
  '--diff-algorithm=myers',
  '--indent-heuristic',
  '--inter-hunk-context=0',
  '-O/dev/null',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--unified=200',
];
const LOG = ['log', '--format=%B', '--no-merges', '--max-count=50'];
const MAX_SEARCH_BYTES = 4 << 20;
const MAX_TERMS = 100;
const GREP = ['grep', '--no-color', '--no-column', '--full-name', '--null', '--line-number', '-I'];
const IMPORT = `(from|import|require)[ (]*['"][.@~#$][^'"]*['"]`;
const SCRIPTS = [':/*.[jt]s', ':/*.[cm][jt]s', ':/*.[jt]sx', ':/*.vue', ':/*.svelte'];
const SOURCES = [':/', ':/!*.min.*', ':/!*.map', ':/!*.svg', ':/!*CHANGELOG.md', ':/!*[.-]lock*'];

export type Change = Pick<WireChange, 'diff' | 'description' | 'baseCommit'>;

/** What the working tree adds to a change. */
export type Tree = Pick<WireChange, 'mentions' | 'imports' | 'testFiles'>;

export interface SearchedStep {
  selector?: string;
  expected?: string;
}

/** What to search a repository for: a locator's texts, plain patterns, ids and classes, and what was expected. */
export function searchTerms({ selector = '', expected = '' }: SearchedStep): string[] {
  const found = selector.matchAll(
    /["']([^"'\\=#.[(/][^"'\\=[(]*)\\?["']|[#.]([A-Za-z][\w-]*)(\()?|[ (]\/\^?([\w ]+)\$?\//g,
  );
  const terms = Array.from(found, ({ 1: quoted, 2: name, 3: call, 4: pattern, index }) =>
    call || selector.slice(0, index).endsWith('getByRole(') ? '' : (quoted ?? pattern ?? name ?? ''),
  );
  return [...terms, expected]
    .map((term) => term.trim())
    .filter((term) => /^\P{Cc}{3,200}$/u.test(term) && /\p{L}/u.test(term));
}

export class Repository {
  constructor(private readonly folder: string) {}

  get head(): string | undefined {
    return this.git('rev-parse', 'HEAD')?.trim();
  }

  get isEdited(): boolean {
    return Boolean(this.git('status', '--porcelain', '--untracked-files=no'));
  }

  /** The commit that results belong to. With edits in the working tree, the code is no commit's. */
  get commit(): string {
    return this.isEdited ? '' : (this.head ?? currentRun().commit);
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
    const messages = this.git(...LOG, '--end-of-options', `${commit}..HEAD`, '--');
    return { diff, description: [title, body, messages].filter(Boolean).join('\n'), baseCommit: commit };
  }

  /** `loaded` are the specs and the configuration, by their full paths. */
  tree(failedSteps: SearchedStep[], loaded: string[]): Tree {
    const terms = [...new Set(failedSteps.flatMap(searchTerms))].slice(0, MAX_TERMS);
    const patterns = terms.flatMap((term) => ['-e', term]);
    const mentions = terms.length > 0 ? this.grep(['--fixed-strings', '--ignore-case', ...patterns], SOURCES) : '';
    const imports = this.grep(['-E', '--only-matching', '-e', IMPORT], SCRIPTS);
    const prefix = this.git('rev-parse', '--show-prefix')?.trim() ?? '';
    return {
      mentions: mentions.toString(),
      // All of them or none, since some would give a file to the wrong owner.
      imports: imports.length < MAX_SEARCH_BYTES ? imports.toString() : '',
      testFiles: loaded.map((file) => posix.join(prefix, inSuite(this.folder, file))),
    };
  }

  /** It stops at the bound, so what it gives may be only the beginning. */
  private grep(options: string[], paths: string[]): Buffer {
    const { output } = runGit(this.folder, [...GREP, ...options, '--', ...paths], MAX_SEARCH_BYTES);
    return output.subarray(0, MAX_SEARCH_BYTES);
  }

  private git(...args: string[]): string | undefined {
    return readGit(this.folder, args, MAX_DIFF_BYTES);
  }
}
