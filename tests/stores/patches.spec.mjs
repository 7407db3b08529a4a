/** Patches on the pages, from there to `git apply`. */
import { readFileSync } from 'node:fs';
import { TrialOutcome } from '../../client-sdk/dist/broker/gen/decision_broker/v1/verdict_pb.js';
import { applied, patchOf, withEdits } from '../fix/patches.mjs';
import { expect, test } from '../support/fixtures.mjs';
import { RENAME, call, failed } from '../support/judge.mjs';
import { createRepository } from '../support/repository.mjs';

test.use({ decider: 'literal' });

const PATH = 'web app/e2e/café.ts';
const EDIT = ['Buy now', 'Order'];
const CLICK = `\tawait click("<b>Buy now</b> &amp; 100% #1"); `;
const patched = (title, patch) => ({ ...failed(title), trial: { outcome: TrialOutcome.PASSED_PATCHED, patch } });
const judge = async (broker, tests) =>
  (await call(broker, 'judge', { run: { id: '7' }, tests, changes: [RENAME] })).url;

test('git takes a patch and a question, however they leave the page @one-store', async ({ page, broker }, info) => {
  const { folder } = createRepository(info.outputPath('repository'));
  const texts = { patch: `\uFEFFopen();\r\n${CLICK}\r\n\r\n`, edit: `open();\n${CLICK}` };
  const question = { outcome: TrialOutcome.NOT_PATCHED, question: patchOf(PATH, texts.edit, EDIT) };
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(
    await judge(broker, [patched('buys', patchOf(PATH, texts.patch, EDIT)), { ...failed('asks'), trial: question }]),
  );
  const copiedBy = async (copy) => {
    await page.evaluate(() => (getSelection().removeAllRanges(), navigator.clipboard.writeText('')));
    await copy();
    const read = () => page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read).not.toBe('');
    return read();
  };

  for (const [noun, text] of Object.entries(texts)) {
    const button = page.getByRole('button', { name: `Copy the ${noun}` });
    const diff = page.getByRole('group', { name: `The ${noun}'s diff` });
    const ways = {
      button: () => copiedBy(() => button.press('Enter')),
      download: async () => {
        await page.keyboard.press('Tab');
        const [download] = await Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')]);
        expect(download.suggestedFilename()).toBe(`${noun}.diff`);
        return readFileSync(await download.path());
      },
      keyboard: () =>
        copiedBy(async () => {
          await button.focus();
          for (const key of ['Tab', 'Tab', 'ControlOrMeta+a', 'ControlOrMeta+c']) await page.keyboard.press(key);
          await expect(diff).toBeFocused();
        }),
      mouse: () =>
        copiedBy(async () => {
          await diff.scrollIntoViewIfNeeded();
          const { x, y, width, height } = await diff.locator('code').boundingBox();
          await page.mouse.move(x, y + 4);
          await page.mouse.down();
          await page.mouse.move(x + width + 20, y + height - 4, { steps: 2 });
          await page.mouse.up();
          await page.keyboard.press('ControlOrMeta+c');
        }),
      'selection with no script': () => diff.selectText().then(() => page.evaluate(() => String(getSelection()))),
      'button over plain HTTP': () =>
        copiedBy(async () => {
          await page.evaluate(() => Object.defineProperty(navigator, 'clipboard', { configurable: true, value: null }));
          await button.click();
          await page.evaluate(() => delete navigator.clipboard);
        }),
    };
    for (const [way, take] of Object.entries(ways))
      expect.soft(applied(folder, PATH, text, [await take()]), `${noun}, ${way}`).toBe(withEdits(text, [EDIT]));
  }

  await page.getByRole('link', { name: 'shop.spec.ts › buys' }).first().click();
  await page.getByText('Evidence', { exact: true }).click();
  const copied = await copiedBy(() => page.getByRole('button', { name: 'Copy the patch' }).click());
  expect(copied).toBe(patchOf(PATH, texts.patch, EDIT).diff);
});

test('tests that are judged again leave their verdict to its other tests', async ({ page, broker }) => {
  const cards = page.locator('#verdicts section');
  const patch = patchOf(PATH, CLICK, EDIT);
  await judge(
    broker,
    ['a', 'b', 'c'].map((title) => failed(title)),
  );
  await page.goto(await judge(broker, [patched('a', patch)]));
  await expect(cards.locator('> ul')).toHaveText([/^\s*\S+ › b\s*\S+ › c\s*$/, /^\s*\S+ › a\s*$/]);
  await page.goto(await judge(broker, [patched('c', patch), patched('a', patch)]));
  await expect(cards.locator('> ul')).toHaveText([/^\s*\S+ › .\s*\S+ › .\s*$/, /^\s*\S+ › b\s*$/]);
  await expect(cards.last()).not.toContainText('The patch');
  await page.goto(
    await judge(
      broker,
      ['a', 'b', 'c'].map((title) => failed(title)),
    ),
  );
  await expect(cards).toHaveCount(1);
  await expect(cards.locator('> ul > li')).toHaveCount(3);
});

test('git takes a patch from the Markdown, or that says why not @one-store', async ({ broker }, info) => {
  const { folder } = createRepository(info.outputPath('repository'));
  const markdownFor = async (text) =>
    (await call(broker, 'judge', { tests: [patched('buys', patchOf(PATH, text, EDIT))] })).markdown;
  const [, block] = /^```diff\n([^]*)\n```$/m.exec(await markdownFor(`${CLICK}\n`));
  expect(applied(folder, PATH, `${CLICK}\n`, [block])).toBe(withEdits(`${CLICK}\n`, [EDIT]));
  expect(await markdownFor(`${CLICK}\r\n`)).toContain('loses its CRLF line ends');
});
