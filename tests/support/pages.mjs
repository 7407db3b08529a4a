/**
 * Drives small pages in the browser, and runs the code that their routes export. The engine's tests replay them, and
 * follow them without a key, from what is recorded here: see tests/recorded/README.md.
 */
import { writeFileSync } from 'node:fs';
import { BrokerClient, RouteService } from '@decision-broker/playwright/client';
import { startJev } from '../stand-ins/jev.mjs';
import { following } from '../stand-ins/solver.mjs';
import { startBroker } from './broker.mjs';
import { expect, optionsOf, showOn, test as base } from './fixtures.mjs';
import {
  CURE,
  IS_RECORDING,
  digestOf,
  listenTo,
  nameOf,
  passOf,
  readRecording,
  recordedNames,
  strayFolders,
  writeRecording,
} from './recordings.mjs';
import { NO_CACHE } from './series.mjs';

export const each = (items, markup) => items.map(markup).join('');

const test = base.extend({
  /** A worker's pages share these. Each page has a path of its own, and so a route of its own. */
  servers: [
    async ({}, use) => {
      const jev = await startJev();
      const broker = await startBroker({ jev, config: NO_CACHE });
      const client = new BrokerClient({ url: broker.url, token: '' });
      await use({ jev, broker, client });
      client.close();
      jev.stop();
      await broker.stop();
      expect(broker.log).not.toContain('panicked');
    },
    { scope: 'worker' },
  ],

  /** Pursues a page's aim. The stand-in's steps are for the aim as a whole, so only the literal decider gets it split. */
  drive: async ({ page, site, intent, servers: { jev, broker } }, use) => {
    process.env.DECISION_BROKER_URL = broker.url;
    await use(async ({ path, markup, aim = 'Do it', options, steps, said }, isSplit = false) => {
      Object.assign(jev, { judge: following(steps), requests: [] });
      await showOn(page, site, markup, path);
      const verify = () => expect(page.locator('#said')).toHaveText(said);
      return listenTo(() => intent(isSplit ? aim : [aim], { ...options, verify }));
    });
    delete process.env.DECISION_BROKER_URL;
  },

  /** Stores what an attempt learned, and runs the route's code in a context that no attempt has touched. */
  runExport: async ({ browser, site, servers: { client } }, use, info) => {
    await use(async (messages, { path, markup, options, said }) => {
      const [{ run }, { route }] = [messages[0].value, messages.at(-1).value];
      if (route.length > 0) await client.call(RouteService.method.confirmRoutes, { run, routes: [route] });
      const { routes } = await client.call(RouteService.method.listRoutes, {});
      const own = routes.filter((it) => it.path === path);
      expect(own).toHaveLength(1);
      const file = info.outputPath('route.mjs');
      writeFileSync(file, (await client.call(RouteService.method.getRoute, { id: own[0].id })).code);
      const { default: exported } = await import(file);
      const page = await browser.newPage();
      try {
        await showOn(page, site, markup, path);
        page.setDefaultTimeout(5000);
        await exported(page, { ...options?.inputs, ...options?.secrets, ...options?.files });
        await expect(page.locator('#said')).toHaveText(said);
      } finally {
        await page.close();
      }
    });
  },
});

/**
 * A page is `markup`, the `steps` that solve it, and what it has `said` by then. `later` overrides any of that for the
 * replay and the export. `offered` counts the clicks on its first menu. With `isExplicit`, the literal decider must
 * follow the aim too.
 * @param {string} spec The name of the calling spec, and of its folder of recordings.
 * @param {Record<string, object>} pages
 */
export function testPages(spec, pages) {
  for (const [title, page] of Object.entries(pages)) {
    test.describe.serial(title, { tag: '@page' }, () => testPage(spec, nameOf(title), page));
  }
  test('the pages and their recordings agree', () => {
    const [titles, message] = [Object.keys(pages), `tests/recorded/ is out of date: ${CURE}`];
    expect(recordedNames(spec), message).toEqual(titles.map(nameOf).sort());
    const isChanged = (title) => readRecording(spec, nameOf(title)).digest !== digestOf(pages[title]);
    expect([...titles.filter(isChanged), ...strayFolders()], message).toEqual([]);
  });
}

/** Waits and second tries depend on timing. */
const actionsOf = ({ steps }) => [...new Set(steps.map((it) => it.description))].filter((it) => !it.startsWith('Wait'));

function testPage(spec, name, page) {
  const first = { ...page, path: `/${name}` };
  const later = { ...first, ...first.later };
  const passes = {};
  const keep = (kind, messages) => {
    passes[kind] = passOf(messages);
    if (IS_RECORDING) {
      const isWhole = kind === (page.isExplicit ? 'literal' : 'later');
      if (isWhole) writeRecording(spec, name, { digest: digestOf(page), offered: page.offered, ...passes });
    } else {
      const message = `the actions are not those recorded; if that is meant, ${CURE}`;
      expect(actionsOf(passes[kind]), message).toEqual(actionsOf(readRecording(spec, name)[kind]));
    }
  };

  test('is driven and exported', async ({ drive, runExport, servers: { jev } }) => {
    const { result, messages } = await drive(first);
    expect(result).not.toHaveProperty('warnings');
    const clicks = optionsOf(jev.requests[0]).filter((it) => it.startsWith('Click'));
    if (first.offered) expect(clicks).toHaveLength(first.offered);
    await runExport(messages, later);
    keep('cold', messages);
  });
  // Other values and other markup put the worker's masking to the test.
  if (page.later || IS_RECORDING)
    test('is replayed', async ({ drive, runExport }) => {
      const { result, messages } = await drive(later);
      expect(result).toMatchObject({ modelCalls: 0, healed: [] });
      await runExport(messages, later);
      keep('later', messages);
    });
  if (page.isExplicit && IS_RECORDING)
    test('is followed without a key', async ({ drive, launch }) => {
      await launch();
      keep('literal', (await drive(first, true)).messages);
    });
}
