/** Serves `/<library>/<screen>`, and keeps what the pages post to `/api/<topic>` for the verifiers. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { bundle, LIBRARIES } from './bundle.mjs';
import { ORDERS } from './pages/shared/data.mjs';

const shell = (library) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Gallery</title>
<link rel="icon" href="data:,">
<style>body { font-family: sans-serif; margin: 24px }</style>
<main id="root"></main>
<script src="/bundles/${library}.js"></script>
</html>`;

export async function startServer({ installed, port }) {
  const scripts = new Map();
  for (const library of LIBRARIES) scripts.set(`${library}.js`, readFileSync(await bundle(library, installed)));
  let writes = [];

  async function answer(request) {
    const [, first, second] = request.url.split('?')[0].split('/');
    if (first === 'api' && request.method === 'POST') {
      writes.push({ topic: second, body: await json(request) });
      return [200, 'application/json', '{}'];
    }
    if (first === 'api' && second === 'orders') return [200, 'application/json', JSON.stringify(ORDERS)];
    if (first === 'bundles' && scripts.has(second)) return [200, 'text/javascript', scripts.get(second)];
    return LIBRARIES.includes(first) ? [200, 'text/html', shell(first)] : [404, 'text/plain', 'Not found'];
  }

  const server = createServer(async (request, response) => {
    const [status, type, body] = await answer(request).catch((error) => [400, 'text/plain', error.message]);
    response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(body);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${port}`,
    /** The bodies posted to a topic since the last reset, in order. */
    writes: (topic) => writes.filter((write) => write.topic === topic).map((write) => write.body),
    reset() {
      writes = [];
    },
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
