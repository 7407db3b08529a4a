/** Node-RED's flow editor: jQuery UI trays, menus of links, and an SVG workspace. */
import { start } from './server.mjs';
import { tasks } from './tasks.mjs';

export default {
  name: 'node-red',
  registry: 'npm',
  versions: { old: '2.2.3', new: '4.1.18' },
  packages: (version) => [`node-red@${version}`],
  start,
  tasks,
};
