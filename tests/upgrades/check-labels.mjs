/**
 * Checks the labels against the new versions: each `successor` finds its control on the page where the test fails, and
 * the tests that need only locators pass once a copy of the suite has their `edits`. `APPS` chooses the apps.
 */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/broker.mjs';
import { chosenApps, labelsOf } from './harness/catalogue.mjs';
import { titled } from './harness/config.mjs';
import { withHost } from './harness/host.mjs';
import { createWorkspace } from './harness/workspace.mjs';

function applyEdit(workspace, [from, to]) {
  const files = readdirSync(join(workspace.folder, workspace.suite)).map((name) => join(workspace.suite, name));
  const holders = files.filter((file) => workspace.read(file).includes(from));
  if (holders.length !== 1) throw new Error(`${holders.length} files of ${workspace.suite} hold ${from}`);
  workspace.edit(holders[0], from, to);
}

async function problemsOf(app, host) {
  const workspace = createWorkspace(app, join(ROOT, '.scratch/upgrades/labels', app));
  const labels = Object.fromEntries(Object.entries(labelsOf(app)).filter(([, label]) => label.needs === 'locators'));
  const titles = Object.keys(labels);
  const args = ['--grep', titles.map((title) => titled(title).source).join('|')];
  const successors = Object.fromEntries(titles.map((title) => [title, labels[title].successor]));
  const problems = [];

  const stale = await workspace.run({ host, args, env: { APP_COUNT: JSON.stringify(successors) } });
  for (const title of titles) {
    const test = stale.find((one) => one.title === title);
    const count = Number(test?.annotations.find(({ type }) => type === 'count')?.description);
    if (!test || test.passed) problems.push(`"${title}" does not fail`);
    else if (count !== (labels[title].count ?? 1)) problems.push(`the successor of "${title}" finds ${count} elements`);
  }

  for (const edit of new Map(titles.flatMap((title) => labels[title].edits))) applyEdit(workspace, edit);
  const mended = await workspace.run({ host, args, env: { APP_WAIT_MS: '10000' } });
  for (const { title, passed, error } of mended) if (!passed) problems.push(`"${title}" fails when edited:\n${error}`);
  console.log(`${app}: ${titles.length} labels checked, ${problems.length} problems`);
  return problems;
}

for (const app of chosenApps()) {
  const problems = await withHost(app, 'new', (host) => problemsOf(app, host));
  for (const problem of problems) console.log(`  ${problem}`);
  if (problems.length > 0) process.exitCode = 1;
}
