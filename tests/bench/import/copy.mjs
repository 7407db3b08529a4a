/** A scratch copy of someone's suite, in which `@playwright/test` is ./package. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { ROOT } from '../../support/broker.mjs';

/** Every run has this repository's Playwright, whichever the suite installed. */
const PLAYWRIGHTS = ['playwright', 'playwright-core'];

function linkPackages(from, to) {
  mkdirSync(to, { recursive: true });
  const names = existsSync(from) ? readdirSync(from) : [];
  for (const name of names.filter((name) => ![...PLAYWRIGHTS, '@playwright'].includes(name)))
    symlinkSync(join(from, name), join(to, name));
  for (const name of PLAYWRIGHTS) symlinkSync(join(ROOT, 'node_modules', name), join(to, name));
}

export function copySuite(suite, copy) {
  rmSync(copy, { recursive: true, force: true });
  const installed = new Set([join(suite, 'node_modules')]);
  const filter = (path) => {
    if (basename(path) === 'node_modules') installed.add(path);
    return !['node_modules', '.git'].includes(basename(path));
  };
  cpSync(suite, copy, { recursive: true, verbatimSymlinks: true, filter });
  for (const path of installed) linkPackages(path, join(copy, relative(suite, path)));
  cpSync(new URL('package', import.meta.url), join(copy, 'node_modules/@playwright/test'), { recursive: true });
  // Or this repository's .gitignore would hide the tests.
  execFileSync('git', ['init', '--quiet', '--initial-branch=main'], { cwd: copy });
}

/** A copy, as users have. Playwright would compile a linked package as if it were the suite's own code. */
export function installClient(folder) {
  const client = join(folder, 'node_modules/@decision-broker/playwright');
  for (const path of ['package.json', 'client-sdk/dist', 'client-sdk/entry'])
    cpSync(join(ROOT, path), join(client, path), { recursive: true });
  return client;
}
