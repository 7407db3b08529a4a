/** Whose run it is: which leg owns a comment, and shards that are missing. */
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { ROOT, run } from '../support/broker.mjs';
import { expect, test as base } from '../support/fixtures.mjs';
import { REPORTER, createRepository } from '../support/repository.mjs';
import { cleanEnvironment } from '../support/suite.mjs';

const DIST = join(ROOT, 'client-sdk/dist');
const node = (script, cwd, env) => run(process.execPath, ['-e', script], { cwd, env: { ...cleanEnvironment, ...env } });

const test = base.extend({
  decider: 'literal',
  /** A pull request's comments, and the variables of a job that may write them. */
  github: async ({ site }, use, info) => {
    const comments = [];
    site.pages['/repos/acme/shop/issues/7/comments'] = async (request, response) => {
      if (request.method === 'POST') comments.push({ ...(await json(request)), id: comments.length });
      response.end(JSON.stringify(comments));
    };
    for (let id = 0; id < 9; id++)
      site.pages[`/repos/acme/shop/issues/comments/${id}`] = async (request, response) =>
        response.end(JSON.stringify(Object.assign(comments[id], await json(request))));
    writeFileSync(info.outputPath('event.json'), JSON.stringify({ pull_request: { number: 7 } }));
    const env = {
      GITHUB_API_URL: site.url,
      GITHUB_REPOSITORY: 'acme/shop',
      GITHUB_TOKEN: 'gh-token',
      GITHUB_EVENT_PATH: info.outputPath('event.json'),
      GITHUB_STEP_SUMMARY: info.outputPath('summary.md'),
      GITHUB_JOB: 'e2e',
    };
    await use({ comments, env });
  },
});

test('a comment is cleared only by a later report of its own leg', async ({ github }, info) => {
  /** One leg's report. `red` names its failed test. */
  const report = async (id, tryNumber, { red, project = 'chromium', tests = ['a', 'b'], env } = {}) => {
    const results = tests.map((name) => ({ project, file: 'x', test: name, status: 'ran', isRed: name === red }));
    const config = { projects: [{ name: 'chromium' }, { name: 'firefox' }] };
    const args = JSON.stringify([red ? `[red ${red}]` : '[green]', results, config]);
    const script = `require(${JSON.stringify(join(DIST, 'reporter/github.js'))}).comment(...${args})`;
    const own = { GITHUB_RUN_ID: `${id}`, GITHUB_RUN_ATTEMPT: `${tryNumber}` };
    const { code, output } = await node(script, info.outputPath(), { ...github.env, ...own, ...env });
    expect(code, output).toBe(0);
    return github.comments.map(({ body }) => /\[(.*)\]/.exec(body)[1]);
  };
  expect(await report(8, 1)).toEqual([]);
  expect(await report(9, 1, { red: 'a' })).toEqual(['red a']);
  expect(await report(9, 1), 'a twin').toEqual(['red a']);
  expect(await report(9, 1, { red: 'b' }), 'a red twin').toEqual(['red a', 'red b']);
  expect(await report(9, 2, { project: 'firefox' })).toEqual(['red a', 'red b']);
  expect(await report(9, 2, { env: { DECISION_BROKER_JOB: 'other' } })).toEqual(['red a', 'red b']);
  expect(await report(9, 2, { tests: ['b'] }), 'a re-run').toEqual(['red a', 'green']);
  expect(await report(8, 3), 'an older run').toEqual(['red a', 'green']);
  expect(await report(10, 1, { project: 'firefox' })).toEqual(['red a', 'green']);
  expect(await report(10, 1, { env: { GITHUB_WORKFLOW: 'other' } })).toEqual(['red a', 'green']);
  expect(await report(10, 1, { tests: ['renamed'] }), 'a push').toEqual(['green', 'green']);
  expect(await report(9, 3, { red: 'a' }), 'an older red run').toEqual(['green', 'green']);

  const released = '<!-- decision-broker verdicts -->\n[red released]';
  const strangers = { id: 1, body: released, user: { type: 'User' }, author_association: 'NONE' };
  github.comments.splice(0, 2, { id: 0, body: released }, strangers);
  expect(await report(11, 1)).toEqual(['green', 'red released']);
  await Promise.all([report(12, 1, { red: 'a' }), report(12, 1), report(12, 1, { red: 'b' })]);
  expect(await report(12, 1), 'legs that end at once').toEqual(expect.arrayContaining(['red a', 'red b']));
});

test('a missing shard never reads as green', async ({ github, broker }, info) => {
  const repository = createRepository(info.outputPath('repository'), {
    'merge.config.mjs': `export default { reporter: [['${REPORTER}', { comment: true }]] }`,
  });
  const inRepository = (path) => join(repository.folder, path);
  mkdirSync(inRepository('e2e'));
  writeFileSync(inRepository('e2e/a.spec.mjs'), `import { test } from '@playwright/test'; test('passes', () => {});`);
  repository.commit('Begin');
  for (const shard of [1, 2]) {
    const config = { testDir: 'e2e', reporter: [['blob'], [REPORTER]] };
    await repository.run(broker, { args: [`--shard=${shard}/2`], config, env: { DECISION_BROKER_RUN: 'alone' } });
    expect(repository.read('test-results/verdicts.md')).toContain(`Shard ${shard} of 2 passed`);
    expect(repository.read('test-results/verdicts.md')).not.toContain('No test failed');
    cpSync(inRepository('blob-report'), inRepository('all'), { recursive: true });
  }
  const merge = async (id, ...shards) => {
    rmSync(inRepository('blobs'), { recursive: true, force: true });
    mkdirSync(inRepository('blobs'));
    writeFileSync(github.env.GITHUB_STEP_SUMMARY, '');
    for (const shard of shards) cpSync(inRepository(`all/report-${shard}.zip`), inRepository(`blobs/${shard}.zip`));
    const cli = join(ROOT, 'node_modules/@playwright/test/cli.js');
    const env = { ...cleanEnvironment, ...github.env, GITHUB_RUN_ID: id, DECISION_BROKER_URL: broker.url };
    const args = [cli, 'merge-reports', '--config', 'merge.config.mjs', 'blobs'];
    const { output } = await run(process.execPath, args, { cwd: repository.folder, env });
    const page = await (await fetch(`${broker.httpUrl}/run?project=default&id=${id}`)).text();
    expect(github.comments, output).toHaveLength(1);
    return [
      github.comments[0].body,
      repository.read('test-results/verdicts.md'),
      repository.read('../summary.md'),
      page,
    ];
  };

  for (const said of await merge('1', 1)) expect(said).toContain('shard 2 of 2 is missing');
  for (const said of (await merge('2', 1, 2)).slice(0, 2)) expect(said).toContain('No test failed');
  for (const said of await merge('3')) expect(said).toContain('reports are missing');
  expect(existsSync(inRepository('../test-results')), 'written outside the repository').toBe(false);
});
