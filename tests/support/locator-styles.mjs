/**
 * The ways in which suites write locators. `«old→new»` marks what an edit must change, and all else must stay.
 * `body` is a test's, and `head` goes above it. The first link that holds `from` is to hold `to`, or to become `calls`.
 */
const call = (method, ...args) => ({ method, args });
const options = (entries) => ({ kind: 'options', entries });
const button = (name, more) => call('getByRole', 'button', options({ name, ...more }));
const byName = (name) => `page.getByRole('button', { name: ${name} })`;
const IMPORT = `import { SAVE } from './names';`;

const inCalls = {
  'a literal': { body: `await ${byName(`'«Save→Store»'`)}.click(); // Save` },
  'double quotes, in JavaScript': {
    spec: 'a.spec.js',
    body: `page.getByLabel("«Save→It's \\"new\\"»");`,
    to: `It's "new"`,
  },
  'the middle of a chain over several lines': {
    body: `page\n  .locator('form')\n  .locator('«.Save→.Store»')\n  .locator('svg');`,
  },
  'text after wide characters and tabs': { body: `\t/* 保存 😀 */\tpage.getByText('«Save→Store»');` },
  'a pattern': { body: `page.getByText(/^«Save→In\\/out»$/i);`, to: 'In/out' },
  'a pattern made from a constant': {
    body: `const word = '«Save→Store»'; page.getByText(new RegExp(\`^\${word}\`, 'i'));`,
  },
  'a selector passed to the page': { body: `await page.fill('#«Save→Store»', 'Save');` },
  'the target of a drag': { body: `await page.dragAndDrop('#card', '#«Save→Store»');` },
  'optional chaining': { body: `page?.getByText('«Save→Store»')?.first();` },
  'JSX beside it': {
    spec: 'a.spec.tsx',
    head: '/** @jsxRuntime classic */',
    body: `const view = () => <b>Save</b>; page.getByText('«Save→Store»');`,
  },
  'another role': {
    body: `page.getByRole('«button→link»', { name: 'Save' });`,
    calls: [call('getByRole', 'link', options({ name: 'Save' }))],
  },
  'an added option': {
    body: `page.getByRole('button', {\n name: '«Save'→Store', exact: true»,\n});`,
    calls: [button('Store', { exact: true })],
  },
  'added options': {
    body: `page.getByText("Save"«→, { exact: true }»,);`,
    calls: [call('getByText', 'Save', options({ exact: true }))],
  },
  'an option added to shared options': {
    body: `const named = { name: 'Save' }; page.getByRole('button', «named→{ ...named, exact: true }»);`,
    calls: [button('Save', { exact: true })],
  },
  'a removed option': {
    body: `page.getByRole('heading', { name: 'Save'«, level: 2→» });`,
    calls: [call('getByRole', 'heading', options({ name: 'Save' }))],
  },
  'an added scope': {
    body: `page.«→getByRole("dialog").»getByText("Save");`,
    calls: [call('getByRole', 'dialog'), call('getByText', 'Save')],
  },
  'another method, on as many lines': {
    body: `page.«locator('.Save' +\n  '-button'→getByRole('button', { name: 'Store' }\n  »).click();`,
    calls: [button('Store')],
  },
  'another method for a parameter': {
    head: `const find = (page, text) => page.«getByText(text→getByRole('button', { name: text }»);`,
    body: `find(page, 'Save'); if (!page) await expect(find(page, 'Open')).toBeVisible();`,
    calls: [button('Save')],
  },
  'a locator for the selector of a page': {
    body: `await page.«fill('#Save', →getByLabel('Store').fill(»'text');`,
    calls: [call('getByLabel', 'Store'), call('fill')],
  },
  'a named control': { body: `new Button(page, '«Save→Store»', 'Save');` },
  'a named control that loses its test id': {
    body: `new Button(page, «'Save'→page.getByRole('button', { name: 'Store' })», 'Save');`,
    calls: [button('Store')],
  },
  'a subclass of a named control': {
    head: `class Saver extends Button { constructor(page) { super(page, '«Save→Store»', 'Saver'); } }`,
    body: `new Saver(page);`,
  },
};

