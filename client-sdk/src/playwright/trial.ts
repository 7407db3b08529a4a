/** Whether this process of Playwright's is a trial: a run of edited tests that `fix` or `convert` has started. */

/** Set for a trial's processes, to the trial's own folder. */
export const TRIAL_VARIABLE = 'DECISION_BROKER_TRIAL';

export function trialFolder(): string | undefined {
  return process.env[TRIAL_VARIABLE] || undefined;
}
