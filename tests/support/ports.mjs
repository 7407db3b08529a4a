import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A port below those that the system hands out, and in a range of this worker's own, so that it stays free. */
export async function freePort() {
  for (let tries = 0; tries < 100; tries++) {
    const port = 20_000 + 1000 * (Number(process.env.TEST_PARALLEL_INDEX ?? 0) % 10) + randomInt(1000);
    const server = createServer().listen(port, '127.0.0.1');
    if (await once(server, 'listening').catch(() => false)) return once(server.close(), 'close').then(() => port);
  }
  throw new Error('found no free port');
}

/** Passes each new connection to the first of `brokers` that is still running. */
export async function startBalancer(brokers) {
  const server = createServer((socket) => {
    const alive = brokers.find(
      ({ child, log }) => child.exitCode === null && child.signalCode === null && !log.includes('draining'),
    );
    if (!alive) return socket.destroy();
    const upstream = connect(new URL(alive.url).port, '127.0.0.1');
    socket.pipe(upstream).pipe(socket);
    for (const end of [socket, upstream])
      end.setNoDelay().on('error', () => [socket, upstream].forEach((it) => it.destroy()));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}` };
}
