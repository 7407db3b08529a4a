/** The worker's end of one attempt's stream, which outlives the replica that it began on. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { MessageInitShape } from '@bufbuild/protobuf';
import { status, type ServiceError } from '@grpc/grpc-js';
import { runningTest } from '../playwright/test-clock.js';
import { within } from '../util/time.js';
import { namedUrl } from './address.js';
import type { AttemptStream, BrokerClient } from './connection.js';
import {
  Verb,
  type AttemptRequestSchema,
  type AttemptResponse,
  type StartSchema,
} from './gen/decision_broker/v1/attempt_pb.js';
import { IntentError } from './intent-error.js';
import { clientOf, cure, findBroker, type BrokerLocation } from './local/index.js';
import { wayTo } from './local/pages.js';

const CONNECT_MS = 3000;
/** How long a worker in mid-attempt waits for a replica to come up. */
const RESUME_MS = 20_000;
const RECONNECT_MS = 100;
/** How often the stream may break before one decision. */
const MAX_BREAKS = 10;
const ACCEPT_MS = 8000;
/** How long past the time limit the broker's own word is awaited. */
const GRACE_MS = 3000;
/** How long a worker that cannot go on waits for the broker to store why. */
const GIVE_UP_MS = 3000;

export type Request = NonNullable<MessageInitShape<typeof AttemptRequestSchema>['message']>;
type Observation = Extract<Request, { case: 'observation' }>['value'];
export type Start = Exclude<MessageInitShape<typeof StartSchema>, { $typeName: string }>;
export type Response = Extract<AttemptResponse['message'], { case: 'decision' | 'outcome' }>;

/** The stream failed in a way that another stream may not. */
class StreamError extends Error {}

let shared: { setting?: string; client: BrokerClient } | undefined;
let finding: Promise<BrokerLocation> | undefined;
let found: BrokerLocation | undefined;
/** A process that a test starts inherits the variable, but has no channel to the runner. */
const isWorker = process.env.TEST_WORKER_INDEX !== undefined && process.send !== undefined;
/** Read early, since an orphan gets another parent. */
const runner = isWorker ? process.ppid : process.pid;

/** Comes before a process's first use of `broker`. It may start one. */
export async function locateBroker(): Promise<void> {
  if (!namedUrl()) found = await (finding ??= findBroker(runningTest()?.config.configFile, runner));
}

function inUse(): BrokerLocation | undefined {
  return namedUrl() ? undefined : found;
}

/** The worker's one connection. It keeps no process alive while idle. */
export function broker(): BrokerClient {
  const variables = ['URL', 'TOKEN', 'CA'].map((name) => process.env[`DECISION_BROKER_${name}`]);
  const setting = [...variables, inUse()?.kind].join();
  if (!shared || shared.setting !== setting) {
    const client = clientOf(inUse());
    shared?.client.close();
    shared = { setting, client };
  }
  return shared.client;
}

function unavailable(problem: string): IntentError {
  return new IntentError('unavailable', `the broker at ${broker().url} ${problem}. ${cure(inUse())}`);
}

export class AttemptConnection {
  attemptId = '';
  /** The attempt's page on the broker, and for a local broker how to open it after the run. */
  url = '';
  /** The first observation need not wait for the page to hold still. */
  mayStartEarly = false;
  private began = performance.now();
  private deadline = Infinity;
  private isClosed = false;
  private stream?: AttemptStream;
  private responses?: AsyncIterator<AttemptResponse>;
  private readonly history: Uint8Array[] = [];
  private first?: Observation;
  private previous?: Observation;
  private unanswered?: Request;

  private constructor(private readonly start: Start) {}

  static async open(start: Start): Promise<AttemptConnection> {
    await locateBroker();
    const link = new AttemptConnection(start);
    await link.connect(performance.now() + CONNECT_MS);
    return link;
  }

  /** While there is no stream, the message waits for the next one. */
  send(message: Request): void {
    this.unanswered = message;
    this.stream?.write({ message });
  }

