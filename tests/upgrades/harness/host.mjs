/** Runs one version of an app for a whole Playwright run, whose worker is replaced after each failure. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { SESSION } from '../../real/apps/django/server.mjs';
import { launch } from '../../real/install.mjs';

/** A POST to `url` puts the app back to its seed, and is answered with its address and an administrator's cookies. */
export async function hostApp(name, age) {
  const { default: app } = await import(`../../real/apps/${name}/index.mjs`);
  const version = app.versions[age];
  if (!version) throw new Error(`APP_AGE must be old or new, not ${age}`);
  const { running, stop } = await launch({ app, version });
  const cookies = running.signIn ? [{ name: 'sessionid', value: SESSION, url: running.url }] : [];
  const server = createServer(async (_request, response) => {
    try {
      await running.reset();
      response.end(JSON.stringify({ url: running.url, cookies }));
    } catch (error) {
      response.writeHead(500).end(error.message);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    async stop() {
      server.close().closeAllConnections();
      await stop();
    },
  };
}

export async function withHost(name, age, work) {
  const host = await hostApp(name, age);
  try {
    return await work(host);
  } finally {
    await host.stop();
  }
}
