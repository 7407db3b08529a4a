import type { ListedTest, Listing } from '../codemod/trials/reports.js';
import { titleForBroker } from '../masking/run-secrets.js';
import type { TestName } from '../run/identity.js';
import { inSuite } from '../run/suite-path.js';

/** As the broker knows the test. */
export function identityOf(
  { title, file, line, project }: ListedTest,
  { rootDir }: Listing,
): TestName & { line: number } {
  return { title: titleForBroker(title), file: inSuite(rootDir, file), line, playwrightProject: project };
}
