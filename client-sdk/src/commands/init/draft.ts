/** The edits and the notes that `init` has so far. */
import type { NodePath } from '@babel/traverse';
import type { Splice } from '../../codemod/source/edits.js';
import { Sources, type Edit } from '../../codemod/source/index.js';
import { isRefused } from '../../codemod/source/refusal.js';
import type { SourceFiles } from '../../codemod/source/repository.js';
import { scriptOf, type Suite } from '../../codemod/source/script.js';
import { inSuite } from '../../run/suite-path.js';

export interface CreatedFile {
  file: string;
  text: string;
}

/** A file as notes and commands name it: from the working folder. */
export function shown(file: string): string {
  return inSuite('.', file) || '.';
}

export class Draft {
  readonly repository: SourceFiles;
  readonly created: CreatedFile[] = [];
  /** For each sentence, the places that it is about. */
  readonly notes = new Map<string, Set<string>>();
  /** The files with no edits. */
  readonly original: Sources;
  private readonly edits = new Map<string, readonly Edit[]>();

  constructor(folder: string) {
    this.original = Sources.open(folder, () => true);
    this.repository = this.original.suite().repository;
  }

  sources(): Sources {
    return this.original.only([...this.edits.values()].flat());
  }

  /** With the edits so far. */
  suite(): Suite {
    return this.sources().suite();
  }

  isEdited(file: string): boolean {
    return this.edits.has(file);
  }

  /** The splices are of one file, as it now is. If it may not be edited, a note says so, and ends with `cure`. */
  edit(splices: Splice[], cure: string): boolean {
    const file = splices[0]?.file;
    if (file === undefined) return true;
    const outcome = this.original.only(this.edits.get(file) ?? []).splice(splices);
    if (isRefused(outcome)) {
      const cause = outcome.message.replace(this.repository.pathOf(file), 'it');
      this.note(file, `${cause}. ${cure}`);
    } else this.edits.set(file, outcome.sources.edits);
    return !isRefused(outcome);
  }

  note(about: string | NodePath, sentence: string): void {
    const place = typeof about === 'string' ? shown(about) : this.placeOf(about);
    this.notes.set(sentence, (this.notes.get(sentence) ?? new Set<string>()).add(place));
  }

  private placeOf(path: NodePath): string {
    return `${shown(scriptOf(path).file)}:${path.node.loc?.start.line ?? 1}`;
  }
}
