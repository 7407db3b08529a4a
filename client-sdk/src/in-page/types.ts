/** What passes between the worker and the code that it runs in the page. Nothing here is masked yet. */

export const READER_KEY = 'decision-broker.reader';

/** The fields of the protocol's `Node`, and some that stay on the worker. */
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
  doubleClickable?: boolean;
  rightClickable?: boolean;
  watchesBlur?: boolean;
  multiselectable?: boolean;
  column?: string;
  pieced?: boolean;
  form?: number;
  submission?: number;
  password?: boolean;
  /** The name of the input last typed into the field. */
  typed?: string;
  /** The field is one of several boxes that share that input. */
  isBox?: boolean;
}

export interface ReadOptions {
  testIdAttribute: string;
  /** Identifies the attempt, so that a document knows which of its popups were there at the start. */
  attempt: number;
}

/** What has happened in one document since the last action began. */
export interface PageEvents {
  flashed: string[];
  submitted: boolean;
  refusedByValidation: boolean;
  /** The target changed just before the action reached it, so the action was swallowed. */
  intercepted: boolean;
  /** An attribute of the target or of its neighbours changed. */
  stirred: boolean;
}

export function noEvents(): PageEvents {
  return { flashed: [], submitted: false, refusedByValidation: false, intercepted: false, stirred: false };
}

export interface DocumentReading extends PageEvents {
  nodes: RawNode[];
  title: string;
  loading: boolean;
  /** The whole page shows nothing, or its `main` landmark does. */
  blank?: 'page' | 'main';
  /** The values of all password fields, visible or not. */
  passwords: string[];
  /** The control that was just used says that it is busy. */
  working: boolean;
  /** A layer is fading in or out. */
  moving: boolean;
  /** What the field that was just typed into holds, box by box. Absent if it has gone. */
  readBack?: string[];
}

/** How a value gets into a field. */
export type Typing =
  | { manner: 'fill' | 'keys' }
  /** A piece for each box. `dateOrder` is set where the value is an ISO date. */
  | { manner: 'boxes'; pieces: string[]; dateOrder: string };

/** Where a click on a target has to land. */
export interface ClickTarget {
  manner: 'plain' | 'cover' | 'parent';
  /** From the corner of the element that takes the click. Absent for its centre. */
  position?: { x: number; y: number };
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

export type ListenerLookup = (target: Node) => Record<string, unknown[] | undefined>;

export interface Reader {
  /** A `DocumentReading` as JSON, which crosses to the worker far faster than an object does. */
  read(options: ReadOptions, confinement: Confinement): string;
  element(index: number): Element | null;
  /** The indices of the nodes that may stand for the element, the nearest first. */
  nodesFor(element: Element): number[];
  /** Starts a new record of page events. */
  begin(): void;
  /** The target's element if it still means what it meant when read. It is then guarded until the action lands. */
  aim(target: LocalTarget, typed: string): Element | null;
  /** Like `aim`, without the guard. */
  locate(target: LocalTarget): Element | null;
  /** Plans how to type the value into the field, and has the field read back from then on. */
  planTyping(field: Element, value: string): Typing;
  /** CSS that finds the element, and perhaps others. */
  selector(element: Element): string;
  /** One of the boxes of that plan. */
  box(at: number): Element | null;
  /** The element that takes a click for the target at this index. */
  clickElement(index: number): Element | null;
  clickTarget(index: number): ClickTarget;
  /** Resolves when the document changes, or after `ms`. */
  changed(ms: number): Promise<void>;
  /** Scrolls by a screen, or until one of `texts` shows. False if they never did. */
  scroll(element: Element, direction: 1 | -1, texts: string[], ms: number): Promise<boolean>;
  noteListeners(lookup: ListenerLookup): void;
}
