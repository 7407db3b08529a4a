/** Roastery: a small coffee shop with accounts and teams, for tests to drive. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { FAULTS } from './faults.mjs';
import { layout } from './layout.mjs';
import * as account from './pages/account.mjs';
import * as payment from './pages/payment.mjs';
import * as settings from './pages/settings.mjs';
import * as shop from './pages/shop.mjs';
import * as team from './pages/team.mjs';
import { Store } from './store.mjs';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const messages = JSON.parse(read('messages.json'));
const ASSETS = { '/public/app.css': 'text/css', '/public/app.js': 'text/javascript' };

const ROUTES = [account, settings, team, shop, payment].flatMap((pages) =>
  ['open', 'signedIn'].flatMap((access) =>
    Object.entries(pages[access] ?? {}).map(([path, handle]) => {
      return { pattern: new RegExp(`^${path.replace(':id', '([^/]+)')}$`), access, handle };
    }),
  ),
);

async function respond(app, request, response) {
  const url = new URL(request.url, app.url);
  const send = (status, type, body, headers = {}) =>
    response.writeHead(status, { 'content-type': `${type}; charset=utf-8`, ...headers }).end(body);
  if (ASSETS[url.pathname])
    return send(200, ASSETS[url.pathname], read(`.${url.pathname}`), { 'cache-control': 'max-age=600' });

  const line = `${request.method} ${url.pathname}`;
  const route = ROUTES.find(({ pattern }) => pattern.test(line));
  if (!route) return send(404, 'text/plain', 'No such page');
  const { store, paymentOrigin } = app;
  const cookies = new URLSearchParams(request.headers.cookie?.replaceAll('; ', '&'));
  const token = cookies.get('session');
  const user = route.access === 'signedIn' ? store.sessions.get(token) : undefined;
  const form = Object.fromEntries(new URLSearchParams(await text(request)));
  const fault = (name) => store.faults.has(name);
  const context = {
    store,
    user,
    token,
    form,
    fault,
    messages,
    paymentOrigin,
    query: url.searchParams,
    id: route.pattern.exec(line)[1],
  };
  const result = route.access === 'signedIn' && !user ? { to: '/sign-in' } : route.handle(context);

  if (result.say) return send(200, 'text/plain', messages[result.say]);
  if (result.to) {
    const notice = result.alert ? `alert.${result.alert}` : result.status ? `status.${result.status}` : '';
    const set = [`notice=${notice}`, ...(result.session ? [`session=${result.session}`] : [])];
    return send(303, 'text/plain', '', { location: result.to, 'set-cookie': set.map((cookie) => `${cookie}; Path=/`) });
  }
  const [role, key] = (cookies.get('notice') ?? '').split('.');
  const page = result.document ?? layout({ ...result, user, notice: key && { role, text: messages[key] } });
  send(200, 'text/html', app.rewrite(page.text), { 'set-cookie': 'notice=; Path=/' });
}

export async function startApp() {
  const server = createServer((request, response) =>
    respond(app, request, response).catch(() =>
      response.writeHead(500, { 'content-type': 'text/html' }).end('<h1>Internal error</h1>'),
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const app = {
    url: `http://127.0.0.1:${port}`,
    // Another host name makes the same server another site.
    paymentOrigin: `http://localhost:${port}`,
    store: new Store(),
    /** Applied to every page, so that a test can change the app's markup. */
    rewrite: (markup) => markup,
    break(fault) {
      if (!FAULTS[fault]) throw new Error(`there is no fault called ${fault}`);
      app.store.faults.add(fault);
    },
    stop() {
      server.close().closeAllConnections();
    },
  };
  return app;
}
