/** What the worker waits for before it reads a page. The tests drive it directly, with no broker. */
import { Verb } from '@decision-broker/playwright/client';
import { Watcher } from '../../client-sdk/dist/effects/watcher.js';
import { Driver } from '../../client-sdk/dist/intent/browser/driver.js';
import { resolveOptions } from '../../client-sdk/dist/intent/options.js';
import { Masker } from '../../client-sdk/dist/masking/masker.js';
import { expect, showOn, test as base } from '../support/fixtures.mjs';

const driverOf = async (page) => new Driver(await resolveOptions({ page }, {}, {}), 'Do it', new Masker({}, {}));

const test = base.extend({
  /** Opens the markup, clicks its button, and gives the names on the page that is read after that. */
  afterClick: async ({ page, site }, use) => {
    let driver;
    await use(async (markup) => {
      await showOn(page, site, markup);
      driver = await driverOf(page);
      const node = (await driver.observe(false)).tree.nodes.findIndex(({ role }) => role === 'button');
      const click = { verb: Verb.CLICK, argument: {}, target: { node, scope: node, anchors: [] } };
      const { tree } = await driver.perform(click, { isBrisk: false, isNew: false });
      return tree.nodes.map(({ name }) => name);
    });
    await driver?.close();
  },
});

test('an answer that the page never reads is not waited for', async ({ afterClick, page, site }) => {
  site.pages['/draft'] = (_, response) => void response.setHeader('cache-control', 'no-store');
  await afterClick(`<button onclick="fetch('/draft', { method: 'DELETE' }).then(() => say('Gone'))">Discard</button>`);
  expect(site.hits).toContain('DELETE /draft');
  expect(Watcher.of(page.context()).network.busy).toBe(false);
});

test('an answer that is streamed is waited for to its end', async ({ afterClick, site }) => {
  site.pages['/report'] = (_, response) => {
    response.writeHead(200, { 'cache-control': 'no-store', 'content-type': 'application/json' }).write('"Twelve ');
    setTimeout(() => response.end('rows"'), 600);
  };
  const load = `fetch('/report').then((answer) => answer.json()).then(say)`;
  expect(await afterClick(`<button onclick="${load}">Report</button>`)).toContain('Twelve rows');
});

for (const property of ['height', 'max-height'])
  test(`a section that unfolds by its ${property} is read when it is open`, async ({ afterClick }) => {
    const names = await afterClick(`<button onclick="section.style['${property}'] = '90px'">Rights</button>
      <div id="section" style="${property}: 0; overflow: hidden; transition: ${property} .6s"
        ontransitionend="this.innerHTML = '<p>Open</p>'"><p style="margin: 0; height: 90px">Unfolding</p></div>`);
    expect(names).toContain('Open');
  });

test('a hurried step reads a document only when all of it has come', async ({ page, site }) => {
  site.pages['/list'] = (_, response) => {
    response.writeHead(200, { 'content-type': 'text/html' }).write(`<!doctype html><h1>First</h1>${' '.repeat(2000)}`);
    setTimeout(() => response.end('<p>Last</p>'), 400);
  };
  await page.goto(`${site.url}/list`, { waitUntil: 'commit' });
  const driver = await driverOf(page);
  const { tree } = await driver.observe(true);
  await driver.close();
  expect(tree.nodes.map(({ name }) => name)).toEqual(expect.arrayContaining(['First', 'Last']));
});