  /** The next decision or the outcome, from whichever replica has it. */
  async next(): Promise<Response> {
    for (let breaks = 0; ;) {
      const message = await read(this.responses, this.deadline).catch(async (error: unknown) => {
        if (!(error instanceof StreamError) || this.isClosed || ++breaks > MAX_BREAKS)
          throw error instanceof StreamError ? unavailable(error.message) : error;
        // A stream that keeps breaking may have met a broker with no room for its page.
        if (breaks > 1) await sleep(RECONNECT_MS * breaks ** 2 * Math.random());
        await this.connect(Math.min(performance.now() + RESUME_MS, this.deadline));
      });
      if (message?.case === 'decision') {
        this.history.push(message.value.historyEntry);
        if (this.unanswered?.case === 'observation') {
          if (message.value.action?.verb !== Verb.LOOK_AGAIN) this.previous = this.unanswered.value;
          [this.first, this.unanswered] = [this.first ?? this.previous, undefined];
        }
      }
      if (message?.case === 'decision' || message?.case === 'outcome') return message;
    }
  }

  /** Closing at once would lose the message, so this waits for the broker to end the stream. It never throws. */
  async giveUpOnError(reason: string): Promise<void> {
    this.isClosed = true;
    const hearOut = async (): Promise<void> => {
      this.send({ case: 'giveUp', value: { reason, isError: true } });
      while (this.responses && !(await this.responses.next()).done);
    };
    await within(GIVE_UP_MS, hearOut()).catch(() => undefined);
  }

  close(): void {
    this.isClosed = true;
    this.stream?.cancel();
  }

  private async connect(until: number): Promise<void> {
    this.stream?.cancel();
    this.stream = undefined;
    let problem = 'cannot be reached';
    while (!this.isClosed && performance.now() < until && (await broker().ready(until - performance.now()))) {
      const stream = broker().attempt();
      // Errors arrive through the iterator; the one that follows a cancellation is of no interest.
      stream.on('error', () => undefined);
      try {
        return await this.begin(stream);
      } catch (error) {
        stream.cancel();
        if (!(error instanceof StreamError)) throw error;
        problem = error.message;
        await sleep(RECONNECT_MS * (1 + Math.random()));
      }
    }
    throw unavailable(problem);
  }

  private async begin(stream: AttemptStream): Promise<void> {
    const { attemptId, history, previous, first } = this;
    const resume = attemptId
      ? { attemptId, history, previous, first, elapsedMs: Math.round(performance.now() - this.began) }
      : undefined;
    const responses: AsyncIterator<AttemptResponse> = stream[Symbol.asyncIterator]();
    stream.write({ message: { case: 'start', value: { ...this.start, resume } } });
    const answer = await read(responses, performance.now() + ACCEPT_MS);
    if (answer.case !== 'accepted' || this.isClosed) throw new StreamError('did not accept the attempt');
    if (!attemptId) {
      [this.attemptId, this.began] = [answer.value.attemptId, performance.now()];
      this.mayStartEarly = answer.value.mayStartEarly;
    }
    [this.stream, this.responses, this.deadline] = [stream, responses, this.began + answer.value.timeoutMs + GRACE_MS];
    this.url = wayTo(answer.value.url, inUse());
    if (this.unanswered) this.send(this.unanswered);
  }
}

async function read(
  responses: AsyncIterator<AttemptResponse> | undefined,
  deadline: number,
): Promise<AttemptResponse['message']> {
  const next = await within(deadline - performance.now(), Promise.resolve(responses?.next())).catch(
    ({ code, details }: ServiceError) => {
      if (code === status.INVALID_ARGUMENT) throw new Error(`intent: ${details}`);
      if (code === status.UNAUTHENTICATED || code === status.PERMISSION_DENIED)
        throw new IntentError('unavailable', `the broker refused the attempt: ${details}`);
      throw new StreamError(`broke off (${details})`);
    },
  );
  if (!next) throw unavailable('has stopped answering');
  if (next.done) throw new StreamError('ended the attempt without an outcome');
  return next.value.message;
}
