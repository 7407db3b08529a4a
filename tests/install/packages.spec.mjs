/** Installs the packed tarballs outside the checkout, with no build script, and uses what they carry. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { BINARY, ROOT, run } from '../support/broker.mjs';
import { findFirefox, launchOptions } from '../support/browser.mjs';
import { expect, test as base } from '../support/fixtures.mjs';
import { REPORTER } from '../support/repository.mjs';
import { runSuite } from '../support/suite.mjs';
import { HOST, MANAGERS, NEWEST, OLDEST, installWith, installWithNpm, must, pack } from './installing.mjs';
import { doesTheMainJob } from './main-job.mjs';
import { startRegistry } from './registry.mjs';
import { masksTypedValues } from './typed-values.mjs';

const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64'];
const CHROMIUM = { browserName: 'chromium', launchOptions };
const FIREFOX = { browserName: 'firefox', channel: 'moz-firefox', launchOptions: { executablePath: findFirefox() } };

const INTENT = `import { test, expect, Button } from '@decision-broker/playwright';
  import { BrokerClient, DecisionSchema } from '@decision-broker/playwright/client';
  test('installed', async ({ page, intent }) => {
    for (const exported of [Button, BrokerClient, DecisionSchema]) expect(exported).toBeDefined();
    await page.setContent('<input aria-label="Name"><button onclick="this.after(\\'Saved\\')">Save</button>');
    await intent('Type {name} into Name, then click Save', { inputs: { name: 'Ada' }, verify: () => expect(page.getByText('Saved')).toBeVisible() });
  });`;

/** As from npm's own registry, with a text file for the binary of each other platform. */
async function installFromRegistry(folder, binary) {
  const binaries = PLATFORMS.flatMap((it) => [`--${it}`, it === HOST ? binary : join(ROOT, 'LICENSE')]);
  const registry = await startRegistry(await pack(`${folder}-tarballs`, '--for-registry', ...binaries));
  const files = { '.npmrc': `@decision-broker:registry=${registry.url}\n` };
  const packages = [`@playwright/test@${OLDEST}`, '@decision-broker/playwright'];
  return installWithNpm(folder, packages, files).finally(registry.stop);
}

const test = base.extend({
  /** Promises of installed suites. They mostly wait for the registry, so all start at once. */
  suites: [
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), 'decision-broker-install-'));
      const binary = join(folder, 'stripped');
      await must(folder, 'strip', '-o', binary, BINARY);
      const suites = { registry: installFromRegistry(join(folder, 'registry'), binary) };
      const packed = pack(join(folder, 'packages'), '--binary', binary);
      for (const [name, manager] of Object.entries(MANAGERS)) {
        const suite = join(folder, name.replace(' ', '-'));
        suites[name] = packed.then((paths) => installWith(manager, suite, [`@playwright/test@${NEWEST}`, ...paths]));
      }
      await Promise.allSettled(Object.values(suites));
      await use(suites);
      rmSync(folder, { recursive: true, force: true });
    },
    { scope: 'worker', timeout: 900_000 },
  ],
});

const commandIn = (suite) => join(suite, 'node_modules/.bin/decision-broker');
const binaryIn = (suite) => join(suite, `node_modules/@decision-broker/cli-${HOST}/bin/decision-broker`);

for (const name of Object.keys(MANAGERS)) {
  test(`${name} installs the tarballs, which run an intent with nothing started`, async ({ suites }) => {
    const suite = await suites[name];
    expect(await must(suite, commandIn(suite), '--version')).toMatch(/^decision-broker \d/);
    const config = { reporter: [['line'], ['json', { outputFile: 'report.json' }], [REPORTER]] };
    const files = { 'a.spec.ts': INTENT, 'b.spec.mjs': INTENT.replace('installed', 'as a module') };
    const result = await runSuite(suite, files, { config, modules: suite });
    expect(result.output.match(/started a local broker/g), result.output).toHaveLength(1);
    expect(result.results(), result.output).toMatchObject({
      installed: { status: 'passed' },
      'as a module': { status: 'passed' },
    });
  });
}

test('from a registry, the client brings the binary of this platform alone', async ({ suites }) => {
  const suite = await suites.registry;
  expect(readdirSync(join(suite, 'node_modules/@decision-broker'))).toEqual([`cli-${HOST}`, 'playwright']);
  expect(readdirSync(join(suite, 'node_modules/@decision-broker/playwright'))).toContain('SKILL.md');
  expect(await must(suite, 'npx', '--no', '--', 'decision-broker', '--version')).toMatch(/^decision-broker \d/);
});

test("the command passes on the binary's exit code, and a signal to stop", async ({ suites }) => {
  const suite = await suites.registry;
  const options = { cwd: suite, env: { PATH: process.env.PATH } };
  expect((await run(commandIn(suite), ['no-such-command'], options)).code).toBe(2);

  const child = spawn(commandIn(suite), ['serve', '--grpc', '127.0.0.1:0', '--http', '127.0.0.1:0'], options);
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  const closed = once(child, 'close');
  await expect
    .poll(() => log, { timeout: 60_000 })
    .toContain('listening')
    .finally(() => child.kill('SIGTERM'));
  expect(await closed).toEqual([0, null]);
});

