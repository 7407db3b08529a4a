/** Each test gets an app, a Jev stand-in and a broker of its own. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test as intentTest } from '@decision-broker/playwright';
import { test as base, expect, mergeTests } from '@playwright/test';
import { startApp } from '../app/server.mjs';
import { startJev } from '../stand-ins/jev.mjs';
import { startBroker } from './broker.mjs';
import { startPostgres } from './postgres.mjs';

export { expect };

const servers = base.extend({
  /** `jev` or `literal`. */
  decider: ['jev', { option: true }],
  brokerConfig: ['', { option: true }],

  /** `sqlite` or `postgres`. */
  storeKind: ['sqlite', { option: true }],

  /** Starts the worker's PostgreSQL server on first use. */
  postgres: [
    async ({}, use) => {
      let server;
      await use(async () => (server ??= await startPostgres()));
      await server?.remove();
    },
    { scope: 'worker' },
  ],

  /** The URL of an empty store. */
  store: async ({ storeKind, postgres }, use, info) => {
    await use(
      storeKind === 'sqlite' ? `sqlite://${info.outputPath('store.db')}` : await (await postgres()).createDatabase(),
    );
  },

  app: async ({}, use) => {
    const app = await startApp();
    await use(app);
    app.stop();
  },

  jev: async ({}, use) => {
    const jev = await startJev();
    await use(jev);
    jev.stop();
  },

  /** Starts a broker that stops with the test, and points `intent` at it. */
  launch: async ({ store }, use) => {
    const brokers = [];
    await use(async (options) => {
      const broker = await startBroker({ store, ...options });
      brokers.push(broker);
      process.env.DECISION_BROKER_URL = broker.url;
      return broker;
    });
    delete process.env.DECISION_BROKER_URL;
    delete process.env.DECISION_BROKER_TOKEN;
    delete process.env.DECISION_BROKER_CA;
    await Promise.all(brokers.map((broker) => broker.stop()));
    for (const broker of brokers) expect(broker.log).not.toContain('panicked');
  },

  broker: async ({ launch, jev, decider, brokerConfig }, use) => {
    await use(await launch({ jev: decider === 'jev' ? jev : undefined, config: brokerConfig }));
  },

  /** Serves pages from loopback. A page is markup, or a function of the request and the response. */
  site: async ({}, use) => {
    const pages = {};
    const hits = [];
    const server = createServer(async (request, response) => {
      const path = request.url.split('?')[0];
      if (path !== '/favicon.ico') hits.push(`${request.method} ${request.url}`);
      const body = typeof pages[path] === 'function' ? await pages[path](request, response) : pages[path];
      if (body === undefined) response.statusCode = 404;
      if (!response.headersSent)
        response.setHeader('content-type', 'text/html; charset=utf-8').end(`<!doctype html>${body ?? ''}`);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address();
    await use({ pages, hits, url: `http://127.0.0.1:${port}`, otherOrigin: `http://localhost:${port}` });
    server.close().closeAllConnections();
  },

  /** Opens the markup, with a broker running. */
  show: async ({ page, site, broker: _broker }, use) => {
    await use((markup) => showOn(page, site, markup));
  },
});

export const test = mergeTests(servers, intentTest);

/** The error that the promise must reject with. */
export function failure(promise) {
  return promise.then(
    () => Promise.reject(new Error('the attempt passed, and should have failed')),
    (error) => error,
  );
}

/** The descriptions of the options in a request's action choices. */
export function optionsOf({ body }) {
  return Object.entries(body.questions).flatMap(([id, question]) =>
    id.startsWith('next') ? Object.values(question.criteria) : [],
  );
}

/** `say(text)` in the page writes to an `<output>`. */
export async function showOn(page, site, markup, path = '/') {
  site.pages[path] =
    `<script>say = (text) => { document.getElementById('said').textContent += text }</script><body>${markup}<output id="said" style="display:block"></output>`;
  await page.goto(site.url + path);
}
