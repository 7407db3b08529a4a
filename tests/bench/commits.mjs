/** Part of `make bench-verdicts`: the rules alone, on commits of public projects. */
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { BINARY, run } from '../support/broker.mjs';
import { loadProjects } from '../verdicts/commits/projects.mjs';
import { printMisses, printSet } from '../verdicts/commits/report.mjs';
import { ENVIRONMENT, createStage, findObjects } from '../verdicts/commits/stage.mjs';

const USAGE = `Usage: VERDICT_CLONES=FOLDER node tests/bench/commits.mjs [OPTION...] [PROJECT or COMMIT...]

FOLDER holds a full clone of each project, as owner+name or owner/name, bare or not. They are only read.
PROJECT is part of a repository's name, and COMMIT is the start of a case's commit.

  --verbose      print the verdict of each miss
  --diff         give the command a diff, not a repository
  --unrelated N  unrelated commits to try for each stale case (default 3)`;

function refuse(problem) {
  console.error(`${problem}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const flag = { type: 'boolean' };
  const options = { verbose: flag, diff: flag, help: flag, unrelated: { type: 'string', default: '3' } };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse(error.message);
  }
}

function choose(projects, filters) {
  const matches = (filter, { repository }, { commit }) =>
    repository.toLowerCase().includes(filter.toLowerCase()) || commit.startsWith(filter.toLowerCase());
  for (const filter of filters)
    if (!projects.some((project) => project.cases.some((one) => matches(filter, project, one))))
      refuse(`No project or case matches "${filter}".`);
  const isWanted = (project, one) => filters.length === 0 || filters.some((filter) => matches(filter, project, one));
  return projects
    .map((project) => ({ ...project, cases: project.cases.filter((one) => isWanted(project, one)) }))
    .filter(({ cases }) => cases.length > 0);
}

async function judge(stage, record, change) {
  const base = stage.change(change);
  const source = options.diff
    ? ['--diff', stage.write('change.diff', stage.diff(base)), '--description', stage.write('message', change.message)]
    : ['--base', base];
  const args = ['verdict', stage.write('step-records.json', JSON.stringify(record)), ...source, '--format', 'json'];
  const { code, stdout, stderr } = await run(BINARY, args, { cwd: stage.folder, env: ENVIRONMENT });
  if (code !== 0) throw new Error(`${BINARY} failed (${code}) from ${change.before} to ${change.after}: ${stderr}`);
  return JSON.parse(stdout).verdicts[0];
}

async function measure(stage, { commit, label, record }) {
  const asMade = (made) => ({ before: `${made}^`, after: made, message: stage.messageOf(made) });
  // A fix's own message would give the label away.
  if (label === 'regression')
    return { verdict: await judge(stage, record, { before: commit, after: `${commit}^`, message: '' }), unrelated: [] };
  const unrelated = [];
  for (const other of unrelatedCount > 0 ? stage.unrelatedTo(commit).slice(0, unrelatedCount) : [])
    unrelated.push({ commit: other, verdict: await judge(stage, record, asMade(other)) });
  return { verdict: await judge(stage, record, asMade(commit)), unrelated };
}

async function measureProject({ repository, tests, setAside, cases }) {
  const objects = clones && findObjects(clones, repository);
  if (!objects) {
    const place = join(clones || '$VERDICT_CLONES', repository.replace('/', '+'));
    const cure = `git clone --bare https://github.com/${repository}.git "${place}"`;
    gaps.push(`${cases.length} cases of ${repository}, which has no clone. Run: ${cure}`);
    return;
  }
  const stage = createStage(objects, tests);
  try {
    for (const one of cases) {
      if (stage.lacks(one.commit)) {
        gaps.push(`${repository} ${one.commit}, which its clone lacks. Fetch all of its history.`);
        continue;
      }
      results.push({ repository, setAside, ...one, ...(await measure(stage, one)) });
      if (options.verbose) printMisses(results.at(-1));
    }
  } finally {
    stage.remove();
  }
}

const { values: options, positionals: filters } = readArguments();
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}
if (!/^\d+$/.test(options.unrelated)) refuse('--unrelated takes a whole number.');
const unrelatedCount = Number(options.unrelated);
const clones = process.env.VERDICT_CLONES;
const [results, gaps] = [[], []];

console.log('\nCommits of public projects, model-labelled, with step records written from their tests.');
for (const project of choose(loadProjects(), filters)) await measureProject(project);
const sets = [
  ['Development projects', results.filter(({ setAside }) => !setAside)],
  ['Set-aside projects', results.filter(({ setAside }) => setAside)],
];
const met = sets.filter(([, members]) => members.length > 0).map(([title, members]) => printSet(title, members));
if (!clones) console.error('\nSet VERDICT_CLONES to the folder that holds the clones.');
for (const gap of gaps) console.error(`NOT MEASURED  ${gap}`);
process.exitCode = gaps.length === 0 && met.every(Boolean) ? 0 : 1;