// Every other test runs the newest Playwright, on Chromium: it needs commands that Debian's Firefox lacks.
for (const use of [CHROMIUM, FIREFOX]) {
  test(`the main job, with the oldest Playwright on ${use.browserName}`, async ({ suites, launch, site }) => {
    expect(use.launchOptions.executablePath, 'the browser, which `make test` installs').toBeDefined();
    const suite = await suites.registry;
    expect(await must(suite, 'node_modules/.bin/playwright', '--version')).toContain(OLDEST);
    const broker = await launch({ binary: binaryIn(suite) });
    await doesTheMainJob(suite, { broker, site, use });
  });
}

test('the oldest Playwright leaks nothing that plain tests type, and its merge says what it cannot know', async ({
  suites,
  launch,
}) => {
  const { output, markdown } = await masksTypedValues(await suites.registry, await launch());
  for (const text of [output, markdown]) expect(text.match(/does not say which shards/g), text).toHaveLength(1);
});

test('on Firefox, a beacon is a write, and a body that cannot be seen repeats no other', async ({ suites, site }) => {
  const suite = await suites.registry;
  site.pages['/'] = site.pages['/add'] = '';
  const source = `import { test, expect } from '@playwright/test';
    import { Watcher } from '../node_modules/@decision-broker/playwright/client-sdk/dist/effects/watcher.js';
    test('writes', async ({ page, context }) => {
      await page.goto('${site.url}');
      const log = Watcher.of(context).follow([page]);
      const byPath = (one, other) => one.path.localeCompare(other.path);
      const latest = () => [...log.writes.values()].filter(({ action }) => action === log.actions).sort(byPath);
      for (const body of ['1', '2']) {
        log.begin(page.mainFrame());
        await page.evaluate((body) => navigator.sendBeacon('/seen', body) && fetch('/add', { method: 'POST', body }).then(() => {}), body);
        await expect.poll(latest, { timeout: 20_000 }).toMatchObject([{ path: '/add', httpStatus: 200, repeats: false }, { path: '/seen' }]);
      }
    });`;
  const config = { use: FIREFOX, timeout: 120_000 };
  const result = await runSuite(join(suite, 'writes'), { 'a.spec.ts': source }, { config, modules: suite });
  expect(result.results().writes.status, result.output).toBe('passed');
});

/** Puts these paths of the checkout where a package manager would. */
function copyPackage(folder, paths) {
  const installed = join(folder, 'node_modules/@decision-broker/playwright');
  for (const path of ['package.json', ...paths]) cpSync(join(ROOT, path), join(installed, path), { recursive: true });
  // Without it, the checkout around the folder would answer to the package's name.
  writeFileSync(join(folder, 'package.json'), '{}');
  return installed;
}

test('a git install whose build script did not run names the cure', async ({}, info) => {
  const cwd = info.outputPath();
  const installed = copyPackage(cwd, ['client-sdk/entry']);
  const asModule = (source) => ['--input-type=module', '--eval', source];
  for (const args of [
    asModule(`import { test, expect } from '@decision-broker/playwright'`),
    asModule(`import { BrokerClient } from '@decision-broker/playwright/client'`),
    asModule(`import Reporter from '${REPORTER}'`),
    ['--eval', `require('@decision-broker/playwright')`],
    ['--eval', `require('${REPORTER}')`],
    [join(installed, 'client-sdk/entry/cli.js')],
    [join(installed, 'client-sdk/entry/broker-cli.js')],
  ]) {
    const { code, stderr } = await run(process.execPath, args, { cwd });
    expect(code).toBe(1);
    expect(stderr).toMatch(/installed without being built.*make packages/);
  }
});

test('without its package, the command runs a binary on PATH, or names the cure', async ({}, info) => {
  const installed = copyPackage(info.outputPath(), ['client-sdk/entry', 'client-sdk/dist']);
  const [scripts, cargo] = [info.outputPath('node_modules/.bin'), info.outputPath('cargo')];
  for (const [target, folder] of [
    [join(installed, 'client-sdk/entry/broker-cli.js'), scripts],
    [BINARY, cargo],
  ]) {
    mkdirSync(folder);
    symlinkSync(target, join(folder, 'decision-broker'));
  }
  const withPath = (...folders) =>
    run(process.execPath, [join(scripts, 'decision-broker'), '--version'], { env: { PATH: folders.join(delimiter) } });
  expect((await withPath(scripts, cargo)).output).toMatch(/^decision-broker \d/);
  expect(await withPath(scripts)).toMatchObject({ code: 1, stderr: expect.stringContaining(`cli-${HOST}`) });
});
