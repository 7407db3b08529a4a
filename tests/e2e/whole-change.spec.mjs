/** What only a browser can show of a replay's account: timing, requests, exceptions, native dialogs, and exported code. */
import { ERRORS } from '../stand-ins/jev.mjs';
import { following } from '../stand-ins/solver.mjs';
import { expect, failure, test } from '../support/fixtures.mjs';
import { exported, series } from '../support/series.mjs';

const POST = `await fetch('/save', { method: 'POST' });`;

async function open({ page, site }, { asks = 'Save this draft?', sends = POST, total = '49.90', then = '' } = {}) {
  site.pages['/save'] ??= 'ok';
  site.pages['/'] = `<button onclick="save()">Save</button><p id="out" role="status"></p><p id="sum"></p><script>
    async function save() {
      if (!confirm('${asks}')) return;
      ${sends}
      out.textContent = 'Saved';
      sum.textContent = 'Total ${total} USD';
      ${then}
    }</script>`;
  await page.goto(site.url);
}

const honest = following(['"Save"', 'Accept confirm dialog "Save this draft?"'], /Saved\s+Total 49\.90 USD\n\d/);
const verify = () => true;

const MUTANTS = {
  'the message turns into an error a moment later': { then: `setTimeout(() => (out.textContent = 'Nope'), 30)` },
  'the figure beside it is another': { total: 'NaN' },
  'the dialog asks something else': { asks: 'Delete ALL 240 documents and close the account?' },
};
const HEALS = {
  'POST /save': { sends: '' },
  'the page threw': { then: `setTimeout(() => { throw new TypeError('boom'); })` },
};

series('a route with a dialog and a write', (shared) => {
  for (const modelCalls of [3, 0]) {
    test(`makes ${modelCalls} calls`, async ({ page, site, intent }) => {
      shared.jev.judge = honest;
      await open({ page, site });
      expect(await intent('Keep it', { verify })).toMatchObject({ modelCalls, healed: [] });
    });
  }

  for (const [how, mutant] of Object.entries(MUTANTS)) {
    test(`is red when ${how}`, async ({ page, site, intent }) => {
      await open({ page, site }, mutant);
      expect(await failure(intent('Keep it', { verify }))).toMatchObject({ outcome: 'stopped' });
      expect(site.hits.includes('POST /save')).toBe(!mutant.asks);
    });
  }

  for (const [words, mutant] of Object.entries(HEALS)) {
    test(`fails where routes are strict, and names it: ${words}`, async ({ page, site, intent }) => {
      await open({ page, site }, mutant);
      const error = await failure(intent('Keep it', { verify, routes: 'strict' }));
      expect(error).toMatchObject({ outcome: 'route_changed', message: expect.stringContaining(words) });
    });
  }

  test('leaves a change to `verify` while Jev is down, with a note', async ({ page, site, intent }) => {
    shared.jev.onRequest = () => ERRORS.billing;
    await open({ page, site }, { total: '50.00' });
    const result = await intent('Keep it', { verify });
    expect(result).toMatchObject({ healed: [], warnings: [expect.stringContaining('Total 50.00 USD')] });
  });

  test('is exported', async ({ page, site }) => {
    await open({ page, site });
    await (await exported(shared.broker)).route(page);
    expect(site.hits).toContain('POST /save');
  });

  for (const [how, mutant] of Object.entries({ ...MUTANTS, ...HEALS }).slice(1)) {
    test(`its export is red: ${how}`, async ({ page, site }) => {
      await open({ page, site }, mutant);
      const { route } = await exported(shared.broker);
      expect(await failure(route(page))).toHaveProperty('matcherResult');
    });
  }
});
