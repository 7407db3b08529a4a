/** The script in the workflow for forks. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, test } from '@playwright/test';
import { ROOT } from '../support/broker.mjs';

test("a fork's artifact is only quoted, and only on the pull request of its commit", async ({}, info) => {
  const [, script] = readFileSync(join(ROOT, 'deploy/github-actions-forks.yml'), 'utf8').split('script: |\n');
  mkdirSync(info.outputPath('verdicts'));
  writeFileSync(info.outputPath('verdicts/verdicts.md'), '~~~~~~~\n@everyone\n~~~');
  const pulls = [6, 7].map((number) => ({ number, head: { sha: `sha${number}` } }));
  const posted = [];
  const issues = { listComments: [], createComment: (comment) => posted.push(comment) };
  const github = { paginate: (list) => list, rest: { pulls: { list: pulls }, issues } };
  const ended = { head_sha: 'sha7', conclusion: 'failure', head_repository: { owner: { login: 'fork' } } };

  await runInNewContext(`(async () => { ${script} })()`, {
    github,
    context: { repo: {}, payload: { workflow_run: ended } },
    process: { env: { RUNNER_TEMP: info.outputPath() } },
    require: createRequire(import.meta.url),
  });

  expect(posted).toMatchObject([{ issue_number: 7 }]);
  expect(posted[0].body.split('~~~')).toEqual([
    expect.stringContaining('failure'),
    expect.stringContaining('@everyone'),
    '',
  ]);
});
