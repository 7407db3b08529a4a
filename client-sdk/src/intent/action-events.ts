/** Tells one listener what intents have done to the page. */
import type { Action } from '../broker/gen/decision_broker/v1/attempt_pb.js';
import { currentStack, type Location } from '../playwright/calls.js';
import type { Snapshot } from './browser/snapshot.js';
import type { Settings } from './options.js';

export interface Deed {
  action: Action;
  /** The page that it was performed on. */
  snapshot: Snapshot;
  settings: Settings;
  /** Of the call of `intent`. */
  stack: Location[];
}

export type Witness = (deed: Omit<Deed, 'stack'>) => void;

let listener: ((deed: Deed) => void) | undefined;

/** Returns the function that stops listening. */
export function listenToDeeds(onDeed: (deed: Deed) => void): () => void {
  listener = onDeed;
  return () => (listener = undefined);
}

/** For one call of `intent`, before that awaits anything. Nothing if nobody listens. */
export function witnessOfCaller(page: Settings['page']): Witness | undefined {
  if (!listener) return undefined;
  const stack = currentStack(page);
  return (deed) => listener?.({ ...deed, stack });
}
