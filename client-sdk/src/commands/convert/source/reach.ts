/** Makes our `test` reach a test: by its import, or by one `mergeTests` where the team's fixtures begin. */
import type { Edit, Splice } from '../../../codemod/source/edits.js';
import type { Refused, Sources } from '../../../codemod/source/index.js';
import { changedImport, merged, OURS, PLAYWRIGHT } from '../../../codemod/source/our-import.js';
import { isRefused, refuse } from '../../../codemod/source/refusal.js';
import { scriptOf, type Suite } from '../../../codemod/source/script.js';
import { originOfTest, testCalledBy } from '../../../codemod/source/test-origin.js';
import type { Location } from '../../../playwright/calls.js';
import type { Reached } from './plan.js';
import { callsOfFrame } from './statements.js';

function splicesFor(suite: Suite, test: Location): Splice[] | Refused {
  const [call] = callsOfFrame(suite, test);
  const origin = call ? originOfTest(suite, testCalledBy(call)) : {};
  if (origin === 'ours') return [];

  const { specifier, base } = origin;
  const isInFixtures = base && scriptOf(base).file !== test.file;
  const changed =
    specifier && PLAYWRIGHT.test(specifier.node.value) && !isInFixtures ? changedImport(specifier) : undefined;
  const splices = changed ?? (base && merged(base));
  const place = `${suite.repository.pathOf(test.file)}:${test.line}`;
  return (
    splices ??
    refuse(
      'not-found',
      `cannot tell where the \`test\` of ${place} is made: merge in that of ${OURS} with \`mergeTests\``,
    )
  );
}

/** `unedited` has no edits, and `tests` are in its files. */
export function withOurTest(unedited: Sources, tests: Location[]): Reached {
  const suite = unedited.suite();
  const refused: Reached['refused'] = [];
  const accepted = new Set<string>();
  // One test's splices are all in one file, so only that file is edited again.
  const byFile = new Map<string, { splices: Splice[]; edits: readonly Edit[] }>();
  const accept = (own: Splice[]): Refused | undefined => {
    const [key, file] = [JSON.stringify(own), own[0]?.file];
    if (!file || accepted.has(key)) return undefined;
    const splices = [...(byFile.get(file)?.splices ?? []), ...own];
    const outcome = unedited.splice(splices);
    if (isRefused(outcome)) return outcome;
    accepted.add(key);
    byFile.set(file, { splices, edits: outcome.sources.edits });
    return undefined;
  };
  for (const test of tests) {
    const splices = splicesFor(suite, test);
    const refusal = isRefused(splices) ? splices : accept(splices);
    if (refusal) refused.push({ test, refusal });
  }
  return { sources: unedited.only([...byFile.values()].flatMap(({ edits }) => edits)), refused };
}
