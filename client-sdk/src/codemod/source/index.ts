/** Edits of a suite's source, which are held in memory until they are written. Every `file` is an absolute, real path. */
import type { Location } from '../../playwright/calls.js';
import type { OverlaidFile } from '../../playwright/overlay.js';
import type { Invocation, Proposal, Repair } from '../repair-protocol.js';
import * as arithmetic from './edits.js';
import type { Edit, SourceLine, Splice } from './edits.js';
import { insertClick } from './insert-click.js';
import { Imports } from './imports.js';
import { diffOf, trialEnvironment, writeAll, type EditedFile, type Written } from './output.js';
import { sharedPatchOf, type SharedPatch } from './patch.js';
import { isRefused, refuse, type Refused } from './refusal.js';
import { relink, type TaskScope } from './relink.js';
import { realPath, SourceFiles } from './repository.js';
import { reword, type Rewording } from './reword.js';
import { together, type Splicing } from './rewrite.js';
import { Suite } from './script.js';

export type { Edit, SourceLine, Range } from './edits.js';
export type { Reason, Refused } from './refusal.js';

export interface Edited {
  kind: 'edited';
  sources: Sources;
  /** Those of `sources.edits` that are new. One that touches an earlier edit takes its place. */
  edits: Edit[];
}

export class Sources {
  private constructor(
    private readonly repository: SourceFiles,
    private readonly imports: Imports,
    /** In the order of files and offsets. */
    readonly edits: readonly Edit[],
  ) {}

  /** `root` is any folder of the repository. Generated files and dependencies are refused whatever `isEditable` says. */
  static open(root: string, isEditable: (file: string) => boolean): Sources {
    const repository = new SourceFiles(root, isEditable);
    return new Sources(repository, new Imports(repository), []);
  }

  /** The proposal's stacks are in the source with these edits applied. */
  relink(proposal: Proposal): Edited | Refused {
    const scope: TaskScope = { suite: this.suite(), purposes: ['locator'] };
    return this.splice(together(proposal.map((each) => relink(scope, each))));
  }

  /** `stack` is that of the step's error. */
  reword(rewording: Rewording, stack: Location[]): Edited | Refused {
    return this.splice(reword(this.suite(), rewording, stack));
  }

  /** On a line of its own, before the step's statement. */
  insertClick(target: Invocation[], step: Pick<Repair, 'site' | 'links'>): Edited | Refused {
    return this.splice(insertClick(this.suite(), target, step));
  }

  /** Each edited stretch, as it was and as it is. */
  stretches(): { before: string; after: string }[] {
    const before = ({ file, start, end }: Edit): string => this.repository.roughTextOf(file).slice(start, end);
    return this.edits.map((edit) => ({ before: before(edit), after: edit.text }));
  }

  /** Both must stem from one `open`. */
  merge(other: Sources): Edited | Refused {
    const added = other.editsBeyond(this);
    const clash = added.find((edit) => this.editsOf(edit.file).some((own) => arithmetic.touches(own, edit)));
    return clash ? this.conflictAt(clash) : this.edited([...this.edits, ...added]);
  }

  /** Those of `edits` that the other lacks. */
  editsBeyond(other: Sources): Edit[] {
    const ids = new Set(other.edits.map(({ id }) => id));
    return this.edits.filter(({ id }) => !ids.has(id));
  }

  /** The same files with only these edits, which are some of `edits`. */
  only(edits: readonly Edit[]): Sources {
    return new Sources(this.repository, this.imports, arithmetic.inOrder(edits));
  }

  /** With the edits applied. Empty for a file that cannot be read. */
  textOf(file: string): string {
    return arithmetic.applyEdits(this.repository.roughTextOf(file), this.editsOf(file));
  }

  /** Where a position of the edited source was before. */
  original(location: Location): Location {
    const { file, line, column } = location;
    const edits = this.editsOf(file);
    if (edits.length === 0) return location;
    const offset = arithmetic.originalOffset(edits, arithmetic.offsetAt(this.textOf(file), line, column));
    return { file, ...arithmetic.positionAt(this.repository.roughTextOf(file), offset) };
  }

  /** Every script of the repository that loads the file, directly or not, and the file itself. */
  importersOf(file: string): string[] {
    return this.imports.importersOf(realPath(file));
  }

  /** As `git apply` takes it, and with nothing masked. Empty with no edits. */
  diff(): string {
    return this.files().map(diffOf).join('');
  }

  /** The diff that may be printed, stored and sent. */
  patch(): SharedPatch {
    return sharedPatchOf(this.files());
  }

  /** All files or none. */
  write(): Written | Refused {
    return writeAll(this.files());
  }

  /** Variables to add to Playwright's environment, with which it loads the edited text. Writes only in those folders. */
  forTrial(folder: string, cache = folder): Record<string, string> {
    const overlaid = ({ file, before, after }: EditedFile): [string, OverlaidFile] => [
      file,
      { text: after, lines: arithmetic.originalLines(before, this.editsOf(file)) },
    ];
    return trialEnvironment(this.files().map(overlaid), folder, cache);
  }

  /** The files as these edits leave them. */
  suite(): Suite {
    return new Suite(this.repository, this.imports, (file) => this.textOf(file));
  }

  files(): EditedFile[] {
    const { repository } = this;
    const files = [...new Set(this.edits.map(({ file }) => file))];
    return files
      .map((file) => ({
        file,
        path: repository.pathOf(file),
        before: repository.roughTextOf(file),
        after: this.textOf(file),
      }))
      .filter(({ before, after }) => before !== after);
  }

  private editsOf(file: string): Edit[] {
    return this.edits.filter((edit) => edit.file === file);
  }

  private edited(edits: readonly Edit[]): Edited {
    const sources = this.only(edits);
    return { kind: 'edited', sources, edits: sources.editsBeyond(this) };
  }

  private conflictAt({ file, line }: SourceLine): Refused {
    return refuse('conflict', `two edits want different texts at ${this.repository.pathOf(file)}:${line}`);
  }

  /** Offsets are in `textOf(file)`. */
  splice(outcome: Splicing): Edited | Refused {
    if (isRefused(outcome)) return outcome;
    const distinct = new Map(
      outcome.map((each) => [JSON.stringify([each.file, each.start, each.end, each.text]), each]),
    );
    // From the end, so that each leaves the offsets of the next as they were.
    const splices = [...distinct.values()]
      .reverse()
      .sort((one, other) => other.start - one.start || other.end - one.end);
    const overlaps = (one: Splice, other: Splice): boolean =>
      one !== other && one.file === other.file && one.start < other.end && other.start < one.end;
    const clash = splices.find((one) => splices.some((other) => overlaps(one, other)));
    if (clash)
      return this.conflictAt({ file: clash.file, ...arithmetic.positionAt(this.textOf(clash.file), clash.start) });

    let { edits } = this;
    for (const splice of splices) {
      const { file } = splice;
      const refusal = this.repository.refusalOf(file);
      if (refusal) return refusal;
      const own = edits.filter((edit) => edit.file === file);
      const others = edits.filter((edit) => edit.file !== file);
      edits = [...others, ...arithmetic.withSplice(this.repository.roughTextOf(file), own, splice)];
    }
    return this.parsing(this.edited(edits));
  }

  private parsing(edited: Edited): Edited | Refused {
    const [before, after] = [this.suite(), edited.sources.suite()];
    const broken = edited.edits.find(({ file }) => !after.script(file) && before.script(file));
    if (!broken) return edited;
    return refuse(
      'unreadable',
      `${this.repository.pathOf(broken.file)} would not parse after the edit at line ${broken.line}`,
    );
  }
}
