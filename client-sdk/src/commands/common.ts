/** What the commands do alike: run trials with a broker, and count the outcomes. */
import type { BrokerClient } from '../broker/connection.js';
import { clientOf, cure, findBroker, type BrokerLocation } from '../broker/local/index.js';
import type { PlaywrightArguments } from '../codemod/trials/arguments.js';
import { say } from '../codemod/trials/progress.js';
import { counted } from '../util/text.js';
import { TrialRunner } from '../codemod/trials/runner.js';

const CONNECT_MS = 5000;

export interface ConnectedBroker {
  client: BrokerClient;
  found: BrokerLocation;
}

/** Gives the command's broker, which its trials then use too. */
type Connect = (configFile: string | undefined) => Promise<ConnectedBroker>;

export async function withTrials<T>(
  args: PlaywrightArguments,
  work: (runner: TrialRunner, connect: Connect) => Promise<T>,
): Promise<T> {
  if (args.overruled.length > 0) say(`trials run without ${args.overruled.join(' ')}`);
  const runner = new TrialRunner(args);
  let client: BrokerClient | undefined;
  const connect: Connect = async (configFile) => {
    const found = await findBroker(configFile);
    client = clientOf(found);
    if (!(await client.ready(CONNECT_MS)))
      throw new Error(`the broker at ${client.url} cannot be reached. ${cure(found)}`);
    process.env.DECISION_BROKER_URL = client.url;
    if (found.kind === 'listening') process.env.DECISION_BROKER_TOKEN = found.token;
    return { client, found };
  };
  return work(runner, connect).finally(() => {
    runner.close();
    client?.close();
  });
}

/** `words` has each outcome that is counted, in order. */
export function tallyOf(outcomes: string[], words: Record<string, string>, trials: number, written: string[]): string {
  const tallies = Object.entries(words).flatMap(([outcome, word]) => {
    const count = outcomes.filter((one) => one === outcome).length;
    return count > 0 ? [`${count} ${word}`] : [];
  });
  const wrote = written.length > 0 ? ` Wrote ${counted(written.length, 'file')}.` : '';
  return `${counted(outcomes.length, 'test')} after ${counted(trials, 'trial')}: ${tallies.join(', ')}.${wrote}`;
}
