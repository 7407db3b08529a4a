import { expect as patient } from '@playwright/test';
import { alteredRead, refusedRead, refusedWrite, removedControl } from '../../faults.mjs';
import { click, fill } from '../../steps.mjs';
import { Header, openTab, packageLink } from './pages.mjs';
import { FORMER_LICENSE, PASSWORDS, readmeOf } from './seed.mjs';

const expect = patient.configure({ timeout: 2000 });

let visitors = 0;

async function arrange({ page, app }) {
  // The new version allows a visitor five sign-ins a minute, whatever its configuration says.
  await page.setExtraHTTPHeaders({ 'x-forwarded-for': `127.0.1.${visitors++ % 256}` });
  await page.goto(app.url);
  await packageLink(page, 'invoice-kit').waitFor();
}

async function expectPackage(page, name) {
  await expect(page).toHaveURL(new RegExp(`/detail/${name}$`));
  await expect(page.getByRole('heading', { name, level: 6 })).toBeVisible();
}

const signIn = (password) => [
  click(/Login|LOGIN/),
  fill(/Username[ *]*/, 'user'),
  fill(/Password[ *]*/, password),
  click(/Login|LOGIN/, 'dialog'),
];

export const tasks = {
  'search for a package': {
    aim: 'Search for {query} and open {name} from the suggestions',
    explicit: 'Type {query} into "Search Packages", then click the {name} option',
    values: [
      { inputs: { query: 'money', name: 'money-format' } },
      { inputs: { query: 'tax', name: 'tax-tables' } },
      { inputs: { query: 'date', name: 'date-ranges' } },
      { inputs: { query: 'invoice', name: 'invoice-kit' } },
    ],
    arrange,
    async script({ page, values }) {
      await page.getByPlaceholder('Search Packages').fill(values.query);
      await page.getByRole('option', { name: values.name }).click();
    },
    async verify({ page, values }) {
      await expectPackage(page, values.name);
      await expect(page.getByText(readmeOf(values.name))).toBeVisible();
    },
    solution: {
      Search: [fill('Search Packages', 'query')],
      suggestions: [/^Click (?:option|menuitem) "\{name\}/],
    },
    faults: { 'the search answers 500': refusedRead('**/-/verdaccio/**/search/*') },
  },

  'open an older version': {
    aim: 'Open the package {name} and go to its version {version}',
    explicit: 'Click {name}, click Versions, then click {version}',
    values: [
      { inputs: { name: 'money-format', version: '1.4.2' } },
      { inputs: { name: 'date-ranges', version: '0.3.0' } },
      { inputs: { name: 'money-format', version: '1.0.0' } },
      { inputs: { name: 'date-ranges', version: '0.9.1' } },
    ],
    arrange,
    async script({ page, values }) {
      await packageLink(page, values.name).click();
      await openTab(page, 'Versions');
      await page.getByRole('link', { name: values.version }).click();
    },
    async verify({ page, values }) {
      await expect(page).toHaveURL(new RegExp(`/detail/${values.name}/v/${values.version}$`));
      await expect(page.getByText(`v${values.version}`)).toBeVisible();
      await expect(page.getByText(`License: ${FORMER_LICENSE}`)).toBeVisible();
    },
    solution: {
      'Open the package': [click('{name}')],
      'its version': [click(/Versions|VERSIONS/), click('{version}')],
    },
    faults: {
      'the latest manifest is shown instead': ({ page }) =>
        page.route(/\/sidebar\/.*\?v=/, (route) => route.continue({ url: route.request().url().split('?')[0] })),
    },
  },

  'follow a dependency': {
    aim: 'Open invoice-kit and follow its dependency on {name}',
    explicit: 'Click invoice-kit, click Dependencies, then click {name}',
    values: [
      { inputs: { name: 'date-ranges' } },
      { inputs: { name: 'tax-tables' } },
      { inputs: { name: 'money-format' } },
    ],
    arrange,
    async script({ page, values }) {
      await packageLink(page, 'invoice-kit').click();
      await openTab(page, 'Dependencies');
      await page.getByRole('button', { name: `${values.name}@^` }).click();
    },
    verify: ({ page, values }) => expectPackage(page, values.name),
    solution: {
      'Open invoice-kit': [click('invoice-kit')],
      dependency: [click(/Dependencies|DEPENDENCIES/), click(/\{name\}[@:][^"]*/)],
    },
    faults: {
      'the dependency is missing': alteredRead('**/sidebar/invoice-kit', (body) =>
        body.replace(/"date-ranges": ?"[^"]*",/g, ''),
      ),
    },
  },

  'sign in': {
    aim: 'Log in as {user} with {password}',
    explicit: 'Click Login, type {user} into Username and {password} into Password, then click Login',
    values: Object.entries(PASSWORDS).map(([user, password]) => ({ inputs: { user }, secrets: { password } })),
    arrange,
    script: ({ page, values }) => new Header(page).signIn(values.user, values.password),
    async verify({ page, app, values }) {
      const header = new Header(page);
      await expect(header.accountButton).toBeVisible();
      expect(await header.signedInUser()).toBe(values.user);
      const token = await page.evaluate(() => localStorage.getItem('token'));
      expect(await app.mayRead('@staff/payroll', token)).toBe(true);
    },
    solution: { 'Log in': signIn('password') },
    faults: { 'the login answers 500': refusedWrite('**/login') },
  },

  'refuse a wrong password': {
    aim: 'Try to log in as {user} with {wrong} and check that it is refused',
    explicit: 'Click Login, type {user} into Username and {wrong} into Password, then click Login',
    values: [
      { inputs: { user: 'ada' }, secrets: { wrong: 'difference-engine' } },
      { inputs: { user: 'grace' }, secrets: { wrong: 'univac-one' } },
      { inputs: { user: 'edsger' }, secrets: { wrong: 'goto-considered' } },
      { inputs: { user: 'barbara' }, secrets: { wrong: 'abstract-types' } },
      { inputs: { user: 'niklaus' }, secrets: { wrong: 'stepwise-steps' } },
    ],
    arrange,
    script: ({ page, values }) => new Header(page).signIn(values.user, values.wrong),
    async verify({ page }) {
      await expect(page.getByRole('dialog')).toContainText(/bad username|invalid username|unable to sign in/i);
      expect(await new Header(page).signedInUser()).toBeNull();
    },
    solution: { 'log in': signIn('wrong') },
  },

  'sign out': {
    aim: 'Log out from the account menu',
    explicit: 'Click account, then click Logout',
    async arrange(world) {
      await arrange(world);
      const header = new Header(world.page);
      const [user, password] = Object.entries(PASSWORDS)[world.user ? world.run : 0];
      await header.signIn(user, password);
      await header.accountButton.waitFor();
      await world.page.locator('[role=dialog]').waitFor({ state: 'detached' });
    },
    async script({ page }) {
      await new Header(page).accountButton.click();
      await page.getByRole('menuitem', { name: 'Logout' }).click();
    },
    async verify({ page }) {
      const header = new Header(page);
      await expect(header.loginButton).toBeVisible();
      expect(await header.signedInUser()).toBeNull();
    },
    // The button is an icon without a name, so only its id or test id tells it apart.
    solution: { 'Log out': [/^Click button .*(?:account|logInDialogIcon)/, click('Logout')] },
    faults: { 'Logout is gone, beside the greeting': removedControl('#header--button-logout') },
  },

  'change the language': {
    aim: 'Switch the language of the site to German',
    explicit: 'Click Clear, then click German',
    arrange,
    async script({ page }) {
      await new Header(page).root.getByTitle('Clear').click();
      await page.getByRole('menuitem', { name: 'German' }).click();
    },
    verify: ({ page }) => expect(new Header(page).loginButton).toHaveText('Einloggen'),
    // The old version's list is filtered by the current language's name until that is cleared.
    solution: (age) => ({
      language: [
        ...(age === 'old' ? [click('Clear')] : [/^Click button .*settings/, click(/Translations|TRANSLATIONS/)]),
        click(/(?:Germany )?German(?: Germany)?/),
      ],
    }),
  },
};
