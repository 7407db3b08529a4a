export interface ReporterOptions {
  /** The branch or commit to compare with. Default: the pull request's base, or else each test's last green commit. */
  base?: string;
  /** Keep one comment on the GitHub pull request. */
  comment?: boolean;
  /** A folder of the files that `fix --results` wrote. Their patches and trials go into the verdicts. */
  fixes?: string;
  /** Further values to mask. */
  mask?: (string | undefined)[];
  /** Files or folders that are test code, as patterns from the repository's root. With a leading `!` they are the app's. */
  testPaths?: string[];
}

export function secretsOf({ mask = [] }: ReporterOptions): string[] {
  return [mask].flat().flatMap((value) => (value ? [String(value)] : []));
}
