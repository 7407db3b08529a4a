/** What the rules for proposals know of a failed step and its page. */
import type { SeenAncestor, SeenElement } from '../../../in-page/elements/types.js';
import type { Invocation, Argument } from '../../repair-protocol.js';

export interface RepairContext {
  /** Like its ancestors, it lacks every text that would be masked. */
  successor: SeenElement;
  /** Innermost first. */
  ancestors: SeenElement[];
  /** The tags of the elements just before the successor and its ancestors. */
  precedingTags: string[];
  /** The ids, classes and test ids of the elements that the page shows. */
  namesInUse: ReadonlySet<string>;
  /** The control when the test was green. */
  sighted?: SeenAncestor & { text: string; ancestors: SeenAncestor[] };
  /** The step is an assertion, a read or a wait, so every text in its locator is expected. */
  expects: boolean;
  /** The step checks or reads its control's text, so a locator by that text would leave it nothing to check. */
  readsText: boolean;
  /** The step is about all that its locator finds. */
  isList: boolean;
  /** The step takes one of several by its place, so a wider locator would go unnoticed. */
  isNumbered: boolean;
  /** Classes that say little of the control may be used too. */
  isLastResort: boolean;
  testIdAttribute: string;
}

/** A link finds the step's control, or something around it. */
export type Part = 'subject' | 'scope';

/** The calls that may stand in the place of one link. */
export type Variant = Invocation[];

export function optionsOf({ method, args }: Invocation): Record<string, Argument> {
  const options = args[method === 'filter' ? 0 : 1];
  return typeof options === 'object' && options.kind === 'options' ? options.entries : {};
}

export function call(method: string, first: Argument, entries: Record<string, Argument> = {}): Invocation {
  return { method, args: Object.keys(entries).length > 0 ? [first, { kind: 'options', entries }] : [first] };
}

export function withFirst({ method, args }: Invocation, first: Argument): Invocation {
  return { method, args: [first, ...args.slice(1)] };
}

export function withOptions(old: Invocation, changed: Record<string, Argument>): Invocation {
  const options: Argument = { kind: 'options', entries: { ...optionsOf(old), ...changed } };
  return { method: old.method, args: old.method === 'filter' ? [options] : [...old.args.slice(0, 1), options] };
}
