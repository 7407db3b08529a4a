/** Edits of a suite's source, which are held in memory until they are written. Every `file` is an absolute, real path. */
import type { Location } from '../../sightings/calls.js';
import type { Proposal, Repair } from '../protocol.js';
import type { Refused } from './refusal.js';

export type { Reason, Refused } from './refusal.js';

export interface Place {
  file: string;
  line: number;
}

/** Offsets into a file's text. */
export interface Range {
  start: number;
  end: number;
}

/** Its range and lines are those of the file as it was first read. */
export interface Edit extends Place, Range {
  /** Equal for equal edits, whichever test they were made for. */
  id: string;
  text: string;
  /** The edited lines, and those of each locator's call that the edited text reaches. */
  places: Place[];
}

export interface Edited {
  kind: 'edited';
  sources: Sources;
  /** Those of `sources.edits` that are new. */
  edits: Edit[];
}

/** Whether a constant that only locators use is edited where it is defined, or gives way to a literal in this one call. */
export type Reach = 'definition' | 'call';

export declare class Sources {
  /** `root` is any folder of the repository. Generated files and dependencies are refused whatever `isEditable` says. */
  static open(root: string, isEditable: (file: string) => boolean): Sources;
  /** In the order of files and offsets. */
  readonly edits: readonly Edit[];
  /** The proposal's stacks are in the source with these edits applied. Lines keep their numbers. */
  relink(proposal: Proposal, reach?: Reach): Edited | Refused;
  /** `stack` is the step's, or just its site. */
  reword(rewording: NonNullable<Repair['rewording']>, stack: Location[]): Edited | Refused;
  /** `range` is in `textOf(file)`. */
  replace(file: string, range: Range, text: string): Edited | Refused;
  /** Both must stem from one `open`. */
  merge(other: Sources): Edited | Refused;
  /** The same files with only these edits, which are some of `edits`. */
  only(edits: readonly Edit[]): Sources;
  /** With the edits applied. */
  textOf(file: string): string;
  /** Where a position of the edited source was before. */
  original(location: Location): Location;
  /** Every script of the repository that loads the file, directly or not, and the file itself. */
  importersOf(file: string): string[];
  /** As `git apply` takes it. Empty with no edits. */
  diff(): string;
  /** All files or none. */
  write(): { kind: 'written'; files: string[] } | Refused;
  /** Variables to add to Playwright's environment, with which it loads the edited text. Writes only in `folder`. */
  forTrial(folder: string): Record<string, string>;
}
