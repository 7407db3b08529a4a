/** A store that a release wrote opens whole. */
import { BrokerClient, SightingService } from '@decision-broker/playwright/client';
import { currentRun } from '../../client-sdk/dist/run/identity.js';
import { CHANGE, ROUTED, SHOP } from '../released/cases.mjs';
import { expect, test as base } from '../support/fixtures.mjs';
import { LOGIC, call, failed } from '../support/judge.mjs';
import { sql } from '../support/postgres.mjs';
import { FIRST_RELEASE, FOREVER, RELEASES, golden, loadReleased } from '../support/released.mjs';
import { createRepository } from '../support/repository.mjs';

const test = base.extend({
  release: ['', { option: true }],
  released: async ({ release, store, storeKind, launch, jev }, use) => {
    loadReleased(store, release);
    const pinned = JSON.parse(golden(release, `${storeKind}.json`));
    // They stay young, however old the dump grows.
    for (const table of pinned.sightings ? ['routes', 'sightings'] : ['routes'])
      await sql(store, `UPDATE ${table} SET used_ms = ${Date.now()}`);
    await use({ ...pinned, broker: await launch({ jev, config: FOREVER }) });
  },
  /** Plays one of `ROUTED` on the branch that the release learned it on. */
  replay: async ({ released, page, app, site, jev, intent }, use) => {
    // A worker finds its branch once, so no variable can change it here.
    const { branch } = currentRun();
    currentRun().branch = released.branch;
    await use((title, variation, options) => ROUTED[title].play({ page, app, site, jev, intent }, variation, options));
    currentRun().branch = branch;
  },
});

/** What a step awaits is now listed as the page has it, with the words between those that vary, and a submit as its write. */
const inAnyOrder = (printed) =>
  printed
    .replace(/<any>.*<any>/g, '<any>')
    .replace(/then POST \S+ is sent/g, 'then the app takes a submit')
    .replace(/( +then .*\n)+/g, (lines) => lines.split('\n').sort().join('\n'));

/** The releases showed only a route's first variant. */
const firstVariant = (printed) => printed.replace(/^Variant .*\n/m, '').replace(/\nVariant [^]*/, '');

function testRecords() {
  test('its ledger, tokens, routes, traces and verdicts read as they did', async ({ released }) => {
    const { broker, printed, attempt } = released;
    for (const [command, output] of Object.entries(printed))
      expect(inAnyOrder(firstVariant((await broker.cli(command.split(' '))).stdout)), command).toBe(inAnyOrder(output));
    const page = async (path) => (await fetch(broker.httpUrl + path)).text();
    expect(await page(`/attempts/${attempt}`)).toContain('Make admin');
    expect(await page('/run?project=default&id=run-1')).toContain('stale_test');
    expect(await page('/runs')).toMatch(/run-1[^]*local-vm/);
    expect(await page(`/test?name=${encodeURIComponent('shop.spec.ts › buys')}`)).toMatch(/\[webkit\][^]*stale_test/);
  });

  test("a test's history is found under the same key", async ({ released: { broker } }) => {
    const run = { id: 'run-2', branch: 'topic', baseBranch: 'main', commit: 'c2' };
    const tests = ['webkit', 'chromium'].map((playwrightProject) => failed('buys', { playwrightProject }));
    expect(await call(broker, 'recordResults', { run, tests })).toMatchObject({ lastGreen: ['c1', ''] });
    const again = { run: { ...run, commit: 'c1' }, tests: tests.slice(0, 1), changes: [LOGIC] };
    expect((await call(broker, 'judge', again)).verdicts[0].evidence[0].detail).toContain('run-1');
  });

  test("a test's history and page follow it into its suite", async ({ released: { broker } }) => {
    const run = { id: 'run-2', branch: 'topic', baseBranch: 'main', commit: 'c2' };
    const tests = [failed('buys', { playwrightProject: 'webkit', suite: 'shop/e2e' })];
    expect(await call(broker, 'recordResults', { run, tests })).toMatchObject({ lastGreen: ['c1'] });
    const page = await fetch(`${broker.httpUrl}/test?name=${encodeURIComponent('shop/e2e/shop.spec.ts › buys')}`);
    expect(await page.text()).toMatch(/>shop\.spec\.ts › buys<[^]*>run-2<[^]*>run-1</);
  });
}

