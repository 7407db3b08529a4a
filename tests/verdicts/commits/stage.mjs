/** A scratch repository that borrows a clone's objects and never writes to it. It has an index, and no files. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** Neither the user's git settings nor their broker may change a result. */
export const ENVIRONMENT = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
const AUTHOR = ['-c', 'user.name=benchmark', '-c', 'user.email=benchmark@example.com'];
/** An unrelated commit changes one of these, since a change to docs or a lock file is too easy to dismiss. */
const SOURCE = /\.([jt]sx?|vue|svelte|html|hbs|gjs|s?css|py|go|rs)$/;
const NEIGHBOURS = 100;
const MAX_UNRELATED_FILES = 50;

/** The objects of `repository` under `clones`, whether it is kept as `owner+name` or `owner/name`, bare or not. */
export function findObjects(clones, repository) {
  const folders = [repository.replace('/', '+'), repository].flatMap((name) => [name, `${name}.git`]);
  const places = folders.flatMap((folder) => ['.git/objects', 'objects'].map((end) => resolve(clones, folder, end)));
  return places.find(existsSync);
}

export function createStage(objects, tests) {
  const home = mkdtempSync(join(tmpdir(), 'decision-broker-commits-'));
  const folder = join(home, 'repository');
  const trees = join(home, 'trees');
  const options = { env: ENVIRONMENT, encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' };
  const git = (args, input) => execFileSync('git', ['-C', folder, ...args], { ...options, input });
  const commitTree = (args, message) => git([...AUTHOR, 'commit-tree', ...args], message).trim();
  execFileSync('git', ['init', '--quiet', '--template=', folder], options);
  mkdirSync(trees);
  writeFileSync(join(folder, '.git/objects/info/alternates'), `${trees}\n${objects}\n`);

  /** Out of the clone's sight, since git touches a borrowed pack that already has an object being written. */
  function writeTree() {
    const env = { ...ENVIRONMENT, GIT_OBJECT_DIRECTORY: trees };
    return execFileSync('git', ['-C', folder, 'write-tree', '--missing-ok'], { ...options, env }).trim();
  }

  return {
    folder,
    remove: () => rmSync(home, { recursive: true, force: true }),
    lacks: (commit) => git(['cat-file', '--batch-check'], `${commit}^\n`).includes('missing'),
    messageOf: (commit) => git(['log', '--format=%B', '--max-count=1', commit]),
    diff: (base) => git(['diff', '--unified=40', base, 'HEAD']),

    /** Writes a file beside the repository. */
    write(name, text) {
      writeFileSync(join(home, name), text);
      return join(home, name);
    },

    /** Makes HEAD a change from `before` to `after` that leaves the tests as they were, and returns its base. */
    change({ before, after, message }) {
      git(['read-tree', after]);
      git(['reset', '--quiet', before, '--', ...tests]);
      // Git now takes each file's content from the index, which saves a checkout.
      git(['update-index', '--assume-unchanged', '-z', '--stdin'], git(['ls-files', '-z']));
      const base = commitTree([`${before}^{tree}`], '');
      git(['update-ref', 'HEAD', commitTree([writeTree(), '-p', base], message)]);
      return base;
    },

    /** Commits shortly before `commit` that changed source and no test, in an order seeded by `commit`. */
    unrelatedTo(commit) {
      const neighbours = git(['rev-list', '--min-parents=1', '--max-parents=1', `-${NEIGHBOURS}`, `${commit}^`]);
      const changedFiles = (paths) => {
        const log = git(['diff-tree', '--stdin', '-r', '--name-only', '--format=%x00%H', '--', ...paths], neighbours);
        const entries = log.split('\0').slice(1);
        return new Map(entries.map((entry) => entry.trim().split(/\n+/)).map(([name, ...files]) => [name, files]));
      };
      const changedTests = changedFiles(tests);
      const rank = (name) => createHash('sha256').update(`${commit} ${name}`).digest('hex');
      return Array.from(changedFiles([]))
        .filter(([name, files]) => !changedTests.has(name) && files.length <= MAX_UNRELATED_FILES)
        .filter(([, files]) => files.some((file) => SOURCE.test(file)))
        .map(([name]) => name)
        .sort((one, other) => rank(one).localeCompare(rank(other)));
    },
  };
}