const inConstants = {
  'a local constant in shorthand': { body: `const name = '«Save→Store»'; page.getByRole('button', { name });` },
  'a shadowed constant': { head: `const name = 'Save';`, body: `const name = '«Save→Store»'; page.getByText(name);` },
  'a variable that a hook assigns': {
    head: `let id: string;\ntest.beforeEach(() => { id = '«Save→Store»'; });`,
    body: `page.getByTestId(id);`,
  },
  'an imported constant': {
    head: IMPORT,
    body: `${byName('SAVE')};`,
    files: { 'names.ts': `export const SAVE = '«Save→Store»';` },
  },
  'a file with a byte order mark and CRLF': {
    head: `import { find } from './names';`,
    body: `find(page);`,
    files: { 'names.ts': `\uFEFFexport const find = (page) => page.getByText('«Save→Store»');\r\n\r\n// é` },
  },
  'a constant renamed through barrels': {
    head: `import * as all from './lib/index.js';`,
    body: `page.getByText(all.names.KEEP);`,
    files: {
      'lib/index.ts': `export * from './middle';`,
      'lib/middle.ts': `export * as names from './inner';`,
      'lib/inner.ts': `export { SAVE as KEEP } from './names';`,
      'lib/names.ts': `const SAVE = '«Save→Store»';\nexport { SAVE };`,
    },
  },
  'an alias of tsconfig.json': {
    head: `import names from '@lib/names';`,
    body: `const { form: { save } } = names; page.getByText(save).fill(names.form.value);`,
    files: {
      'tsconfig.json': `{ /* aliases */ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }`,
      'lib/names.ts': `export default Object.freeze({ form: { save: '«Save→Store»', value: 'Save' } as const });`,
    },
  },
  CommonJS: {
    spec: 'a.spec.cjs',
    head: `const { ids } = require('./ids.cjs');`,
    body: `page.getByTestId(ids['save-button']);`,
    files: { 'ids.cjs': `const ids = { 'save-button': '«Save→Store»' };\nmodule.exports = { ids };` },
  },
  'ES modules': {
    spec: 'a.spec.mjs',
    head: `import { press } from './helpers.mjs';`,
    body: `await press(page, 'x');`,
    files: { 'helpers.mjs': `export async function press(page) { await page.getByText('«Save→Store»').click(); }` },
  },
  JSON: {
    head: `import ids from './ids.json';`,
    body: `page.locator(ids.save);`,
    files: { 'ids.json': `{ "save": "#«Save→Store»" }` },
  },
  'an enum': {
    head: `import { Id } from './ids';`,
    body: `page.getByTestId(Id.Save); page.fill('a', Id.Other);`,
    files: { 'ids.ts': `export enum Id { Save = '«Save→Store»', Other = 'Save' }\nexport type One = Id.Save | Id;` },
  },
  'a test id that an assertion shares': {
    body: `const id = '«Save→Store»'; page.getByTestId(id); expect(page.getByTestId(id));`,
  },
  'a branch of a condition': { body: `page.getByText(process.env.NONE ? 'Sichern' : '«Save→Store»');` },
  'an element of a loop': { body: `for (const name of ['Open', '«Save→Store»']) page.getByText(name);` },
  'an element of forEach': { body: `['Open', '«Save→Store»'].forEach((name) => page.getByText(name));` },
  'a template around a value': {
    body: `const item = process.platform; page.getByText(\`«Save→Store» \${item} now\`);`,
  },
  'a word added before a parameter': {
    head: 'const find = (page, item) => page.getByText(`Save «→item »${item}`);',
    body: `find(page, 'Milk');`,
    to: 'Save item',
  },
  'a template around a counter': {
    body: 'for (let at = 0; at < 2; at++) if (at) page.locator(`#«Save→Store»-${at}`);',
  },
  'a constant in a sum': { body: `const form = '#«Save→Store»'; page.locator(form + ' > ' + 'button');` },
  'a function that makes a selector': {
    head: 'const id = (name: string) => `[data-qa="${name}"]`;',
    body: `page.locator(id('Open')); page.locator(id('Save«→-all»'));`,
    to: 'Save-all',
  },
};

