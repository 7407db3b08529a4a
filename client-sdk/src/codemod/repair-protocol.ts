/** What the `fix` command and the workers of its trials tell each other. All of it is JSON. */
import type { Location } from '../playwright/calls.js';

/** In that folder: the change under test, as protobuf's binary `Change`. It may be missing. */
export const CHANGE_FILE = 'change.binpb';
/** An attachment for each step that failed a trial, whose body is a `Repair`. */
export const REPAIR = '_decision-broker-repair';
/** An attachment for each test of a trial that checked for something's absence, whose body is an `AbsenceCheck[]`. */
export const ABSENCE_CHECKS = '_decision-broker-absence-checks';

/** An argument as the test passed it. */
export type Argument =
  | string
  | number
  | boolean
  | { kind: 'pattern'; source: string; flags: string }
  | { kind: 'locator'; links: LocatorLink[] }
  | { kind: 'options'; entries: Record<string, Argument> };

export interface Invocation {
  /** Such as `getByRole`, `locator` or `filter`; or `click` for the selector of `page.click(selector)`. */
  method: string;
  args: Argument[];
}

/** One call of the chain that makes a locator. */
export interface LocatorLink extends Invocation {
  /** The suite's own frames, innermost first, in the source as the trial ran it. Lines and columns count from 1. */
  stack: Location[];
  /** A named control's constructor made the call from its test id, and `stack` begins at the `new`. */
  isOfNamedControl?: boolean;
}

/** Puts calls in the place of one link. There are several where a scope is added, and none to take it out. */
export interface Relink {
  link: LocatorLink;
  calls: Invocation[];
  /** The link still finds the control, but now among others. */
  isNarrowing?: boolean;
  /** The calls before the link in the step's chain. */
  scope?: Invocation[];
}

/** With all these, the step's locator found the successor and nothing else on the failing page. */
export type Proposal = Relink[];

export interface Repair {
  /** The step's call site. */
  site: Location;
  action: string;
  /** Masked. */
  locator: string;
  /** What became of the control, or why there is no proposal. For people. */
  finding: string;
  /** The plainest first. The first whose source can be edited is tried. */
  proposals: Proposal[];
  /** A text that the step expects, in its locator or its matcher, and that the change has reworded. */
  rewording?: { before: string; after: string; links: LocatorLink[] };
}

/**
 * A step that passes where its locator finds nothing, such as `toBeHidden`. Left with a locator that a patch has replaced
 * elsewhere, it would pass for ever. `staleChecks` finds those, to be patched too and tried again, or else to bar the patch.
 */
export interface AbsenceCheck {
  site: Location;
  action: string;
  /** Masked. */
  locator: string;
  links: LocatorLink[];
}
