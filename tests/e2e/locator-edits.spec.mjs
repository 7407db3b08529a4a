/** Each way to write a locator can be edited. The stacks come from the real runner, and no browser is needed. */
import * as fs from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from '@playwright/test';
import { Sources } from '../../client-sdk/dist/codemod/source/index.js';
import { ROOT } from '../support/broker.mjs';
import { STYLES } from '../support/locator-styles.mjs';
import { runSuite } from '../support/suite.mjs';
import { MARK, edited, repositoryOf } from '../support/sources.mjs';

function filesOf(title, { spec = 'a.spec.ts', head = '', body, files }) {
  const load = (names, from) =>
    spec.endsWith('.cjs') ? `const { ${names} } = require('${from}');` : `import { ${names} } from '${from}';`;
  const text = [
    load('test, expect', '@playwright/test'),
    load('page, Button, takeLinks', '../noting-page.cjs'),
    head,
    `test('${title}', async () => {\n${body}\nconsole.log(takeLinks());\n});\n`,
  ];
  return Object.entries({ [spec]: text.join('\n'), ...files });
}

function proposalFor(links, { from = 'Save', to = 'Store', calls }) {
  const link = links.find(({ args }) => JSON.stringify(args).includes(from));
  const args = JSON.parse(JSON.stringify(link.args), (_, value) =>
    typeof value === 'string' ? value.replace(from, to) : value,
  );
  return [{ link, calls: calls ?? [{ method: link.method, args }] }];
}

test('a locator is edited where it is written, and a trial runs the edit while the files stay as they are', async () => {
  test.slow();
  const styles = Object.entries(STYLES).map(([title, style], at) => ({ title, style, name: `style-${at}` }));
  const marked = styles.flatMap(({ title, style, name }) =>
    filesOf(title, style).map(([path, text]) => [`${name}/${path}`, text]),
  );
  const { folder, at, read, apply } = repositoryOf({
    ...Object.fromEntries(marked.map(([path, text]) => [path, text.replace(MARK, '$1')])),
    'noting-page.cjs': fs.readFileSync(join(ROOT, 'tests/support/noting-page.cjs')),
  });
  const linksOfRun = async (env) => {
    const run = await runSuite(folder, {}, { env });
    expect(run.code, run.stdout + run.stderr).toBe(0);
    const results = Object.entries(run.results());
    return Object.fromEntries(results.map(([title, { stdout }]) => [title, JSON.parse(stdout[0].text)]));
  };
  const before = await linksOfRun();

  // The styles share names, as the files of one suite would not, so each is kept to its own folder.
  let current;
  const untouched = Sources.open(
    folder,
    (file) => file.startsWith(at(`${current}/`)) && !relative(folder, file).includes('/app/'),
  );
  let all = untouched;
  for (const { title, style, name } of styles) {
    current = name;
    const outcome = untouched.relink(proposalFor(before[title], style));
    expect.soft(outcome.reason, `${title}: ${outcome.message}`).toBe(style.reason);
    if (outcome.sources) all = edited(all.merge(outcome.sources));
  }
  for (const [path, text] of marked) expect.soft(all.textOf(at(path)), path).toBe(text.replace(MARK, '$2'));

  const after = await linksOfRun(all.forTrial(test.info().outputPath('the trial')));
  for (const { title, style } of styles.filter(({ style }) => !style.reason)) {
    const [{ link, calls }] = proposalFor(before[title], style);
    const made = after[title][before[title].indexOf(link)];
    const spelled = ({ method, args }) => JSON.stringify([method, args]).replaceAll('\\\\/', '/');
    expect.soft(spelled(made), title).toBe(spelled(calls[0]));
  }
  for (const [path, text] of marked) expect(read(path)).toBe(text.replace(MARK, '$1'));

  apply(all.diff());
  for (const [path] of marked) expect(read(path)).toBe(all.textOf(at(path)));
});
