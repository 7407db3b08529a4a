/** Where a broker is looked for. */
export const DEFAULT_URL = 'http://127.0.0.1:7411';

export function namedUrl(): string | undefined {
  return process.env.DECISION_BROKER_URL?.trim() || undefined;
}
