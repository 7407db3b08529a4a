import type { BrokerClient } from '../broker/connection.js';
import { clientOf, cure, findBroker } from '../broker/local/index.js';

const CONNECT_MS = 5000;

/** A client of the command's broker, which its trials then use too. */
export async function requireBroker(configFile: string | undefined): Promise<BrokerClient> {
  const found = await findBroker(configFile);
  const client = clientOf(found);
  if (!(await client.ready(CONNECT_MS))) {
    client.close();
    throw new Error(`the broker at ${client.url} cannot be reached. ${cure(found)}`);
  }
  process.env.DECISION_BROKER_URL = client.url;
  if (found.kind === 'listening') process.env.DECISION_BROKER_TOKEN = found.token;
  return client;
}
