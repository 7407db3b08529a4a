/** Tells one listener what intents have done to the page. */
import type { Action } from '../broker/gen/decision_broker/v1/attempt_pb.js';
import { currentStack, type Location } from '../playwright/calls.js';
import type { Snapshot } from './browser/snapshot.js';
import type { Settings } from './options.js';

export interface ActionEvent {
  action: Action;
  /** The page that it was performed on. */
  snapshot: Snapshot;
  settings: Settings;
  /** Of the call of `intent`. */
  stack: Location[];
}

export type ActionListener = (event: Omit<ActionEvent, 'stack'>) => void;

let listener: ((event: ActionEvent) => void) | undefined;

/** Returns the function that stops listening. */
export function listenToActions(onAction: (event: ActionEvent) => void): () => void {
  listener = onAction;
  return () => (listener = undefined);
}

/** For one call of `intent`, before that awaits anything. Nothing if nobody listens. */
export function listenerForCaller(page: Settings['page']): ActionListener | undefined {
  if (!listener) return undefined;
  const stack = currentStack(page);
  return (event) => listener?.({ ...event, stack });
}
