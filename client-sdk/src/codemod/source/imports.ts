/** Which file an import means, as Playwright resolves it, and which files import which. */
import { statSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { createPathsMatcher, getTsconfig } from 'get-tsconfig';
import { orNothing } from '../../util/errors.js';
import { realPath, type SourceFiles } from './repository.js';

/** It may find too much, which is harmless. Parsing every script of a large repository would take minutes. */
const SPECIFIER = /\b(?:from|import|require)[\s(]*(['"`])([^'"`\n]+)\1/g;
const ENDINGS = ['.js', '.ts', '.jsx', '.tsx', '.cjs', '.mjs', '.cts', '.mts', '.json'];

function fileAt(path: string): string | undefined {
  const typed = [path.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'), path.replace(/\.js$/, '.tsx')];
  const completed = [path, join(path, 'index')].flatMap((stem) => ENDINGS.map((ending) => stem + ending));
  const isFile = (file: string): unknown => orNothing(() => statSync(file, { throwIfNoEntry: false })?.isFile());
  return [path, ...typed, ...completed].find(isFile);
}

export class Imports {
  private readonly resolved = new Map<string, string | undefined>();
  private readonly aliases = new Map<string, ReturnType<typeof createPathsMatcher> | undefined>();
  private readonly configs = new Map<string, unknown>();
  private importers?: Map<string, Set<string>>;

  constructor(private readonly repository: SourceFiles) {}

  /** Nothing for a dependency, or where a broken tsconfig.json or a missing package leads nowhere. */
  resolve(from: string, specifier: string): string | undefined {
    const key = `${dirname(from)}\0${specifier}`;
    if (!this.resolved.has(key)) {
      const found = this.search(from, specifier);
      const file = found && realPath(found);
      this.resolved.set(key, file && this.repository.holds(file) ? file : undefined);
    }
    return this.resolved.get(key);
  }

  directImportersOf(file: string): string[] {
    this.importers ??= this.survey();
    return [...(this.importers.get(file) ?? [])];
  }

  /** With the file itself. */
  importersOf(file: string): string[] {
    const reached = new Set([file]);
    for (const each of reached) for (const importer of this.directImportersOf(each)) reached.add(importer);
    return [...reached].sort();
  }

  private search(from: string, specifier: string): string | undefined {
    if (isBuiltin(specifier)) return undefined;
    if (/^\.\.?(\/|$)/.test(specifier) || isAbsolute(specifier)) return fileAt(resolve(dirname(from), specifier));
    const aliased = this.aliasesIn(dirname(from))?.(specifier).map(fileAt).find(Boolean);
    return aliased ?? orNothing(() => createRequire(from).resolve(specifier));
  }

  private aliasesIn(folder: string): ReturnType<typeof createPathsMatcher> | undefined {
    const read = (): ReturnType<typeof createPathsMatcher> => {
      const config =
        getTsconfig(folder, 'tsconfig.json', this.configs) ?? getTsconfig(folder, 'jsconfig.json', this.configs);
      return config && createPathsMatcher(config);
    };
    if (!this.aliases.has(folder)) this.aliases.set(folder, orNothing(read));
    return this.aliases.get(folder);
  }

  private survey(): Map<string, Set<string>> {
    const importers = new Map<string, Set<string>>();
    for (const script of this.repository.scripts()) {
      for (const [, , specifier = ''] of this.repository.roughTextOf(script).matchAll(SPECIFIER)) {
        const file = this.resolve(script, specifier);
        if (file) importers.set(file, (importers.get(file) ?? new Set<string>()).add(script));
      }
    }
    return importers;
  }
}
