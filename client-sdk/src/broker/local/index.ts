/** Finds a run's broker. Outside CI, with none named and none listening, it starts one that lasts as long as the run. */
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isCI } from 'ci-info';
import { DEFAULT_URL, namedUrl } from '../address.js';
import { BrokerClient } from '../connection.js';
import { PLATFORM_PACKAGE, findBinary } from './binary.js';
import { HOME_NAME, STORE_FILE, localFlags, makeHome, projectFolder } from './home.js';
import { isListening, isRunning } from './liveness.js';
import { START_MS, claim, slotsOf, stateOf, type Failed, type Started } from './slots.js';

const POLL_MS = 25;
const PROBE_MS = 2000;

/** `usual` is whichever broker a `BrokerClient` reaches by itself. */
export type BrokerLocation = (Started & { home: string }) | Failed | { kind: 'usual' } | { kind: 'no-binary' };

async function isBrokerAtDefault(): Promise<boolean> {
  if (!(await isListening(DEFAULT_URL))) return false;
  const client = new BrokerClient();
  return client.ready(PROBE_MS).finally(() => client.close());
}

/** Detached, so that Ctrl-C leaves the broker to the workers' teardown and the reporter. */
function startSupervisor(binary: string, home: string, slot: string, runner: number): void {
  const args = [join(__dirname, 'supervisor.js'), binary, slot, String(runner), ...localFlags(home)];
  const supervisor = spawn(process.execPath, args, { cwd: home, detached: true, stdio: 'ignore' });
  // Its slot then stays empty, which those who wait report.
  supervisor.on('error', () => undefined).unref();
}

async function outcomeOf(slot: string, home: string): Promise<BrokerLocation | undefined> {
  const deadline = performance.now() + START_MS;
  while (performance.now() < deadline) {
    const state = await stateOf(slot, Date.now());
    if (state.kind === 'listening') return { ...state, home };
    if (state.kind === 'failed') return state;
    if (state.kind !== 'starting') return undefined;
    await sleep(POLL_MS);
  }
  return undefined;
}

function announced(found: BrokerLocation): BrokerLocation {
  if (found.kind === 'failed') console.warn(`decision-broker: ${cure(found)}`);
  if (found.kind === 'listening')
    console.warn(`decision-broker: started a local broker for this run, at ${found.url}. ${reopening(found)}`);
  return found;
}

async function joinOrStart(binary: string, home: string, runner: number): Promise<BrokerLocation> {
  for (const slot of slotsOf(home, runner)) {
    let isOurs = false;
    // A run that has a broker keeps it, even if another has come up at the default address since.
    if ((await stateOf(slot, Date.now())).kind === 'free') {
      if (!isRunning(runner) || (await isBrokerAtDefault())) return { kind: 'usual' };
      makeHome(home);
      isOurs = claim(slot);
    }
    if (isOurs) startSupervisor(binary, home, slot, runner);
    const found = await outcomeOf(slot, home);
    if (isOurs) return announced(found ?? { kind: 'failed', problem: `${binary}: it gave no answer` });
    if (found) return found;
  }
  return { kind: 'failed', problem: `it keeps stopping; its log is in ${home}` };
}

/** `runner` is the process whose end is the run's. This never throws. */
export async function findBroker(configFile: string | undefined, runner = process.pid): Promise<BrokerLocation> {
  if (namedUrl() || isCI) return { kind: 'usual' };
  try {
    const project = projectFolder(configFile);
    const binary = findBinary(project);
    return binary ? await joinOrStart(binary, join(project, HOME_NAME), runner) : { kind: 'no-binary' };
  } catch (error) {
    return { kind: 'failed', problem: (error as Error).message };
  }
}

export function clientOf(found: BrokerLocation | undefined): BrokerClient {
  return new BrokerClient(found?.kind === 'listening' ? { url: found.url, token: found.token } : {});
}

/** What to do about a broker that cannot be reached. */
export function cure(found: BrokerLocation | undefined): string {
  const byHand = 'Start one with `decision-broker serve`, or set DECISION_BROKER_URL to where one runs';
  switch (found?.kind) {
    case 'listening':
      return `It was started for this run, and its log is in ${found.home}`;
    case 'failed':
      return `A local broker could not be started (${found.problem}). ${byHand}`;
    case 'no-binary':
      return `${byHand}. To have one started for each run, install ${PLATFORM_PACKAGE} or put \`decision-broker\` on PATH`;
    default:
      return byHand;
  }
}

function quoted(word: string): string {
  return /^[\w@:/.-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** How to see a local broker's pages, during its run and after. It holds no secret, and is empty for any other broker. */
export function reopening(found: BrokerLocation | undefined): string {
  if (found?.kind !== 'listening') return '';
  const store = `sqlite://${join(found.home, STORE_FILE)}`;
  // Not at the default address, where other projects' runs would find it.
  const command = [found.binary, 'serve', '--store', store, '--grpc', '127.0.0.1:0', '--http', found.http];
  // Without the project's settings, the default retention would remove what those keep.
  command.push(...localFlags(found.home));
  return `The broker's pages at http://${found.http} close with the run; until then, ${found.signIn} signs you in. To open them again:\n  ${command.map(quoted).join(' ')}`;
}
