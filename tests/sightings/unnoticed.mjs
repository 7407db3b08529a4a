/** An inner suite of tests/e2e/unnoticed.spec.mjs. Each test passes with Playwright's own `test`, and must with ours. */
import { expect, test } from '@decision-broker/playwright';
import { BrokerClient } from '@decision-broker/playwright/client';

// The broker never answers about a step. With no deadline either, a test that waited for the answer would never end.
const { call } = BrokerClient.prototype;
BrokerClient.prototype.call = function (method, request, timeout) {
  return call.call(this, method, request, request.steps?.length > 0 ? 3_600_000 : timeout);
};

const BRIEFLY = { timeout: 50 };

test.beforeEach(({ context }) => {
  const note = (what) => console.log('HEARD', what);
  context.on('console', (message) => note(message.text())).on('weberror', (error) => note(error.error().message));
  context.on('request', (request) => note(new URL(request.url()).pathname));
});

test('a removed element is collected', async ({ page }) => {
  await page.goto('/');
  await expect(page.locator('#row')).toBeVisible();
  await page.evaluate(() => {
    globalThis.row = new WeakRef(globalThis.document.querySelector('#row'));
    globalThis.row.deref().remove();
  });
  const isCollected = () => page.requestGC().then(() => page.evaluate(() => !globalThis.row.deref()));
  await expect.poll(isCollected).toBe(true);
});

test('a page that spies, under a strict policy and a paused clock', async ({ page }) => {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await page.goto('/spying');
  await page.getByRole('button').waitFor();
  await page.getByRole('button').click();
  console.log('HEARD', await page.evaluate(() => [globalThis.spied, Object.keys(globalThis).sort()].join()));
});

test('a screenshot, a dialog and a page that closes', async ({ page }) => {
  await page.goto('/');
  await page.getByText('Tea').hover();
  await expect(page).toHaveScreenshot();
  page.once('dialog', (dialog) => dialog.accept());
  await page.getByText('Ask').click();
  const waiting = expect(page.getByText('Never').click()).rejects.toThrow(/closed/);
  await page.close();
  await waiting;
});

test('sandboxed frames', async ({ page }) => {
  await page.goto('/sandboxed');
  for (const frame of [page.frameLocator('#opaque'), page.frameLocator('#same')]) {
    await frame.getByRole('button').waitFor();
    await frame.getByRole('textbox').fill('Green tea');
    await frame.getByText('Accept cookies').click(BRIEFLY).catch(String);
    await Promise.all([frame.getByRole('button').click(), expect(frame.getByRole('button')).toBeVisible()]);
    await frame.getByRole('button').click();
  }
});

test('the step after a caught failure does not wait for the broker', async ({ page }) => {
  await page.goto('/');
  await page.getByText('Accept cookies').click(BRIEFLY).catch(String);
  await page.getByText('Tea').click();
});
