import { test } from '@playwright/test';

export const IS_REAL = Boolean(process.env.TYPESAFE_API_KEY?.trim());

/** Runs an attempt, and attaches its figures for the reporter. A failed attempt is a figure too, not an error. */
export async function measure(labels, attempt, more = () => ({})) {
  const ending = await attempt().then(
    () => ({ outcome: 'passed' }),
    (error) => (error.outcome ? { outcome: error.outcome, message: error.message } : Promise.reject(error)),
  );
  const trace = test.info().attachments.findLast((it) => it.name === 'intent-trace');
  const { steps = 0, usage = {} } = (trace && JSON.parse(trace.body).outcome) ?? {};
  const cost = {
    calls: usage.modelCalls ?? 0,
    tokens: Number(usage.inputTokens ?? 0),
    usd: Number(usage.costNanoUsd ?? 0) / 1e9,
  };
  await test.info().attach('figures', { body: JSON.stringify({ ...labels, ...ending, steps, ...cost, ...more() }) });
}
