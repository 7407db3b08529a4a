/** What passes between the worker and the code that it runs in the page. Nothing here is masked yet. */

export const READER_KEY = 'decision-broker.reader';

/** The fields of the protocol's `Node`, and two more that masking needs. */
export interface RawNode {
  depth: number;
  role: string;
  name?: string;
  value?: string;
  url?: string;
  placeholder?: string;
  testId?: string;
  hint?: string;
  inputType?: string;
  popup?: string;
  validationMessage?: string;
  checked?: number;
  expanded?: number;
  selected?: boolean;
  disabled?: boolean;
  required?: boolean;
  invalid?: boolean;
  busy?: boolean;
  focused?: boolean;
  clickable?: boolean;
  editable?: boolean;
  hoverable?: boolean;
  draggable?: boolean;
  droppable?: boolean;
  moreAbove?: boolean;
  moreBelow?: boolean;
  offMenu?: boolean;
  restless?: boolean;
  foreign?: boolean;
  behindLabel?: boolean;
  password?: boolean;
  /** The name of the input last typed into the field. */
  typed?: string;
}

export interface ReadOptions {
  testIdAttribute: string;
  /** Identifies the attempt, so that a document knows which of its popups were there at the start. */
  attempt: number;
}

/** What has happened in one document since the last action began. */
export interface Happenings {
  flashed: string[];
  submitted: boolean;
  refusedByValidation: boolean;
  /** The target changed just before the action reached it, so the action was swallowed. */
  intercepted: boolean;
  /** An attribute of the target or of its neighbours changed. */
  stirred: boolean;
}

export function nothingYet(): Happenings {
  return { flashed: [], submitted: false, refusedByValidation: false, intercepted: false, stirred: false };
}

export interface Reading extends Happenings {
  nodes: RawNode[];
  title: string;
  loading: boolean;
  /** The values of all password fields, visible or not. */
  passwords: string[];
}

/** Indices into the document's last reading. */
export interface LocalTarget {
  node: number;
  scope: number;
  anchors: number[];
}

export interface Confinement {
  /** Absent if the whole document is open; empty if `within` matches nothing here. */
  within?: Element[];
  avoid: Element[];
}

export type ListenerLookup = (target: Element) => Record<string, unknown[] | undefined>;

export interface Reader {
  /** A `Reading` as JSON, which crosses to the worker far faster than an object does. */
  read(options: ReadOptions, confinement: Confinement): string;
  element(index: number): Element | null;
  /** Starts a new record of happenings. */
  begin(): void;
  /** The target's element if it still means what it meant when read. It is then guarded until the action lands. */
  aim(target: LocalTarget, typed: string): Element | null;
  /** Like `aim`, without the guard. */
  locate(target: LocalTarget): Element | null;
  /** Resolves when the document changes, or after `ms`. */
  changed(ms: number): Promise<void>;
  /** Scrolls by a screen, or until one of `texts` shows. False if they never did. */
  scroll(element: Element, direction: 1 | -1, texts: string[], ms: number): Promise<boolean>;
  noteListeners(lookup: ListenerLookup): void;
}
