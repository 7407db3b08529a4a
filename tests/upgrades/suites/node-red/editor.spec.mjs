import { expect, test } from '../../fixtures.mjs';
import { Editor } from './editor.mjs';

let editor;

test.beforeEach(async ({ page }) => {
  editor = new Editor(page);
  await editor.goto();
});

test('switches to another flow', async ({ page }) => {
  await page.locator('.red-ui-tabs-closeable', { hasText: 'Garden' }).click();
  await expect(editor.node('Soil moisture')).toBeVisible();
});

test('changes a delay and deploys', async ({ page }) => {
  await editor.node('Pump pause').dblclick();
  await editor.tray.getByRole('spinbutton', { name: 'For' }).fill('12');
  await editor.closeTray('Done');
  await editor.deployButton.click();
  await expect(page.getByText('Successfully deployed')).toBeVisible();
});

test('disables a node', async () => {
  await editor.node('Fan cooldown').dblclick();
  await editor.tray.locator('.red-ui-tray-footer').getByRole('button').click();
  await expect(editor.tray.getByText('Disabled')).toBeVisible();
});

test('opens the view settings', async ({ page }) => {
  await editor.chooseFromMenu('Settings');
  await editor.tray.getByRole('link', { name: 'View' }).click();
  await expect(page.getByLabel('Grid size')).toHaveValue('20');
});

test('stops snapping to the grid', async ({ page }) => {
  await editor.chooseFromMenu('Settings');
  await page.locator('label', { hasText: 'Snap to grid' }).locator('input').uncheck();
  await expect(page.locator('#user-settings-view-snap-grid')).not.toBeChecked();
});

test('runs a flow', async ({ page }) => {
  await page.click('#red-ui-tab-debug-link-button');
  await editor.node('Boiler reading').locator('.red-ui-flow-node-button-button').click();
  await expect(page.locator('.red-ui-debug-msg-payload').last()).toHaveText('140');
});

test('filters the palette', async ({ page }) => {
  await page.getByPlaceholder('filter nodes').pressSequentially('mqtt');
  await expect(page.locator('.red-ui-palette-node:visible')).toHaveText(['mqtt in', 'mqtt out']);
});
