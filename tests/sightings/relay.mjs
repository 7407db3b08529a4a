/** Stands between workers and a broker, and notes the sightings that pass through. */
import { fromBinary, toBinary } from '@bufbuild/protobuf';
import { BrokerClient, SightingService } from '@decision-broker/playwright/client';
import { Client, Server, ServerCredentials, credentials } from '@grpc/grpc-js';

const same = (bytes) => bytes;

export async function startRelay(broker, { answersAboutSteps = true } = {}) {
  const [server, client] = [new Server(), new BrokerClient({ url: broker.url, token: '' })];
  const streams = new Client(new URL(broker.url).host, credentials.createInsecure());
  const requests = { keepSightings: [], findSightings: [] };
  for (const method of SightingService.methods) {
    const pass = ({ request }, answer) => {
      requests[method.localName].push(request);
      if (request.steps?.length > 0 && !answersAboutSteps) return;
      client.call(method, request).then((response) => answer(null, response), answer);
    };
    const encode = (response) => Buffer.from(toBinary(method.output, response));
    const path = `/${SightingService.typeName}/${method.name}`;
    server.register(path, pass, encode, (bytes) => fromBinary(method.input, bytes), 'unary');
  }
  const attempt = '/decision_broker.v1.AttemptService/Attempt';
  const passAttempt = (stream) => {
    const onward = streams.makeBidiStreamRequest(attempt, same, same);
    stream.pipe(onward.on('error', () => stream.end())).pipe(stream);
  };
  server.register(attempt, passAttempt, same, same, 'bidi');
  const port = await new Promise((resolve, reject) =>
    server.bindAsync('127.0.0.1:0', ServerCredentials.createInsecure(), (error, bound) =>
      error ? reject(error) : resolve(bound),
    ),
  );
  const stop = () => [server.forceShutdown(), client.close(), streams.close()];
  return { url: `http://127.0.0.1:${port}`, kept: requests.keepSightings, asked: requests.findSightings, stop };
}
