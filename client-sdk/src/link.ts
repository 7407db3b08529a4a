/** The worker's end of one attempt's stream. */
import type { MessageInitShape } from '@bufbuild/protobuf';
import { status, type ServiceError } from '@grpc/grpc-js';
import { BrokerClient, type AttemptStream } from './connection.js';
import { IntentError } from './errors.js';
import type { AttemptRequestSchema, AttemptResponse, StartSchema } from './gen/decision_broker/v1/attempt_pb.js';
import { within } from './time.js';

const CONNECT_MS = 3000;
const ACCEPT_MS = 8000;
/** How long past the time limit the broker's own word is awaited. */
const GRACE_MS = 3000;

type Request = NonNullable<MessageInitShape<typeof AttemptRequestSchema>['message']>;
export type Response = Extract<AttemptResponse['message'], { case: 'decision' | 'outcome' }>;

let shared: { setting?: string; client: BrokerClient } | undefined;

/** The worker's one connection. It keeps no process alive while idle. */
export function broker(): BrokerClient {
  const setting = process.env.DECISION_BROKER_URL;
  if (!shared || shared.setting !== setting) {
    const client = new BrokerClient();
    shared?.client.close();
    shared = { setting, client };
  }
  return shared.client;
}

function unavailable(problem: string): IntentError {
  return new IntentError(
    'unavailable',
    `the broker at ${broker().url} ${problem}. Start one with \`decision-broker serve\`, or set DECISION_BROKER_URL to where one runs`,
  );
}

export class Link {
  attemptId = '';
  private deadline = performance.now() + ACCEPT_MS;
  private readonly responses: AsyncIterator<AttemptResponse>;

  private constructor(private readonly stream: AttemptStream) {
    this.responses = stream[Symbol.asyncIterator]();
    // Errors reach the caller through `responses`; the one that follows `close` is of no interest.
    stream.on('error', () => undefined);
  }

  static async open(start: MessageInitShape<typeof StartSchema>): Promise<Link> {
    if (!(await broker().ready(CONNECT_MS))) throw unavailable('cannot be reached');
    const link = new Link(broker().attempt());
    link.send({ case: 'start', value: start });
    try {
      const first = await link.read();
      if (first.case !== 'accepted') throw unavailable('did not accept the attempt');
      link.attemptId = first.value.attemptId;
      link.deadline = performance.now() + first.value.timeoutMs + GRACE_MS;
      return link;
    } catch (error) {
      link.close();
      throw error;
    }
  }

  send(message: Request): void {
    this.stream.write({ message });
  }

  async next(): Promise<Response> {
    for (;;) {
      const message = await this.read();
      if (message.case === 'decision' || message.case === 'outcome') return message;
    }
  }

  close(): void {
    this.stream.cancel();
  }

  private async read(): Promise<AttemptResponse['message']> {
    const read = await within(this.deadline - performance.now(), this.responses.next()).catch((error: ServiceError) => {
      throw error.code === status.INVALID_ARGUMENT
        ? new Error(`intent: ${error.details}`)
        : unavailable(`broke off (${error.details})`);
    });
    if (!read || read.done) throw unavailable(read ? 'ended the attempt without an outcome' : 'has stopped answering');
    return read.value.message;
  }
}
