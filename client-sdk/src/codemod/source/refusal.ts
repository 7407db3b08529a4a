/** Why source is left as it is. */
export type Reason =
  /** The call is not where the stack says, or does not hold what the test passed. */
  | 'not-found'
  | 'unreadable'
  /** The app's source, a dependency, or a file outside the repository. */
  | 'not-test-code'
  | 'generated'
  /** The text is worked out as the test runs. */
  | 'computed'
  | 'used-as-value'
  | 'used-as-expected-text'
  /** The edit would leave a check that something else is absent with nothing to find. */
  | 'shared-with-absence-check'
  | 'conflict'
  | 'changed-on-disk'
  | 'unwritable';

export interface Refused {
  kind: 'refused';
  reason: Reason;
  /** For people. It names the place, and quotes no value. */
  message: string;
}

export function refuse(reason: Reason, message: string): Refused {
  return { kind: 'refused', reason, message };
}

export function isRefused(outcome: object): outcome is Refused {
  return 'kind' in outcome && outcome.kind === 'refused';
}
