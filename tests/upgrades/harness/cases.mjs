/** Sets each kept failure's verdict beside its label. */
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { cli } from '../../support/broker.mjs';
import { faultsOf, labelsOf } from './catalogue.mjs';
import { recordsIn, UPGRADE } from './record.mjs';

const LOCATOR_KINDS = {
  getByRole: 'role',
  getByLabel: 'label, placeholder or title',
  getByPlaceholder: 'label, placeholder or title',
  getByTitle: 'label, placeholder or title',
  getByAltText: 'label, placeholder or title',
  getByText: 'text',
  getByTestId: 'test id',
  locator: 'CSS',
};

/** By the last call of the chain, leaving aside its filters. */
function locatorKind(selector) {
  const calls = [...selector.matchAll(/(?:^|\.)(getBy\w+|locator)\(/g)];
  return LOCATOR_KINDS[calls.at(-1)?.[1]] ?? 'none';
}

/** The verdicts that the reporter got from the broker. */
export const reportedVerdicts = (folder) => JSON.parse(readFileSync(join(folder, 'verdicts.json'), 'utf8')).verdicts;

/** The verdicts that the binary gives now. */
export async function freshVerdicts(folder) {
  const { code, stdout, stderr } = await cli(['verdict', folder, '--format', 'json']);
  if (code !== 0) throw new Error(`verdict ended with ${code}: ${stderr}`);
  return JSON.parse(stdout).verdicts;
}

/** Returns the `cases`, and as `problems` whatever failed without a label, or has a label and did not fail. */
export async function casesOf(app, kept, verdictsOf) {
  const labels = Object.entries(labelsOf(app));
  const unseen = new Map([
    ...labels.map(([title, { label, needs }]) => [title, { label, kind: `upgrade, needs ${needs}` }]),
    ...(await faultsOf(app)).map(({ id, kind }) => [id, { label: 'regression', kind: `fault, ${kind}` }]),
  ]);
  const [cases, problems] = [[], []];
  for (const run of readdirSync(kept)) {
    const verdicts = await verdictsOf(join(kept, run));
    for (const { path, record } of recordsIn(join(kept, run))) {
      const name = run === UPGRADE ? record.test : basename(dirname(path));
      const selector = record.steps.find((step) => step.status === 'failed')?.selector ?? '';
      const verdict = verdicts.find(({ tests }) => tests.some(({ test }) => test === record.test));
      if (!unseen.has(name)) problems.push(`${app}: "${name}" failed at ${selector}, and has no label`);
      else if (!verdict) problems.push(`${app}: "${name}" got no verdict`);
      else cases.push({ app, name, ...unseen.get(name), selector, locator: locatorKind(selector), verdict });
      unseen.delete(name);
    }
  }
  for (const name of unseen.keys()) problems.push(`${app}: "${name}" has a label, and did not fail`);
  return { cases, problems };
}
