import type { BrokerClient } from '../connection.js';

const CONNECT_MS = 5000;

export async function requireBroker(client: BrokerClient): Promise<void> {
  if (await client.ready(CONNECT_MS)) return;
  throw new Error(
    `the broker at ${client.url} cannot be reached; start one with \`decision-broker serve\`, or set DECISION_BROKER_URL`,
  );
}
