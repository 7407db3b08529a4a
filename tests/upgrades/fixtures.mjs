/** The suites' `test`: each test finds the app as it was seeded, with its fault if `APP_FAULTS` names one for it. */
import { test as base } from '@decision-broker/playwright';

export { expect } from '@decision-broker/playwright';

export const test = base.extend({
  signedIn: [true, { option: true }],

  app: async ({}, use) => {
    const response = await fetch(process.env.APP_HOST, { method: 'POST' });
    if (!response.ok) throw new Error(`The app was not reset: ${await response.text()}`);
    await use(await response.json());
  },

  baseURL: ({ app }, use) => use(app.url),

  surroundings: [
    async ({ page, app, signedIn }, use, info) => {
      if (signedIn) await page.context().addCookies(app.cookies);
      if (process.env.APP_FAULTS) {
        const { chosenFaults } = await import('./harness/catalogue.mjs');
        const faults = await chosenFaults(info.project.name);
        await faults.find((fault) => fault.test === info.title)?.inject({ page });
      }
      if (process.env.APP_FLAKE) await (await import('./faults/flakes.mjs')).FLAKES[process.env.APP_FLAKE]({ page });
      await use();
      // For check-labels.mjs: how many elements a selector finds on the page where the test ended.
      const counted = JSON.parse(process.env.APP_COUNT ?? '{}')[info.title];
      if (counted) info.annotations.push({ type: 'count', description: String(await page.locator(counted).count()) });
      await page.context().unrouteAll({ behavior: 'ignoreErrors' });
    },
    { auto: true },
  ],
});
