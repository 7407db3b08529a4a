/** Pages, and scripted tests of them, for `convert`. */
export const PASSWORD = 'tr0ub4dor-and-3';
export const TOKEN = 'tok-51x9-from-the-environment';

const say = (text) => `document.querySelector('output').textContent = ${text}`;

export const PAGES = {
  '/sign-in': `<h1>Sign in</h1><form onsubmit="${say("'Welcome back'")}; return false">
    <label>Email <input id="email"></label><label>Password <input id="pw" type="password"></label>
    <label>Token <input id="token"></label><button class="primary">Continue</button></form><output></output>`,
  '/people': `<h1>People</h1><ul>${['Ada', 'Bob']
    .map((name) => `<li>${name} <button onclick="${say(`'Removed ${name}'`)}">Remove</button></li>`)
    .join('')}</ul><output></output>`,
  '/sketch': `<h1>Sketch</h1><button onclick="${say("'Ready'")}">Start</button><output></output>
    <canvas style="position: fixed; inset: 200px 0 0 0" onclick="${say("'Drawn'")}"></canvas>`,
  '/note': `<h1>Note</h1><label>Title <input></label><button onclick="${say("'Saved'")}">Save</button><output></output>`,
};

/** From the second visit on, the button that the script finds has another name, and a decoy has its old one. */
export function shiftingPage() {
  let visits = 0;
  return () => {
    const [first, second] = visits++ === 0 ? ['Keep', 'Drop'] : ['Drop', 'Keep'];
    const button = (name, id) => `<button data-testid="${id}" onclick="${say("'Done'")}">${name}</button>`;
    return `<h1>Shifting</h1><label>Title <input></label>${button(first, 'one')}${button(second, 'two')}<output></output>`;
  };
}

export const SIGN_IN = `import { test, expect } from '@playwright/test';

test('signs in', async ({ page }) => {
  await page.goto('/sign-in');
  await page.locator('#email').fill('ada@example.com');
  await page.locator('#pw').fill('${PASSWORD}');
  await page.locator('#token').fill(process.env.TOKEN);
  await page.locator('.primary').click();
  await expect(page.getByText('Welcome back')).toBeVisible();
});
`;

export const NOTE = `import { test, expect } from '@playwright/test';

test('saves a note', async ({ page }) => {
  await page.goto('/note');
  await page.getByLabel('Title').fill('Groceries');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Saved')).toBeVisible();
});
`;

export const SUITE = {
  'e2e/sign-in.spec.mjs': SIGN_IN,
  'e2e/fixtures.mjs': `import { test as base } from '@playwright/test';

export const test = base.extend({ start: async ({ page }, use) => use((path) => page.goto(path)) });
export { expect } from '@playwright/test';
`,
  'e2e/team.spec.mjs': `import { test, expect } from './fixtures.mjs';

test('removes a twin', async ({ page, start }) => {
  await start('/people');
  // The second of two.
  await page.getByRole('listitem').filter({ hasText: 'Bob' }).getByRole('button').click();
  await expect(page.getByText('Removed Bob')).toBeVisible();
});

test('draws', async ({ page, start }) => {
  await start('/sketch');
  await page.getByRole('button', { name: 'Start' }).click();
  await expect(page.getByText('Ready')).toBeVisible();
  await page.mouse.click(50, 250);
  await expect(page.getByText('Drawn')).toBeVisible();
});

test('only draws', async ({ page, start }) => {
  await start('/sketch');
  await page.mouse.click(50, 250);
  await expect(page.getByText('Drawn')).toBeVisible();
});

test('shifts', async ({ page, start }) => {
  await start('/shifting');
  await page.getByLabel('Title').fill('Minutes');
  await page.getByTestId('one').click();
  await expect(page.getByText('Done')).toBeVisible();
});

test('only counts', () => expect(1 + 1).toBe(2));

test.skip('is skipped', () => expect(1 + 1).toBe(2));

test('is red', () => expect(process.env.IS_MENDED).toBe('1'));
`,
};
