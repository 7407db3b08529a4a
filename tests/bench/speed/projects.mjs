/** Suites of any size, and what a command costs on one. */
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createProject } from '../../fix/project.mjs';
import { ROOT } from '../../support/broker.mjs';
import { figure, report } from './report.mjs';

const VERBS = 'Save Send Open Print Share Merge Export Review Assign Archive Publish'.split(' ');
const KINDS = 'annual draft shared weekly signed urgent local final travel budget legal partner seasonal'.split(' ');
const THINGS = 'invoice report order ticket contract photo route lesson recipe survey poster quote claim'.split(' ');
THINGS.push('letter', 'agenda', 'permit', 'refund');
/** Only the first process notes its usage, since it takes the variable from those that it starts. */
const NOTE_USAGE = `const file = process.env.USAGE_FILE;
delete process.env.USAGE_FILE;
if (file) process.on('exit', () => require('node:fs').writeFileSync(file, JSON.stringify(process.resourceUsage())));`;

export const range = (count) => Array.from({ length: count }, (_, at) => at);
const pick = (words, at) => words[at % words.length];
/** The first 2,431 differ. */
export const nameOf = (at) => `${pick(VERBS, at)} ${pick(KINDS, at)} ${pick(THINGS, at)}`;

/** A repository whose `app/` is served. Its `playwright` and `command` also give their time and peak memory. */
export async function openSuite(defer, broker, config = {}) {
  const home = mkdtempSync(join(tmpdir(), 'decision-broker-bench-'));
  defer(() => rmSync(home, { recursive: true, force: true }));
  const server = createServer(({ method, url }, response) => {
    const isPage = method === 'GET' && url.endsWith('.html');
    response.writeHead(200, { 'content-type': 'text/html' }).end(isPage ? project.read(`app${url}`) : '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => server.close());
  const use = { baseURL: `http://127.0.0.1:${server.address().port}` };
  const project = createProject(join(home, 'suite'), { broker, config: { use, ...config } });
  symlinkSync(join(ROOT, 'node_modules/@playwright'), join(project.folder, 'node_modules/@playwright'));
  project.write({ 'node_modules/usage.cjs': NOTE_USAGE });

  const USAGE_FILE = join(home, 'usage.json');
  const NODE_OPTIONS = `--require ${JSON.stringify(join(project.folder, 'node_modules/usage.cjs'))}`;
  const measuring = (start) => async (args, expected, env) => {
    const began = performance.now();
    const result = await start(args, { USAGE_FILE, NODE_OPTIONS, ...env });
    const seconds = (performance.now() - began) / 1000;
    if (!expected.test(result.output))
      throw new Error(`${args.join(' ')} did not print ${expected}:\n${result.output}`);
    const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(USAGE_FILE, 'utf8'));
    return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: (maxRSS * 1024) / 1e6 };
  };
  return { ...project, playwright: measuring(project.playwright), command: measuring(project.command) };
}

/** `costs` are those of an input and of one ten times as large. */
export function reportGrowth(title, costs, ...more) {
  const [small, large] = costs;
  const line = (name, key, unit) =>
    `${name}: ${figure(small[key])} and ${figure(large[key])} ${unit}; ${figure(large[key] / small[key])} times`;
  report(
    Object.keys(small).every((key) => large[key] <= 10 * small[key]),
    `${title}: at most 10 times the time and memory`,
    line('time', 'seconds', 's'),
    line('CPU time of its own process', 'cpuSeconds', 's'),
    line('peak memory of that', 'megabytes', 'MB'),
    ...more,
  );
}
