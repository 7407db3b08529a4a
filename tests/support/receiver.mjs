/** A webhook's receiver on loopback, and the reports that make a broker call it. */
import { createHmac, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test as base } from './fixtures.mjs';
import { call, failed } from './judge.mjs';

export const test = base.extend({
  receiver: async ({}, use) => {
    const key = randomBytes(32);
    const receiver = {
      requests: [],
      /** How the next requests are answered, each by a function of the response. Later ones get 200. */
      answers: [],
      bodies: () => receiver.requests.map(({ body }) => JSON.parse(body)),
      /** Each alert's type, with its run or budget. */
      heard: () => receiver.bodies().map(({ type, data }) => `${type} ${data.budget ?? data.run}`),
      expectHeard: (...alerts) => expect.poll(receiver.heard, { timeout: 45_000, intervals: [50] }).toEqual(alerts),
      isSigned({ headers, body }) {
        const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
        return headers['webhook-signature'] === `v1,${createHmac('sha256', key).update(signed).digest('base64')}`;
      },
    };
    const server = createServer(async (request, response) => {
      receiver.requests.push({ path: request.url, headers: request.headers, body: await text(request) });
      (receiver.answers.shift() ?? (() => response.end('ok')))(response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    receiver.host = `127.0.0.1:${server.address().port}`;
    receiver.env = { HOOK_URL: `http://${receiver.host}/hunter2`, HOOK_SECRET: `whsec_${key.toString('base64')}` };
    await use(receiver);
    server.close().closeAllConnections();
  },
});

export const NOTIFY = '[projects.default.notify]\nurl_env = "HOOK_URL"\nsecret_env = "HOOK_SECRET"\n';

/** A report on `main`, where each run has a commit of its own. */
export function report(broker, id, { fails = [], passes = [], shard = 1, shards = 1, token, ...run }) {
  const tests = [
    ...fails.map((title) => ({ ...failed(title), error: 'Error: the page says private things' })),
    ...passes.map((title) => ({ test: failed(title).test, passed: true })),
  ];
  const usual = { id: `${id}`, branch: 'main', baseBranch: 'main', commit: `commit${id}`, job: 'e2e', try: 1 };
  return call(broker, 'recordResults', { run: { ...usual, ...run }, tests, shard, shards }, { token });
}
