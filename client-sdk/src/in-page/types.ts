/** What passes between the worker and the code that it runs in the page. Nothing here is masked yet. */
import type { Node as WireNode } from '../broker/gen/decision_broker/v1/page_pb.js';
import type { Plain } from '../broker/plain.js';

export const READER_KEY = 'decision-broker.reader';

/** The fields of the protocol's `Node`, and some that stay on the worker. */
export interface RawNode extends Partial<Plain<WireNode>> {
  depth: number;
  role: string;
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
  /** A document that is still being parsed gives no nodes. */
  unlessLoading?: boolean;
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
  /** A layer is fading in or out, or a section is unfolding. */
  moving: boolean;
  /** What the field that was just typed into holds, box by box. Absent if it has gone. */
  readBack?: string[];
  /** How long the reading took, by the page's clock. */
  tookMs?: number;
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
  ignore: Element[];
}

export type ListenerLookup = (target: Node) => Record<string, unknown[] | undefined>;