const inPageObjects = {
  'a field': {
    head: `class Form { constructor(readonly page) { this.save = ${byName(`'«Save→Store»'`)}; } }`,
    body: `new Form(page);`,
  },
  'private, static and inherited fields': {
    head: `class Base { static ROOT = '#«Save→Store»'; }
      class Form extends Base { #root = Form.ROOT; get root() { return this.#root; } find(page) { return page.locator(this.root); } }`,
    body: `new Form().find(page);`,
  },
  'a field that a subclass defines': {
    head: `abstract class Base { find(page) { return page.locator(this.root); } }
      class One extends Base { root = '#Open'; }\nclass Two extends Base { root = '#«Save→Store»'; }`,
    body: `new Two().find(page);`,
  },
  'an argument, two calls up and after a wait': {
    head: `import { Form } from './form';`,
    body: `const form = new Form(page);\nawait form.submit({ label: 'Open' });\nconst done = await form.submit({ label: '«Save→Store»' });\nif (!page) await form.submit({ label: 'Save' });`,
    files: {
      'form.ts': `export class Form {
        constructor(private page) {}
        async submit({ label }) { await new Promise(setImmediate); await this.press(label); }
        async press(name) { await new Promise(setImmediate); await this.page.getByRole('button', { name }).click(); }
      }`,
    },
  },
  'an argument of an imported function, in a step': {
    head: `import { press } from './press';`,
    body: `await press(page, '«Save→Store»');\nif (!page) await press(page, 'Save');`,
    files: {
      'press.ts': `import { test } from '@playwright/test';
        export async function press(page, name) { await test.step('press', async () => { page.getByText(name); }); }`,
    },
  },
  'an argument of a fixture’s method': {
    head: `class Form { constructor(page) { this.page = page; } fill(label, text) { return this.page.getByLabel(label).fill(text); } }
      const through = (run, page) => run({ form: new Form(page) });`,
    body: `through(({ form }) => { form.fill('«Save→Store»', 'Save'); }, page);`,
  },
  'an argument of a constructor that has returned': {
    head: `class Dialog { constructor(private page, private title: string) {} find() { return this.page.getByText(this.title); } }`,
    body: `new Dialog(page, 'Open');\nconst dialog = new Dialog(page, '«Save→Store»');\ndialog.find();`,
  },
  'an argument that is also logged': {
    head: 'const press = (page, name) => test.step(`press ${name}`, () => { if (!name) console.warn(name); page.getByText(name); });',
    body: `await press(page, '«Save→Store»');`,
  },
  'a default argument': {
    head: `function find(page, name = '«Save→Store»') { page.getByText(name); }`,
    body: `find(page);`,
  },
  'a table looked up by an argument': {
    head: `const NAMES = { a: 'Save', b: '«Save→Store»' };\nconst find = (page, kind) => page.getByText(NAMES[kind]);`,
    body: `find(page, 'b');`,
  },
};

const atCall = (rest) => ({ head: IMPORT, body: `${byName(`«SAVE→'Store'»`)};`, ...rest });
const shared = (other) => atCall({ files: { 'names.ts': `export const SAVE = 'Save';`, 'other.ts': other } });

