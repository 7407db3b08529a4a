import { tasks } from '../../real/apps/verdaccio/tasks.mjs';
import { brokenName, changedNumber, covered, fromTask, removedBesideLookAlike, removedRow } from './kinds.mjs';

export default {
  'search-500': ['searches for a package', fromTask(tasks['search for a package'], 'the search answers 500')],
  'dependency-missing': ['follows a dependency', fromTask(tasks['follow a dependency'], 'the dependency is missing')],
  'login-500': ['signs in and out', fromTask(tasks['sign in'], 'the login answers 500')],
  'logout-unseen': ['signs in and out', fromTask(tasks['sign out'], 'Logout is gone, beside the greeting')],
  'latest-manifest': [
    'opens an older version',
    fromTask(tasks['open an older version'], 'the latest manifest is shown instead'),
  ],
  'copy-removed': [
    'offers to copy the yarn command',
    removedBesideLookAlike('[data-testid=installListItem-yarn] button'),
  ],
  'version-removed': ['opens an older version', removedRow(['.version-item', '1.4.2'])],
  'package-removed': ['offers a tarball in the list', removedRow(['.package', 'tax-tables'])],
  'tab-untranslated': ['counts the dependencies', brokenName('#dependencies-tab', 'Dependencies', 'tab.deps')],
  'version-wrong': ['shows the latest version in the list', changedNumber('.package', '1.1.0', '0.9.1')],
  'list-covered': ['opens a package from the list', covered('.package-title')],
};
