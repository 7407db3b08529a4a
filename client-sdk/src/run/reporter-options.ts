/** The reporter's options. Workers and trials read them too. */
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { FullConfig, PlaywrightTestConfig, ReporterDescription, TestInfo } from '@playwright/test';

export interface ReporterOptions {
  /** The branch or commit to compare with. Default: the pull request's base, or else each test's last green commit. */
  base?: string;
  /** Keep one comment on the GitHub pull request. */
  comment?: boolean;
  /** A folder of the files that `fix --results` wrote. Their patches and trials go into the verdicts. */
  fixes?: string;
  /** Further values to mask. */
  mask?: (string | undefined)[];
  /** Pass a run whose failures are all ones that their tests are known to flake with. */
  quarantine?: boolean;
  /** Files or folders that are test code, as patterns from the repository's root. With a leading `!` they are the app's. */
  testPaths?: string[];
}

export function secretsOf({ mask = [] }: ReporterOptions): string[] {
  return [mask].flat().flatMap((value) => (value ? [String(value)] : []));
}

let inFile: Promise<PlaywrightTestConfig['reporter']> | undefined;

/** `--reporter` replaces the configured reporters. Playwright has loaded their file, so this does not run it again. */
export async function reportersInFile({ configFile: file }: FullConfig): Promise<ReporterDescription[]> {
  const load = async (file: string): Promise<PlaywrightTestConfig['reporter']> => {
    const loaded = createRequire(file).cache[file]?.exports ?? (await import(pathToFileURL(file).href));
    return (await (loaded?.default ?? loaded))?.reporter;
  };
  const reporters = file && (await (inFile ??= load(file)));
  return Array.isArray(reporters) ? reporters : [];
}

/** The files and folders that Playwright and its reporters write. */
export function outputsOf({ configFile, projects, reporter = [] }: FullConfig): string[] {
  const given = reporter.flatMap(([, options]) => [options?.outputFolder, options?.outputDir, options?.outputFile]);
  const paths = [...projects.map((project) => project.outputDir), ...given];
  return paths.flatMap((path) => (typeof path === 'string' ? [resolve(dirname(configFile ?? '.'), path)] : []));
}

export function masksIn(reporters: ReporterDescription[]): string[] {
  return reporters.flatMap(([, options]) => secretsOf(options ?? {}));
}

/** The reporter's `mask` option, and the secrets of the project's `intentOptions`. */
export async function configuredSecrets({ config, project }: TestInfo): Promise<string[]> {
  const { intentOptions } = project.use as { intentOptions?: { secrets?: object } };
  const given = Object.values(intentOptions?.secrets ?? {}).filter(
    (value) => value && /string|number/.test(typeof value),
  );
  return [
    ...new Set([
      ...masksIn([...config.reporter, ...(await reportersInFile(config).catch(() => []))]),
      ...given.map(String),
    ]),
  ];
}
