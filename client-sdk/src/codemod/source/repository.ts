/** The repository's files as they were first read, and which of them may be edited. */
import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, realpathSync, statSync, type Stats } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { readGit } from '../../run/git.js';
import { inSuite } from '../../run/suite-path.js';
import { orNothing } from '../../util/errors.js';
import { refuse, type Refused } from './refusal.js';

const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
const MAX_SCRIPTS = 100_000;
/** A larger script is a bundle. */
const MAX_FILE_BYTES = 2 << 20;
const MAX_GIT_BYTES = 256 << 20;
/** Git is started twice for each of so many files, and then asked about all the others at once. */
const ASKED_SINGLY = 5;
const OPENING_COMMENTS = /^(?:\s*(?:#!.*|\/\/.*|\/\*[^]*?\*\/|['"]use strict['"];?))*/;
const GENERATED_MARK =
  /@generated|do not (edit|modify)|\bauto(matically)?[- ]?generated\b|\b(file|code) (is |was |has been )?generated\b/i;
const GENERATED_PATH = /(^|\/)(__generated__|generated|\.features-gen)\/|\.(generated|gen|min)\.\w+$/;

/** A source map may name a file that is not there. */
export function realPath(file: string): string {
  return orNothing(() => realpathSync(file)) ?? file;
}

function readSmall(file: string): Buffer | undefined {
  const isSmall = (stats: Stats): boolean => stats.isFile() && stats.size <= MAX_FILE_BYTES;
  return orNothing(() => (isSmall(statSync(file)) ? readFileSync(file) : undefined));
}

function git(folder: string, ...args: string[]): string | undefined {
  return readGit(folder, args, MAX_GIT_BYTES);
}

function filesBelow(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries
    .filter(({ name }) => name !== 'node_modules' && !name.startsWith('.'))
    .flatMap((entry) => (entry.isDirectory() ? filesBelow(join(folder, entry.name)) : [join(folder, entry.name)]));
}

function isDependency(file: string): boolean {
  return file.split(sep).includes('node_modules');
}

export class SourceFiles {
  readonly root: string;
  private readonly texts = new Map<string, string | undefined>();
  private readonly refusals = new Map<string, Refused | undefined>();
  private listed?: string[];
  /** The files that git lists, and is known neither to ignore nor to have marked as generated. */
  private unmarked?: Set<string>;

  constructor(
    private readonly folder: string,
    readonly isTestCode: (file: string) => boolean,
  ) {
    this.root = realPath(git(folder, 'rev-parse', '--show-toplevel')?.replace(/\r?\n$/, '') ?? folder);
  }

  /** From the root, as git spells it. */
  pathOf(file: string): string {
    return inSuite(this.root, file);
  }

  holds(file: string): boolean {
    const path = this.pathOf(file);
    return !path.startsWith('../') && !isAbsolute(path) && !isDependency(relative(this.root, file));
  }

  /** Nothing for a file that is missing, huge or not UTF-8. */
  textOf(file: string): string | undefined {
    if (!this.texts.has(file)) {
      const bytes = readSmall(file);
      this.texts.set(file, bytes && isUtf8(bytes) ? bytes.toString() : undefined);
    }
    return this.texts.get(file);
  }

  /** For searches, in which a file in another encoding counts too. */
  roughTextOf(file: string): string {
    return this.textOf(file) ?? readSmall(file)?.toString() ?? '';
  }

  scripts(): string[] {
    this.listed ??= this.listScripts();
    return this.listed;
  }

  /** Why the file may not be edited, if so. */
  refusalOf(file: string): Refused | undefined {
    if (!this.refusals.has(file)) this.refusals.set(file, this.examine(file));
    return this.refusals.get(file);
  }

  private listUnmarked(): Set<string> {
    const unmarked = this.listedByGit(':(attr:!linguist-generated)', ':(attr:-linguist-generated)');
    return new Set(unmarked ?? (this.listedByGit() ? [] : this.scripts()));
  }

  private listedByGit(...patterns: string[]): string[] | undefined {
    const paths = git(this.root, 'ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...patterns);
    return paths?.split('\0').map((path) => join(this.root, path));
  }

  private listScripts(): string[] {
    const files = this.listedByGit() ?? filesBelow(this.folder);
    const scripts = files.filter((file) => SCRIPT.test(file) && this.holds(file)).slice(0, MAX_SCRIPTS);
    return [...new Set(scripts.map(realPath))];
  }

  private examine(file: string): Refused | undefined {
    const path = this.pathOf(file);
    const foreign = refuse('not-test-code', `${path} is not part of the tests`);
    if (!this.holds(file)) return foreign;
    const text = this.textOf(file);
    if (text === undefined) return refuse('unreadable', `${path} cannot be read as UTF-8 text of up to 2 MiB`);
    if (!this.isTestCode(file)) return foreign;
    if (this.isGenerated(file, text)) return refuse('generated', `${path} is generated: change what it is made from`);
    return undefined;
  }

  private isGenerated(file: string, text: string): boolean {
    if (GENERATED_PATH.test(this.pathOf(file))) return true;
    if (GENERATED_MARK.test(OPENING_COMMENTS.exec(text)?.[0] ?? '')) return true;
    if (this.refusals.size >= ASKED_SINGLY) this.unmarked ??= this.listUnmarked();
    if (this.unmarked?.has(file)) return false;
    if (git(dirname(file), 'check-ignore', '--quiet', '--', file) !== undefined) return true;
    const attribute = git(dirname(file), 'check-attr', '-z', 'linguist-generated', '--', file)?.split('\0')[2];
    return attribute === 'set' || attribute === 'true';
  }
}
