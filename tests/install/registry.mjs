/** An npm registry on loopback that has only the given tarballs. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename } from 'node:path';

export async function startRegistry(tarballs) {
  const answers = new Map();
  const server = createServer((request, response) => {
    const answer = answers.get(decodeURIComponent(request.url.slice(1)));
    response.writeHead(answer ? 200 : 404).end(answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  for (const path of tarballs) {
    const manifest = JSON.parse(execFileSync('tar', ['-xOzf', path, 'package/package.json']));
    const { name, version } = manifest;
    const versions = { [version]: { ...manifest, dist: { tarball: `${url}/${basename(path)}` } } };
    answers.set(name, JSON.stringify({ name, 'dist-tags': { latest: version }, versions }));
    answers.set(basename(path), readFileSync(path));
  }
  return { url, stop: () => server.close().closeAllConnections() };
}
