/** Swagger UI over a small bookshop API: React accordions, unlabelled fields, and many buttons of one name. */
import { start } from './server.mjs';
import { tasks } from './tasks.mjs';

export default {
  name: 'swagger-ui',
  registry: 'npm',
  versions: { old: '3.52.5', new: '5.36.0' },
  packages: (version) => [`swagger-ui-dist@${version}`],
  start,
  tasks,
};
