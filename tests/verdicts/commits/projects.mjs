/**
 * Model-labelled commits of public projects, one file for each project in `projects/`: its `repository`, git pathspecs
 * for its `tests`, whether it was `setAside` while the rules were written, and its `cases`.
 */
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { recordOf } from './record.mjs';

export const LABELS = ['stale_test', 'regression'];
const KINDS = { Role: 'role', TestId: 'test id' };

/** A chain with any CSS in it counts as CSS; any other is named for its last call. */
function locatorKind({ action, locator }) {
  if (!locator) return /URL|Title/.test(action) ? 'page address or title' : 'bare value';
  if (/\blocator\('(?!text=)/.test(locator)) return 'CSS';
  const [, method] = Array.from(locator.matchAll(/getBy(\w+)\(/g)).at(-1) ?? [];
  return KINDS[method] ?? 'text or label';
}

function open(given) {
  if (!/^[0-9a-f]{40}$/.test(given.commit)) throw new Error(`${given.commit} is not a commit's full name`);
  if (!LABELS.includes(given.label)) throw new Error(`${given.commit}: label must be ${LABELS.join(' or ')}`);
  return { commit: given.commit, label: given.label, kind: locatorKind(given.failed), record: recordOf(given) };
}

export function loadProjects(folder = fileURLToPath(new URL('projects', import.meta.url))) {
  const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
  return files.sort().map((name) => {
    const project = JSON.parse(readFileSync(join(folder, name), 'utf8'));
    return { ...project, cases: project.cases.map(open) };
  });
}
