/** A scratch git repository that holds a copy of the suites, so that a run has a branch and a commit of its own. */
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { COMMAND, ROOT, run } from '../../support/broker.mjs';
import { createRepository, REPORTER } from '../../support/repository.mjs';
import { cleanEnvironment, specsOf } from '../../support/suite.mjs';

const PLAYWRIGHT = join(ROOT, 'node_modules/@playwright/test/cli.js');
const RUN_MS = 1_800_000;

function outcomeOf({ title, tests }) {
  const { status, errors, annotations } = tests[0].results.at(-1);
  const error = stripVTControlCharacters(errors[0]?.message ?? '');
  return { title, passed: status === 'passed', error, annotations };
}

export function createWorkspace(app, folder) {
  const repository = createRepository(folder);
  cpSync(join(ROOT, 'tests/upgrades'), join(folder, 'tests/upgrades'), { recursive: true });
  for (const shared of ['tests/real', 'tests/support']) symlinkSync(join(ROOT, shared), join(folder, shared));
  repository.commit('Add the suite');
  const suite = join('tests/upgrades/suites', app);
  const output = join(folder, 'test-results/upgrades', app);
  const reportFile = join(folder, 'test-results/report.json');

  /** Runs a Node program that ends with 1 if a test fails. */
  async function runNode(args, { host, broker, env }) {
    const variables = {
      ...cleanEnvironment,
      APP_HOST: host.url,
      APP_WAIT_MS: process.env.APP_WAIT_MS,
      DECISION_BROKER_URL: broker?.url,
      ...env,
    };
    const result = await run(process.execPath, args, { cwd: folder, env: variables, timeout: RUN_MS });
    if (![0, 1].includes(result.code)) throw new Error(`${args[0]} ended with ${result.code}:\n${result.output}`);
    return result;
  }

  return {
    ...repository,
    suite,
    output,

    /** The apps come from registries, so the branch's commit has only `files`. */
    branch(name, files = {}) {
      repository.git('checkout', '--quiet', '-B', name, 'main');
      for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text);
      repository.commit(name);
    },

    /** Runs the suite, with our reporter if there is a broker, and returns each test's outcome. */
    async run({ host, broker, env, args = [], options = {} }) {
      rmSync(reportFile, { force: true });
      const APP_REPORTERS = JSON.stringify([
        ['json', { outputFile: reportFile }],
        ...(broker ? [[REPORTER, options]] : []),
      ]);
      await runNode([PLAYWRIGHT, 'test', '--config', suite, ...args], { host, broker, env: { APP_REPORTERS, ...env } });
      const report = JSON.parse(readFileSync(reportFile, 'utf8'));
      if (report.errors.length > 0) throw new Error(`${app}'s suite did not run: ${report.errors[0].message}`);
      return specsOf(report).map(outcomeOf);
    },

    /** Runs a subcommand of ours on the whole suite, and returns the JSON that it prints. */
    async command(name, { args = [], ...surroundings }) {
      const line = [COMMAND, name, 'spec', '--format', 'json', ...args, '--', '--config', suite];
      const { stdout, output } = await runNode(line, surroundings);
      if (!stdout) throw new Error(`${name} printed nothing for ${app}:\n${output}`);
      return JSON.parse(stdout);
    },
  };
}