const leftAlone = {
  'a constant that is typed': {
    body: `const name = 'Save'; page.getByRole('button', { name«→: 'Store'» }).fill(name);`,
  },
  'a constant that is typed, beside a method of that name': {
    head: `class Form { fill(label) { this.page.getByLabel(label); } }`,
    body: `const name = 'Save'; page.getByText(«name→'Store'»).fill(name);`,
  },
  'a constant that another file expects': shared(
    `import { SAVE as S } from './names'; expect(page).toHaveTitle(\`\${S}!\`);`,
  ),
  'a constant in an assertion’s locator': shared(
    `${IMPORT} const text = page.getByText(SAVE).first(); expect(text).toBeVisible();`,
  ),
  'a constant that picks a row': shared(`${IMPORT} page.locator('tr').filter({ hasText: SAVE }).click();`),
  'a constant that is required elsewhere': shared(`api.send(require('./names').SAVE);`),
  'a constant that is imported late': shared(`const { SAVE } = await import('./names'); api.send(SAVE);`),
  'a constant whose whole module is passed on': shared(`import * as names from './names'; api.send(names);`),
  'a constant that a broken file imports': shared(`${IMPORT} (`),
  'a constant that a helper types': shared(`${IMPORT} const enter = (text) => page.keyboard.type(text); enter(SAVE);`),
  'a field that is typed elsewhere': {
    head: `class Form { word = 'Save'; find(page) { page.getByText(«this.word→'Store'»); } }\nconst enter = ({ form, page }) => page.fill('a', form.word);`,
    body: `new Form().find(page);`,
  },
  'a constant of the app': atCall({
    head: `import { SAVE } from './app/names';`,
    files: { 'app/names.ts': `export const SAVE = 'Save';` },
  }),
  'a constant of a generated file': atCall({
    files: { 'names.ts': `// Code generated by a tool. DO NOT EDIT.\nexport const SAVE = 'Save';` },
  }),
  'a constant of an ignored file': atCall({
    files: { '.gitignore': 'names.ts', 'names.ts': `export const SAVE = 'Save';` },
  }),
  'a constant that git calls generated': atCall({
    files: { '.gitattributes': 'names.ts linguist-generated', 'names.ts': `export const SAVE = 'Save';` },
  }),
  'a constant that an assertion passes to the same helper': {
    head: `const find = (page, name) => page.getByText(name);`,
    body: `const word = 'Save'; find(page, «word→'Store'»).click(); if (!page) expect(find(page, word)).toBeVisible();`,
  },
  'a typed constant that is passed to a helper': {
    head: `const find = (page, name) => page.getByText(name);`,
    body: `const word = 'Save'; find(page, «word→'Store'»).fill(word);`,
  },
};

const refused = {
  'a parameter that is also typed': {
    head: `const enter = (page, name) => page.getByLabel(name).fill(name);`,
    body: `enter(page, 'Save');`,
    reason: 'used-as-value',
  },
  'a parameter that is also expected': {
    head: `const pick = (page, name) => { page.getByText(name); if (!page) expect(page).toHaveTitle(name); };`,
    body: `pick(page, 'Save');`,
    reason: 'used-as-expected-text',
  },
  'an element that is also a value': {
    body: `for (const name of ['Open', 'Save']) page.getByText(name).fill(name);`,
    reason: 'used-as-value',
  },
  'a text that is worked out': { body: `page.getByText(['Sa', 've'].join(''));`, reason: 'computed' },
  'a text that the environment may give': {
    body: `const { NONE = 'Sa' } = process.env; page.getByText(NONE.concat('ve'));`,
    reason: 'computed',
  },
  'another method that would drop a parameter': {
    head: `const find = (page, text) => page.getByText(text);`,
    body: `find(page, 'Save');`,
    calls: [call('getByTestId', 'store')],
    reason: 'computed',
  },
  'another role in a helper that a check of absence uses': {
    head: `const find = (page, name) => ${byName('name')};`,
    body: `find(page, 'Save'); if (!page) await expect(find(page, 'Delete').first()).not.toBeVisible();`,
    calls: [call('getByRole', 'link', options({ name: 'Save' }))],
    reason: 'shared-with-absence-check',
  },
  'an option that is left to the caller': {
    head: `const find = (page, name, exact) => page.getByRole('button', { name, exact });`,
    body: `find(page, 'Save');`,
    calls: [button('Save', { exact: true })],
    reason: 'computed',
  },
  'a call in the app': {
    head: `import { find } from './app/find';`,
    body: `find(page);`,
    files: { 'app/find.ts': `export const find = (page) => page.getByText('Save');` },
    reason: 'not-test-code',
  },
  'a call in a generated file': {
    head: `import { find } from './find';`,
    body: `find(page);`,
    files: { 'find.ts': `/**\n * @generated\n */\nexport const find = (page) => page.getByText('Save');` },
    reason: 'generated',
  },
};

export const STYLES = { ...inCalls, ...inConstants, ...inPageObjects, ...leftAlone, ...refused };