function testFormat1Route(title) {
  test(`its route is found under the same key, followed and judged: ${title}`, async ({ replay, released }) => {
    const { modelCalls, healed, steps } = await replay(title, {}, { routes: 'strict' });
    expect(modelCalls).toBeGreaterThan(0);
    expect(healed).toEqual([]);
    if (steps > 0) expect(await released.broker.metrics()).toMatch(/decisions_total\{.*source="route".*\} [1-9]/);
  });
}

function testRoute(title) {
  const { free, notFree, lostWrite } = ROUTED[title];
  for (const variation of free) {
    test(`its route replays for free: ${title} ${JSON.stringify(variation)}`, async ({ replay }) => {
      const result = await replay(title, variation);
      expect(result).toMatchObject({ modelCalls: 0, healed: [] });
      expect(result).not.toHaveProperty('warnings');
    });
  }

  if (lostWrite)
    test(`its route fails without its write: ${title} @one-store`, ({ replay }) =>
      expect(replay(title, lostWrite)).rejects.toThrow('POST /save did not follow'));

  for (const variation of notFree) {
    test(`its route does not explain: ${title} ${JSON.stringify(variation)} @one-store`, async ({
      replay,
      released,
      jev,
    }) => {
      const ending = await replay(title, variation).then(JSON.stringify, String);
      expect(jev.requests.length, ending).toBeGreaterThan(0);
      expect(await released.broker.metrics(), 'it was found').toMatch(/decisions_total\{.*source="route".*\} [1-9]/);
    });
  }
}

function testSightings() {
  test('its sightings read as they did', async ({ released }) => {
    const client = new BrokerClient({ url: released.broker.url });
    for (const { request, sightings } of released.sightings)
      expect(await client.call(SightingService.method.findSightings, request)).toMatchObject({ sightings });
    client.close();
  });

  test('its sightings serve a test in a suite, until that has its own', async ({ released }) => {
    const client = new BrokerClient({ url: released.broker.url });
    const [{ request, sightings }] = released.sightings;
    const inSuite = (suite) => ({ ...request, test: { ...request.test, suite } });
    const find = (suite) => client.call(SightingService.method.findSightings, inSuite(suite));
    expect(await find('shop')).toMatchObject({ sightings, isWanted: true });
    const own = { step: request.steps[0], control: { name: 'Own' } };
    await client.call(SightingService.method.keepSightings, { ...inSuite('.'), sightings: [own] });
    expect((await find('.')).sightings[0].control.name).toBe('Own');
    for (const suite of ['shop', '']) expect(await find(suite)).toMatchObject({ sightings });
    client.close();
  });

  test("today's worker finds a failed step's sighting @one-store", async ({ released }, info) => {
    const repository = createRepository(info.outputPath('repository'), SHOP);
    repository.edit('page.html', ...CHANGE[0]);
    repository.commit('Add the shop');
    const { verdicts } = await repository.run(released.broker, { args: ['--grep', 'buys'] });
    const sighted = expect.objectContaining({ detail: expect.stringMatching(/"Buy now".*After: button "Order"/) });
    expect(verdicts()).toMatchObject([{ category: 'stale_test', evidence: expect.arrayContaining([sighted]) }]);
  });
}

for (const release of RELEASES) {
  test.describe(release, () => {
    test.use({ release });
    const { scenarios, sightings } = JSON.parse(golden(release, 'sqlite.json'));
    testRecords();
    scenarios.forEach(release === FIRST_RELEASE ? testFormat1Route : testRoute);
    if (sightings) testSightings();
  });
}
