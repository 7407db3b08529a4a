/** Reads the places where text of ours ends up. */
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { AdminService, BrokerClient } from '@decision-broker/playwright/client';

/** Passes connections on to the broker, and keeps all that the clients send. */
export async function startTap(broker) {
  const streams = [];
  const server = createServer((client) => {
    const [upstream, chunks] = [connect(new URL(broker.url).port, '127.0.0.1'), []];
    streams.push(chunks);
    client
      .on('data', (chunk) => chunks.push(chunk))
      .pipe(upstream)
      .pipe(client);
    for (const socket of [client, upstream]) socket.on('error', () => [client, upstream].forEach((it) => it.destroy()));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, sent: () => Buffer.concat(streams.flat()).toString() };
}

export function filesOf(folder) {
  const ours = readdirSync(folder, { recursive: true }).filter((path) => /step-records\.json$|^verdicts\./.test(path));
  return ours.map((path) => `${path}\n${readFileSync(join(folder, path), 'utf8')}`).join('\n');
}

/** These pages and all that links lead to, by its address. */
export async function pagesOf(broker, paths) {
  const pages = new Map(['/', ...paths].map((path) => [path, '']));
  for (const path of pages.keys()) {
    const html = await (await fetch(broker.httpUrl + path)).text();
    const text = html
      .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
      .replaceAll('&quot;', '"')
      .replaceAll('&amp;', '&');
    pages.set(path, text);
    for (const [, link] of html.matchAll(/href="(\/[^"#]*)/g)) {
      const next = link.replace(/&(amp|#38);/g, '&');
      if (!pages.has(next) && pages.size < 200) pages.set(next, '');
    }
  }
  return pages;
}

/** The store's bytes, and its traces unpacked. */
export async function storedIn(store, attemptIds) {
  const client = new BrokerClient();
  const traces = [];
  for (const attemptId of attemptIds) traces.push(await client.call(AdminService.method.getTrace, { attemptId }));
  client.close();
  const file = store.replace('sqlite://', '');
  const bytes = [file, `${file}-wal`].filter(existsSync).map((path) => readFileSync(path, 'utf8'));
  return {
    traces: JSON.stringify(traces, (_, value) => (typeof value === 'bigint' ? 0 : value)),
    bytes: bytes.join(''),
  };
}

/** Its letters and digits up to the first sign that a URL or JSON would escape, so they are in those spellings too. */
function coreOf(canary) {
  return canary.replace(/&.*/, '');
}

export function holds(text, canary) {
  const core = Buffer.from(coreOf(canary));
  const inBase64 = [0, 1, 2].map((skipped) => {
    const whole = core.subarray(skipped, skipped + Math.floor((core.length - skipped) / 3) * 3);
    return whole.toString('base64');
  });
  return text.toLowerCase().includes(String(core).toLowerCase()) || inBase64.some((form) => text.includes(form));
}
