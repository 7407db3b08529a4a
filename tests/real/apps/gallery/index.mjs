/** Small pages of our own, each of which uses a component library in its documented, default way. */
import { PACKAGES } from './packages.mjs';
import { startServer } from './server.mjs';
import agGrid from './tasks/ag-grid.mjs';
import antd from './tasks/antd.mjs';
import boards from './tasks/boards.mjs';
import mui from './tasks/mui.mjs';
import radix from './tasks/radix.mjs';
import tiptap from './tasks/tiptap.mjs';

export default {
  name: 'gallery',
  registry: 'npm',
  versions: { new: 'libraries' },
  packages: () => PACKAGES,
  start: startServer,
  tasks: { ...mui, ...antd, ...radix, ...agGrid, ...boards, ...tiptap },
};
