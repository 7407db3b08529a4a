import { OutcomeKind, type Outcome } from './gen/decision_broker/v1/attempt_pb.js';

export type IntentOutcome =
  | 'stopped'
  | 'stalled'
  | 'step_limit'
  | 'timeout'
  | 'over_budget'
  | 'unverified'
  | 'app_error'
  | 'model_error'
  | 'route_changed'
  | 'unavailable';

/** An attempt that did not end in a claim of completion that held. */
export class IntentError extends Error {
  override readonly name = 'IntentError';

  constructor(
    readonly outcome: IntentOutcome,
    reason: string,
  ) {
    super(`intent ${outcome}: ${reason}`);
  }
}

export function outcomeName(kind: OutcomeKind): IntentOutcome | 'completed' {
  return ((OutcomeKind[kind] as string | undefined)?.toLowerCase().replace('unspecified', '') || 'unavailable') as
    IntentOutcome | 'completed';
}

/** Why the attempt failed, where it got stuck, what it had done, and what it might have done next. */
export function describeFailure(outcome: Outcome, url: string): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];
  const options = outcome.candidates
    .filter((candidate) => candidate.probability > 0)
    .map((candidate) => `${candidate.probability.toFixed(2)}  ${candidate.description}`);
  const done = outcome.history.map((line, at) => `${at + 1}. ${line}`);
  const warnings = outcome.warnings.filter((warning) => !outcome.reason.includes(warning));
  return [
    outcome.reason,
    ...section('Stuck at:', [`${outcome.part} (on ${url})`]),
    ...section('Done so far:', done.length > 0 ? done : ['nothing']),
    ...section('Warnings:', warnings),
    ...section('Departures from the route:', outcome.healed),
    ...section('Likeliest options at the last decision:', options),
  ].join('\n');
}
