import type { ListedTest, Listing } from '../codemod/trials/reports.js';
import { titleForBroker } from '../reporter/secrets.js';
import { inSuite } from '../run/suite-path.js';

export interface Identity {
  title: string;
  file: string;
  line: number;
  playwrightProject: string;
}

/** As the broker knows the test. */
export function identityOf({ title, file, line, project }: ListedTest, { rootDir }: Listing): Identity {
  return { title: titleForBroker(title), file: inSuite(rootDir, file), line, playwrightProject: project };
}
